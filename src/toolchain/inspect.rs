//! Looks through sources for the usual causes of a failure.

use std::path::Path;

use regex::Regex;

use super::Sources;
use super::family::Family;

/// Signs that a program opens its file only on its author's machine.
const GUARDS: [&str; 14] = [
    "#if",
    "ONLINE_JUDGE",
    "exists",
    "isfile",
    "except",
    "catch",
    "if let",
    "env",
    "if (f",
    "if(f",
    "= stdin",
    "=stdin",
    ": stdin",
    "is_open",
];

impl Sources<'_> {
    /// Names the first character outside comments and literals that only a web page or a word processor puts there.
    pub fn pasted_character(&self) -> Option<String> {
        let family = self.language.family;
        let inert = comments_and_literals(family)?;
        self.files.keys().filter(|name| self.language.uses(name)).find_map(|name| {
            let text = self.text(name);
            let code = inert.replace_all(&text, |found: &regex::Captures<'_>| found[0].replace(|c| c != '\n', ""));
            code.lines().zip(1..).find_map(|(line, number)| {
                let (character, kind) = line.chars().find_map(|c| Some((u32::from(c), pasted_kind(c, family)?)))?;
                Some(format!(
                    "{}:{number} has {kind} (U+{character:04X}), as pasted text does; retype it",
                    name.display()
                ))
            })
        })
    }

    /// A file such as `input.txt` that the program opens wherever it runs.
    pub(super) fn opened_input(&self) -> Option<String> {
        let text = self.text(&self.main);
        // Nearly every source names no such file, and a plain search is far cheaper than a pattern.
        if ![".txt", ".in\"", ".in'"].iter().any(|ending| text.contains(ending))
            || GUARDS.iter().any(|guard| text.contains(guard))
        {
            return None;
        }
        let opening = Regex::new(r"(?i)(open|stream|file|read)[\w ]*\(\s*$").ok()?;
        comments_and_literals(self.language.family)?.find_iter(&text).find_map(|found| {
            let name = found.as_str().strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
            let is_input = name.ends_with("input.txt") || name == "in.txt" || name.ends_with(".in");
            let is_opened = is_input && opening.is_match(text[..found.start()].rsplit('\n').next()?);
            (is_opened && !self.files.contains_key(Path::new(name))).then(|| name.to_owned())
        })
    }
}

fn comments_and_literals(family: Family) -> Option<Regex> {
    let slashes = r#"//[^\n]*|/\*.*?\*/|""".*?"""|`[^`]*`"#;
    let (string, character) = (r#""(?:\\.|[^"\\])*""#, r"'(?:\\.[^'\n]*|[^'\\])'");
    let quoted = r"'(?:\\.|[^'\\\n])*'";
    let forms = match family {
        Family::Python => [r#"#[^\n]*|""".*?"""|'''.*?'''"#, string, quoted].join("|"),
        Family::Javascript => [slashes, string, quoted].join("|"),
        Family::C => [slashes, r#"R"\w*\(.*?\)\w*""#, string, character].join("|"),
        Family::Rust => [slashes, r##"r#+".*?"#"##, string, character].join("|"),
        Family::Java | Family::Kotlin | Family::Go => [slashes, string, character].join("|"),
        Family::Executable | Family::Other => return None,
    };
    Regex::new(&format!("(?s){forms}")).ok()
}

/// Nothing for a character that the language accepts.
fn pasted_kind(character: char, family: Family) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{202f}' if family != Family::Javascript => Some("a no-break space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' if family != Family::Javascript => Some("a typographic space"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' if family != Family::Java => Some("a zero-width character"),
        '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => Some("a curly quote"),
        '\u{2013}' | '\u{2014}' | '\u{2212}' => Some("a typographic dash"),
        _ => None,
    }
}
