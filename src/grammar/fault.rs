//! What can be wrong with a grammar or with its data.

use std::fmt;

/// A line and a column, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// The grammar itself is wrong, at this place in it.
    Grammar(Place, String),
    /// The data is not valid at this place, by the command on that line of the grammar.
    Data { place: Place, rule_line: usize, message: String },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grammar(Place { line, column }, message) => {
                write!(f, "line {line}, column {column} of the grammar: {message}")
            }
            Self::Data { place: Place { line, column }, rule_line, message } => {
                write!(f, "line {line}, column {column}: {message} (line {rule_line} of the grammar)")
            }
        }
    }
}

/// Why a run of the machine ends early.
pub enum Stop {
    /// The data does not fit.
    Invalid(String),
    /// The grammar makes no sense.
    Wrong(String),
    Exhausted,
}

pub type Step<T = ()> = Result<T, Stop>;
