//! The input is on standard input, and the output is standard output or a file.

use crate::judge::checks::{self, Sink};
use crate::judge::execute::Detail;
use crate::judge::result::{Judged, Trial};
use crate::judge::spec::TestSpec;
use crate::judge::worker::Worker;
use crate::model::{Result, Verdict};

pub fn run(worker: &mut Worker, spec: &TestSpec<'_>, sink: &mut Sink<'_>, detail: Detail) -> Result<Judged> {
    let Worker { runner, comparator, .. } = worker;
    let (outcome, output) = runner.confirming(
        |runner| spec.execute(runner, detail, |output| sink.take(comparator, &spec.case, output)),
        |ran| ran.as_ref().map_or(true, |(outcome, _)| spec.is_close_call(&outcome.usage)),
    )?;
    let mut trial = Trial::of_ending(spec, &outcome)?;
    match (output, spec.case.output_file()) {
        (Some(output), _) => checks::make(worker, &mut trial, &outcome, output)?,
        (None, Some(name)) if trial.passes() => trial.lack_output_file(name),
        (None, _) => {}
    }
    if trial.result.verdict == Verdict::Wa || matches!(sink, Sink::Keep(_)) {
        trial.fail_for_lost_thread(&outcome);
    }
    Ok(trial.finish(&outcome, detail))
}
