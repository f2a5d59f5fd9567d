//! Judges one run: first by the way that it ended, then by its output.

use std::io::{self, Read};
use std::path::Path;

use super::interaction::{self, Exchange};
use super::judges::{self, BuiltTool};
use super::protocol::{OUTPUT, Ruling};
use super::{Answer, Judged, Task, Worker, ending, hints};
use crate::compare::{Comparator, Mismatch};
use crate::files::text;
use crate::model::{CaseResult, Digest, IoContext, Points, Result, Size, Verdict};
use crate::sandbox::Outcome;

/// With no answer to go by, the default output limit is that of a very large one.
const ASSUMED_ANSWER: Size = Size::mib(512);

/// Runs a program on a case, and has its output compared or checked.
pub fn judge(worker: &mut Worker, task: &Task<'_>, answer: Answer<'_>) -> Judged {
    let judged = match &task.judges.interactor {
        Some(interactor) => interactive(worker, task, interactor, answer),
        None if task.judges.checkers.is_empty() => compared(worker, task, answer),
        None => checked(worker, task, answer),
    };
    judged.unwrap_or_else(|error| Judged::error(&task.case.name, &error))
}

/// Runs a program on a case and hands its output to `keep`. `AC` says only that it ended well.
pub fn produce(worker: &mut Worker, task: &Task<'_>, keep: impl FnOnce(&mut dyn Read) -> Result<()>) -> Judged {
    let attempt = || {
        let Some(interactor) = &task.judges.interactor else {
            let (outcome, kept) = task.execute(&mut worker.runner, ASSUMED_ANSWER, keep)?;
            return Ok(Trial::of_ending(task, &outcome, ASSUMED_ANSWER)?.then(kept, |_, ()| Ok(()))?.finish(&outcome));
        };
        let mut exchange = interaction::interact(worker, task, interactor, Answer::empty())?;
        keep(&mut written_by(&exchange))?;
        Ok(Trial::of_exchange(task, &mut exchange)?.finish(&exchange.program))
    };
    attempt().unwrap_or_else(|error| Judged::error(&task.case.name, &error))
}

fn compare(
    comparator: &mut Comparator,
    task: &Task<'_>,
    answer: Answer<'_>,
    output: &mut dyn Read,
) -> Result<Option<Mismatch>> {
    let mut expected = text::open(answer.path, answer.content)?;
    comparator.compare(task.case.comparison(task.problem), &mut expected, output).cannot("read it", answer.path)
}

fn compared(worker: &mut Worker, task: &Task<'_>, answer: Answer<'_>) -> Result<Judged> {
    let consume = |output: &mut dyn Read| compare(&mut worker.comparator, task, answer, output);
    let (outcome, mismatch) = task.execute(&mut worker.runner, answer.size, consume)?;
    let differ = |trial: &mut Trial<'_>, mismatch| {
        trial.differ(mismatch);
        if trial.result.verdict == Verdict::Wa && task.explain {
            trial.result.hint = hints::of_output(task, answer, &outcome);
        }
        Ok(())
    };
    Ok(Trial::of_ending(task, &outcome, answer.size)?.then(mismatch, differ)?.finish(&outcome))
}

fn checked(worker: &mut Worker, task: &Task<'_>, answer: Answer<'_>) -> Result<Judged> {
    let (outcome, output) = task.execute(&mut worker.runner, answer.size, judges::spool)?;
    let check = |trial: &mut Trial<'_>, output| {
        task.judges.check(&mut worker.second, task, answer, &output).map(|ruling| trial.rule(ruling))
    };
    Ok(Trial::of_ending(task, &outcome, answer.size)?.then(output, check)?.finish(&outcome))
}

fn interactive(worker: &mut Worker, task: &Task<'_>, interactor: &BuiltTool, answer: Answer<'_>) -> Result<Judged> {
    let mut exchange = interaction::interact(worker, task, interactor, answer)?;
    let mut trial = Trial::of_exchange(task, &mut exchange)?;
    if trial.result.verdict == Verdict::Ac && !task.judges.checkers.is_empty() {
        let output = judges::spool(&mut written_by(&exchange))?;
        trial.rule(task.judges.check(&mut worker.second, task, answer, &output)?);
    } else if trial.result.verdict == Verdict::Ac && task.problem.is_compared() {
        trial.differ(compare(&mut worker.comparator, task, answer, &mut written_by(&exchange))?);
    }
    if trial.result.verdict != Verdict::Ac && task.explain {
        trial.result.evidence.get_or_insert_default().transcript =
            interaction::replay(worker, task, interactor, answer, &exchange.program);
    }
    Ok(trial.finish(&exchange.program))
}

