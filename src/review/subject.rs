//! The program that is looked at, with its problem as that was prepared.

use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::cache::Cache;
use crate::files::journal::Journal;
use crate::judge::spec::CaseSpec;
use crate::language::Staging;
use crate::model::{BuildError, Digest, Error, Problem, Profile, Program, Result, RunLimits};
use crate::prepare::{Judges, Preparation, PreparedCase};
use crate::staging::stage;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub judges: &'a Judges,
    pub cases: &'a [OnceLock<PreparedCase>],
    pub limits: RunLimits,
    pub preparation: Preparation<'a>,
    /// Stands for its build, so that what is stored of it can be found without building it again.
    pub identity: Digest,
}

impl<'a> Subject<'a> {
    pub(super) fn case(&self, index: usize) -> Result<CaseSpec<'a>> {
        let prepared = self.cases[index].get().ok_or_else(|| Error::new("its cases were not all prepared"))?;
        prepared.spec(self.problem, &self.problem.cases[index], self.judges)
    }

    pub(super) fn journal<T: Serialize + DeserializeOwned>(&self, topic: &str) -> Journal<T> {
        self.preparation.cache.journal(Cache::key(&(topic, self.identity)), self.preparation.reuse)
    }

    /// For what is found on a case. Without the case's hashes, as under a plain `run`, nothing can be stored.
    pub(super) fn key(&self, index: usize, more: impl Serialize) -> Result<Option<Digest>> {
        let case = self.case(index)?;
        let key = |_| Ok(Digest::of_value(&(case.fingerprint_for(self.identity, &self.limits)?.key(), more)));
        case.run.input.hash.map(key).transpose()
    }

    pub(super) fn sources(&self, profile: Profile) -> Result<Staging, BuildError> {
        stage(self.program, &self.problem.assembly.in_profile(profile), self.preparation.builder.languages)
    }
}
