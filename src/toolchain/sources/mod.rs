//! From a path to the files of one program.

mod answers;
mod arrange;
mod classes;
pub(super) mod files;
mod folders;
mod gather;
mod headers;
mod language;
mod manifest;
mod neighbours;
mod own_main;
mod project;
mod provide;
mod provided;
mod solutions;
mod start;

pub use files::Sources;
pub use folders::{is_build_file, without_stale};
pub use manifest::is_declared_main;
pub use project::project_file;
pub use provided::provided_hash;
pub use solutions::{Callers, Fit, is_submitted};
