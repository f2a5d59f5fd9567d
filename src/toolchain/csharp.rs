//! What C# needs beyond the table: the types that a source declares, and the one that has `Main`.

use crate::files::text::pattern;
use crate::syntax::Source;

const TYPE_KEYWORDS: [&str; 4] = ["class", "struct", "interface", "enum"];

fn is_main(words: &[&str], at: usize) -> bool {
    let mut modifiers = words[..at].iter().rev().take_while(|word| ![";", "{", "}"].contains(word));
    words[at..].starts_with(&["Main", "("]) && modifiers.any(|word| *word == "static") && words[at - 1] != "."
}

/// The full name of the type that has `Main`.
pub fn main_class(source: &str) -> Option<String> {
    let words = Source::parse(None, source).words();
    let (mut scopes, mut opening) = (Vec::new(), None);
    for (at, word) in words.iter().enumerate() {
        match *word {
            "namespace" => opening = words[at + 1..].split(|word| *word == "{").next().map(<[&str]>::concat),
            "class" | "struct" if opening.is_none() => opening = words.get(at + 1).map(|&name| name.to_owned()),
            "{" => scopes.push(opening.take()),
            "}" => drop(scopes.pop()),
            _ if is_main(&words, at) => return Some(scopes.into_iter().flatten().collect::<Vec<_>>().join(".")),
            _ => {}
        }
    }
    None
}

/// The names by which other sources can use this one: of its types, delegates and extension methods. A partial type
/// is left out where `whole_only`, since the rest of it is still to be found.
pub fn declared<'a>(words: &[&'a str], whole_only: bool) -> Vec<&'a str> {
    let before_parameters = |at: usize| {
        let head = words[at..].split(|word| *word == "(").next()?;
        let generic = head.iter().rposition(|word| *word == "<").filter(|_| head.last() == Some(&">"));
        head[..generic.unwrap_or(head.len())].last().copied()
    };
    let name = |at: usize| match words[at..] {
        [keyword, name, ..] if TYPE_KEYWORDS.contains(&keyword) => {
            (!(whole_only && words[..at].ends_with(&["partial"]))).then_some(name)
        }
        ["delegate", next, ..] if !["(", "{"].contains(&next) => before_parameters(at),
        ["(", "this", next, ..] if !whole_only && next.starts_with(char::is_alphabetic) => {
            before_parameters(words[..at].iter().rposition(|word| *word == "static")?)
        }
        _ => None,
    };
    (0..words.len()).filter_map(name).filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_')).collect()
}

/// The last part of the name of each namespace that is declared.
pub fn namespaces<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let declarations = words.split(|word| *word == "namespace").skip(1);
    declarations.filter_map(|rest| rest.iter().take_while(|word| !["{", ";"].contains(word)).last().copied())
}

/// The names that follow the start of a string such as `$"{Total(x)}"` on its line, since those may be code.
pub fn interpolated_words(source: &str) -> impl Iterator<Item = &str> {
    let strings = pattern!(r#"\$@?"[^\n]*"#).find_iter(source);
    strings.flat_map(|found| found.as_str().split(|c: char| !c.is_alphanumeric() && c != '_'))
}
