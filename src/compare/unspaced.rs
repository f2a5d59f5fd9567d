//! `ignore_whitespace`: compares two streams as if they had no whitespace.

use super::stream::{LONG_TOKEN, Stream, common_prefix, is_space};
use super::{Mismatch, letter, window};
use crate::files::text;
use crate::model::{Diff, Excerpt, LetterCase};

/// Bytes shown on each side of the difference.
const SHOWN: usize = 32;

pub fn difference(case: LetterCase, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> Option<Mismatch> {
    if agree(case, answer, output) {
        return None;
    }
    answer.look_ahead(LONG_TOKEN);
    output.look_ahead(LONG_TOKEN);
    let unspaced = |bytes: &[u8]| bytes.iter().copied().filter(|&byte| !is_space(byte)).collect::<Vec<u8>>();
    let before = window::clip_start(&unspaced(output.behind().0), SHOWN);
    let [expected, actual] = [answer.ahead(), output.ahead()].map(|ahead| text::clip(&unspaced(ahead), SHOWN));
    let complaint = match (expected.as_str(), actual.as_str()) {
        (_, "") => format!("expected `{expected}`, but the output ends"),
        ("", _) => format!("expected no more output, got `{actual}`"),
        _ => format!("expected `{expected}`, got `{actual}`"),
    };
    let (line, after) = (output.line(), if before.is_empty() { String::new() } else { format!("after `{before}`, ") });
    let expected_window = Excerpt { first_line: answer.line(), text: before.clone() + &expected, continues: false };
    let actual_window = Excerpt { first_line: line, text: before + &actual, continues: false };
    Some(Mismatch {
        line: Some(line),
        complaint: text::visible(&format!("{after}{complaint} (whitespace is ignored)")).into_owned(),
        diff: Some(Diff { line, expected, actual, expected_window, actual_window }),
    })
}

/// Stops at the first characters that differ.
fn agree(case: LetterCase, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> bool {
    let mut folded = [Vec::new(), Vec::new()];
    loop {
        answer.skip_while(is_space);
        output.skip_while(is_space);
        let equal = &answer.ahead()[..common_prefix(answer.ahead(), output.ahead())];
        // The equal bytes may end inside a character.
        let whole = if equal.last().is_some_and(u8::is_ascii) { equal.len() } else { letter::last_start(equal) };
        let mut lengths = [whole; 2];
        if whole == 0 {
            lengths = [fold_next(case, answer, &mut folded[0]), fold_next(case, output, &mut folded[1])];
            if lengths == [0, 0] || folded[0] != folded[1] {
                return lengths == [0, 0];
            }
        }
        answer.advance(lengths[0]);
        output.advance(lengths[1]);
    }
}

/// Puts the next character into `folded`, and returns its length in the stream.
fn fold_next(case: LetterCase, stream: &mut Stream<'_>, folded: &mut Vec<u8>) -> usize {
    stream.look_ahead(4);
    let next = letter::first(stream.ahead());
    folded.clear();
    letter::push_folded(case, next, folded);
    next.len()
}
