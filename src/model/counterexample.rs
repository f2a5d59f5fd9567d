//! A small input on which a program fails.

use serde::{Deserialize, Serialize};

use super::{CaseName, CaseResult};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Counterexample {
    /// Cut, with `…`, if it is long.
    pub input: String,
    pub input_bytes: u64,
    /// What the program is started with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The reference's output, cut likewise.
    pub expected: String,
    /// How the program fares on it.
    pub result: CaseResult,
    pub start: Start,
    pub start_bytes: u64,
    /// A step of shrinking has changed it, which need not have made it shorter.
    #[serde(default)]
    pub shrunk: bool,
    /// The problem's grammar or validator accepts it, or it is one of the problem's cases. Otherwise nothing has checked it.
    pub valid: bool,
    /// Its shape was inferred from the cases, and nothing that the teacher wrote has validated it.
    #[serde(default)]
    pub inferred: bool,
    /// The generator's own failing input, cut likewise, where this one was inferred from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_input: Option<String>,
    /// No step of shrinking is left that still fails.
    pub minimal: bool,
    /// It gives away no case that is not public.
    pub public: bool,
}

impl Counterexample {
    /// Its arguments, as one would type them.
    pub fn command_line(&self) -> String {
        shlex::try_join(self.arguments.iter().map(String::as_str)).unwrap_or_default()
    }
}

/// Where the input was before it was shrunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Generated,
    Case(CaseName),
    File(String),
}