/// What a testlib interactor left for the checker.
fn written_by(exchange: &Exchange) -> Box<dyn Read> {
    let file = exchange.interactor.scratch.as_ref().and_then(|scratch| scratch.take(Path::new(OUTPUT)));
    file.map_or_else(|| Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file))
}

/// An output that is known only in part is never taken for that of another case.
fn hash_of_output(task: &Task<'_>, result: &CaseResult, outcome: &Outcome) -> Digest {
    let tokens = outcome.output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let difference = result.diff.as_ref().map(|diff| (&diff.expected, &diff.actual));
    let rest = hints::whole_output(task, outcome).is_none().then_some((&result.name, difference));
    Digest::of_value(&(tokens.collect::<Vec<_>>().join(&b' '), rest))
}

/// A result in the making.
struct Trial<'a> {
    task: &'a Task<'a>,
    result: CaseResult,
}

impl<'a> Trial<'a> {
    /// `AC` so far, with the run's measurements.
    fn new(task: &'a Task<'a>, outcome: &Outcome) -> Self {
        let usage = &outcome.usage;
        let (name, cpu_ms, wall_ms) = (task.case.name.clone(), usage.cpu.into(), usage.wall.into());
        let measured = CaseResult { name, cpu_ms, wall_ms, memory_kib: usage.memory.kib(), ..CaseResult::default() };
        Self { task, result: CaseResult { verdict: Verdict::Ac, ..measured } }
    }

    fn of_ending(task: &'a Task<'a>, outcome: &Outcome, answer_size: Size) -> Result<Self> {
        let mut trial = Self::new(task, outcome);
        if let Some((verdict, message)) = ending::failure(task, outcome, answer_size)? {
            trial.fail(verdict, message);
        }
        Ok(trial)
    }

    /// The interactor's failure comes first, then its rejection if it ended first, then the program's own failure.
    fn of_exchange(task: &'a Task<'a>, exchange: &mut Exchange) -> Result<Self> {
        let ruling = exchange.ruling.take().transpose()?;
        let rejected_first =
            exchange.interactor_ended_first && ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Wa);
        let mut trial = if rejected_first {
            Self::new(task, &exchange.program)
        } else {
            Self::of_ending(task, &exchange.program, Size(0))?
        };
        if let Some(ruling) = ruling.filter(|_| trial.result.verdict == Verdict::Ac) {
            trial.rule(ruling);
        }
        Ok(trial)
    }

    /// Goes on to the output, if the run ended well and there is one.
    fn then<T>(mut self, output: Option<T>, examine: impl FnOnce(&mut Self, T) -> Result<()>) -> Result<Self> {
        match output {
            _ if self.result.verdict != Verdict::Ac => {}
            Some(output) => examine(&mut self, output)?,
            None => {
                let name = self.task.problem.working_files().output.as_deref().unwrap_or(Path::new("")).display();
                self.fail(Verdict::Wa, format!("the output has to be in the file {name}, which it did not write"));
            }
        }
        Ok(self)
    }

    fn fail(&mut self, verdict: Verdict, message: String) {
        (self.result.verdict, self.result.score, self.result.message) = (verdict, None, Some(message));
    }

    fn differ(&mut self, mismatch: Option<Mismatch>) {
        if let Some(mismatch) = mismatch {
            self.fail(Verdict::Wa, mismatch.message);
            self.result.diff = mismatch.diff.map(Box::new);
        }
    }

    fn rule(&mut self, ruling: Ruling) {
        (self.result.verdict, self.result.score, self.result.message) = (ruling.verdict, ruling.score, ruling.message);
    }

    /// Adds the score and, for a failure, what helps to understand it.
    fn finish(self, outcome: &Outcome) -> Judged {
        let Self { task, mut result } = self;
        let worth = &task.case.worth;
        if result.verdict == Verdict::Ac {
            result.score.get_or_insert(worth.points);
        } else {
            result.score.get_or_insert(worth.reject_points.unwrap_or(Points(0.0)));
            if task.explain {
                result.hint = hints::of_run(task, &result, outcome).or(result.hint);
            }
            let wrong = matches!(result.verdict, Verdict::Wa | Verdict::Pc);
            let checked = wrong && !task.judges.checkers.is_empty() && !outcome.output.is_empty();
            let output_hash = wrong.then(|| hash_of_output(task, &result, outcome));
            let evidence = result.evidence.get_or_insert_default();
            evidence.stderr =
                ending::errors_to_show(&outcome.errors).map(|errors| task.program.without_own_folder(&errors));
            evidence.output_hash = output_hash;
            evidence.output_preview = checked.then(|| text::clip(&outcome.output, 240));
        }
        Judged { doubtful: ending::is_doubtful(result.verdict, outcome), result, whole_output: outcome.output_hash }
    }
}
