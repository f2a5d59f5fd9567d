//! What settings can say of a language.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A row as it is written, in the built-in table, in ojgrade.toml or in problem.toml.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    pub extensions: Option<Vec<String>>,
    pub companions: Option<Vec<String>>,
    pub last_resort: Option<Vec<String>>,
    pub family: Option<Family>,
    pub dialect: Option<Dialect>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub flags: Option<Vec<String>>,
    pub version: Option<Vec<String>>,
    pub needs: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    pub environment: Option<BTreeMap<String, String>>,
    pub processes: Option<NonZeroU32>,
    pub extra_memory: Option<String>,
    pub out_of_memory: Option<Vec<String>>,
    pub uncaught: Option<Vec<String>>,
    pub crash: Option<Vec<String>>,
    pub install: Option<String>,
    /// This one belongs to the problems.
    pub time_factor: Option<f64>,
    /// The folders and files of headers that `flags` lets a build see.
    #[serde(skip)]
    pub headers: Vec<PathBuf>,
    /// The libraries that `flags` lets it link with.
    #[serde(skip)]
    pub libraries: Vec<PathBuf>,
}

/// Languages whose files refer to each other, and start a program, in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Rust,
    Java,
    Kotlin,
    Python,
    Javascript,
    Go,
    Csharp,
    Ruby,
    Executable,
    Other,
}

/// Whose C or C++ a program is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Standard,
    /// Visual Studio's.
    Msvc,
}
