//! `mode = "contains"`: looks for the answer's lines in the output, in order. Both texts are held in memory.

use memchr::memmem::Finder;

use super::letter::{self, Kind};
use super::stream::{is_blank, is_space};
use super::{Mismatch, number};
use crate::files::text;
use crate::model::{Comparison, Diff, Excerpt, Whitespace};

/// Stands for any number where there is a tolerance. UTF-8 never has this byte.
const NUMBER: u8 = 0xff;
const SHOWN: usize = 96;
const SHOWN_LINES: usize = 5;

/// A text in the form that is searched: without the letter case and the whitespace that do not count.
#[derive(Default)]
struct Searched<'a> {
    text: Vec<u8>,
    /// For each byte, whether it continues a word or a number. No match starts at such a byte or ends before one.
    continues: Vec<bool>,
    /// Where each [`NUMBER`] is, and what it stands for.
    numbers: Vec<(usize, &'a [u8])>,
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
}

impl<'a> Searched<'a> {
    fn new(rules: &Comparison, source: &'a [u8]) -> Self {
        let mut searched = Self::default();
        let (mut position, mut previous) = (0, None);
        while position < source.len() {
            let (number, start) = (number::at(source, position), searched.text.len());
            let piece = number.unwrap_or_else(|| letter::first(&source[position..]));
            let kind = if piece == b"_" { Some(Kind::LetterOrDigit) } else { letter::kind(piece) };
            match piece[0] {
                byte if is_space(byte) && rules.selection.whitespace == Whitespace::Ignored => {}
                byte if is_blank(byte) => searched.text.extend((!searched.text.ends_with(b" ")).then_some(b' ')),
                _ if number.is_some() && rules.tolerance.is_some() => {
                    searched.numbers.push((start, piece));
                    searched.text.push(NUMBER);
                }
                _ => letter::push_folded(rules.case, piece, &mut searched.text),
            }
            searched.continues.resize(searched.text.len(), true);
            if let Some(first) = searched.continues.get_mut(start) {
                *first = kind.is_some() && kind == previous;
            }
            searched.line_starts.extend((piece == b"\n").then_some(searched.text.len()));
            previous = if number.is_some() { Some(Kind::LetterOrDigit) } else { kind };
            position += piece.len();
        }
        searched
    }

    /// The end of the first match of `line` from `start` on.
    fn find(&self, rules: &Comparison, line: &Searched<'_>, mut start: usize) -> Option<usize> {
        let finder = Finder::new(&line.text);
        loop {
            start += finder.find(&self.text[start..])?;
            let end = start + line.text.len();
            let has_number = |(offset, expected): &(usize, &[u8])| {
                let found = self.numbers.binary_search_by_key(&(start + offset), |(position, _)| *position);
                found.is_ok_and(|index| number::agree(rules, expected, self.numbers[index].1))
            };
            let cuts = |position: usize| self.continues.get(position) == Some(&true);
            if !cuts(start) && !cuts(end) && line.numbers.iter().all(has_number) {
                return Some(end);
            }
            start += 1;
        }
    }

    /// The line of the byte before `end`, from 1.
    fn line_before(&self, end: usize) -> usize {
        1 + self.line_starts.partition_point(|&start| start < end)
    }
}

/// The diff has the line that is missing, and the part of the output in which it was looked for.
pub fn difference(rules: &Comparison, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
    let searched = Searched::new(rules, output);
    let (mut position, mut previous) = (0, None);
    for (number, line) in (1..).zip(answer.split(|&byte| byte == b'\n')) {
        let Some(start) = line.iter().position(|&byte| !is_space(byte)) else { continue };
        let line = &line[start..=line.iter().rposition(|&byte| !is_space(byte)).unwrap_or(start)];
        let (wanted, shown) = (Searched::new(rules, line), || text::clip(line, SHOWN));
        if let Some(end) = searched.find(rules, &wanted, position) {
            (position, previous) = (end, Some(line));
            continue;
        }
        let after = previous.map(|line| format!(" after `{}`", text::clip(line, SHOWN))).unwrap_or_default();
        let remark = match searched.find(rules, &wanted, 0) {
            Some(_) => "; it is only before that",
            None if output.is_empty() => ", but is empty",
            None if Finder::new(&wanted.text).find(&searched.text[position..]).is_some()
                && wanted.numbers.is_empty() =>
            {
                "; it is there only as a part of a longer word or number"
            }
            None => "",
        };
        let first = searched.line_before(position);
        let rest = output.split_inclusive(|&byte| byte == b'\n').skip(first - 1).take(SHOWN_LINES);
        let rest = rest.map(|line| text::clip(line.trim_ascii_end(), SHOWN) + "\n").collect();
        let message = format!("the output has to contain `{}`{after}{remark}", shown());
        let diff = Diff {
            line: first as u64,
            expected: shown(),
            actual: String::new(),
            expected_window: Excerpt { first_line: number, text: shown(), continues: false },
            actual_window: Excerpt { first_line: first as u64, text: rest, continues: false },
        };
        return Some(Mismatch { line: None, complaint: text::visible(&message).into_owned(), diff: Some(diff) });
    }
    None
}
