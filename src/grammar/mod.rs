//! The checktestdata language. One short `.ctd` file validates inputs, generates them and shrinks them.
//!
//! All three are the same [`machine`], run over a different *tape*: one that reads data, one that draws it at random,
//! and one that writes an earlier reading again with an edit. This module uses nothing else of ojgrade, so that the
//! fuzzer can build it alone.

mod decimal;
mod draw;
mod edits;
mod eval;
mod fault;
mod generate;
mod lexer;
mod machine;
mod parsed;
mod parser;
mod pattern;
mod reader;
mod replay;
mod roles;
mod steps;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;
mod value;

pub use edits::Shrinkable;
pub use fault::Fault;
pub use parsed::Grammar;
pub use replay::Edit;
pub use steps::{steps_towards, stretches};

use self::fault::Stop;
use self::machine::{Machine, STEPS, STEPS_PER_BYTE};
use self::reader::Reader;

impl Grammar {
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
