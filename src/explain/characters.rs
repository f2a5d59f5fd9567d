//! Names a character that makes an output wrong although it cannot be seen.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What it is called, and what it passes for.
fn disguise(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\0' => ("a NUL", ""),
        '\u{feff}' => ("a byte-order mark", ""),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => ("a zero-width character", ""),
        '\u{a0}' | '\u{202f}' => ("a no-break space", " "),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", " "),
        '\u{2018}' | '\u{2019}' => ("a curly quote", "'"),
        '\u{201c}' | '\u{201d}' => ("a curly quote", "\""),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => ("a typographic dash", "-"),
        _ if character.is_control() && !character.is_whitespace() => ("a control character", ""),
        _ => return None,
    })
}

/// The text as it looks.
pub fn as_seen(text: &str) -> String {
    text.nfc().fold(String::new(), |mut seen, character| {
        match disguise(character) {
            Some((_, look)) => seen.push_str(look),
            None => seen.push(character),
        }
        seen
    })
}

/// Of two texts that look alike, an unusual character that one has more of.
pub fn odd_one(answer: &str, output: &str) -> Option<String> {
    let surplus = |text: &str, other: &str| {
        let name = |c: char| disguise(c).map(|(name, _)| name).or(is_combining_mark(c).then_some("a combining accent"));
        let unusual: std::collections::BTreeMap<char, &str> =
            text.chars().filter_map(|c| Some((c, name(c)?))).collect();
        let (character, name) =
            unusual.into_iter().find(|(c, _)| text.matches(*c).count() > other.matches(*c).count())?;
        Some(format!("{name} (U+{:04X})", u32::from(character)))
    };
    let extra = surplus(output, answer).map(|odd| format!("it has {odd} where the answer does not"));
    extra.or_else(|| surplus(answer, output).map(|odd| format!("it lacks {odd} that the answer has")))
}
