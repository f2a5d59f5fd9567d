//! Judges one run: first by the way that it ended, then by its checks.

use std::io::{self, Read};
use std::path::Path;

use super::checks::{self, Output, receive};

use super::execute::{Detail, sealed};
use super::interaction;
use super::judges::Interaction;
use super::protocol::{NextPass, OUTPUT};
use super::result::{Judged, Trial};
use super::spec::TestSpec;
use super::worker::Worker;
use super::{answers, encodings, passes};
use crate::model::{IoContext, Result, Size, Verdict};
use crate::sandbox::Outcome;

/// With no answer to go by, the default output limit is that of a very large one.
const ASSUMED_ANSWER: Size = Size::mib(512);

/// Runs a test and makes its checks.
pub fn judge(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Judged {
    let failed = |error| Judged::error(spec.case.name, &error);
    let answered = answers::check_answers(worker, &spec.case);
    let is_unanswered = answered.is_err();
    let mut judged = answered.and_then(|()| attempt(worker, spec, detail)).unwrap_or_else(failed);
    let may_be_misread = is_unanswered || matches!(judged.result.verdict, Verdict::Wa | Verdict::Pc | Verdict::Re);
    let Some(readings) = may_be_misread.then(|| encodings::of(&spec.case)).flatten() else { return judged };
    for case in readings.others {
        // A pattern may match the answer in only one of its readings.
        if answers::check_answers(worker, &case).is_err() {
            continue;
        }
        let other = attempt(worker, &TestSpec { case, ..*spec }, detail).unwrap_or_else(failed);
        if matches!(other.result.verdict, Verdict::Ac | Verdict::Je) {
            return other;
        }
        // Of equal failures, the one in UTF-8 is the one that can be read.
        if other.result.score > judged.result.score
            || (other.result.score == judged.result.score && readings.advice.is_some())
        {
            judged = other;
        }
    }
    judged.result.hint = judged.result.hint.or(readings.advice);
    judged
}

/// Runs a test and hands its output to `keep`, in place of checking it.
pub fn produce(worker: &mut Worker, spec: &TestSpec<'_>, keep: impl FnOnce(&mut dyn Read) -> Result<()>) -> Judged {
    let mut spec = spec.clone();
    spec.case.answer.size = ASSUMED_ANSWER;
    let attempt = || {
        let Some(interactor) = spec.case.interactor() else {
            let (outcome, kept) = spec.execute(&mut worker.runner, Detail::Verdict, keep)?;
            let mut trial = Trial::of_ending(&spec, &outcome)?;
            trial.needs(kept);
            checks::make(worker, &mut trial, &outcome, Output::Unchecked)?;
            trial.fail_for_lost_thread(&outcome);
            return Ok(trial.finish(&outcome, Detail::Verdict));
        };
        let mut interaction = interaction::interact(worker, &spec, interactor)?;
        keep(&mut written_by(&interaction))?;
        Ok(Trial::of_interaction(&spec, &mut interaction)?.finish(&interaction.program, Detail::Verdict))
    };
    attempt().unwrap_or_else(|error| Judged::error(spec.case.name, &error))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Printing {
    /// It may print without end.
    Ignored,
    /// It is known to print little, and that is wanted.
    Kept,
}

/// Runs a test only to see how the program ends.
pub fn observe(worker: &mut Worker, spec: &TestSpec<'_>, printing: Printing) -> Result<Outcome> {
    match spec.case.interactor() {
        Some(interactor) => Ok(interaction::interact(worker, spec, interactor)?.program),
        None if spec.build.last_signal.is_some() && printing == Printing::Ignored => {
            let (input, nowhere) = (spec.case.run.input, Path::new("/dev/null"));
            let stdout = std::fs::File::create(nowhere).cannot("write to it", nowhere)?.into();
            spec.start(&mut worker.runner, spec.bounds(), sealed(input.path, input.content)?, Some(stdout))?.finish()
        }
        None => Ok(spec.execute(&mut worker.runner, Detail::Verdict, |_| Ok(()))?.0),
    }
}

fn attempt(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Result<Judged> {
    passes::through_all(spec, |spec| pass(worker, spec, detail))
}

fn pass(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Result<(Judged, Option<NextPass>)> {
    let Worker { runner, comparator, .. } = worker;
    let Some(interactor) = spec.case.interactor() else {
        let (outcome, output) = runner.confirming(
            |runner| spec.execute(runner, detail, |output| receive(comparator, &spec.case, output)),
            |ran| ran.as_ref().map_or(true, |(outcome, _)| spec.is_close_call(&outcome.usage)),
        )?;
        let mut trial = Trial::of_ending(spec, &outcome)?;
        if let Some(output) = trial.needs(output) {
            checks::make(worker, &mut trial, &outcome, output)?;
        }
        if trial.result.verdict == Verdict::Wa {
            trial.fail_for_lost_thread(&outcome);
        }
        let next = trial.next_pass.take();
        return Ok((trial.finish(&outcome, detail), next));
    };
    let mut interaction = interaction::interact(worker, spec, interactor)?;
    let mut trial = Trial::of_interaction(spec, &mut interaction)?;
    if trial.passes() {
        let output = receive(&mut worker.comparator, &spec.case, &mut written_by(&interaction))?;
        checks::make(worker, &mut trial, &interaction.program, output)?;
    }
    if !trial.passes() && detail >= Detail::Reasons {
        let transcript = interaction::replay(worker, spec, interactor, &interaction.program);
        trial.result.evidence.get_or_insert_default().transcript = transcript;
    }
    let next = trial.next_pass.take();
    Ok((trial.finish(&interaction.program, detail), next))
}

/// What a testlib interactor left for the checker.
fn written_by(interaction: &Interaction) -> Box<dyn Read> {
    let file = interaction.interactor.scratch.as_ref().and_then(|scratch| scratch.take(Path::new(OUTPUT)));
    file.map_or_else(|| Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file))
}
