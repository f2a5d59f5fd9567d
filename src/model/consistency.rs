//! What results read from a file have to satisfy, beyond their shape, before anything relies on them.

use std::collections::HashSet;

use super::{Points, ProblemResult, Results, Shard, ShardPart, SubmissionResult};

impl Results {
    /// The first way in which these results disagree with themselves.
    pub fn contradiction(&self) -> Option<String> {
        if let Some(notes) = &self.shard {
            let Shard { index, count } = notes.shard;
            if !(1..=count).contains(&index) || count > Shard::MOST {
                return Some(format!("there is no shard {}", notes.shard));
            }
            if notes.parts.len() != self.submissions.len() {
                return Some(format!("shard {} does not hold the submissions that it lists", notes.shard));
            }
        }
        let part = |place: usize| self.shard.as_ref().map(|notes| &notes.parts[place]);
        let misfit = self.submissions.iter().enumerate().find_map(|(place, work)| self.misfit(work, part(place)));
        misfit.or_else(|| self.repetition()).or_else(|| {
            let penalty =
                self.late.as_ref().map(|late| late.penalty).filter(|penalty| !(0.0..=100.0).contains(penalty));
            penalty.map(|penalty| format!("its late penalty is {penalty}%"))
        })
    }

    /// A total is the sum of a student's submissions, so each has to be there once, and beside the others.
    fn repetition(&self) -> Option<String> {
        let (mut problems, mut students, mut summed) = (HashSet::new(), HashSet::new(), HashSet::new());
        if let Some(twice) = self.problems.iter().find(|problem| !problems.insert(&problem.name)) {
            return Some(format!("the problem {} is listed twice", twice.name));
        }
        if let Some(twice) = self.authors.iter().find(|author| !students.insert(&author.id)) {
            return Some(format!("the student {} is listed twice", twice.id));
        }
        self.submissions.chunk_by(|a, b| a.author == b.author).find_map(|works| {
            let (id, own) =
                (works[0].author.as_ref()?, HashSet::<_>::from_iter(works.iter().map(|work| &work.problem)));
            if !students.is_empty() && !students.contains(id) {
                return Some(format!("{} is by {id}, who is not listed", works[0].name));
            }
            let lacks_one = self.complete && !self.filtered && own.len() < problems.len();
            (!summed.insert(id) || own.len() < works.len() || lacks_one)
                .then(|| format!("{id} does not have one submission for each problem"))
        })
    }

    /// A submission has no cases, or its problem's in their order: all of them, or those of its part.
    fn misfit(&self, work: &SubmissionResult, part: Option<&ShardPart>) -> Option<String> {
        let Some(problem) = self.problem(&work.problem) else {
            return Some(format!("{} is for the problem {}, which is not listed", work.name, work.problem));
        };
        let due = problem.cases.get(part.map_or(0..problem.cases.len(), |part| part.cases.clone()));
        let names = work.cases.iter().map(|case| &case.name);
        let fits = due.is_some_and(|due| work.cases.is_empty() || names.eq(due.iter().map(|case| &case.name)));
        if !fits {
            return Some(format!("the cases of {} are not those of {}", work.name, problem.name));
        }
        misfit_of_points(work, problem)
    }
}

/// A submission has no checks, or its problem's, each within its points. A solver's maximum leaves the checks out.
fn misfit_of_points(work: &SubmissionResult, problem: &ProblemResult) -> Option<String> {
    let own = work.checks.iter().map(|check| &check.name);
    if !work.checks.is_empty() && !own.eq(problem.checks.iter().map(|check| &check.name)) {
        return Some(format!("the checks of {} are not those of {}", work.name, problem.name));
    }
    let is_within = |score: Points, most: Points| score.0 >= 0.0 && most.reaches(score);
    let mut checks = work.checks.iter().zip(&problem.checks);
    if let Some((check, facts)) =
        checks.find(|(check, facts)| !is_within(check.score.unwrap_or_default(), facts.points))
    {
        let score = check.score.unwrap_or_default();
        return Some(format!("{} has {score} out of {} for `{}`", work.name, facts.points, check.name));
    }
    (work.author.is_some() && !work.max_score.same_as(problem.max_score)).then(|| {
        format!("{} is out of {}, but {} is out of {}", work.name, work.max_score, problem.name, problem.max_score)
    })
}
