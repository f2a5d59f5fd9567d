//! From some words or lines of text to a pattern for their like.

use std::collections::BTreeSet;

/// Few words that each come again and again are all the words that there are.
pub fn vocabulary<'a>(words: &[&'a str]) -> Option<BTreeSet<&'a str>> {
    let distinct: BTreeSet<&str> = words.iter().copied().collect();
    (distinct.len() <= 12 && words.len() >= 2 * distinct.len()).then_some(distinct)
}

pub fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let escaped = |word: &str| {
        word.chars().flat_map(|own| "\\.[]{}()*+?^$|".contains(own).then_some('\\').into_iter().chain([own])).collect()
    };
    words.into_iter().map(escaped).collect::<Vec<String>>().join("|")
}

/// The characters that are seen, or all of their kind. Much text made of very few, as in DNA or a maze, has no others.
pub fn class(texts: &[&str], without: &str) -> String {
    let all = || texts.iter().flat_map(|text| text.bytes());
    let mut seen: BTreeSet<u8> = all().filter(|byte| !without.as_bytes().contains(byte)).collect();
    let is_closed = seen.len() <= 6 && all().count() >= 8 * seen.len().max(3);
    let mut class = String::new();
    for range in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
        if !is_closed && seen.iter().any(|byte| range.contains(byte)) {
            class += &format!("{}-{}", char::from(*range.start()), char::from(*range.end()));
            seen.retain(|byte| !range.contains(byte));
        }
    }
    // So many different signs stand for any.
    if seen.iter().filter(|byte| byte.is_ascii_punctuation()).count() >= 10 {
        seen.extend((b'!'..=b'~').filter(|byte| byte.is_ascii_punctuation() && !without.as_bytes().contains(byte)));
    }
    // In brackets, `]` is itself only when first, `^` only when not, and `-` only when last.
    let [bracket, caret, dash] = [b']', b'^', b'-'].map(|byte| seen.take(&byte).map(char::from));
    let class: String = bracket.into_iter().chain(class.chars()).chain(seen.into_iter().map(char::from)).collect();
    match (class.is_empty(), caret, dash) {
        (true, Some(_), None) => "\\^".to_owned(),
        (true, Some(_), Some(_)) => "[-^]".to_owned(),
        (true, None, None) => "[a-z]".to_owned(),
        _ => format!("[{class}{}]", caret.into_iter().chain(dash).collect::<String>()),
    }
}

fn lengths(texts: &[&str]) -> (usize, usize) {
    let each = || texts.iter().map(|text| text.len());
    let (least, most) = (each().min().unwrap_or(1), each().max().unwrap_or(1));
    let is_fixed = least == most && texts.iter().collect::<BTreeSet<_>>().len() >= 3;
    (if is_fixed { least } else { least.min(1) }, most)
}

fn times(least: usize, most: usize) -> String {
    match (least, most) {
        (1, 1) => String::new(),
        (0, 1001..) => "*".to_owned(),
        (_, 1001..) => "+".to_owned(),
        _ if least == most => format!("{{{most}}}"),
        _ => format!("{{{least},{most}}}"),
    }
}

/// `without` has the characters that would end it.
pub fn word(words: &[&str], without: &str) -> String {
    if let Some(vocabulary) = vocabulary(words).filter(|words| !words.contains("")) {
        return one_of(vocabulary);
    }
    let (least, most) = lengths(words);
    let is_capitalised = |word: &&str| {
        !word.is_empty()
            && word
                .bytes()
                .enumerate()
                .all(|(at, own)| if at == 0 { own.is_ascii_uppercase() } else { own.is_ascii_lowercase() })
    };
    if most > 1 && words.iter().all(is_capitalised) {
        return format!("[A-Z][a-z]{}", times(least - 1, most - 1));
    }
    format!("{}{}", class(words, without), times(least, most))
}

/// A line that neither begins nor ends with a space.
pub fn line(lines: &[&str]) -> String {
    let (least, most) = lengths(lines);
    let (ends, middle) = (class(lines, " \t"), class(lines, ""));
    if ends == middle || most < 3 {
        return format!("{ends}{}", times(least, most));
    }
    let filled = format!("{ends}({middle}{}{ends})?", times(0, most - 2));
    if least == 0 { format!("({filled})?") } else { filled }
}
