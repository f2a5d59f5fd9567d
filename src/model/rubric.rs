//! Checks of a program beyond its cases, and what they add to its score.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Points, listed};

#[derive(Clone, Debug)]
pub struct RubricCheck {
    pub name: String,
    pub points: Points,
    /// Failing it makes the problem's score 0.
    pub gate: bool,
    pub demand: Demand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    Source {
        forbid: Vec<Construct>,
        require: Vec<Construct>,
    },
    /// No memory error, undefined behaviour or leak on any case.
    Memory,
    /// At most this many of the compiler's.
    Warnings(usize),
    /// It exits with 0.
    Command(Vec<String>),
    /// The teacher gives the mark.
    Manual,
}

/// What a source may use.
#[derive(Clone, Debug, PartialEq)]
pub enum Construct {
    Loop,
    Recursion,
    Goto,
    Global,
    /// A function, a module or a header.
    Name(String),
}

/// A rubric check, as the results describe it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CheckFacts {
    pub name: String,
    pub points: Points,
    /// Failing it makes the problem's score 0.
    pub gate: bool,
    /// The teacher gives the mark.
    pub manual: bool,
    /// What it asks for, in words.
    pub rule: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CheckResult {
    pub name: String,
    /// Null where nothing shows either, and for a mark that is not given yet. Any mark passes.
    pub passed: Option<bool>,
    /// Why `passed` is null. Without it, the check is a manual one, or ojgrade failed to make it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<Open>,
    pub score: Option<Points>,
    pub max_score: Points,
    pub message: Option<String>,
    /// What a student is told instead, where `message` comes from a hidden case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_for_students: Option<String>,
    /// What the teacher's marks put in place of ojgrade's outcome or points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<CheckMark>,
}

/// Why a check has neither passed nor failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Open {
    /// The evidence leaves a doubt, which `message` names. The teacher decides, unless it cannot change the score.
    Undecided,
    /// The program does not compile, so there was nothing to check. It earns nothing, and a gate takes nothing.
    NotBuilt,
}

impl CheckResult {
    /// Whether the score waits for the teacher to decide it.
    pub fn awaits_decision(&self) -> bool {
        self.passed.is_none() && self.open == Some(Open::Undecided) && self.score.is_none()
    }

    pub fn has_failed(&self) -> bool {
        self.passed == Some(false)
    }

    /// Why a check could not be made is for the teacher alone.
    pub fn told_to_students(&self) -> Option<&str> {
        self.message_for_students.as_deref().or(self.message.as_deref()).filter(|_| self.passed.is_some())
    }
}

impl RubricCheck {
    pub fn facts(&self) -> CheckFacts {
        let Self { name, points, gate, demand } = self;
        CheckFacts {
            name: name.clone(),
            points: *points,
            gate: *gate,
            manual: *demand == Demand::Manual,
            rule: demand.to_string(),
        }
    }
}

impl Construct {
    const WORDS: [(&str, Self); 4] =
        [("@loop", Self::Loop), ("@recursion", Self::Recursion), ("@goto", Self::Goto), ("@global", Self::Global)];

    /// As the settings write it.
    pub fn word(&self) -> &str {
        match self {
            Self::Name(name) => name,
            other => Self::WORDS.into_iter().find(|(_, construct)| construct == other).map_or("", |(word, _)| word),
        }
    }
}

impl FromStr for Construct {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name = text.contains(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_$.:/<>()+-".contains(c));
        let known = Self::WORDS.into_iter().find(|(word, _)| *word == text).map(|(_, construct)| construct);
        known.or_else(|| is_name.then(|| Self::Name(text.to_owned()))).ok_or_else(|| {
            format!(
                "`{text}` is neither the name of a function, a module or a header, nor one of {}",
                listed(Self::WORDS.map(|(word, _)| word), 4)
            )
        })
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loop => f.write_str("a loop"),
            Self::Recursion => f.write_str("recursion"),
            Self::Goto => f.write_str("goto"),
            Self::Global => f.write_str("a global variable"),
            Self::Name(name) => write!(f, "`{name}`"),
        }
    }
}

impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source { forbid, require } => {
                let parts =
                    [("must not use", forbid), ("must use", require)].into_iter().filter(|(_, list)| !list.is_empty());
                f.write_str(
                    &parts
                        .map(|(verb, list)| format!("{verb} {}", listed(list, usize::MAX)))
                        .collect::<Vec<_>>()
                        .join("; "),
                )
            }
            Self::Memory => f.write_str("no memory error, undefined behaviour or leak"),
            Self::Warnings(0) => f.write_str("no compiler warnings"),
            Self::Warnings(most) => write!(f, "compiler warnings: at most {most}"),
            Self::Command(words) => write!(f, "passes `{}`", words.join(" ")),
            Self::Manual => f.write_str("marked by the teacher"),
        }
    }
}

/// What the marks say of a check that ojgrade makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CheckMark {
    pub passed: Option<bool>,
    pub points: Option<Points>,
}
