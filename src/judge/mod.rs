//! One program on one case to a result, and results to a score.

mod ending;
mod execute;
pub mod expectation;
mod scheme;
mod skipping;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use execute::Task;
pub use scheme::Scheme;
pub use skipping::{Skipper, Skipping};

use crate::compare::Comparator;
use crate::files::text;
use crate::model::{CaseResult, Content, Error, IoContext, Points, Result, Size, Verdict};
use crate::sandbox::{Outcome, Runner, Sandbox};

/// What one worker judges with.
pub struct Bench {
    pub runner: Runner,
    comparator: Comparator,
}

impl Bench {
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self { runner: Runner::new(sandbox), comparator: Comparator::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub path: &'a Path,
    pub content: Content,
    pub size: Size,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub result: CaseResult,
    /// It finished, but a little over the time limit, which other runs beside it may have caused.
    pub narrowly_late: bool,
}

impl Judged {
    /// The grader's own failure.
    pub fn error(case: &str, error: &Error) -> Self {
        Self { result: CaseResult::without_run(case, Verdict::Je, Some(error.one_line())), narrowly_late: false }
    }
}

/// Runs a program on a case and holds its output against the answer.
pub fn judge(bench: &mut Bench, task: &Task<'_>, answer: Answer<'_>) -> Judged {
    let mut attempt = || -> Result<Judged> {
        let mut expected = text::open(answer.path, answer.content)?;
        let compare = |output: &mut dyn Read| {
            bench.comparator.compare(&task.problem.comparison, &mut expected, output).cannot("read it", answer.path)
        };
        let (outcome, mismatch) = task.execute(&mut bench.runner, answer.size, compare)?;
        let mut judged = conclude(task, &outcome, answer.size)?;
        match mismatch {
            _ if judged.result.verdict != Verdict::Ac => {}
            None => task.lacks_output(&mut judged.result),
            Some(Some(mismatch)) => {
                (judged.result.verdict, judged.result.message) = (Verdict::Wa, Some(mismatch.message));
                judged.result.diff = mismatch.diff.map(Box::new);
            }
            Some(None) => {}
        }
        Ok(finish(task, &outcome, judged))
    };
    attempt().unwrap_or_else(|error| Judged::error(&task.case.name, &error))
}

/// Runs a program on a case and hands its output to `keep`. `AC` says only that it ended well.
pub fn produce(bench: &mut Bench, task: &Task<'_>, keep: impl FnOnce(&mut dyn Read) -> Result<()>) -> Judged {
    // With no answer to go by, the default output limit is that of a very large one.
    const ASSUMED_ANSWER: Size = Size::mib(512);
    let attempt = || -> Result<Judged> {
        let (outcome, kept) = task.execute(&mut bench.runner, ASSUMED_ANSWER, keep)?;
        let mut judged = conclude(task, &outcome, ASSUMED_ANSWER)?;
        if kept.is_none() && judged.result.verdict == Verdict::Ac {
            task.lacks_output(&mut judged.result);
        }
        Ok(finish(task, &outcome, judged))
    };
    attempt().unwrap_or_else(|error| Judged::error(&task.case.name, &error))
}

/// The result as far as the way that the run ended decides it.
fn conclude(task: &Task<'_>, outcome: &Outcome, answer_size: Size) -> Result<Judged> {
    let usage = &outcome.usage;
    let (verdict, message) = ending::failure(task, outcome, answer_size)?
        .map_or((Verdict::Ac, None), |(verdict, message)| (verdict, Some(message)));
    let measured = CaseResult {
        cpu_ms: usage.cpu.into(),
        wall_ms: usage.wall.into(),
        memory_kib: usage.memory.kib(),
        ..CaseResult::default()
    };
    let result = CaseResult { name: task.case.name.clone(), verdict, message, ..measured };
    Ok(Judged { result, narrowly_late: verdict == Verdict::Tle && usage.breach.is_none() })
}

/// Adds the score and, for a failure, what helps to understand it.
fn finish(task: &Task<'_>, outcome: &Outcome, mut judged: Judged) -> Judged {
    let (result, worth) = (&mut judged.result, &task.case.worth);
    if result.verdict == Verdict::Ac {
        result.score.get_or_insert(worth.points);
    } else {
        result.score.get_or_insert(worth.reject_points.unwrap_or(Points(0.0)));
        result.stderr = ending::errors_to_show(&outcome.errors).map(|errors| task.program.without_own_folder(&errors));
    }
    judged
}
