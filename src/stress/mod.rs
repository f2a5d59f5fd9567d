//! Searches for inputs on which programs fail, shrinks them, and finds the holes in a problem's cases.

mod common;
mod examples;
mod finder;
mod holes;
mod inputs;
mod loose;
mod mutants;
mod pool;
mod search;
mod secrecy;
mod shrink;
mod subject;
mod tester;
mod witnesses;

pub use common::Answer;
pub use examples::Examples;
pub use finder::{FailureFinder, Goal, SearchOptions, SearchResult};
pub use holes::{HoleSearch, Holes, NewCase, Passing};
pub use inputs::Inputs;
pub use pool::WorkerPool;
pub use search::Coverage;
pub use tester::settings_to_try;
