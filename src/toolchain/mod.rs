//! From sources to a runnable program, by a table of languages.

mod build;
mod class_data;
mod code;
mod command;
mod commands;
mod compiler;
mod csharp;
mod dialect;
mod drivers;
mod entry;
mod error;
mod executable;
mod family;
mod flags;
mod forking;
mod inspect;
mod java;
mod language;
mod linker;
mod locate;
mod notebook;
mod once;
mod outside;
mod own_files;
mod prelude;
mod probe;
mod profile;
mod rubric;
mod runnable;
mod sanitizer;
mod sources;
mod stacks;
mod suite;

pub use build::Builder;
pub use drivers::TestFramework;
pub use error::BuildError;
pub use executable::is_script;
pub use language::{Language, Languages};
pub use locate::on_path;
pub use notebook::{is_notebook, notebook_code};
pub use own_files::OwnFiles;
pub use probe::Toolchains;
pub use runnable::{Habit, Runnable};
pub use sources::{
    Callers, Fit, Sources, is_build_file, is_declared_main, is_submitted, project_file, provided_hash, without_stale,
};
pub use stacks::CAUSE_TOOLS;
pub use suite::{REPORT, select_test};
