//! The checktestdata language. One short `.ctd` file validates inputs, generates them and shrinks them.
//!
//! All three are the same [`machine`], run over a different *tape*: one that reads data, one that draws it at random,
//! and one that writes an earlier reading again with an edit. This module uses nothing else of ojgrade, so that the
//! fuzzer can build it alone.

mod decimal;
mod draw;
mod edits;
mod eval;
mod generate;
mod lexer;
mod machine;
mod parser;
mod pattern;
mod reader;
mod replay;
mod roles;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;
mod value;

use std::fmt;

pub use edits::{Shrinkable, steps_towards, stretches};
pub use replay::Edit;

use self::machine::{Machine, Stop};
use self::reader::Reader;
use self::roles::Roles;
use self::syntax::Command;

/// Commands that one run may carry out, besides [`STEPS_PER_BYTE`] for each byte of the data.
const STEPS: u64 = if cfg!(fuzzing) { 5_000 } else { 30_000_000 };
const STEPS_PER_BYTE: u64 = 50;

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

pub struct Grammar {
    commands: Vec<Command>,
    /// The variables' names, by number.
    names: Vec<String>,
    roles: Roles,
}

impl Grammar {
    fn new(commands: Vec<Command>, names: Vec<String>) -> Self {
        Self { roles: Roles::of(&commands), commands, names }
    }

    pub fn parse(source: &[u8]) -> Result<Self, Fault> {
        parser::parse(source)
    }

    pub fn validate(&self, data: &[u8]) -> Result<(), Fault> {
        self.read(Reader::new(data, false)).map(drop)
    }

    /// A valid input, the same for the same seed. Counts go at most `size` above their least. Nothing, if this seed
    /// did not get past the grammar's assertions.
    pub fn generate(&self, seed: u64, size: u64) -> Option<Vec<u8>> {
        generate::generate(self, seed, size).filter(|data| self.validate(data).is_ok())
    }

    fn read<'d>(&self, reader: Reader<'d>) -> Result<Reader<'d>, Fault> {
        let steps = STEPS + STEPS_PER_BYTE * reader.length() as u64;
        let mut machine = Machine::new(self, reader, steps);
        match machine.run() {
            Ok(()) => Ok(machine.tape),
            Err(Stop::Invalid(message)) => {
                Err(Fault::Data { place: machine.tape.place(), rule_line: machine.place.line, message })
            }
            Err(Stop::Wrong(message)) => Err(Fault::Grammar(machine.place, message)),
            Err(Stop::Exhausted) => {
                Err(Fault::Grammar(machine.place, format!("it does not end within the limit of {steps} steps")))
            }
        }
    }
}
