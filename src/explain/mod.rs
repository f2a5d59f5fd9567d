//! Says why a run failed, where that is sure. Nothing here changes a verdict.

mod characters;
mod compiler;
mod exception;
mod exit;
mod leniency;
mod output;
mod run;
mod stopped;

pub use compiler::first_error;
pub use exception::{in_test, uncaught};
pub use exit::{Endings, chosen_status};
pub use leniency::{accepting, is_drawing};
pub use output::{agrees, of_difference};
pub use run::{InputPlace, OutputIs, of_all_cases, of_run};
pub use stopped::stopped_at;
