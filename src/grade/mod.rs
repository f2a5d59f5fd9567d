//! From results to grades.

mod policy;
mod student;

pub use policy::{Missing, Policy};
pub use student::{Grade, all};
