//! All that is known of each language, behind [`Rules`]. No other module names one.

mod c;
mod cells;
mod csharp;
mod executable;
mod go;
mod habits;
mod javascript;
mod jvm;
mod locate;
pub mod mending;
mod own_files;
mod own_main;
mod plain;
pub mod profile;
mod python;
mod row;
mod ruby;
mod rules;
mod rust;
pub mod sites;
mod staged;
mod table;
#[cfg(test)]
mod tests;
mod tool;
mod warm;

use std::path::{Path, PathBuf};

pub use c::{CAUSE_TOOLS, reports, sanitizer, telling_warnings, valgrind};
pub use cells::Cells;
pub use executable::Portability;
pub use executable::{RUN_SCRIPT, is_script};
pub use locate::{ask, resolve, steering, unasked};
pub use own_files::OwnFiles;
pub use python::{as_written, holds_tests, is_notebook, notebook_listing, take_tests};
pub use row::{Language, Linking};
pub use rules::{CallForm, Caller, Manifest, Phrases, Pool, Reach, Rules, Salvage, Thrown};
pub use staged::{Owner, PROGRAM, Reason, SUPPORT, Staged, Staging, is_build_file};
pub use table::Languages;
pub use tool::{Tool, Toolchain, on_path};
pub use warm::{Bench, Pays, Prelude, ResidentBuild, Start};

use crate::model::LanguageId;
use crate::syntax::{Grammar, Source};

/// A new language is a file or a folder here, and an entry in this list.
pub static FAMILIES: [&dyn Rules; 11] = [
    &c::C,
    &jvm::Java,
    &jvm::Kotlin,
    &python::Python,
    &rust::Rust,
    &go::Go,
    &csharp::CSharp,
    &javascript::JavaScript,
    &ruby::Ruby,
    &executable::Executable,
    &plain::Plain,
];

/// The rules that a row's `family` names. A row without one has no rules beyond its commands.
pub fn family(name: Option<&LanguageId>) -> &'static dyn Rules {
    FAMILIES.into_iter().find(|rules| name.is_some_and(|name| name.as_str() == rules.family())).unwrap_or(&plain::Plain)
}

/// What ended a run, in whichever runtime's words. A script or a project may be in any language.
pub fn read_fault(errors: &str, own: &OwnFiles) -> Option<Thrown> {
    FAMILIES.iter().find_map(|rules| rules.read_fault(errors, own))
}

/// Whether `has` accepts any runtime's phrase of one kind.
pub fn any_phrase(kind: fn(&Phrases) -> &'static [&'static str], has: impl Fn(&str) -> bool) -> bool {
    FAMILIES.iter().any(|rules| kind(&rules.phrases()).iter().any(|phrase| has(phrase)))
}

impl Language {
    pub fn rules(&self) -> &'static dyn Rules {
        family(self.family.as_ref())
    }

    pub fn grammar(&self) -> Option<Grammar> {
        self.rules().reader(self).map(|reader| reader.grammar)
    }

    pub fn parse<'a>(&self, source: &'a str) -> Source<'a> {
        Source::parse(self.grammar(), source)
    }

    /// The files that the source `name` may be asking for, relative to the same folder as `name`.
    pub fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        let mut files = self.rules().references(name, source);
        files.sort();
        files.dedup();
        files
    }

    /// Whether a source holds an entry point. Scripts can start anywhere.
    pub fn starts(&self, source: &str) -> Option<bool> {
        self.rules().starts(source)
    }

    pub fn linking(&self) -> Linking {
        self.rules().linking()
    }
}
