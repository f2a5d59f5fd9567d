//! Gets one case ready to be judged on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::kit::{Solver, StoredRun};
use super::{Kit, Workshop};
use crate::files::cache::Shelf;
use crate::files::{atomic, text};
use crate::judge::{self, Answer, Bench, Task};
use crate::model::{
    Case, CaseFacts, Content, Digest, Error, IoContext, Millis, Problem, Result, Size, TimeLimit, Verdict,
};

const PREVIEW: usize = 240;
/// The reference may run over the limit, so that a tight limit costs nobody their answers.
const REFERENCE_SLACK: f64 = 3.0;
const LEAST_REFERENCE_TIME: Millis = Millis(2e3);
/// How long it may run when the limit is still to be derived from it.
const UNLIMITED_REFERENCE_TIME: Millis = Millis(60e3);

#[derive(Default)]
pub struct Material {
    /// Why no program can be judged on this case.
    pub(super) obstacle: Option<Box<Error>>,
    /// The reference's output, where no file holds the answer.
    made_answer: Option<PathBuf>,
    answer_size: Size,
    input_size: Size,
    pub input_hash: Option<Digest>,
    pub answer_hash: Option<Digest>,
    pub reference_cpu: Option<Millis>,
    /// How the reference failed on it.
    pub(super) reference_failure: Option<Box<Error>>,
    /// The longest time of the solvers that set the pace.
    pub(super) pace: Millis,
}

impl Material {
    pub fn prepare(problem: &Problem, case: &Case, kit: &Kit, workshop: Workshop<'_>, bench: &mut Bench) -> Self {
        let mut material = Self::default();
        material.obstacle = material.fill(problem, case, kit, workshop, bench).err().map(Box::new);
        material
    }

    pub fn input<'a>(&'a self, case: &'a Case) -> &'a Path {
        &case.input
    }

    /// The answer, or why no program can be judged on this case.
    pub fn answer<'a>(&'a self, problem: &Problem, case: &'a Case) -> Result<Answer<'a>> {
        let known = self.known_answer(problem, case).filter(|_| self.obstacle.is_none());
        known
            .ok_or_else(|| self.obstacle.as_deref().cloned().unwrap_or_else(|| Error::at(&case.input, "has no answer")))
    }

    fn known_answer<'a>(&'a self, problem: &Problem, case: &'a Case) -> Option<Answer<'a>> {
        let stored = case.answer.as_deref().map(|path| (path, problem.answers));
        let (path, content) = stored.or(self.made_answer.as_deref().map(|path| (path, Content::Bytes)))?;
        Some(Answer { path, content, size: self.answer_size })
    }

    fn fill(
        &mut self,
        problem: &Problem,
        case: &Case,
        kit: &Kit,
        workshop: Workshop<'_>,
        bench: &mut Bench,
    ) -> Result<()> {
        let derived = matches!(problem.limits.time, TimeLimit::Derived { .. });
        let reference = kit.reference.as_ref().filter(|_| workshop.time_reference || derived || case.answer.is_none());
        let input = self.input(case).to_owned();
        self.input_size = size_of(&input)?;
        self.answer_size = case.answer.as_deref().map(size_of).transpose()?.unwrap_or_default();
        if workshop.fingerprints || reference.is_some() {
            self.input_hash = Some(hash_of(&input, problem.inputs)?);
            self.answer_hash = case.answer.as_deref().map(|path| hash_of(path, problem.answers)).transpose()?;
        }

        let time_limit = match problem.limits.time {
            TimeLimit::Fixed(limit) => limit.times(REFERENCE_SLACK).max(LEAST_REFERENCE_TIME),
            TimeLimit::Derived { .. } => UNLIMITED_REFERENCE_TIME,
        };
        let task = |solver| task_for(solver, problem, case, &input, time_limit);
        let ran = reference.map(|solver| {
            let solver = solver.as_ref().map_err(Error::clone)?;
            let run = self.run(solver, &task(solver), workshop, bench);
            let result = &run.result;
            if result.verdict != Verdict::Ac {
                let how = result.message.as_deref().unwrap_or(result.verdict.meaning());
                let stderr =
                    result.stderr.as_deref().and_then(|errors| errors.lines().rfind(|line| !line.starts_with("note:")));
                let stderr = stderr.map(|line| format!(" ({line})")).unwrap_or_default();
                let cause =
                    format!("the reference {} gets {} on {}: {how}{stderr}", solver.name, result.verdict, case.name);
                return Err(Error::new(cause).fix("correct the reference or the case"));
            }
            Ok(run)
        });
        match (ran, &case.answer) {
            (Some(Ok(run)), _) => {
                (self.reference_cpu, self.pace) = (Some(run.result.cpu_ms), run.result.cpu_ms);
                if let Some(hash) = run.output {
                    let path = workshop.cache.path(Shelf::Outputs, hash);
                    (self.answer_size, self.answer_hash, self.made_answer) = (size_of(&path)?, Some(hash), Some(path));
                }
            }
            (Some(Err(failure)), Some(_)) => self.reference_failure = Some(Box::new(failure)),
            (Some(Err(failure)), None) => return Err(failure),
            (None, Some(_)) => {}
            (None, None) => {
                let fix =
                    format!("add {}, or give a solver with --reference", case.input.with_extension("out").display());
                return Err(Error::at(&case.input, "has no answer file, and the problem has no reference").fix(fix));
            }
        }
        for pacer in &kit.pacers {
            let pacer = pacer.as_ref().map_err(Error::clone)?;
            let result = self.run(pacer, &task(pacer), workshop, bench).result;
            if !matches!(result.verdict, Verdict::Tle | Verdict::Je) {
                self.pace = self.pace.max(result.cpu_ms);
            }
        }
        Ok(())
    }

