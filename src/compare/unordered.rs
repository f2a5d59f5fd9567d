//! Compares lines or tokens whose order is free.
//!
//! The verdict comes from the sums of the two sides' hashes. A bounded tally beside it finds an item to name.

use std::collections::HashMap;

use super::stream::{LONG_TOKEN, Stream, is_blank, is_space};
use super::{Mismatch, token};
use crate::files::text;
use crate::model::{Comparison, Diff, Order, Whitespace};

const MOST_TALLIED: usize = 50_000;
const SHOWN: usize = 60;

struct Item {
    hash: u128,
    line: u64,
    start: Vec<u8>,
}

pub fn difference(rules: &Comparison, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> Option<Mismatch> {
    let mut tally: HashMap<u128, (usize, Item)> = HashMap::new();
    let (mut balance, mut all_tallied) = (0u128, true);
    let expected_count = each_item(rules, answer, |item| {
        balance = balance.wrapping_add(item.hash);
        all_tallied &= tally.len() < MOST_TALLIED;
        if all_tallied {
            tally.entry(item.hash).or_insert((0, item)).0 += 1;
        }
    });
    let mut surplus = None;
    let actual_count = each_item(rules, output, |item| {
        balance = balance.wrapping_sub(item.hash);
        match tally.get_mut(&item.hash).filter(|(count, _)| *count > 0) {
            Some((count, _)) => *count -= 1,
            None if all_tallied && surplus.is_none() => surplus = Some(item),
            None => {}
        }
    });
    if balance == 0 && expected_count == actual_count {
        return None;
    }

    let lacking = tally
        .into_values()
        .filter(|(count, _)| *count > 0)
        .map(|(_, item)| item)
        .min_by_key(|item| (item.line, item.hash));
    let shown = |item: &Option<Item>| item.as_ref().map(|item| text::clip(&item.start, SHOWN)).unwrap_or_default();
    let (expected, actual) = (shown(&lacking), shown(&surplus));
    let line = surplus.as_ref().or(lacking.as_ref()).map_or(1, |item| item.line);
    let complaint = match (&lacking, &surplus) {
        (Some(_), Some(_)) => format!("{actual} is not expected, and {expected} is missing"),
        (None, Some(_)) => format!("{actual} is not expected, or not so often"),
        (Some(_), None) => format!("{expected} is missing from the output"),
        (None, None) => {
            format!("the output's {actual_count} items are not the answer's {expected_count}, in any order")
        }
    };
    Some(Mismatch {
        line: surplus.map(|item| item.line),
        complaint: text::visible(&complaint).into_owned(),
        diff: Some(Diff { line, expected, actual, ..Diff::default() }),
    })
}

/// Hands over each token, or each line that is not blank with its tokens joined by one space. Returns their number.
fn each_item(rules: &Comparison, stream: &mut Stream<'_>, mut take: impl FnMut(Item)) -> u64 {
    let (mut count, mut line) = (0, 1);
    let mut hasher = blake3::Hasher::new();
    loop {
        while let Some(byte) = stream.peek().filter(|&byte| is_space(byte)) {
            line += u64::from(byte == b'\n');
            stream.advance(1);
        }
        if stream.peek().is_none() {
            return count;
        }
        let mut start = Vec::new();
        let mut add = |bytes: &[u8]| {
            hasher.update(&token::folded(rules.case, bytes));
            start.extend(bytes.iter().take((SHOWN + 4).saturating_sub(start.len())));
        };
        loop {
            let length = stream.token_length();
            add(&stream.ahead()[..length]);
            stream.advance(length);
            if length < LONG_TOKEN {
                stream.skip_while(is_blank);
                if rules.order == Order::AnyOfTokens || matches!(stream.peek(), None | Some(b'\n')) {
                    break;
                }
                if rules.selection.whitespace == Whitespace::Separates {
                    add(b" ");
                }
            }
        }
        let hash = hasher.finalize();
        hasher.reset();
        take(Item { hash: u128::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])), line, start });
        count += 1;
    }
}
