//! From results to results, and to what they come to.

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

pub use standing::Standing;
