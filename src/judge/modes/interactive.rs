//! The program talks to an interactor. The output is what that writes to its file.

use std::io::{self, Read};
use std::path::Path;

use crate::judge::checks::{self, Sink};
use crate::judge::execute::Detail;
use crate::judge::interaction;
use crate::judge::protocol::OUTPUT;
use crate::judge::result::{Judged, Trial};
use crate::judge::spec::{Judge, TestSpec};
use crate::judge::worker::Worker;
use crate::model::Result;

pub fn run(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    interactor: &Judge<'_>,
    sink: &mut Sink<'_>,
    detail: Detail,
) -> Result<Judged> {
    let mut interaction = interaction::interact(worker, spec, interactor)?;
    let mut trial = Trial::of_interaction(spec, &mut interaction)?;
    if trial.passes() {
        let file = interaction.interactor.scratch.as_ref().and_then(|scratch| scratch.take(Path::new(OUTPUT)));
        let mut written = file.map_or_else(|| Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file));
        let output = sink.take(&mut worker.comparator, &spec.case, &mut written)?;
        checks::make(worker, &mut trial, &interaction.program, output)?;
    }
    if !trial.passes() && detail >= Detail::Reasons {
        trial.result.evidence.get_or_insert_default().transcript =
            interaction::replay(worker, spec, interactor, &interaction.program);
    }
    Ok(trial.finish(&interaction.program, detail))
}
