//! What went wrong in a program, and where in its own source.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a run failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Diagnosis {
    pub kind: FaultKind,
    /// One of the student's own sources. Null, with `line`, if none of them can be named.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// In a notebook, the cell in which `line` is counted. All cells count, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    /// It may quote the case's data.
    pub text: String,
    /// The exception's name, where there is one. A program can choose it, so it is as private as `text`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    OutOfBounds,
    UseAfterFree,
    NullPointer,
    Uninitialised,
    Overflow,
    DivisionByZero,
    StackOverflow,
    Leak,
    Exception,
    Loop,
    WaitsForInput,
    ExitStatus,
    Undefined,
    Signature,
}

/// A compiler's warning about one of the student's own sources.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Warning {
    pub file: String,
    pub line: usize,
    pub text: String,
}

/// The first error of a build that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FirstError {
    pub file: String,
    pub line: usize,
    /// In a notebook, the cell in which `line` is counted. All cells count, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub text: String,
    /// That line of the source.
    pub code: String,
}

/// A line of one of the student's own sources.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    /// In a notebook, the cell in which `line` is counted.
    pub cell: Option<usize>,
    pub line: usize,
}

impl Place {
    /// As in "line 2" or "cell 3, line 2".
    pub fn within_file(&self) -> String {
        format!("{}line {}", self.cell.map(|cell| format!("cell {cell}, ")).unwrap_or_default(), self.line)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell {
            Some(_) => write!(f, "{}, {}", self.file, self.within_file()),
            None => write!(f, "{}:{}", self.file, self.line),
        }
    }
}

impl FirstError {
    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), cell: self.cell, line: self.line }
    }
}

impl Diagnosis {
    /// `says` goes on from the place, as in "divides by zero."
    pub fn new(kind: FaultKind, place: Option<Place>, says: impl fmt::Display) -> Self {
        let subject = match &place {
            Some(Place { cell: Some(cell), line, .. }) => format!("Cell {cell}, line {line}"),
            Some(Place { line, .. }) => format!("Line {line}"),
            None => "The program".to_owned(),
        };
        let cell = place.as_ref().and_then(|place| place.cell);
        let (file, line) = place.map(|place| (place.file, place.line)).unzip();
        Self { kind, file, line, cell, text: format!("{subject} {says}"), exception: None }
    }

    pub fn place(&self) -> Option<Place> {
        Some(Place { file: self.file.clone()?, cell: self.cell, line: self.line? })
    }

    /// Its kind and its place, which give nothing of a hidden case away.
    pub fn without_values(&self) -> String {
        // What the student has to write is public, and the program has no say in this text.
        if self.kind == FaultKind::Signature {
            return self.text.clone();
        }
        let place = self.place().map(|place| format!(" at {place}"));
        format!("{}{}", self.kind, place.unwrap_or_default())
    }
}

/// Its text, with the file's name.
impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.text.split_once(' ')) {
            (Some(file), Some(("Line", from_line))) => write!(f, "{file}:{from_line}"),
            (Some(file), Some(("Cell", from_cell))) => write!(f, "{file}, cell {from_cell}"),
            _ => f.write_str(&self.text),
        }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::OutOfBounds => "an access out of bounds",
            Self::UseAfterFree => "a use of freed memory",
            Self::NullPointer => "a null pointer",
            Self::Uninitialised => "a value that was never set",
            Self::Exception => "an uncaught exception or a failed assertion",
            Self::Loop => "code that did not finish",
            Self::WaitsForInput => "waiting for more input",
            Self::ExitStatus => "an exit status other than 0",
            Self::Overflow => "an integer overflow",
            Self::DivisionByZero => "a division by zero",
            Self::StackOverflow => "a stack overflow",
            Self::Leak => "a memory leak",
            Self::Undefined => "undefined behaviour",
            Self::Signature => "a function that is missing or does not fit its call",
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.text)
    }
}

pub const RECURSES: &str = "is part of a recursion that goes too deep. It needs a case that ends it, and every call has to come closer to that.";
