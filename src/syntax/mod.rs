//! What a source file says.
//!
//! [`Source`] is one parse, and each question about it is a file here that walks its nodes. None uses a tree-sitter
//! query, which would have to be compiled on every start. A source with syntax errors still gets answers.

mod code;
mod definitions;
mod entry_point;
mod exits;
mod graph;
mod highlight;
mod imports;
mod mutations;
mod names;
pub mod outline;
pub mod parts;
mod places;
pub mod probes;
pub mod reader;
mod source;
mod suspects;
mod uses;
pub mod variables;
pub mod walk;

pub use code::{Code, Origin};
pub use definitions::Definition;
pub use entry_point::has_main;
pub use exits::{Ending, Status};
pub use highlight::Highlight;
pub use imports::{Import, ImportForm};
pub use probes::{Event, TRACE_FILE};
pub use source::{Grammar, Source};
pub use suspects::Deed;
pub use uses::{Coverage, Finding, Inquiry, Trace};

pub use reader::Reader;
