//! Shows a difference: a sentence, and a small window of both texts for `similar` to line up.
//!
//! `similar` takes unbounded time and memory on large texts, so it never sees more than this window.

use similar::{ChangeTag, TextDiff};

use super::Mismatch;
use super::ordered::Fault;
use super::stream::{Stream, common_prefix, is_space};
use crate::files::text;
use crate::model::{Diff, Excerpt};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
/// Bytes shown of a token, and on each side of the difference in a long line.
const SHOWN: usize = 48;
const LOOK_AHEAD: usize = 4 << 10;

pub(super) fn describe(fault: Fault, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> Mismatch {
    answer.look_ahead(LOOK_AHEAD);
    output.look_ahead(LOOK_AHEAD);
    let lengths = (answer.token_length(), output.token_length());
    if lengths.0.max(lengths.1) > SHOWN {
        let shared = common_prefix(&answer.ahead()[..lengths.0], &output.ahead()[..lengths.1]);
        let shared = text::head(answer.ahead(), shared).len();
        answer.advance(shared);
        output.advance(shared);
        answer.look_ahead(LOOK_AHEAD);
        output.look_ahead(LOOK_AHEAD);
    }
    let (expected, actual) = (Found::at(answer), Found::at(output));
    let line = output.line();
    let complaint = match (&expected, &actual) {
        (_, Found::End) if output.behind() == (&[], true) => format!("expected {expected}, but the output is empty"),
        (_, Found::End) => format!("expected {expected}, but the output ends"),
        (Found::End, _) => format!("expected no more output, got {actual}"),
        (Found::Token(_), Found::Token(_)) if fault == Fault::Gap => format!("the spacing before {actual} differs"),
        _ => format!("expected {expected}, got {actual}"),
    };
    let (expected_window, actual_window) = (excerpt(answer), excerpt(output));
    let diff =
        Diff { line, expected: expected.into_text(), actual: actual.into_text(), expected_window, actual_window };
    Mismatch { line: Some(line), complaint, diff: Some(diff) }
}

/// What stands at a stream's position.
enum Found {
    Token(String),
    Space(u8),
    End,
}

impl Found {
    fn at(stream: &mut Stream<'_>) -> Self {
        let length = stream.token_length();
        let behind = stream.behind().0;
        let begun = &behind[behind.iter().rposition(|&byte| is_space(byte)).map_or(0, |gap| gap + 1)..];
        match stream.ahead().first() {
            Some(&byte) if length == 0 => Self::Space(byte),
            None => Self::End,
            Some(_) => Self::Token(clip_start(begun, SHOWN / 4) + &text::clip(&stream.ahead()[..length], SHOWN)),
        }
    }

    fn into_text(self) -> String {
        match self {
            Self::Token(token) => token,
            Self::Space(byte) => char::from(byte).into(),
            Self::End => String::new(),
        }
    }
}

impl std::fmt::Display for Found {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Token(token) => f.write_str(&text::visible(token)),
            Self::Space(b'\n') => f.write_str("the end of the line"),
            Self::Space(b'\r') => f.write_str("a carriage return"),
            Self::Space(b'\t') => f.write_str("a tab"),
            Self::Space(_) => f.write_str("a space"),
            Self::End => f.write_str("the end"),
        }
    }
}

pub(super) fn clip_start(bytes: &[u8], most: usize) -> String {
    format!("{}{}", if bytes.len() > most { "…" } else { "" }, text::lossless(text::tail(bytes, most)))
}

fn excerpt(stream: &Stream<'_>) -> Excerpt {
    let (behind, whole) = stream.behind();
    let mut before: Vec<&[u8]> = behind.rsplitn(LINES_BEFORE + 2, |&byte| byte == b'\n').collect();
    let begun = before.remove(0);
    if before.len() > LINES_BEFORE || !whole {
        before.pop();
    }
    let ahead = &stream.ahead()[..stream.ahead().len().min(LOOK_AHEAD)];
    let mut after = ahead.split_inclusive(|&byte| byte == b'\n');
    let line = |bytes: &[u8], most| match bytes.strip_suffix(b"\n") {
        Some(content) => text::clip(content, most) + "\n",
        None => text::clip(bytes, most),
    };
    let mut text: String = before.iter().rev().map(|bytes| text::clip(bytes, 2 * SHOWN) + "\n").collect();
    text += &clip_start(begun, SHOWN);
    text += &line(after.next().unwrap_or_default(), 2 * SHOWN - begun.len().min(SHOWN));
    // A last piece without a line end may be only what the look-ahead left of a line.
    let complete = |bytes: &&[u8]| ahead.len() < LOOK_AHEAD || bytes.ends_with(b"\n");
    text.extend(after.by_ref().take(LINES_AFTER).filter(complete).map(|bytes| line(bytes, 2 * SHOWN)));
    let continues = ahead.len() == LOOK_AHEAD || after.next().is_some();
    Excerpt { first_line: stream.line() - before.len() as u64, text, continues }
}

