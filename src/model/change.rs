//! What differs from a baseline.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CaseName, Points, listed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change {
    pub kind: ChangeKind,
    /// Empty for a total that moved although no score did.
    pub problem: String,
    /// Null for a change in the problem itself, or in a total alone.
    pub submission: Option<String>,
    /// Empty if the change is to the whole.
    pub cases: Vec<CaseName>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub causes: Vec<Cause>,
    /// Whose grade moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// Their totals, where those are of the same problems.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<Totals>,
}

/// A student's total in the baseline and now. Null is a blank one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Totals {
    pub before: Option<Points>,
    pub after: Option<Points>,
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
    /// A mark, or another of the teacher's decisions on the work.
    Marks,
    Adjustment,
    /// The student's own deadline.
    Extension,
    /// When the work was handed in.
    Submitted,
    /// The deadline, the late penalty, or what missing work gets.
    Policy,
    /// Nothing changed.
    Flaky,
}

impl Change {
    /// With nothing said yet of what changed.
    pub fn new(kind: ChangeKind, problem: &str) -> Self {
        let (submission, cases, before, after, causes, student, total) = Default::default();
        Self { kind, problem: problem.to_owned(), submission, cases, before, after, causes, student, total }
    }
}

impl Points {
    /// Whether both are blank, or both the same number.
    pub fn are_same(one: Option<Self>, other: Option<Self>) -> bool {
        one.zip(other).map_or(one == other, |(one, other)| one.same_as(other))
    }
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
            Self::Marks => "a mark changed",
            Self::Adjustment => "an adjustment changed",
            Self::Extension => "their extension changed",
            Self::Submitted => "the time of submission changed",
            Self::Policy => "the rules for late or missing work changed",
            Self::Flaky => "nothing changed, so it is flaky",
        })
    }
}

/// All but the kind.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.submission.as_ref().or(self.student.as_ref()).unwrap_or(&self.problem))?;
        if !self.cases.is_empty() {
            write!(f, " on {}", listed(&self.cases, 3))?;
        }
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(f, ": {before} -> {after}")?,
            (None, Some(only)) | (Some(only), None) => write!(f, ": {only}")?,
            (None, None) => {}
        }
        if let Some(Totals { before, after }) = self.total {
            let [before, after] =
                [before, after].map(|total| total.map_or("blank".to_owned(), |total| total.to_string()));
            // With one problem and no penalty, the score that was just given is the total.
            if (Some(&before), Some(&after)) != (self.before.as_ref(), self.after.as_ref()) {
                write!(f, "{} total {before} -> {after}", if self.after.is_some() { "," } else { ":" })?;
            }
        }
        if self.causes.is_empty() { Ok(()) } else { write!(f, " ({})", listed(&self.causes, 9)) }
    }
}
