//! Plain data that every other module speaks. Nothing here does I/O.

mod case_name;
mod change;
mod class;
mod comparison;
mod consistency;
mod counterexample;
mod digest;
mod error;
mod expectation;
mod problem;
mod program;
mod purpose;
mod results;
mod scoring;
mod shard;
mod tool;
mod units;
mod verdict;

pub use case_name::*;
pub use change::*;
pub use class::*;
pub use comparison::*;
pub use counterexample::*;
pub use digest::*;
pub use error::*;
pub use expectation::*;
pub use problem::*;
pub use program::*;
pub use purpose::*;
pub use results::*;
pub use scoring::*;
pub use shard::*;
pub use tool::*;
pub use units::*;
pub use verdict::*;
