//! The characters of a text that need not be valid UTF-8.

use unicode_width::UnicodeWidthChar;

use crate::model::LetterCase;

/// The bytes of the first character, or the first byte if it starts none.
pub fn first(text: &[u8]) -> &[u8] {
    let length = match text.first() {
        None => 0,
        Some(byte) if byte.is_ascii() => 1,
        Some(_) => decode(text).map_or(1, char::len_utf8),
    };
    &text[..length]
}

fn decode(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Where the last character starts.
pub fn last_start(text: &[u8]) -> usize {
    let continuations = text.iter().rev().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    text.len().saturating_sub(continuations + 1)
}

/// Neighbours of one kind belong to one word. Chinese, Japanese and Korean put a number or a Latin word straight beside
/// their own letters, so those are a kind apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    LetterOrDigit,
    WideLetter,
}

/// Of the first character.
pub fn kind(text: &[u8]) -> Option<Kind> {
    let letter = decode(text).filter(|letter| letter.is_alphanumeric())?;
    Some(if letter.width() == Some(2) { Kind::WideLetter } else { Kind::LetterOrDigit })
}

/// Appends one character in the form that it shares with its other case, if that is ignored.
pub fn push_folded(case: LetterCase, letter: &[u8], text: &mut Vec<u8>) {
    match case {
        LetterCase::Matters => text.extend(letter),
        LetterCase::Ignored
            if !letter.is_ascii()
                && let Some(letter) = decode(letter) =>
        {
            // The Greek sigma has two lower-case forms.
            for lower in letter.to_lowercase().map(|lower| if lower == 'ς' { 'σ' } else { lower }) {
                text.extend(lower.encode_utf8(&mut [0; 4]).bytes());
            }
        }
        _ => text.extend(letter.iter().map(u8::to_ascii_lowercase)),
    }
}
