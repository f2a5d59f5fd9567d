//! A [`TestSpec`] to a result, and results to a score.

mod answers;
mod checks;
mod communication;
mod encodings;
mod ending;
mod execute;
pub mod expectation;
mod fingerprint;
mod interaction;
mod judges;
mod passes;
mod protocol;
mod repeat;
mod report;
mod result;
mod scheme;
#[cfg(test)]
mod scoring_tests;
mod skipping;
pub mod spec;
pub mod tools;
mod transcript;
mod trial;
mod worker;

pub use answers::check_answers;
pub use ending::output_to_show;
pub use execute::Detail;
pub use repeat::judge_repeatedly;
pub use report::list_tests;
pub use result::{Judged, prints_otherwise};
pub use scheme::Scheme;
pub use skipping::{Skipper, Skipping};
pub use spec::TestSpec;
pub use trial::{Printing, judge, observe, produce};
pub use worker::Worker;
