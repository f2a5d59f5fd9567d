//! From a staging to a runnable program, with the tools that this machine has.

mod bench;
mod build;
mod compile;
mod compiler;
mod entry;
mod free_start;
mod lint;
mod once;
mod outside;
mod prelude;
mod probe;
mod runnable;
mod running_compilers;
mod stacks;
mod trial;

pub use build::{Builder, Commands};
pub use runnable::Runnable;
pub use trial::TrialBuild;
