//! A [`TestSpec`] to a result, and results to a score.

mod blank_answers;
mod channel;
mod checks;
mod communication;
mod encodings;
mod ending;
mod execute;
pub mod expectation;
mod fingerprint;
mod interaction;
mod judges;
mod modes;
mod protocol;
mod repeat;
pub mod replay;
mod resident;
mod result;
mod scheme;
#[cfg(test)]
mod scoring_tests;
mod screen;
mod skipping;
pub mod spec;
pub mod tools;
mod transcript;
mod trial;
mod worker;

pub use blank_answers::check_answers;
pub use ending::output_to_show;
pub use execute::Detail;
pub use fingerprint::of_checking;
pub use modes::dialogue::needs_end_of_input;
pub use modes::suite::{Hunt, SuiteRuns, list_tests};
pub use repeat::{judge_repeatedly, repeated};
pub use result::{Judged, Returned, prints_otherwise};
pub use scheme::Scheme;
pub use skipping::{Skipper, Skipping};
pub use spec::TestSpec;
pub use trial::{Printing, confirm, judge, observe, produce};
pub use worker::Worker;
