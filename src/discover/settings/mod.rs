//! problem.toml, the `[defaults]` of ojgrade.toml, and the flags that override them.

mod apply;
mod assembly;
mod case_tables;
mod cases;
mod check_tables;
mod compare;
mod dialogue;
mod file;
mod keys;
mod languages;
#[cfg(test)]
mod schema;
mod suite_tables;
mod values;

pub use apply::{apply_encoding, check};
pub use cases::Layers;
pub use file::SettingsFile;
pub use keys::{Overrides, Settings};
pub use languages::narrow_headers;
pub use values::Amount;

/// The keys as they are written, for whoever writes a problem.toml.
pub mod written {
    pub use super::case_tables::{CaseTable, Name};
    pub use super::check_tables::CheckTable;
    pub use super::compare::{Compare, Extract, Mode};
    pub use super::keys::Settings;
    pub use super::suite_tables::{FrameworkName, SuiteTable};
    pub use super::values::{Amount, Arguments, Charset, Status, Words, Written};
    pub use crate::discover::tools::ProtocolName;
}
