//! Whether two tokens agree.

use crate::model::{Comparison, LetterCase, Numbers, Tolerance};

#[inline]
pub fn agree(rules: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    if expected == actual {
        return true;
    }
    match rules.tolerance.and_then(|tolerance| Some((tolerance, number(expected)?))) {
        Some((tolerance, value)) => close(&tolerance, value, expected, actual),
        None => rules.case != LetterCase::Matters && folded(rules.case, expected) == folded(rules.case, actual),
    }
}

pub fn folded(case: LetterCase, token: &[u8]) -> Vec<u8> {
    match (case, std::str::from_utf8(token)) {
        (LetterCase::Matters, _) => token.to_vec(),
        (LetterCase::Ignored, Ok(text)) => text.to_lowercase().into_bytes(),
        _ => token.to_ascii_lowercase(),
    }
}

/// A finite decimal number. `inf`, `nan` and whatever overflows are words.
pub fn number(token: &[u8]) -> Option<f64> {
    fast_float2::parse(token).ok().filter(|value: &f64| value.is_finite())
}

/// A plain integer of any size, as whether it is negative and its digits without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    let significant = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    let plain = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    plain.then(|| (token[0] == b'-' && !significant.is_empty(), significant))
}

fn close(tolerance: &Tolerance, value: f64, expected: &[u8], actual: &[u8]) -> bool {
    if tolerance.numbers == Numbers::ExactIntegers
        && let Some(expected) = integer(expected)
        && let Some(actual) = integer(actual)
    {
        return expected == actual;
    }
    number(actual).is_some_and(|actual| {
        let error = (actual - value).abs();
        tolerance.absolute.is_some_and(|most| error <= most)
            || tolerance.relative.is_some_and(|most| error <= most * value.abs())
    })
}
