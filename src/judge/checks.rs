//! Makes a test's checks on a run that ended well.

use std::fs::File;
use std::io::Read;

use super::judges;
use super::result::Trial;
use super::spec::{CaseSpec, Check};
use super::worker::Worker;
use crate::compare::{Comparator, Mismatch};
use crate::files::text;
use crate::model::{Comparison, Content, IoContext, NamedFile, Result, Verdict, WantedStatus};
use crate::sandbox::{Exit, Outcome};

/// An output, as far as the checks need it.
pub enum Output {
    /// It was compared as it came.
    Compared(Option<Mismatch>),
    Held(File),
    Unchecked,
}

/// Where a run's output goes.
pub enum Sink<'k> {
    Checks,
    /// It is kept as the answer.
    Keep(&'k mut dyn FnMut(&mut dyn Read) -> Result<()>),
}

impl Sink<'_> {
    pub fn take(&mut self, comparator: &mut Comparator, case: &CaseSpec<'_>, output: &mut dyn Read) -> Result<Output> {
        Ok(match (self, case.comparison()) {
            (Self::Keep(keep), _) => keep(output).map(|()| Output::Unchecked)?,
            (Self::Checks, Some(rules)) => Output::Compared(
                comparator.compare(rules, &mut case.answer.open()?, output).cannot("read it", case.answer.path)?,
            ),
            (Self::Checks, None) if case.checkers().next().is_some() => Output::Held(judges::spool(output)?),
            (Self::Checks, None) => Output::Unchecked,
        })
    }
}

pub fn make(worker: &mut Worker, trial: &mut Trial<'_>, outcome: &Outcome, mut output: Output) -> Result<()> {
    let case = &trial.spec.case;
    for check in &case.checks {
        match (check, &mut output) {
            _ if !trial.passes() => break,
            (Check::Output(_), Output::Compared(mismatch)) => trial.differ(mismatch.take(), None),
            (Check::Checker(checker), Output::Held(file)) => {
                trial.rule(checker.check(&mut worker.second, case, file)?)
            }
            // The output is being kept as the answer.
            (Check::Output(_) | Check::Checker(_), _) => {}
            (Check::Status(WantedStatus::Failure(wanted)), _)
                if outcome.usage.exit != Exit::Status((*wanted).into()) =>
            {
                trial.fail(Verdict::Wa, format!("{}, but has to exit with {wanted}", outcome.usage.exit));
            }
            (Check::Stderr(""), _) if !outcome.errors.is_empty() => {
                trial.fail(Verdict::Wa, "standard error has to be empty".to_owned());
            }
            (Check::Stderr(text), _) if outcome.errors.lacks_sought() => {
                trial.fail(Verdict::Wa, format!("standard error has to contain `{}`", text::visible(text)));
            }
            (Check::Status(_) | Check::Stderr(_), _) => {}
            (Check::File(file, content, rules), _) => {
                written(&mut worker.comparator, trial, outcome, (file, *content, rules))?
            }
        }
    }
    Ok(())
}

fn written(
    comparator: &mut Comparator,
    trial: &mut Trial<'_>,
    outcome: &Outcome,
    (file, content, rules): (&NamedFile, Content, &Comparison),
) -> Result<()> {
    let Some(mut own) = outcome.scratch.as_ref().and_then(|scratch| scratch.take(&file.name)) else {
        trial.fail(Verdict::Wa, format!("it has to write the file {}, and did not", file.name.display()));
        return Ok(());
    };
    let mismatch =
        comparator.compare(rules, &mut text::open(&file.path, content)?, &mut own).cannot("read it", &file.path)?;
    trial.differ(mismatch, Some(&file.name));
    Ok(())
}
