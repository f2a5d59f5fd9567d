//! The rules by which an output is held against an answer.

use std::fmt;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
    /// Stored results hold a hash of the fields above, which this must not change unless it is in use.
    #[serde(skip_serializing_if = "Selection::is_everything")]
    pub selection: Selection,
    /// A call is judged by its value alone, whatever it prints.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_value: bool,
}

/// What is left out of the texts before they are compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Selection {
    /// Only its matches are kept. The other rules then apply to those.
    pub extract: Option<Pattern>,
    pub parts: Parts,
    pub whitespace: Whitespace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Parts {
    #[default]
    All,
    /// Only the numbers, wherever they stand.
    Numbers,
    /// Only the answer's lines, each anywhere in the output.
    AnswerLines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Whitespace {
    #[default]
    Separates,
    Ignored,
}

/// A regular expression, in which `^` and `$` are the ends of a line.
#[derive(Clone, Debug)]
pub struct Pattern {
    exact: Regex,
    caseless: Regex,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, regex::Error> {
        let build = |caseless| RegexBuilder::new(text).multi_line(true).case_insensitive(caseless).build();
        Ok(Self { exact: build(false)?, caseless: build(true)? })
    }

    pub fn text(&self) -> &str {
        self.exact.as_str()
    }

    pub fn regex(&self, case: LetterCase) -> &Regex {
        if case == LetterCase::Matters { &self.exact } else { &self.caseless }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    /// Whether more than whitespace is left out.
    pub fn drops_text(&self) -> bool {
        self.extract.is_some() || self.parts != Parts::All
    }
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
    /// The same items, in any order, in a returned list and in each list within it.
    AnyOfItems,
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
        let Selection { extract, parts, whitespace } = &self.selection;
        f.write_str(match (self.order, self.spacing) {
            (Order::Matters, _) if self.only_value => "the returned value",
            (Order::AnyOfTokens, _) if self.only_value => "the returned list in any order",
            _ if *parts == Parts::Numbers => "numbers",
            _ if *parts == Parts::AnswerLines => "contains the answer's lines",
            (Order::Matters, _) if *whitespace == Whitespace::Ignored => "text",
            (Order::AnyOfItems, _) => "returned lists in any order",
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
        if let Some(pattern) = extract {
            write!(f, ", in the matches of `{}`", pattern.text())?;
        }
        if *whitespace == Whitespace::Ignored {
            f.write_str(", ignoring whitespace")?;
        }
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
