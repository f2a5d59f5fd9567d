//! Supplies what a problem lacks until something has run: answers, the reference's times, a derived time limit.

mod judges;
mod outputs;
mod pace;
mod prepared_case;
mod programs;
mod validation;

pub use judges::Judges;
pub use pace::{reference_warnings, time_limit};
pub use prepared_case::{PreparedCase, failure_of, reference_time_limit};
pub use programs::{OwnProgram, ProblemPrograms, build, explain};
pub use validation::InputValidator;

use crate::files::cache::{Cache, Reuse};
use crate::model::Purpose;
use crate::toolchain::Builder;

/// What preparing draws on, and what it is for.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
    pub reuse: Reuse,
    pub purpose: Purpose,
}
