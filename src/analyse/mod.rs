//! From results to results, and to what they come to.

pub mod arithmetic;
pub mod audit;
pub mod baseline;
pub mod insight;
pub mod merge;
pub mod mistake;
pub mod pace;
mod side;
pub mod slowdown;
mod standing;
pub mod timeouts;
mod totals;

pub use standing::Standing;
