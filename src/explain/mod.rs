//! Says why a run failed, where that is sure. Nothing here changes a verdict.

mod characters;
mod compiler;
mod exception;
mod exit;
mod hint;
mod leniency;
mod output;
mod run;
mod sanitizer;
mod stopped;
mod valgrind;

pub use compiler::{first_error, telling_warnings};
pub use exception::{in_test, uncaught};
pub use exit::{Endings, chosen_status};
pub use hint::Hint;
pub use leniency::{accepting, is_drawing};
pub use output::{agrees, of_difference};
pub use run::{InputPlace, OutputIs, of_all_cases, of_run};
pub use sanitizer::{finding, report_in};
pub use stopped::stopped_at;
pub use valgrind::{valgrind_finding, watched_to_the_end};
