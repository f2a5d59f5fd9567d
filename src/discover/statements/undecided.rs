//! What examples cannot decide.

use std::fmt;

/// Why the examples say nothing about a solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Undecided {
    SeveralAnswers,
    NoLiterals,
    SitesOwn,
    NoFunction,
    Library,
    Language,
}

impl fmt::Display for Undecided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SeveralAnswers => "the statement allows several answers",
            Self::NoLiterals => "the examples are not plain values",
            Self::SitesOwn => "the call needs a type or a function that only the site has",
            Self::NoFunction => "no single function takes the examples' arguments",
            Self::Library => "the source counts on the site's libraries or its version of the language",
            Self::Language => "examples are not called in that language",
        })
    }
}
