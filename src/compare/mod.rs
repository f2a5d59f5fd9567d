//! Holds an output against an answer, as streams and in constant memory.

mod mismatch;
mod ordered;
#[cfg(test)]
mod plain;
mod stream;
mod token;
mod unordered;
pub mod window;

use std::io::{self, Read};

pub use self::mismatch::Mismatch;
use self::stream::Stream;
use crate::model::{Comparison, Order, Spacing};

/// Owns the buffers, so that a worker allocates them once.
pub struct Comparator {
    buffers: [Vec<u8>; 2],
}

impl Default for Comparator {
    fn default() -> Self {
        Self { buffers: [vec![0; stream::CAPACITY], vec![0; stream::CAPACITY]] }
    }
}

impl Comparator {
    /// Reads little further than the first difference.
    pub fn compare(
        &mut self,
        rules: &Comparison,
        answer: &mut dyn Read,
        output: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let [first, second] = &mut self.buffers;
        let fold_crlf = rules.spacing != Spacing::Exact;
        let (mut answer, mut output) = (Stream::new(answer, first, fold_crlf), Stream::new(output, second, fold_crlf));
        if rules.skips_mark {
            output.skip_mark();
        }
        let mismatch = match rules.order {
            Order::Matters => ordered::first_difference(rules, &mut answer, &mut output)
                .map(|fault| window::describe(fault, &mut answer, &mut output)),
            _ => unordered::difference(rules, &mut answer, &mut output),
        };
        answer.into_error().or(output.into_error()).map_or(Ok(mismatch), Err)
    }
}
