//! Holds an output against an answer, as streams and in constant memory. Only `contains` and `extract` hold the texts.

mod contains;
mod extract;
mod letter;
mod mismatch;
mod number;
mod numbers;
mod ordered;
#[cfg(test)]
mod plain;
#[cfg(test)]
mod plain_selection;
mod stream;
mod token;
mod unordered;
mod unspaced;
pub mod window;

use std::io::{self, Read};

use self::extract::Matches;
pub use self::mismatch::Mismatch;
use self::stream::{Stream, is_space};
use crate::model::{Comparison, Order, Parts, Spacing, Whitespace};

/// Owns the buffers, so that a worker allocates them once.
pub struct Comparator {
    buffers: [Vec<u8>; 2],
}

/// What is left of an answer under rules that drop text.
#[derive(Clone, Copy, PartialEq)]
pub enum Remainder {
    Something,
    /// It has text, and all of that is dropped.
    Nothing,
    /// It had nothing but whitespace to begin with.
    Blank,
}

impl Default for Comparator {
    fn default() -> Self {
        Self { buffers: [vec![0; stream::CAPACITY], vec![0; stream::CAPACITY]] }
    }
}

impl Comparator {
    /// Reads little further than the first difference, unless it has to hold the texts.
    pub fn compare(
        &mut self,
        rules: &Comparison,
        answer: &mut dyn Read,
        output: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let Some(pattern) = &rules.selection.extract else { return self.compare_whole(rules, answer, output) };
        let expected = Matches::of(pattern, rules.case, &self.hold(rules, answer)?);
        let actual = Matches::of(pattern, rules.case, &self.hold(rules, output)?);
        let mismatch = self.compare_whole(rules, &mut &expected.text[..], &mut &actual.text[..])?;
        Ok(mismatch.map(|mismatch| actual.explain(pattern, mismatch)))
    }

    fn compare_whole(
        &mut self,
        rules: &Comparison,
        answer: &mut dyn Read,
        output: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let [first, second] = &mut self.buffers;
        let (mut answer, mut output) = (open(rules, answer, first), open(rules, output, second));
        if rules.skips_mark {
            output.skip_mark();
        }
        let mismatch = match (rules.selection.parts, rules.order, rules.selection.whitespace) {
            (Parts::Numbers, ..) => numbers::difference(rules, &mut answer, &mut output),
            (Parts::AnswerLines, ..) => contains::difference(rules, &answer.take_rest(), &output.take_rest()),
            (Parts::All, Order::Matters, Whitespace::Ignored) => {
                unspaced::difference(rules.case, &mut answer, &mut output)
            }
            (Parts::All, Order::Matters, Whitespace::Separates) => {
                ordered::first_difference(rules, &mut answer, &mut output)
                    .map(|fault| window::describe(fault, &mut answer, &mut output))
            }
            (Parts::All, ..) => unordered::difference(rules, &mut answer, &mut output),
        };
        answer.into_error().or(output.into_error()).map_or(Ok(mismatch), Err)
    }

    /// An answer with nothing left would agree with nearly any output, so ask this before comparing.
    pub fn remainder(&mut self, rules: &Comparison, answer: &mut dyn Read) -> io::Result<Remainder> {
        let Some(pattern) = &rules.selection.extract else { return self.remainder_of_whole(rules, answer) };
        let whole = self.hold(rules, answer)?;
        let matches = Matches::of(pattern, rules.case, &whole).text;
        Ok(match self.remainder_of_whole(rules, &mut &matches[..])? {
            Remainder::Something => Remainder::Something,
            _ if rules.spacing == Spacing::Exact && !matches.is_empty() => Remainder::Something,
            _ if whole.iter().all(|&byte| is_space(byte)) => Remainder::Blank,
            _ => Remainder::Nothing,
        })
    }

    fn remainder_of_whole(&mut self, rules: &Comparison, answer: &mut dyn Read) -> io::Result<Remainder> {
        let mut answer = open(rules, answer, &mut self.buffers[0]);
        answer.skip_while(is_space);
        let remainder = match answer.peek() {
            None => Remainder::Blank,
            Some(_) if rules.selection.parts == Parts::Numbers && numbers::find(&mut answer).is_none() => {
                Remainder::Nothing
            }
            Some(_) => Remainder::Something,
        };
        answer.into_error().map_or(Ok(remainder), Err)
    }

    /// What `extract` and `numbers` keep of a text, with each match or number on a line.
    pub fn selected(&mut self, rules: &Comparison, mut text: &[u8]) -> io::Result<Vec<u8>> {
        let mut kept = self.hold(rules, &mut text)?;
        if let Some(pattern) = &rules.selection.extract {
            kept = Matches::of(pattern, rules.case, &kept).text;
        }
        if rules.selection.parts == Parts::Numbers {
            kept = numbers::listed(&mut open(rules, &mut &kept[..], &mut self.buffers[0]));
        }
        Ok(kept)
    }

    fn hold(&mut self, rules: &Comparison, text: &mut dyn Read) -> io::Result<Vec<u8>> {
        let mut stream = open(rules, text, &mut self.buffers[0]);
        let whole = stream.take_rest();
        stream.into_error().map_or(Ok(whole), Err)
    }
}

/// Whether two tokens count as the same.
pub fn tokens_agree(rules: &Comparison, expected: &str, actual: &str) -> bool {
    let agree = if rules.selection.parts == Parts::Numbers { number::agree } else { token::agree };
    agree(rules, expected.as_bytes(), actual.as_bytes())
}

fn open<'a>(rules: &Comparison, text: &'a mut dyn Read, buffer: &'a mut [u8]) -> Stream<'a> {
    Stream::new(text, buffer, rules.spacing != Spacing::Exact)
}
