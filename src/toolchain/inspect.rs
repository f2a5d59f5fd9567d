//! Looks through sources for the usual causes of a failure.

use std::path::{Path, PathBuf};

use super::family::Family;
use super::{Habit, Sources, dialect, sanitizer};
use crate::files::text::pattern;
use crate::model::Dialect;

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
        if matches!(family, Family::Ruby | Family::Executable | Family::Other) {
            return None;
        }
        self.files.keys().filter(|name| self.language.uses(name)).find_map(|name| {
            let text = Some(self.text(name)).filter(|text| !text.is_ascii())?;
            self.language.parse(&text).code().find_map(|(start, code)| {
                let (at, character, kind) =
                    code.char_indices().find_map(|(at, c)| Some((at, u32::from(c), pasted_kind(c, family)?)))?;
                let line = text[..start + at].matches('\n').count() + 1;
                Some(format!(
                    "{}:{line} has {kind} (U+{character:04X}), as pasted text does; retype it",
                    name.display()
                ))
            })
        })
    }

    /// Names what the compiler's `errors` refuse, if it is something that only Visual Studio has.
    pub fn visual_studio_feature(&self, errors: &str) -> Option<String> {
        if self.language.family != Family::C || self.language.dialect == Dialect::Msvc || self.has_own_build() {
            return None;
        }
        let refused = pattern!(
            r"(?x)(?:error:|undefined\ reference)[^\n]*?(?:
                \b((?:[fs]?scanf|s?printf|gets|fopen|strcpy|strcat)_s|_?itoa|_?getch|__int64)\b
                | \b((?i:conio|windows|stdafx|pch|tchar)\.h)\b
                | main.\ must\ return)"
        );
        let found = refused.captures(errors)?;
        let name = found.get(1).or(found.get(2)).map_or("void main", |name| name.as_str());
        // The lack of a `main` that returns `int` may as well be one that returns `long`.
        (name != "void main" || self.habit() == Some(Habit::VoidMain)).then(|| {
            format!("`{name}` needs Visual Studio; use standard C or C++, unless the problem sets `dialect = \"msvc\"`")
        })
    }

    pub(super) fn habit(&self) -> Option<Habit> {
        if !matches!(self.language.family, Family::C | Family::Java) {
            return None;
        }
        let text = self.text(&self.main);
        if self.language.family == Family::C {
            return pattern!(r"(?m)^\s*void\s+main\s*\(").is_match(&text).then_some(Habit::VoidMain);
        }
        (text.contains("Scanner") && self.language.parse(&text).makes_several_scanners())
            .then_some(Habit::SeveralScanners)
    }

    /// Whether its problem's own command builds it, which takes no compiler's flags.
    pub(super) fn has_own_build(&self) -> bool {
        self.project.as_ref().is_some_and(|project| project.build.is_some())
    }

    /// What the compiler has to be told for these sources, beyond the language's command.
    pub(super) fn own_flags(&self) -> Vec<String> {
        if self.has_own_build() {
            return Vec::new();
        }
        let sanitizing = sanitizer::compiler_flags(&self.language).iter().map(|&flag| flag.to_owned());
        sanitizing.chain(dialect::compiler_flags(&self.language)).chain(self.main_flag()).collect()
    }

    /// Whether it starts threads by calls that only return a refusal.
    pub(super) fn starts_tasks_silently(&self) -> bool {
        let calls =
            |name: &PathBuf| ["pthread_create", "thrd_create"].iter().any(|call| self.text(name).contains(call));
        self.language.family == Family::C && self.files.keys().any(calls)
    }

    /// A file such as `input.txt` that the program opens wherever it runs.
    pub(super) fn opened_input(&self) -> Option<String> {
        let text = self.text(&self.main);
        // Nearly every source names no such file, and a plain search is far cheaper than a parse.
        if matches!(self.language.family, Family::Executable | Family::Other)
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
