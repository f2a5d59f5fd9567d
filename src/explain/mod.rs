//! Says why a run failed, where that is sure. Nothing here changes a verdict.

mod output;
mod run;
mod sanitizer;

pub use output::of_difference;
pub use run::{InputPlace, of_all_cases, of_run};
pub use sanitizer::finding;
