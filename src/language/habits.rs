//! Looks through a program's text for the usual causes of a failure.

use std::path::Path;

use super::staged::Staging;
use crate::files::text::pattern;

/// Signs that a program opens its file only on its author's machine.
#[rustfmt::skip]
const GUARDS: [&str; 14] = [
    "#if", "ONLINE_JUDGE", "exists", "isfile", "except", "catch", "if let", "env", "if (f", "if(f", "= stdin", "=stdin", ": stdin", "is_open",
];

impl Staging {
    /// Names the first character outside comments and literals that only a web page or a word processor puts there.
    pub fn pasted_character(&self) -> Option<String> {
        self.files.keys().filter(|name| self.language.uses(name)).find_map(|name| {
            let text = Some(self.text(name)).filter(|text| !text.is_ascii())?;
            self.language.parse(&text).code().find_map(|(start, code)| {
                let (at, character, kind) = code.char_indices().find_map(|(at, c)| {
                    Some((at, u32::from(c), pasted_kind(c).filter(|_| !self.language.rules().accepts(c))?))
                })?;
                let line = text[..start + at].matches('\n').count() + 1;
                Some(format!(
                    "{}:{line} has {kind} (U+{character:04X}), as pasted text does; retype it",
                    name.display()
                ))
            })
        })
    }

    /// A file such as `input.txt` that the program opens wherever it runs.
    pub fn opened_input(&self) -> Option<String> {
        let text = self.text(&self.main);
        // Nearly every source names no such file, and a plain search is far cheaper than a parse.
        if self.language.rules().empty_program().is_none()
            || ![".txt", ".in\"", ".in'"].iter().any(|ending| text.contains(ending))
            || GUARDS.iter().any(|guard| text.contains(guard))
        {
            return None;
        }
        let opening = pattern!(r"(?i)(open|stream|file|read)[\w ]*\(\s*$");
        self.language.parse(&text).comments_and_literals().into_iter().find_map(|found| {
            let name = text[found.clone()].strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
            let is_input = name.ends_with("input.txt") || name == "in.txt" || name.ends_with(".in");
            let is_opened = is_input && opening.is_match(text[..found.start].rsplit('\n').next()?);
            (is_opened && !self.files.contains_key(Path::new(name))).then(|| name.to_owned())
        })
    }
}

fn pasted_kind(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{202f}' => Some("a no-break space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => Some("a typographic space"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' => Some("a zero-width character"),
        '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => Some("a curly quote"),
        '\u{2013}' | '\u{2014}' | '\u{2212}' => Some("a typographic dash"),
        _ => None,
    }
}
