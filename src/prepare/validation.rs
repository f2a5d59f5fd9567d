//! Holds inputs against a problem's grammars and validators.

use std::path::Path;

use super::preparation::{Preparation, build, explain};
use crate::files::cache::Cache;
use crate::files::journal::Journal;
use crate::files::text;
use crate::grammar::Grammar;
use crate::judge::tools::{self, Call};
use crate::model::{
    Assembly, BuildError, Case, Digest, Error, Problem, Result, Validator, ValidatorKind, with_constants,
};
use crate::sandbox::Runner;
use crate::toolchain::Runnable;

/// A validator that is ready to use.
pub struct InputValidator {
    name: String,
    way: Way,
    /// Its earlier complaints, or their absence.
    stored: Journal<Option<String>>,
}

enum Way {
    Grammar(Grammar),
    /// With the exit statuses by which it accepts.
    Program(Box<Runnable>, Vec<i32>),
}

impl InputValidator {
    pub(super) fn of(
        validator: &Validator,
        preparation: Preparation<'_>,
        runner: &mut Runner,
    ) -> Result<Self, BuildError> {
        let mut built = |program, valid: Vec<i32>| match build(program, &Assembly::default(), preparation, runner) {
            Ok(runnable) => {
                Ok((Digest::of_value(&(runnable.identity, &valid)), Way::Program(Box::new(runnable), valid)))
            }
            Err(error @ BuildError::Unavailable(_)) => {
                Err(BuildError::Unavailable(explain("the validator", program, error)))
            }
            Err(error) => Err(BuildError::Ours(explain("the validator", program, error))),
        };
        let (identity, way) = match &validator.kind {
            ValidatorKind::Program(program, status) => built(program, vec![*status])?,
            ValidatorKind::EitherStatus(program) => built(program, vec![0, 42])?,
            ValidatorKind::Grammar(path, constants) => {
                let source = with_constants(text::read(path)?, constants);
                let grammar = Grammar::parse(source.as_bytes())
                    .map_err(|fault| Error::at(path, fault).fix("correct the grammar there"))?;
                (Digest::of(source.as_bytes()), Way::Grammar(grammar))
            }
        };
        Ok(Self {
            name: validator.name.clone(),
            way,
            stored: preparation.cache.journal(Cache::key(&("validator", identity)), preparation.reuse),
        })
    }

    pub fn grammar(&self) -> Option<&Grammar> {
        if let Way::Grammar(grammar) = &self.way { Some(grammar) } else { None }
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
        let call = Call { arguments, input: Some(input), files: &case.particulars().files };
        let key = hash.map(|hash| call.key(hash)).transpose()?;
        let message = match (key.and_then(|key| self.stored.get(key)), &self.way) {
            (Some(stored), _) => return Ok(self.in_its_name(stored.as_deref())),
            (None, Way::Program(program, valid)) => tools::validate(runner, problem, program, valid, call)?,
            (None, Way::Grammar(grammar)) => {
                grammar.validate(&text::bytes_of(input, problem.contents.inputs)?).err().map(|fault| fault.to_string())
            }
        };
        key.inspect(|key| self.stored.append(*key, &message));
        Ok(self.in_its_name(message.as_deref()))
    }

    fn in_its_name(&self, message: Option<&str>) -> Option<String> {
        message.map(|message| format!("{} says: {message}", self.name))
    }
}
