//! What preparing draws on, and the building of a problem's own programs with that.

use crate::files::cache::{Cache, Reuse};
use crate::files::paths;
use crate::model::{Assembly, BuildError, Error, Millis, Problem, Program, Purpose, TimeLimit};
use crate::sandbox::Runner;
use crate::staging::stage;
use crate::toolchain::{Builder, Runnable};

/// The reference may run over the limit, so that a tight limit costs nobody their answers.
const REFERENCE_SLACK: f64 = 3.0;
const LEAST_REFERENCE_TIME: Millis = Millis(2e3);
/// How long it may run when the limit is still to be derived from it.
const UNLIMITED_REFERENCE_TIME: Millis = Millis(60e3);

/// What preparing draws on, and what it is for.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
    pub reuse: Reuse,
    pub purpose: Purpose,
}

pub fn reference_time_limit(problem: &Problem) -> Millis {
    match problem.limits.time {
        TimeLimit::Fixed(limit) => limit.times(REFERENCE_SLACK).max(LEAST_REFERENCE_TIME),
        TimeLimit::Derived { .. } => UNLIMITED_REFERENCE_TIME,
    }
}

pub fn build(
    program: &Program,
    assembly: &Assembly,
    preparation: Preparation<'_>,
    runner: &mut Runner,
) -> Result<Runnable, BuildError> {
    preparation.builder.build(&stage(program, assembly, preparation.builder.languages)?, runner)
}

pub fn explain(role: &str, program: &Program, error: BuildError) -> Error {
    let name = paths::relative(&program.path);
    match error {
        BuildError::Compile(errors)
            if errors.lines().any(|line| {
                line.contains("testlib.h") && (line.contains("No such file") || line.contains("not found"))
            }) =>
        {
            Error::new(format!("{role} {name} needs testlib.h, which ojgrade does not supply"))
                .fix("put testlib.h beside it")
        }
        BuildError::Compile(errors) => Error::new(format!("{role} {name} does not compile:\n{errors}")),
        BuildError::Unavailable(error) | BuildError::Ours(error) => {
            error.within(format!("{role} {name} cannot be built"))
        }
    }
}
