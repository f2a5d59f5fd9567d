//! Supplies what a problem lacks until something has run: answers, the reference's times, a derived time limit.

mod builds;
mod judges;
mod making;
mod outputs;
mod pace;
mod preparation;
mod prepared_case;
mod programs;
mod steadiness;
mod submitted;
mod validation;

pub use builds::{Builds, list_tests};
pub use judges::Judges;
pub use pace::{reference_warnings, time_limit};
pub use preparation::{Preparation, build, explain, reference_time_limit};
pub use prepared_case::{PreparedCase, failure_of};
pub use programs::{OwnProgram, ProblemPrograms};
pub use submitted::has_tests;
pub use validation::InputValidator;
