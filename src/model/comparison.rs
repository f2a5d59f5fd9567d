//! The rules by which an output is held against an answer.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub case: LetterCase,
    pub tolerance: Option<Tolerance>,
    pub order: Order,
    /// The answer's first token is all that is asked for; notes may follow it.
    pub first_token_only: bool,
    /// A byte-order mark at the start of the output is passed over.
    pub skips_mark: bool,
    /// The answer is bytes, so it is never read as text in a legacy encoding.
    pub binary: bool,
}

/// What the whitespace between tokens has to agree in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Spacing {
    /// Nothing: any whitespace separates.
    #[default]
    Tokens,
    /// The same tokens on each line, with blank lines ignored everywhere.
    FilledLines,
    /// The same tokens on each line, with blank lines ignored at the end.
    TokenLines,
    /// Everything but blanks at the ends of lines and blank lines at the end.
    Lines,
    /// Everything but CRLF for LF and whitespace after the answer's last line.
    WholeLines,
    /// Every byte.
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum LetterCase {
    #[default]
    Matters,
    IgnoredInAscii,
    Ignored,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Order {
    #[default]
    Matters,
    /// The same lines, in any order.
    AnyOfLines,
    /// The same tokens, in any order.
    AnyOfTokens,
}

/// Two numbers agree when either bound holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    /// As a share of the answer.
    pub relative: Option<f64>,
    pub numbers: Numbers,
}

/// Whose idea of a number applies under a tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Numbers {
    /// Two plain integers compare exactly.
    ExactIntegers,
    /// Every number is a double.
    Doubles,
}

impl Comparison {
    pub fn spaced(spacing: Spacing) -> Self {
        Self { spacing, ..Self::default() }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.order, self.spacing) {
            (Order::AnyOfLines, _) => "lines in any order",
            (Order::AnyOfTokens, _) => "tokens in any order",
            (_, Spacing::Tokens) if self.first_token_only => "one token",
            (_, Spacing::Tokens) => "tokens",
            (_, Spacing::FilledLines) => "tokens per non-blank line",
            (_, Spacing::TokenLines) => "tokens per line",
            (_, Spacing::Lines) => "lines",
            (_, Spacing::WholeLines) => "whole lines",
            (_, Spacing::Exact) => "exact",
        })?;
        if self.case != LetterCase::Matters {
            f.write_str(", ignoring case")?;
        }
        match self.tolerance.map(|tolerance| (tolerance.absolute, tolerance.relative)) {
            Some((Some(absolute), Some(relative))) if absolute == relative => write!(f, ", within {absolute:e}"),
            Some((Some(absolute), Some(relative))) => {
                write!(f, ", within {absolute:e} absolute or {relative:e} relative")
            }
            Some((Some(absolute), None)) => write!(f, ", within {absolute:e} absolute"),
            Some((None, Some(relative))) => write!(f, ", within {relative:e} relative"),
            _ => Ok(()),
        }
    }
}
