//! Supplies what a problem lacks until something has run: answers, the reference's times, a derived time limit.

mod kit;
mod material;
mod outputs;
mod pace;
mod validation;

pub use kit::{Kit, Member, build, explain};
pub use material::{Material, failure_of, reference_time_limit};
pub use pace::{reference_warnings, time_limit};
pub use validation::Check;

use crate::files::cache::Cache;
use crate::toolchain::Builder;

/// What preparing draws on, and how much of it is wanted.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
    /// Stored runs may stand in for new ones.
    pub reuse: bool,
    /// Hash every input and answer. Without a results file or a cache to serve, that is a wasted pass over them.
    pub fingerprints: bool,
    /// Run the reference even where only its time is wanted.
    pub time_reference: bool,
    /// Hold the inputs against the validators.
    pub validate: bool,
}
