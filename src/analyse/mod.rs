//! From results to results, and to what they come to.

pub mod audit;
pub mod insight;
mod standing;

pub use standing::Standing;
