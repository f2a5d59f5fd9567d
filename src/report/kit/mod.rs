//! What students may have of the problems, as a workspace of its own.
//!
//! It is written from the problems as they were understood, and nothing of the teacher's is copied unless it is named
//! here. So no comment, glob or stray file can carry anything hidden into it.

mod contents;
mod problem;
mod rules;

pub use contents::{Judges, Kit};
pub use problem::PublicCase;
