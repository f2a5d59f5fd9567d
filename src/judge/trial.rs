//! Judges one run: first by the way that it ended, then by its checks.

use std::io::Read;
use std::path::Path;

use super::checks::Sink;
use super::execute::Detail;
use super::result::Judged;
use super::spec::{Mode, TestSpec};
use super::worker::Worker;
use super::{blank_answers, encodings, interaction, modes, replay};
use crate::model::{HintDetail, HintKind, IoContext, Result, Size, Verdict};
use crate::sandbox::Outcome;

/// With no answer to go by, the default output limit is that of a very large one.
const ASSUMED_ANSWER: Size = Size::mib(512);

/// Runs a test and makes its checks.
pub fn judge(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Judged {
    let failed = |error| Judged::error(spec.case.name, &error);
    let answered = blank_answers::check_answers(worker, &spec.case);
    let is_unanswered = answered.is_err();
    let mut judged = answered.and_then(|()| attempt(worker, spec, detail)).unwrap_or_else(failed);
    let may_be_misread = is_unanswered || matches!(judged.result.verdict, Verdict::Wa | Verdict::Pc | Verdict::Re);
    let Some(readings) = may_be_misread.then(|| encodings::of(&spec.case)).flatten() else { return judged };
    for case in readings.others {
        // A pattern may match the answer in only one of its readings.
        if blank_answers::check_answers(worker, &case).is_err() {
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
    if judged.result.hint.is_none() {
        judged.result.set_hint(readings.advice.map(|advice| HintKind::Encoding.with(HintDetail::Name(advice))));
    }
    judged
}

/// The test's pass, if a process that stays for the program's other cases can show it. No text of such a run is kept.
pub fn confirm(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Option<Judged> {
    let case = &spec.case;
    let is_plain = matches!(case.run.mode, Mode::Batch(_))
        && !case.reads_files()
        && case.sought_in_stderr().is_none_or(str::is_empty);
    if !spec.build.can_stay() || !is_plain || detail > Detail::Reasons {
        return None;
    }
    blank_answers::check_answers(worker, case).ok()?;
    let (outcome, printed) = worker.residence.run(worker.runner.sandbox(), spec)?;
    let trial = replay::checked(worker, spec, &mut Sink::Checks, &outcome, &printed).ok()?;
    Some(trial.finish(&outcome, detail)).filter(|judged| judged.result.verdict == Verdict::Ac)
}

/// Runs a test and hands its output to `keep`, in place of checking it.
pub fn produce(worker: &mut Worker, spec: &TestSpec<'_>, mut keep: impl FnMut(&mut dyn Read) -> Result<()>) -> Judged {
    let mut spec = spec.clone();
    (spec.case.answer.size, spec.case.run.mode) = (ASSUMED_ANSWER, spec.case.run.mode.of_each_pass().clone());
    modes::run(worker, &spec, &mut Sink::Keep(&mut keep), Detail::Verdict)
        .unwrap_or_else(|error| Judged::error(spec.case.name, &error))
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
    if let Mode::Dialogue(dialogue) = &spec.case.run.mode {
        let is_endless = spec.build.last_signal.is_some() && printing == Printing::Ignored;
        return modes::dialogue::observe(worker, spec, dialogue, is_endless);
    }
    if let Mode::Test(test) = spec.case.run.mode {
        return modes::suite::observe(&mut worker.runner, spec, test);
    }
    match spec.case.interactor() {
        Some(interactor) => Ok(interaction::interact(worker, spec, interactor)?.program),
        None if spec.build.last_signal.is_some() && printing == Printing::Ignored => {
            let ((stdin, bounds), nowhere) = (spec.stdin()?, Path::new("/dev/null"));
            let stdout = std::fs::File::create(nowhere).cannot("write to it", nowhere)?.into();
            spec.start(&mut worker.runner, bounds, stdin, Some(stdout))?.finish()
        }
        None => Ok(spec.execute(&mut worker.runner, Detail::Verdict, |_| Ok(()))?.0),
    }
}

fn attempt(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Result<Judged> {
    modes::run(worker, spec, &mut Sink::Checks, detail)
}
