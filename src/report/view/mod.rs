//! What a student may see. It is decided here and nowhere else: whatever is written for students is made from a
//! [`StudentView`], and a test keeps those writers from naming the results or the problems themselves.

mod case;
mod check;
mod fix;
mod grade;
mod problem;
mod student;

pub use case::{CaseView, Reader, RunView, spelt_out};
pub use check::{CheckState, CheckView};
pub use fix::Spot;
pub use grade::{ExampleView, GradeView, WorkView};
pub use problem::{AssignmentView, JudgeView, Judges, ProblemView, PublicCase};
pub use student::StudentView;
