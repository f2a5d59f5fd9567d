//! From a program's files and its problem to what is built, where and why. It only reads files, and runs nothing.

mod arrange;
mod commands;
mod folders;
mod gathering;
mod hosted;
mod language;
mod left_out;
mod needs;
mod project;
mod provide;
mod provided;
mod solutions;
mod stage;
#[cfg(test)]
mod tests;

pub use commands::direct_suite;
pub use folders::{is_declared_main, without_stale};
pub use left_out::{Omission, left_out};
pub use project::project_file;
pub use provided::provided_hash;
pub use solutions::{Callers, Fit, is_submitted};
pub use stage::stage;
