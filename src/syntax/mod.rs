//! What a source file says.
//!
//! [`Source`] is one parse, and each question about it is a file here that walks its nodes. None uses a tree-sitter
//! query, which would have to be compiled on every start. A source with syntax errors still gets answers.

mod definitions;
mod entry_point;
mod exits;
mod highlight;
mod imports;
mod mutations;
mod outline;
mod places;
mod scanners;
mod source;
#[cfg(test)]
mod tests;
mod uses;

pub use definitions::Definition;
pub use entry_point::has_main;
pub use exits::{Ending, Status};
pub use highlight::Highlight;
pub use imports::{Import, imports, leading_imports};
pub use source::{Grammar, Source};
pub use uses::{Certainty, Outlines};
