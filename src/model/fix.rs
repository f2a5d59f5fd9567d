//! The smallest edit that was found to make a failing program right.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Place;

/// An ordinary build of the edited source passes every case, and agrees with the reference on generated inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fix {
    /// At most three, in the order of the source.
    pub edits: Vec<LineEdit>,
    /// How many distinct generated inputs it agrees on. Fewer than 200 are all that there are.
    pub checked_inputs: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LineEdit {
    pub file: String,
    /// In a notebook, the cell in which `line` is counted. All cells count, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    /// In the source as it was handed in. An insertion has the line that it precedes.
    pub line: usize,
    /// Whole lines. It is empty for an insertion.
    pub before: String,
    /// Whole lines. It is empty for a deletion.
    pub after: String,
    pub kind: Slip,
    /// What is taken out and put in, with `_` for every variable. It is empty where `kind` says it all.
    #[serde(default)]
    pub change: String,
}

/// The mistake that an edit undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    LoopEndsEarly,
    LoopEndsLate,
    LoopStartsLate,
    LoopStartsEarly,
    Boundary,
    OffByOne,
    Operator,
    Variable,
    Constant,
    Text,
    Unset,
    WholeDivision,
    NarrowType,
    ShortArray,
    Condition,
    Expression,
    Statement,
    MissingStatement,
    ExtraStatement,
    Misplaced,
}

/// Why `--fix` has none for a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Unfixed {
    NotFound,
    /// Its language cannot be edited, or its sources are too long.
    Language,
    /// A warning says what the problem lacks for a proof.
    Unprovable,
}

impl LineEdit {
    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), cell: self.cell, line: self.line }
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LoopEndsEarly => "a loop stops one early",
            Self::LoopEndsLate => "a loop stops one late",
            Self::LoopStartsLate => "a loop starts one late",
            Self::LoopStartsEarly => "a loop starts one early",
            Self::Boundary => "a comparison is wrong where its sides are equal",
            Self::OffByOne => "a value is off by one",
            Self::Operator => "a wrong operator",
            Self::Variable => "a wrong variable",
            Self::Constant => "a wrong constant",
            Self::Text => "a wrong text or format",
            Self::Unset => "a variable has no first value",
            Self::WholeDivision => "a division drops its fraction",
            Self::NarrowType => "a wrong type",
            Self::ShortArray => "an array is too short",
            Self::Condition => "a wrong condition",
            Self::Expression => "a wrong expression",
            Self::Statement => "a wrong statement",
            Self::MissingStatement => "a missing statement",
            Self::ExtraStatement => "a statement too many",
            Self::Misplaced => "a statement in the wrong place",
        })
    }
}
