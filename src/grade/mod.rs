//! From results to grades.

mod decision;
mod marks;
mod marks_sheet;
mod policy;
mod record;
mod steps;
mod student;

pub use decision::{Decision, DecisionKind, decisions};
pub use marks::{Markable, Marks};
pub use policy::{Missing, Policy};
pub use record::record;
pub use steps::Step;
pub use student::{Grade, all};
