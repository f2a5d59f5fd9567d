//! Holds inputs against a problem's validators.

use std::path::Path;

use super::Workshop;
use super::kit::{Member, StoredRun, explain};
use crate::judge::tools;
use crate::model::{Case, CaseResult, Digest, Error, Problem, Result, Validator, ValidatorKind};
use crate::sandbox::Runner;
use crate::toolchain::BuildError;

/// A validator that is ready to use.
pub struct Check {
    name: String,
    member: Member,
    /// The exit statuses by which it accepts.
    valid: Vec<i32>,
}

impl Check {
    pub(super) fn of(validator: &Validator, workshop: Workshop<'_>, runner: &mut Runner) -> Result<Self, BuildError> {
        let (program, valid) = match &validator.kind {
            ValidatorKind::Program(program, status) => (program, vec![*status]),
            ValidatorKind::EitherStatus(program) => (program, vec![0, 42]),
            ValidatorKind::Grammar(path) => {
                return Err(BuildError::Unavailable(Error::at(path, "checktestdata grammars are not run")));
            }
        };
        let member = Member::of(program, &[], workshop, runner).map_err(|error| match error {
            BuildError::Unavailable(_) => BuildError::Unavailable(explain("the validator", program, error)),
            _ => BuildError::Ours(explain("the validator", program, error)),
        })?;
        Ok(Self { name: validator.name.clone(), member, valid })
    }

    /// Why the input of a case is not valid, if it is not. With the input's hash, the answer is stored.
    pub fn complaint(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        case: &Case,
        input: &Path,
        hash: Option<Digest>,
    ) -> Result<Option<String>> {
        let by_name = &case.particulars().validator_arguments;
        let arguments = by_name.get(&Some(self.name.clone())).or(by_name.get(&None)).map_or(&[][..], Vec::as_slice);
        let key = hash.map(|hash| Digest::of_value(&("validate", hash, arguments, &self.valid)));
        let message = match key.and_then(|key| self.member.runs.get(key)) {
            Some(stored) => stored.result.message.clone(),
            None => {
                let message = tools::validate(runner, problem, &self.member.program, &self.valid, arguments, input)?;
                let run = StoredRun { result: CaseResult { message, ..CaseResult::default() }, output: None };
                key.inspect(|key| self.member.runs.append(*key, &run));
                run.result.message
            }
        };
        Ok(message.map(|message| format!("{} says: {message}", self.name)))
    }
}
