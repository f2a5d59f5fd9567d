//! Judges what a run printed and replied in another process than its own. That steers a search, and gives no verdict.

use std::io::Read;

use super::channel::{self, Reply, Shown};
use super::checks::{self, Sink};
use super::execute::Detail;
use super::modes::call;
use super::result::{Judged, Trial};
use super::spec::{CaseSpec, Check, Mode, TestSpec};
use super::worker::Worker;
use crate::files::text;
use crate::model::{Error, Millis, Result, Verdict};
use crate::sandbox::Outcome;

/// Such a run has no time of its own.
pub const ANY_TIME: Millis = Millis(1e3);

/// Whether all that a case gives is its input and arguments, and all that it checks is printed or returned.
pub fn is_possible(case: &CaseSpec<'_>) -> bool {
    matches!(case.run.mode, Mode::Batch(_) | Mode::Call(..))
        && case.run.files.is_empty()
        && case.input_file().is_none()
        && case.output_file().is_none()
        && case.checks.iter().all(|check| matches!(check, Check::Output(_) | Check::Checker(_) | Check::Stderr("")))
}

/// What the program finds on standard input.
pub fn input_of(spec: &TestSpec<'_>) -> Result<Vec<u8>> {
    match spec.case.run.mode {
        Mode::Call(_, value) => channel::calls(spec, if value.is_some() { Shown::Unwanted } else { Shown::Wanted }),
        _ => text::bytes_of(spec.case.run.input.path, spec.case.run.input.content),
    }
}

/// `left` is what a run that ended well has printed, and the reply to its calls.
pub fn passes(worker: &mut Worker, spec: &TestSpec<'_>, left: (&[u8], &[u8])) -> bool {
    assess(worker, spec, &mut Sink::Checks, left).is_ok_and(|judged| judged.result.verdict == Verdict::Ac)
}

/// The answer that it stands for.
pub fn produce(worker: &mut Worker, spec: &TestSpec<'_>, left: (&[u8], &[u8])) -> Option<(Vec<u8>, Judged)> {
    let mut answer = Vec::new();
    let mut keep = |output: &mut dyn Read| output.read_to_end(&mut answer).map(drop).map_err(Error::new);
    let judged = assess(worker, spec, &mut Sink::Keep(&mut keep), left).ok()?;
    (judged.result.verdict == Verdict::Ac).then_some((answer, judged))
}

fn assess(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    sink: &mut Sink<'_>,
    (printed, reply): (&[u8], &[u8]),
) -> Result<Judged> {
    let outcome = Outcome::of_output(printed, spec.bounds().output).map_err(Error::new)?;
    if let Mode::Call(..) = spec.case.run.mode {
        let ran = call::Ran::new(spec, outcome, Some(printed.to_vec()), Reply::read(reply.to_vec()), Detail::Verdict);
        return call::assess(worker, spec, ran, sink, Detail::Verdict);
    }
    Ok(checked(worker, spec, sink, &outcome, printed)?.result.into())
}

/// Makes the checks of a run whose whole output is at hand.
pub(super) fn checked<'s>(
    worker: &mut Worker,
    spec: &'s TestSpec<'s>,
    sink: &mut Sink<'_>,
    outcome: &Outcome,
    mut printed: &[u8],
) -> Result<Trial<'s>> {
    let mut trial = Trial::of_ending(spec, outcome)?;
    let output = sink.take(&mut worker.comparator, &spec.case, &mut printed)?;
    checks::make(worker, &mut trial, outcome, output)?;
    Ok(trial)
}
