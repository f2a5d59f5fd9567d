//! What differs from a baseline.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CaseName, listed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change {
    pub kind: ChangeKind,
    pub problem: String,
    /// Null for a change in the problem itself.
    pub submission: Option<String>,
    /// Empty if the change is to the whole.
    pub cases: Vec<CaseName>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub causes: Vec<Cause>,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Regressed,
    NewFailure,
    Slower,
    GradeMoved,
    Fixed,
    New,
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Program,
    /// A provided file, a `setup` file or a suite's.
    Provided,
    Input,
    Answer,
    Limits,
    /// The comparison, a checker or the interactor.
    Checking,
    /// What a solver is declared to be.
    Declaration,
    Toolchain,
    /// A file outside the sources, such as a library's header or an installed package.
    Dependencies,
    Sandbox,
    /// Cases came or went, or their points changed.
    Scoring,
    /// Nothing changed.
    Flaky,
}

impl ChangeKind {
    pub fn is_bad(self) -> bool {
        self <= Self::Slower
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Regressed => "regressed",
            Self::NewFailure => "new failure",
            Self::Slower => "slower",
            Self::GradeMoved => "grade moved",
            Self::Fixed => "fixed",
            Self::New => "new",
            Self::Gone => "gone",
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Program => "the program changed",
            Self::Provided => "a provided file changed",
            Self::Input => "the input changed",
            Self::Answer => "the answer changed",
            Self::Limits => "the limits changed",
            Self::Checking => "the comparison or the checker changed",
            Self::Declaration => "its declaration changed",
            Self::Toolchain => "the toolchain changed",
            Self::Dependencies => "a library or a package that it uses changed",
            Self::Sandbox => "the sandbox tier changed",
            Self::Scoring => "the cases or their points changed",
            Self::Flaky => "nothing changed, so it is flaky",
        })
    }
}

/// All but the kind.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.submission.as_ref().unwrap_or(&self.problem))?;
        if !self.cases.is_empty() {
            write!(f, " on {}", listed(&self.cases, 3))?;
        }
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(f, ": {before} -> {after}")?,
            (None, Some(only)) | (Some(only), None) => write!(f, ": {only}")?,
            (None, None) => {}
        }
        if self.causes.is_empty() { Ok(()) } else { write!(f, " ({})", listed(&self.causes, 9)) }
    }
}
