//! The `warnings` check.

use super::rubric::{Outcome, first_few, unmade};
use super::subject::Subject;
use crate::judge::Worker;
use crate::model::{Profile, Result, counted};

pub(super) fn check(most: usize, subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
    let sources = subject.sources(Profile::Warnings).map_err(unmade)?;
    let warnings = subject.preparation.builder.build(&sources, &mut worker.runner).map_err(unmade)?.warnings;
    let message =
        || format!("{}, where at most {most} may be:\n{}", counted(warnings.len(), "warning"), first_few(&warnings));
    Ok(Outcome::unless((warnings.len() > most).then(message)))
}
