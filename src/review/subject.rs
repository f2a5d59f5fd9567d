//! The program that is looked at, with its problem as that was prepared.

use std::sync::OnceLock;

use crate::model::{Millis, Problem, Profile, Program, Result};
use crate::prepare::{Judges, Preparation, PreparedCase};
use crate::toolchain::{BuildError, Sources};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub judges: &'a Judges,
    pub cases: &'a [OnceLock<PreparedCase>],
    pub time_limit: Millis,
    pub preparation: Preparation<'a>,
}

impl<'a> Subject<'a> {
    pub(super) fn sources(&self, profile: Profile) -> Result<Sources<'a>, BuildError> {
        Sources::gather(self.program, &self.problem.assembly.in_profile(profile), self.preparation.builder.languages)
    }
}