/// One line of a window.
pub struct Row {
    /// Its number in the answer, unless only the output has it.
    pub expected_line: Option<u64>,
    /// Its number in the output, unless only the answer has it.
    pub actual_line: Option<u64>,
    /// Its text, safe to print, in pieces that are emphasised or not.
    pub pieces: Vec<(bool, String)>,
}

pub fn rows(diff: &Diff) -> Vec<Row> {
    let (expected, actual) = (&diff.expected_window, &diff.actual_window);
    // A last line end that one side lacks is the message's to mention. As a diff it would show two equal lines.
    let ended = |text: &str| {
        text.split_inclusive('\n')
            .take(64)
            .map(|line| format!("{}\n", line.strip_suffix('\n').unwrap_or(line)))
            .collect::<String>()
    };
    let (old, new) = (ended(&expected.text), ended(&actual.text));
    let lined_up = TextDiff::from_lines(&old, &new);
    let number =
        |excerpt: &Excerpt, index: Option<usize>| index.map(|index| excerpt.first_line.saturating_add(index as u64));
    let changes = lined_up.ops().iter().flat_map(|op| lined_up.iter_inline_changes(op));
    let rows = changes
        .map(|change| {
            let pieces = change
                .iter_strings_lossy()
                .map(|(emphasis, piece)| (emphasis, text::visible(piece.trim_end_matches('\n')).into_owned()));
            let mut pieces: Vec<_> = pieces.filter(|(_, piece)| !piece.is_empty()).collect();
            if change.tag() != ChangeTag::Equal {
                show_spaces(&mut pieces);
            }
            Row {
                expected_line: number(expected, change.old_index()),
                actual_line: number(actual, change.new_index()),
                pieces,
            }
        })
        .collect();
    without_loose_ends(rows, diff)
}

/// The two windows are cut at different places of the texts. A line at the edge of one, whose like may lie just outside
/// the other, is left out: to show it would say that the other text lacks it.
fn without_loose_ends(mut rows: Vec<Row>, diff: &Diff) -> Vec<Row> {
    let is_shared = |row: &Row| row.expected_line.is_some() && row.actual_line.is_some();
    let text = |row: &Row| row.pieces.iter().map(|(_, piece)| piece.as_str()).collect::<String>();
    let (expected, actual) = (&diff.expected_window, &diff.actual_window);

    let edge = rows.iter().rposition(is_shared).map_or(0, |last| last + 1);
    let (inner, last) = rows.split_at(edge);
    // A line that has only changed places is shown at both.
    let has_moved = last.iter().any(|row| inner.iter().any(|other| !is_shared(other) && text(other) == text(row)));
    let wanted = last.iter().filter(|row| row.expected_line.is_some()).count();
    let (printed, least) = (last.len() - wanted, usize::from(inner.iter().all(is_shared)));
    if !has_moved && wanted > printed && actual.continues {
        rows.drain(edge + printed.max(least)..edge + wanted);
    } else if !has_moved && printed > wanted && expected.continues {
        rows.truncate(edge + wanted + wanted.max(least));
    }

    let first = &rows[..rows.iter().position(is_shared).unwrap_or(0)];
    let is_loose = actual.first_line > 1 || expected.first_line > 1;
    let is_before_difference =
        rows.get(first.len()).and_then(|row| row.actual_line).is_some_and(|line| line < diff.line);
    if is_loose && is_before_difference {
        rows.drain(..first.len());
    }
    rows
}

/// Writes `·` for the spaces that are the difference, and for those that end the line.
fn show_spaces(pieces: &mut [(bool, String)]) {
    let last = pieces.len().saturating_sub(1);
    for (index, (emphasis, piece)) in pieces.iter_mut().enumerate() {
        let content = piece.trim_end_matches(' ');
        if index == last || (*emphasis && content.is_empty()) {
            *piece = format!("{content}{}", "·".repeat(piece.len() - content.len()));
        }
    }
}
