//! From results to grades.

mod bank;
mod deadline;
mod decision;
mod markable;
mod marks;
mod marks_files;
mod marks_sheet;
mod policy;
mod record;
mod ruling;
mod sifting;
mod steps;
mod student;
mod template;
#[cfg(test)]
mod tests;

pub use bank::{BANK_COLUMNS, BANK_FILE, BankComment, bank_table};
pub use deadline::{change_policy, check_clocks};
pub use decision::{Decision, DecisionKind, Wanted, decisions};
pub use markable::{HandedIn, Markable};
pub use marks::Marks;
pub use marks_files::MarksFiles;
pub use marks_sheet::{Entry, RowCells, SET_PASSED, SET_SCORE, all_columns, headings, marks_table, starts_section};
pub use policy::{Missing, Policy};
pub use record::record;
pub use sifting::{is_stale, work_hash};
pub use steps::Step;
pub use student::{Grade, all};
pub use template::template;
