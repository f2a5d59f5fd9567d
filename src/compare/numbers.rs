//! `mode = "numbers"`: compares the numbers of two streams, and nothing between them.

use super::stream::{LONG_TOKEN, Stream};
use super::{Mismatch, number};
use crate::files::text;
use crate::model::{Comparison, Diff, Excerpt};

/// How many numbers the diff shows on each side of the first that differs.
const AROUND: usize = 2;
const SHOWN: usize = 48;

/// The number that was read last, or none.
#[derive(Default)]
struct Number {
    /// At most its first [`LONG_TOKEN`] bytes.
    text: Vec<u8>,
    /// The rest of a longer one, which is compared as it is written.
    rest: Option<Box<blake3::Hasher>>,
}

impl Number {
    fn read_next(&mut self, stream: &mut Stream<'_>) {
        self.text.clear();
        self.rest = None;
        let mut next = find(stream);
        while let Some((part, count)) = next {
            let (kept, rest) = stream.ahead()[..count].split_at(count.min(LONG_TOKEN - self.text.len()));
            self.text.extend_from_slice(kept);
            if !rest.is_empty() {
                self.rest.get_or_insert_default().update(rest);
            }
            stream.advance(count);
            stream.look_ahead(number::LOOK_AHEAD);
            next = part.step(stream.ahead());
        }
    }

    fn is_absent(&self) -> bool {
        self.text.is_empty()
    }

    fn agrees(&self, rules: &Comparison, actual: &Self) -> bool {
        match (&self.rest, &actual.rest) {
            _ if self.is_absent() || actual.is_absent() => false,
            (None, None) => number::agree(rules, &self.text, &actual.text),
            (Some(rest), Some(other)) => self.text == actual.text && rest.finalize() == other.finalize(),
            _ => false,
        }
    }

    fn shown(&self) -> String {
        text::clip(&self.text, SHOWN)
    }

    fn row(&self) -> String {
        if self.is_absent() { String::new() } else { self.shown() + "\n" }
    }
}

/// Moves to the start of the next number.
pub fn find(stream: &mut Stream<'_>) -> Option<(number::Part, usize)> {
    loop {
        stream.skip_while(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.'));
        stream.peek()?;
        stream.look_ahead(number::LOOK_AHEAD);
        if let Some(start) = number::start(stream.behind().0, stream.ahead()) {
            return Some(start);
        }
        stream.advance(1);
    }
}

/// The diff has a row for each number, under its place among them.
pub fn difference(rules: &Comparison, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> Option<Mismatch> {
    let (mut expected, mut actual) = (Number::default(), Number::default());
    let (mut earlier, mut place) = (<[Number; AROUND]>::default(), 1u64);
    loop {
        expected.read_next(answer);
        actual.read_next(output);
        if expected.is_absent() && actual.is_absent() {
            return None;
        }
        if !expected.agrees(rules, &actual) {
            break;
        }
        earlier.rotate_left(1);
        std::mem::swap(&mut earlier[AROUND - 1], &mut actual);
        place += 1;
    }

    let ends_line = actual.is_absent() && output.behind().0.ends_with(b"\n");
    let (line, wanted, got) = (output.line() - u64::from(ends_line), expected.shown(), actual.shown());
    let complaint = match (expected.is_absent(), actual.is_absent()) {
        (true, _) => format!("expected no more numbers, got {got}"),
        (_, true) if place == 1 => format!("expected {wanted}, but the output has no number"),
        (_, true) => format!("expected {wanted} as number {place}, but the output has no more"),
        _ if wanted == got => format!("number {place} differs after {got}"),
        _ => format!("expected {wanted} as number {place}, got {got}"),
    };

    // Numbers that agree are shown alike, however each is written.
    let before: String = earlier.iter().map(Number::row).collect();
    let mut windows = [before.clone() + &expected.row(), before + &actual.row()];
    for _ in 0..AROUND {
        expected.read_next(answer);
        actual.read_next(output);
        windows[0] += &if expected.agrees(rules, &actual) { actual.row() } else { expected.row() };
        windows[1] += &actual.row();
    }
    let first_line = place.saturating_sub(AROUND as u64).max(1);
    let [expected_window, actual_window] = windows.map(|text| Excerpt { first_line, text, continues: false });
    Some(Mismatch {
        line: Some(line),
        complaint: format!("{complaint} (only the numbers are compared)"),
        diff: Some(Diff { line, expected: wanted, actual: got, expected_window, actual_window }),
    })
}

/// All of a stream's numbers, one on each line.
pub fn listed(stream: &mut Stream<'_>) -> Vec<u8> {
    let (mut number, mut list) = (Number::default(), Vec::new());
    loop {
        number.read_next(stream);
        if number.is_absent() {
            return list;
        }
        list.extend(number.text.iter().chain(b"\n"));
    }
}
