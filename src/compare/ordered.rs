//! Finds the first difference between two streams whose order matters.
//!
//! A stream is a gap, a token, a gap, and so on. Equal bytes agree under every rule, so they are passed over in blocks,
//! and the rules are applied only around a byte that differs.

use super::stream::{LONG_TOKEN, Stream, common_prefix, is_blank, is_space};
use super::token;
use crate::model::{Comparison, LetterCase, Spacing};

/// What differs at the streams' positions.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Token,
    Gap,
}

pub fn first_difference(rules: &Comparison, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> Option<Fault> {
    if rules.spacing == Spacing::FilledLines {
        skip_both(answer, output, is_space);
    }
    loop {
        if !gaps_agree(rules.spacing, answer, output) {
            return Some(Fault::Gap);
        }
        if answer.peek().is_none() && output.peek().is_none() {
            return None;
        }
        if !rules.first_token_only {
            skip_equal_tokens(answer, output);
        }
        if !tokens_agree(rules, answer, output) {
            return Some(Fault::Token);
        }
        if rules.first_token_only {
            answer.skip_while(|_| true);
        }
    }
}

fn skip_both(answer: &mut Stream<'_>, output: &mut Stream<'_>, wanted: impl Fn(u8) -> bool) {
    answer.skip_while(&wanted);
    output.skip_while(&wanted);
}

fn advance_both(answer: &mut Stream<'_>, output: &mut Stream<'_>, count: usize) {
    answer.advance(count);
    output.advance(count);
}

/// Moves to the start of the last token that begins among the equal bytes ahead.
fn skip_equal_tokens(answer: &mut Stream<'_>, output: &mut Stream<'_>) {
    let equal = &answer.ahead()[..common_prefix(answer.ahead(), output.ahead())];
    let last_token_end = equal.iter().rposition(|&byte| !is_space(byte)).unwrap_or(0);
    let start = equal[..last_token_end].iter().rposition(|&byte| is_space(byte)).map_or(0, |gap| gap + 1);
    advance_both(answer, output, start);
}

/// Passes both tokens if they agree.
fn tokens_agree(rules: &Comparison, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> bool {
    let (expected, actual) = (answer.token_length(), output.token_length());
    if expected == LONG_TOKEN || actual == LONG_TOKEN {
        return long_tokens_agree(rules.case, answer, output);
    }
    let agree = token::agree(rules, &answer.ahead()[..expected], &output.ahead()[..actual]);
    if agree {
        answer.advance(expected);
        output.advance(actual);
    }
    agree
}

fn long_tokens_agree(case: LetterCase, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> bool {
    loop {
        let in_token = |byte: Option<u8>| byte.filter(|&byte| !is_space(byte));
        match (in_token(answer.peek()), in_token(output.peek())) {
            (None, None) => return true,
            (Some(x), Some(y)) if x == y => {
                let equal = &answer.ahead()[..common_prefix(answer.ahead(), output.ahead())];
                let count = equal.iter().position(|&byte| is_space(byte)).unwrap_or(equal.len());
                advance_both(answer, output, count);
            }
            (Some(x), Some(y)) if case != LetterCase::Matters && x.eq_ignore_ascii_case(&y) => {
                advance_both(answer, output, 1)
            }
            _ => return false,
        }
    }
}

/// Passes both gaps if they agree. A stream that has ended too soon may be left for the tokens to show.
fn gaps_agree(spacing: Spacing, answer: &mut Stream<'_>, output: &mut Stream<'_>) -> bool {
    let ends_line = |byte: Option<u8>| matches!(byte, None | Some(b'\n'));
    match spacing {
        Spacing::Tokens => skip_both(answer, output, is_space),
        Spacing::FilledLines => {
            skip_both(answer, output, is_blank);
            if ends_line(answer.peek()) != ends_line(output.peek()) {
                return false;
            }
            skip_both(answer, output, is_space);
        }
        Spacing::TokenLines | Spacing::Lines => loop {
            let same_blanks = pass_equal(answer, output, is_blank);
            skip_both(answer, output, is_blank);
            match (answer.peek(), output.peek()) {
                (Some(b'\n'), Some(b'\n')) => advance_both(answer, output, 1),
                (None, _) | (_, None) => return gaps_agree(Spacing::Tokens, answer, output),
                (x, y) => return !ends_line(x) && !ends_line(y) && (same_blanks || spacing == Spacing::TokenLines),
            }
        },
        Spacing::WholeLines => return whole_line_gaps_agree(answer, output),
        Spacing::Exact => return pass_equal(answer, output, is_space),
    }
    true
}

/// Passes the `wanted` bytes that both streams have alike, and tells whether neither has more.
fn pass_equal(answer: &mut Stream<'_>, output: &mut Stream<'_>, wanted: impl Fn(u8) -> bool) -> bool {
    loop {
        match (answer.peek().filter(|&byte| wanted(byte)), output.peek().filter(|&byte| wanted(byte))) {
            (Some(x), Some(y)) if x == y => advance_both(answer, output, 1),
            rest => return rest == (None, None),
        }
    }
}

fn whole_line_gaps_agree(answer: &mut Stream<'_>, output: &mut Stream<'_>) -> bool {
    if pass_equal(answer, output, is_space) {
        return true;
    }
    let at_line_start = answer.behind().0.last().is_none_or(|&byte| byte == b'\n');
    match (answer.peek(), output.peek()) {
        (None, next) if at_line_start || next == Some(b'\n') => output.skip_while(is_space),
        (Some(b'\n'), None) => answer.skip_while(|byte| byte == b'\n'),
        _ => return false,
    }
    answer.peek().is_none() && output.peek().is_none()
}
