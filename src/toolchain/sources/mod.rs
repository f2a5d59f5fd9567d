//! From a path to the files of one program.

mod classes;
pub(super) mod files;
mod gather;
mod headers;
mod language;
mod neighbours;
mod start;

pub use files::Sources;
