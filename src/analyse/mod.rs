//! From results to results, and to what they come to.

pub mod audit;
mod standing;

pub use standing::Standing;