    /// Runs one of the problem's solvers, unless that run is stored. With no answer yet, its output is kept.
    fn run(&self, solver: &Solver, task: &Task<'_>, workshop: Workshop<'_>, bench: &mut Bench) -> StoredRun {
        let key = Digest::of_value(&(self.input_hash, self.answer_hash, task.conditions()));
        let intact =
            |hash| hash_of(&workshop.cache.path(Shelf::Outputs, hash), Content::Bytes).is_ok_and(|found| found == hash);
        if let Some(run) = solver.runs.get(key).filter(|run| run.output.is_none_or(intact)) {
            return run.clone();
        }
        let mut output = None;
        let judged = match self.known_answer(task.problem, task.case) {
            Some(answer) => judge::judge(bench, task, answer),
            None => judge::produce(bench, task, |stream| keep(stream, workshop).map(|hash| output = Some(hash))),
        };
        let run = StoredRun { output: output.filter(|_| judged.result.verdict == Verdict::Ac), result: judged.result };
        if !matches!(run.result.verdict, Verdict::Tle | Verdict::Je) {
            solver.runs.append(key, &run);
        }
        run
    }

    /// What the results say of the case. Reading the preview is left until somebody will see it.
    pub fn facts(&self, problem: &Problem, case: &Case, preview: bool) -> CaseFacts {
        let mut start = Vec::new();
        if preview && let Ok(input) = text::open(self.input(case), problem.inputs) {
            input.take(PREVIEW as u64 + 1).read_to_end(&mut start).ok();
        }
        CaseFacts {
            name: case.name.clone(),
            public: case.public,
            input_hash: self.input_hash,
            answer_hash: self.answer_hash,
            input_preview: text::clip(&start, PREVIEW),
            input_bytes: self.input_size.0,
            answer_from_reference: self.made_answer.is_some(),
            worth: case.worth.clone(),
        }
    }
}

fn task_for<'a>(solver: &'a Solver, problem: &'a Problem, case: &'a Case, input: &'a Path, limit: Millis) -> Task<'a> {
    let time_limit = limit.times(problem.time_factor(&solver.program.language));
    Task { problem, case, input, program: &solver.program, time_limit }
}

fn size_of(path: &Path) -> Result<Size> {
    path.metadata().map(|file| Size(file.len())).cannot("read it", path)
}

/// The hash of what a program or the comparison would read, so that saving a file another way changes nothing.
fn hash_of(path: &Path, content: Content) -> Result<Digest> {
    let mut hasher = blake3::Hasher::new();
    io::copy(&mut text::open(path, content)?, &mut hasher).cannot("read it", path)?;
    Ok(hasher.finalize().into())
}

/// Stores a stream under its own hash.
fn keep(stream: &mut dyn Read, workshop: Workshop<'_>) -> Result<Digest> {
    let draft = workshop.cache.draft()?;
    let path = draft.path().join("output");
    atomic::write_with(&path, |out| io::copy(stream, out).map(drop))?;
    let hash = hash_of(&path, Content::Bytes)?;
    std::fs::rename(&path, workshop.cache.path(Shelf::Outputs, hash))
        .cannot("write to the cache", workshop.cache.root())?;
    Ok(hash)
}
