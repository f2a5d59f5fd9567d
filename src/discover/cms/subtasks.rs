//! How many tests a CMS task has, and what they are worth.

use serde::Deserialize;
use serde_json::Value;

use super::task::Task;
use crate::discover::package::{self, Manifest};
use crate::discover::scoring;
use crate::files::settings;
use crate::model::{Error, Group, Points, Problem, Result, Scoring};

/// Far more than any task has, and few enough to list in memory.
const MOST_TESTS: usize = 100_000;

pub struct Plan {
    pub count: usize,
    /// What the tests share where there are no subtasks.
    total: Points,
    scoring: Scoring,
    subtasks: Vec<Subtask>,
}

struct Subtask {
    points: Points,
    tests: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Members {
    Next(usize),
    Matching(String),
}

impl Plan {
    pub fn read(manifest: &Manifest, task: &Task) -> Result<Self> {
        let count = task.n_input.unwrap_or_default();
        if count > MOST_TESTS {
            return Err(manifest.error(format!("n_input is above the limit of {MOST_TESTS}")));
        }
        let total = manifest.points(task.total_value.unwrap_or(100.0))?;
        let mut plan = Self { count, total, scoring: Scoring::Min, subtasks: Vec::new() };
        match (&task.score_type, &task.score_type_parameters, task.n_input) {
            (Some(kind), Some(parameters), Some(_)) => plan.follow_score_type(manifest, kind, parameters)?,
            _ => plan.follow_gen(manifest, task.n_input)?,
        }
        if plan.count == 0 {
            return Err(manifest.error("names no tests").fix("give n_input, or list the tests in gen/GEN"));
        }
        if let Some(empty) = plan.subtasks.iter().position(|subtask| subtask.tests.is_empty()) {
            return Err(manifest.error(format!("subtask {} has no tests", empty + 1)));
        }
        Ok(plan)
    }

    fn follow_score_type(&mut self, manifest: &Manifest, kind: &str, parameters: &Value) -> Result<()> {
        let misfit = || manifest.error(format!("score_type_parameters do not fit {kind} over {} tests", self.count));
        match kind {
            "Sum" => {
                self.total = manifest.points(parameters.as_f64().ok_or_else(misfit)? * self.count as f64)?;
                return Ok(());
            }
            "GroupMin" => {}
            "GroupMul" => self.scoring = Scoring::Product,
            _ => return Err(manifest.unsupported(format!("the score type `{kind}`"))),
        }
        let mut next = 0;
        for (points, members) in Vec::<(f64, Members)>::deserialize(parameters).map_err(|_| misfit())? {
            let tests = match members {
                Members::Next(count) if count > self.count - next => return Err(misfit()),
                Members::Next(count) => {
                    next += count;
                    (next - count..next).collect()
                }
                Members::Matching(text) => {
                    let pattern = package::pattern(manifest, &text)?;
                    (0..self.count).filter(|index| pattern.is_match(&format!("{index:03}"))).collect()
                }
            };
            self.subtasks.push(Subtask { points: manifest.points(points)?, tests });
        }
        Ok(())
    }

    fn follow_gen(&mut self, manifest: &Manifest, stated: Option<usize>) -> Result<()> {
        let path = manifest.place("gen/GEN")?;
        if !path.is_file() {
            return Ok(());
        }
        self.count = 0;
        for (number, line) in (1..).zip(settings::read_bounded(&path)?.lines()) {
            let fault = |cause: &str| Error::at(&path, format!("line {number}: {cause}"));
            let (command, comment) = line.split_once('#').unwrap_or((line, ""));
            let is_test = !command.trim().is_empty() || comment.trim().starts_with("COPY:");
            match comment.trim().strip_prefix("ST:") {
                Some(_) if is_test => return Err(fault("a test and a subtask cannot share a line")),
                Some(_) if self.subtasks.is_empty() && self.count > 0 => {
                    return Err(fault("there are tests before the first subtask"));
                }
                Some(points) => {
                    let points = points.trim().parse().map_err(|_| fault("a subtask's points have to be a number"))?;
                    self.subtasks.push(Subtask { points: manifest.points(points)?, tests: Vec::new() });
                }
                None if is_test => {
                    if let Some(subtask) = self.subtasks.last_mut() {
                        subtask.tests.push(self.count);
                    }
                    self.count += 1;
                }
                None => {}
            }
        }
        if let Some(stated) = stated.filter(|&stated| stated != self.count) {
            let cause = format!("n_input is {stated}, but gen/GEN lists {}", self.count);
            return Err(manifest.error(cause).fix("make them agree"));
        }
        Ok(())
    }

    pub fn score(&self, problem: &mut Problem) {
        if self.subtasks.is_empty() {
            problem.max_score = self.total;
            return scoring::share_equally(problem);
        }
        for (number, subtask) in (1..).zip(&self.subtasks) {
            let name = format!("subtask{number}");
            for &index in &subtask.tests {
                let mut case = problem.cases[index].clone();
                // A case has one group, so a test that subtasks share is a case of each.
                if case.worth.group.replace(name.clone()).is_some() {
                    case.name = format!("{}@{name}", case.name).into();
                    problem.cases.push(case);
                } else {
                    problem.cases[index] = case;
                }
            }
            problem.groups.push(Group { name, points: subtask.points, scoring: self.scoring, ..Group::default() });
        }
        problem.max_score = problem.groups.iter().map(|group| group.points).sum();
        scoring::share_within_groups(problem);
    }
}
