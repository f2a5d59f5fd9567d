//! What settings can say of a language.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A row as it is written, in the built-in table, in ojgrade.toml or in problem.toml.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    /// The extensions of its source files, without the dot.
    pub extensions: Option<Vec<String>>,
    /// The extensions of the files that its sources include, such as `h`.
    pub companions: Option<Vec<String>>,
    /// Those of `extensions` whose files are a student's program, or a solver, only when no other file is.
    pub last_resort: Option<Vec<String>>,
    /// The language whose rules find its includes and its entry point: `c`, `rust`, `java`, `kotlin`, `python`,
    /// `javascript`, `go`, `csharp`, `ruby`, `executable` or `other`.
    pub family: Option<super::LanguageId>,
    /// For C and C++: `"standard"`, or `"msvc"` to accept what was written for Visual Studio.
    pub dialect: Option<Dialect>,
    /// The command that builds a program, among copies of its sources.
    pub build: Option<Vec<String>>,
    /// The command that runs a program.
    pub run: Option<Vec<String>>,
    /// Flags for the compiler or the interpreter, which come after the built-in ones.
    pub flags: Option<Vec<String>>,
    /// The command that prints the toolchain's version. By default it is the first tool with `--version`. Only
    /// ojgrade.toml can set it.
    pub version: Option<Vec<String>>,
    /// Further tools that the commands call. Only ojgrade.toml can set it.
    pub needs: Option<Vec<String>>,
    /// Further folders that builds and programs may read. Only ojgrade.toml can set it.
    pub paths: Option<Vec<String>>,
    /// Environment variables, besides `PATH`, `HOME`, `TMPDIR`, `LANG=C.UTF-8` and `PYTHONHASHSEED=0`.
    pub environment: Option<BTreeMap<String, String>>,
    /// The default for a problem's `processes`. Raise it if `run` starts a wrapper script.
    pub processes: Option<NonZeroU32>,
    /// What the runtime may use beyond the memory limit. It is `"96MiB"` for the JVM, whose heap is the limit.
    pub extra_memory: Option<String>,
    /// Phrases on standard error that make a crash `MLE`.
    pub out_of_memory: Option<Vec<String>>,
    /// Phrases on standard error that mean an uncaught exception in another thread, which is `RE`.
    pub uncaught: Option<Vec<String>>,
    /// Phrases on standard error that mean that an exception or a panic ended the program, which is `RE` whatever
    /// `status` wants.
    pub crash: Option<Vec<String>>,
    /// What to tell the user to install when the toolchain is missing.
    pub install: Option<String>,
    /// Multiplies the time limit for programs in this language.
    pub time_factor: Option<f64>,
    /// The folders and files of headers that `flags` lets a build see.
    #[serde(skip)]
    pub headers: Vec<PathBuf>,
    /// The libraries that `flags` lets it link with.
    #[serde(skip)]
    pub libraries: Vec<PathBuf>,
}

/// Whose C or C++ a program is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Standard,
    /// Visual Studio's.
    Msvc,
}
