//! From some words or lines of text to a pattern for their like.

use std::collections::BTreeSet;

use crate::files::text::pattern;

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
    let is_closed = seen.len() <= 6 && all().count() >= 3 * seen.len().max(3);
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

/// Whether these are numerals in base two. Round decimal numbers have only those digits too.
pub fn are_binary(words: &[&str]) -> bool {
    let telling = words.iter().filter(|word| word.len() >= 3 && word.matches('1').count() >= 2);
    words.iter().all(|word| pattern!("^[01]+$").is_match(word)) && telling.count() >= 2
}

/// Words with digits follow rules that a mere class of characters would break.
fn code(words: &[&str], least: usize, most: usize) -> Option<String> {
    let all = |pattern: &regex::Regex| words.iter().all(|word| pattern.is_match(word));
    let any = |pattern: &regex::Regex| words.iter().any(|word| pattern.is_match(word));
    let seen = |words: BTreeSet<&str>| one_of(words);
    if words.is_empty() {
        None
    } else if all(pattern!(r"^(?:0|[1-9]\d*)$")) {
        let (first, other) = if are_binary(words) { ("1", "[01]") } else { ("[1-9]", "[0-9]") };
        let zero = if words.contains(&"0") { "|0" } else { "" };
        (most > 1).then(|| format!("{first}{other}{}{zero}", times(least - 1, most - 1)))
    } else if all(pattern!(r"^-?[\d.]+(?:,-?[\d.]+)*$")) && any(pattern!(",")) {
        let value = seen(words.iter().flat_map(|word| word.split(',')).collect());
        let commas = || words.iter().map(|word| word.matches(',').count());
        Some(format!("({value})(,({value})){}", times(commas().min()?, commas().max()?)))
    } else if all(pattern!(r"^[\d[:punct:]]+$")) && any(pattern!(r"\d[[:punct:]]+\d")) {
        // Dates, times and fractions, of which only those that were seen are known to exist.
        Some(seen(words.iter().copied().collect()))
    } else if all(pattern!(r"^[a-zA-Z]\d$")) {
        // Squares of a board.
        let range = |at: usize| {
            let each = || words.iter().map(|word| char::from(word.as_bytes()[at]));
            let (low, high) = (each().min()?, each().max()?);
            (low.is_lowercase() == high.is_lowercase()).then(|| format!("[{low}-{high}]"))
        };
        Some(range(0)? + &range(1)?)
    } else if all(pattern!(r"^[\dA-F]+$")) && any(pattern!(r"\d")) && any(pattern!("[A-F]")) {
        Some(format!("[0-9A-F]{}", times(least, most)))
    } else {
        None
    }
}

/// `without` has the characters that would end it.
pub fn word(words: &[&str], without: &str) -> String {
    if let Some(vocabulary) = vocabulary(words).filter(|words| !words.contains("")) {
        return one_of(vocabulary);
    }
    let (least, most) = lengths(words);
    if let Some(code) = code(words, least, most) {
        return code;
    }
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
