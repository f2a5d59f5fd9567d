//! Programs as they lie on disk, and whose they are.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CaseName, Expectation, Verdict};

/// The name of a row in the language table.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LanguageId(String);

impl LanguageId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for LanguageId {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl fmt::Display for LanguageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The compiler flags that a package's own judge builds with, by language. They stand with the built-in ones, so the
/// user's own flags win over them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct HomeFlags(BTreeMap<LanguageId, Vec<String>>);

impl HomeFlags {
    pub fn new<T: ToString>(languages: &[&str], flags: &[T]) -> Self {
        Self(languages.iter().map(|&id| (id.into(), flags.iter().map(T::to_string).collect())).collect())
    }

    /// With further flags for one language.
    pub fn and<T: ToString>(mut self, language: &str, flags: &[T]) -> Self {
        self.0.entry(language.into()).or_default().extend(flags.iter().map(T::to_string));
        self
    }

    pub fn of(&self, language: &LanguageId) -> &[String] {
        self.0.get(language).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&LanguageId, &Vec<String>)> {
        self.0.iter()
    }
}

/// A file, and the relative name under which a program should find it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NamedFile {
    pub name: PathBuf,
    pub path: PathBuf,
}

impl NamedFile {
    /// The file under its own name.
    pub fn plain(path: &Path) -> Self {
        Self { name: path.file_name().unwrap_or_default().into(), path: path.to_owned() }
    }
}

/// Where a program's sources are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// A source file, an executable, or a folder of sources.
    pub path: PathBuf,
    /// The name to build a file under, where it is not its own.
    pub name: Option<PathBuf>,
    pub neighbours: Neighbours,
    /// Found from the file names unless given.
    pub language: Option<LanguageId>,
    /// The file or class that it starts in. Found from the sources unless given. For a folder in the language
    /// `executable`, `run` means Kattis's scripts: `build` is run if it is there, and then `run` is the program.
    pub entry: Option<String>,
    /// Files that are always built with it. They win over its own.
    pub extra_files: Vec<NamedFile>,
    /// Files that it reads. They lie beside its sources, and in the working folder of every run.
    pub data_files: Vec<NamedFile>,
    /// Values for `{{name}}` in its sources.
    pub constants: BTreeMap<String, String>,
    /// They follow those of its problem.
    pub flags: HomeFlags,
    /// Its home judge turns off the buffering of standard output, so it need not flush.
    pub unbuffered: bool,
}

/// Which other files a single source may bring along by including or importing them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Neighbours {
    /// The user's own program: sources in its folder and below, and headers anywhere.
    #[default]
    Nearby,
    /// A student's program: these and no others, named relative to the same folder as the program.
    Only(Vec<NamedFile>),
}

impl Program {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// `source` with each `{{name}}` replaced by its value.
pub fn with_constants(source: String, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(source, |source, (name, value)| source.replace(&format!("{{{{{name}}}}}"), value))
}

/// One of a problem's own solutions, correct or known to be bad.
#[derive(Clone, Debug)]
pub struct Solver {
    pub program: Program,
    pub expectation: Expectation,
    pub sets_pace: Pacing,
}

/// On which cases a solver's times count towards a derived time limit, as the primary reference's always do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pacing {
    Never,
    Always,
    On(BTreeSet<CaseName>),
}

impl Pacing {
    pub fn covers(&self, case: &CaseName) -> bool {
        match self {
            Self::Never => false,
            Self::Always => true,
            Self::On(cases) => cases.contains(case),
        }
    }
}

/// Something to judge against one problem.
#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    pub author: Option<String>,
    /// An index into the problems being judged.
    pub problem: usize,
    pub work: Work,
    /// What `verify` holds it to.
    pub expectation: Option<Expectation>,
}

#[derive(Clone, Debug)]
pub enum Work {
    Program(Program),
    /// The user's own shell command.
    Command(String),
    /// What was handed in for a problem that is only marked by hand. Nothing is built.
    Files(Vec<super::SourceFile>),
    /// There is nothing to run, for the reason given.
    Settled(Verdict, Option<String>),
}

impl Work {
    pub fn program(&self) -> Option<&Program> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }
}
