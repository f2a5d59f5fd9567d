//! The input is code that calls the program's functions, which a driver has loaded.

use super::batch;
use crate::judge::checks::Sink;
use crate::judge::execute::Detail;
use crate::judge::result::Judged;
use crate::judge::spec::TestSpec;
use crate::judge::worker::Worker;
use crate::model::{HintKind, Result};

/// The status with which a driver ends where the program reads its input while it loads.
const ASKED: u8 = 87;

pub fn run(worker: &mut Worker, spec: &TestSpec<'_>, sink: &mut Sink<'_>, detail: Detail) -> Result<Judged> {
    let mut judged = batch::run(worker, spec, sink, detail)?;
    if judged.result.evidence().exit_status == Some(ASKED) {
        let guard = spec.build.rules.main_guard().unwrap_or_default();
        judged.result.set_hint(Some(HintKind::AsksWhileLoading.with(crate::model::HintDetail::Name(guard.to_owned()))));
    }
    Ok(judged)
}
