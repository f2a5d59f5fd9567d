//! Each kind of run. A new one is a value of `Mode`, a file here, and a line in `once`.

mod answers;
mod batch;
pub mod call;
pub mod dialogue;
mod interactive;
mod passes;
pub mod suite;

use super::checks::Sink;
use super::execute::Detail;
use super::result::Judged;
use super::spec::{Mode, TestSpec};
use super::worker::Worker;
use crate::model::Result;

pub fn run(worker: &mut Worker, spec: &TestSpec<'_>, sink: &mut Sink<'_>, detail: Detail) -> Result<Judged> {
    let judged = once(worker, spec, sink, detail)?;
    if judged.next_pass.is_some() && matches!(sink, Sink::Checks) { Err(passes::one_too_many(1)) } else { Ok(judged) }
}

fn once(worker: &mut Worker, spec: &TestSpec<'_>, sink: &mut Sink<'_>, detail: Detail) -> Result<Judged> {
    match &spec.case.run.mode {
        Mode::Batch(_) => batch::run(worker, spec, sink, detail),
        Mode::Interactive(interactor) => interactive::run(worker, spec, interactor, sink, detail),
        Mode::Dialogue(how) => dialogue::run(worker, spec, how, sink, detail),
        Mode::Call(..) => call::run(worker, spec, sink, detail),
        Mode::Test(test) => suite::SuiteRuns::default().judge(&mut worker.runner, spec, test, 0, detail),
        Mode::Answers(names, _) => answers::run(worker, spec, names, sink, detail),
        Mode::Passes(most, _) => passes::run(spec, most.get(), |spec| once(worker, spec, sink, detail)),
    }
}
