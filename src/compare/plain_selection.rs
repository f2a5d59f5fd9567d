//! The plain comparator's `extract`, `numbers` and `contains`, written without the code that they test.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

use crate::model::{Comparison, LetterCase, Spacing, Whitespace};

pub fn folded(rules: &Comparison, text: &str) -> String {
    if rules.case == LetterCase::Matters { text.to_owned() } else { text.to_ascii_lowercase() }
}

pub fn matches(rules: &Comparison, text: &str) -> String {
    let Some(pattern) = &rules.selection.extract else { return text.to_owned() };
    let caseless = rules.case != LetterCase::Matters;
    let regex = RegexBuilder::new(pattern.text()).multi_line(true).case_insensitive(caseless).build().unwrap();
    let text = if rules.spacing == Spacing::Exact { text.to_owned() } else { text.replace("\r\n", "\n") };
    let line = |found: regex::Captures<'_>| match found.len() {
        1 => format!("{}\n", &found[0]),
        _ => found.iter().skip(1).flatten().map(|group| group.as_str()).collect::<Vec<_>>().join(" ") + "\n",
    };
    regex.captures_iter(&text).map(line).collect()
}

pub fn numbers(text: &str) -> Vec<Range<usize>> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[-+]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?").unwrap());
    let (mut numbers, mut from) = (Vec::new(), 0);
    while let Some(found) = NUMBER.find_at(text, from) {
        let (before, number) = (&text[..found.start()], found.as_str());
        let after_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        if (after_word && number.starts_with(['-', '+', '.'])) || (before.ends_with('.') && number.starts_with('.')) {
            from = found.start() + 1;
        } else {
            numbers.push(found.range());
            from = found.end();
        }
    }
    numbers
}

/// Doubles are exact enough for the short numbers of the test, unless the exponent is beyond them.
pub fn same_value(expected: &str, actual: &str) -> bool {
    let parts = |number: &str| {
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let normal = format!("{:e}", mantissa.parse::<f64>().ok().filter(|value| value.is_finite())? + 0.0);
        let (digits, power) = normal.split_once('e')?;
        let power = if digits == "0" { 0 } else { power.parse::<i128>().ok()? + exponent.parse::<i128>().ok()? };
        Some((digits.to_owned(), power))
    };
    parts(expected).is_some_and(|expected| Some(expected) == parts(actual))
}

pub fn contains(rules: &Comparison, answer: &str, output: &str) -> bool {
    let (answer, output) = (folded(rules, answer), folded(rules, output));
    let numbers = numbers(&output);
    let may_cut = |place: usize| {
        let (before, after) = output.split_at(place);
        let joins = |kind: fn(char) -> bool| before.ends_with(kind) && after.starts_with(kind);
        let in_number = numbers.iter().any(|number| number.start < place && place < number.end);
        !in_number && !joins(|c| c.is_ascii_alphanumeric()) && !joins(|c| !c.is_ascii())
    };
    let form = |text: &str| match rules.selection.whitespace {
        Whitespace::Ignored => Some(text.split_whitespace().collect::<String>()),
        Whitespace::Separates => (!text.contains('\n')).then(|| text.split_whitespace().collect::<Vec<_>>().join(" ")),
    };
    let places: Vec<usize> =
        (0..=output.len()).filter(|&place| output.is_char_boundary(place) && may_cut(place)).collect();
    let find = |from: usize, line: &str| {
        let spans = places.iter().flat_map(|&end| places.iter().map(move |&start| start..end));
        let mut spans = spans.filter(|span| from <= span.start && span.start < span.end);
        spans.find(|span| form(&output[span.clone()]) == form(line)).map(|span| span.end)
    };
    answer.split('\n').filter(|line| !line.trim().is_empty()).try_fold(0, find).is_some()
}
