//! A closer look at a program once its verdicts are in. Nothing here changes a verdict or a measured time.

mod causes;
mod diagnose;
mod memory;
mod rubric;
mod source;
mod subject;
mod tracing;
mod warnings;

pub use causes::find_causes;
pub use rubric::make_checks;
pub use subject::Subject;
