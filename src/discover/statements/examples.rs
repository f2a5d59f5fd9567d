//! Reads the examples out of a statement's HTML.

use std::path::Path;

use regex::Captures;

use crate::files::settings;
use crate::files::text::pattern;
use crate::model::Site;
use crate::value::{Number, Sequence, Value};

pub struct Statement {
    pub site: Site,
    /// Without markup.
    pub text: String,
    pub examples: Examples,
}

pub enum Examples {
    Calls(Vec<Example>),
    /// Calls, but not all of them of literals.
    Described,
    /// What a whole program reads, and what it prints.
    Runs(Vec<(String, String)>),
}

pub struct Example {
    /// Each with its name, which may be empty.
    pub arguments: Vec<(String, Value)>,
    pub result: Value,
}

impl Statement {
    /// Nothing unless it is from one of the sites, and has examples.
    pub fn read(file: &Path) -> Option<Self> {
        let html = settings::read_bounded(file).ok()?;
        let is_leetcode = pattern!(r#"^\s*<h2>(?:<a href="https://leetcode\.com/|[\d\s]*\d\. [^<]*</h2>\s*<h[3r]>)"#);
        let site = match &html {
            html if is_leetcode.is_match(html) => Site::LeetCode,
            html if html.starts_with("# [") && html.contains("programmers.co.kr/learn/courses/") => Site::Programmers,
            _ => return None,
        };
        let text = plain(&html);
        let calls = if site == Site::LeetCode { labelled(&text) } else { tabled(&html).unwrap_or_default() };
        let examples = if calls.is_empty() {
            Examples::Runs(Some(blocks(&html)).filter(|runs| !runs.is_empty())?)
        } else {
            Option::from_iter(calls).map_or(Examples::Described, Examples::Calls)
        };
        Some(Self { site, text, examples })
    }
}

fn plain(html: &str) -> String {
    let bare = pattern!(r"</?([a-zA-Z]\w*)[^<>]*>").replace_all(html, |tag: &Captures<'_>| match &tag[1] {
        "p" | "pre" | "br" | "div" | "li" | "h2" | "h3" => "\n",
        "q" => "\"",
        _ => "",
    });
    html_escape::decode_html_entities(&bare).replace('\u{a0}', " ").replace(['\u{200b}', '\r'], "")
}

/// `Input: a = 1, b = [2]`, and then `Output: 3`.
fn labelled(text: &str) -> Vec<Option<Example>> {
    let example = |found: Captures<'_>| {
        let (mut rest, mut arguments) = (found[1].trim(), Vec::new());
        while !rest.is_empty() {
            let label = pattern!(r"^(?:(\w+)\s*=\s*)?").captures(rest)?;
            let (value, after) = json(&rest[label[0].len()..])?;
            arguments.push((label.get(1).map_or("", |name| name.as_str()).to_owned(), value));
            rest = after.trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
        }
        let (result, after) = json(&text[found.get(0)?.end()..])?;
        pattern!(r"^[ \t]*(?:\n|$|Explanation)").is_match(after).then_some(Example { arguments, result })
    };
    pattern!(r"(?ms)^[ \t]*Input *[:\n](.*?)\bOutput *[:\n]").captures_iter(text).map(example).collect()
}

/// The value at the start, and what follows it. JSON is strict enough to refuse a number that is written in binary.
fn json(text: &str) -> Option<(Value, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    let value = values.next()?.ok()?.to_string().parse().ok()?;
    Some((value, text.get(values.byte_offset()..)?))
}

/// The table under the heading for examples. It has a column for each argument, and a last one for the result.
fn tabled(html: &str) -> Option<Vec<Option<Example>>> {
    let heading = pattern!(r"(?s)(?:입출력 ?예제?|예제 ?입출력|입출력 예시)\]?\s*(?:</\w+>\s*)+<table(.*?)</table>");
    let cells = |row: &str| {
        let cells = pattern!(r"(?s)<t[hd](?: [^>]*)?>(.*?)</t[hd]>").captures_iter(row);
        Vec::from_iter(cells.map(|cell| plain(&cell[1]).trim().to_owned()))
    };
    let table = heading.captures(html)?;
    let mut rows = table[1].split("</tr>").map(cells).filter(|row| !row.is_empty());
    let mut names = rows.next()?;
    let numbering = usize::from(names.first().is_some_and(|name| name == "no"));
    names.drain(..numbering);
    let literal = |cell: &String| {
        let has_thousands = pattern!(r"^-?[1-9]\d{0,2}(?:,\d{3})+$").is_match(cell);
        let value = if has_thousands { cell.replace(',', "").parse() } else { cell.parse() };
        let word = || pattern!("^[A-Za-z]+$").is_match(cell).then(|| Value::Text(cell.clone()));
        let value = value.ok().or_else(word).filter(|_| !pattern!(r"^0\d").is_match(cell));
        value.filter(|value| !matches!(value, Value::Sequence(Sequence::Tuple, _) | Value::Set(_)))
    };
    let example = |row: Vec<String>| {
        let row = row.get(numbering..)?;
        let mut values = row.iter().map(literal).collect::<Option<Vec<_>>>().filter(|_| row.len() == names.len())?;
        let result = values.pop()?;
        Some(Example { arguments: names.iter().cloned().zip(values).collect(), result })
    };
    Some(rows.map(example).collect())
}

/// Blocks of code under the labels "input #1" and "output #1". A program may have no input.
fn blocks(html: &str) -> Vec<(String, String)> {
    let labelled = pattern!(r"(?s)<p>(입력|출력) ?(?:#\d+|예시)</p>\s*<div[^>]*><pre[^>]*><code>(.*?)</code>");
    let (mut runs, mut input) = (Vec::new(), String::new());
    for block in labelled.captures_iter(html) {
        match &block[1] {
            "입력" => input = plain(&block[2]),
            _ => runs.push((std::mem::take(&mut input), plain(&block[2]))),
        }
    }
    runs
}

pub fn items(value: &Value) -> Option<&[Value]> {
    if let Value::Sequence(_, items) = value { Some(items) } else { None }
}

pub fn has_fraction(value: &Value) -> bool {
    matches!(value, Value::Number(Number::Float(_))) || items(value).is_some_and(|items| items.iter().any(has_fraction))
}

impl Example {
    /// Where it is a list of a class and its methods, and a list of their arguments: those two lists.
    pub fn steps(&self) -> Option<(&[Value], &[Value])> {
        let [(label, names), (_, arguments)] = &self.arguments[..] else { return None };
        let (names, arguments) = (items(names)?, items(arguments)?);
        let is_class = matches!(names.first()?, Value::Text(name) if name.starts_with(char::is_uppercase));
        (label.is_empty() && is_class).then_some((names, arguments))
    }
}
