//! What a run or a submission comes to.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    /// Partial credit from a checker.
    Pc,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The grader's own failure. It has no score.
    Je,
    /// Not run.
    #[default]
    Skip,
    /// Nothing was handed in.
    Missing,
    /// A broken or ambiguous upload, which the teacher must look at.
    Review,
}

impl Verdict {
    /// The ways in which a program that ran can fail a case.
    pub const FAILURES: [Self; 6] = [Self::Pc, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    pub fn is_failure(self) -> bool {
        Self::FAILURES.contains(&self)
    }

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn meaning(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Ac => ("AC", "accepted"),
            Self::Pc => ("PC", "partial credit"),
            Self::Wa => ("WA", "wrong answer"),
            Self::Tle => ("TLE", "time limit exceeded"),
            Self::Mle => ("MLE", "memory limit exceeded"),
            Self::Ole => ("OLE", "output limit exceeded"),
            Self::Re => ("RE", "run-time error"),
            Self::Ce => ("CE", "compile error"),
            Self::Je => ("JE", "judge error"),
            Self::Skip => ("SKIP", "not run"),
            Self::Missing => ("MISSING", "nothing handed in"),
            Self::Review => ("REVIEW", "needs the teacher's look"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// How strongly runs are confined, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Limits and clean-up only.
    Off,
    /// Landlock and seccomp.
    Partial,
    /// Namespaces and seccomp.
    Full,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Off => "off",
            Self::Partial => "partial",
            Self::Full => "full",
        })
    }
}
