//! From results to grades.

mod deadline;
mod decision;
mod markable;
mod marks;
mod marks_sheet;
mod policy;
mod record;
mod ruling;
mod steps;
mod student;
mod template;
#[cfg(test)]
mod tests;

pub use deadline::{change_policy, check_clocks};
pub use decision::{Decision, DecisionKind, Wanted, decisions};
pub use markable::Markable;
pub use marks::Marks;
pub use marks_sheet::{SET_PASSED, SET_SCORE};
pub use policy::{Missing, Policy};
pub use record::record;
pub use steps::Step;
pub use student::{Grade, all};
pub use template::template;
