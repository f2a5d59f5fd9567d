//! What a number is in running text, and when two are the same.

use super::letter::{self, Kind};
use super::token;
use crate::model::Comparison;

/// How many bytes have to be ahead to tell whether a number starts or goes on.
pub const LOOK_AHEAD: usize = 3;

/// The part of a number that is being read.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Fraction,
    Exponent,
}

/// If a number starts here, its first part and how many bytes come before its first digit.
pub fn start(behind: &[u8], ahead: &[u8]) -> Option<(Part, usize)> {
    let follows_word = || letter::kind(&behind[letter::last_start(behind)..]) == Some(Kind::LetterOrDigit);
    match ahead {
        [b'0'..=b'9', ..] => Some((Part::Whole, 0)),
        [b'-' | b'+', b'0'..=b'9', ..] if !follows_word() => Some((Part::Whole, 1)),
        [b'-' | b'+', b'.', b'0'..=b'9', ..] if !follows_word() => Some((Part::Fraction, 2)),
        // The points in `No.5` and `wait...5` are punctuation.
        [b'.', b'0'..=b'9', ..] if !follows_word() && !behind.ends_with(b".") => Some((Part::Fraction, 1)),
        _ => None,
    }
}

impl Part {
    /// If the number goes on, the part that it is then in and how many more bytes are known to be its own.
    pub fn step(self, ahead: &[u8]) -> Option<(Self, usize)> {
        match ahead {
            [b'0'..=b'9', ..] => Some((self, ahead.iter().take_while(|byte| byte.is_ascii_digit()).count())),
            [b'.', b'0'..=b'9', ..] if self == Self::Whole => Some((Self::Fraction, 1)),
            [b'e' | b'E', b'0'..=b'9', ..] if self != Self::Exponent => Some((Self::Exponent, 1)),
            [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] if self != Self::Exponent => Some((Self::Exponent, 2)),
            _ => None,
        }
    }
}

/// The number that starts at `position`, if one does.
pub fn at(text: &[u8], position: usize) -> Option<&[u8]> {
    let (behind, ahead) = text.split_at(position);
    let (mut part, mut length) = start(behind, ahead)?;
    while let Some((next, count)) = part.step(&ahead[length..]) {
        (part, length) = (next, length + count);
    }
    Some(&ahead[..length])
}

/// They have the same value, to the last digit, or are within the tolerance.
pub fn agree(rules: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    token::agree(rules, expected, actual) || value(expected).is_some_and(|expected| Some(expected) == value(actual))
}

/// Whether it is negative, its digits without the zeros around them, and the power of ten of the last.
fn value(number: &[u8]) -> Option<(bool, String, i64)> {
    let number = std::str::from_utf8(number).ok()?;
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{}{fraction}", whole.trim_start_matches(['-', '+']));
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some((false, String::new(), 0));
    }
    let shift = (digits.len() - digits.trim_end_matches('0').len()) as i64 - fraction.len() as i64;
    Some((number.starts_with('-'), significant.to_owned(), exponent.parse::<i64>().ok()?.checked_add(shift)?))
}
