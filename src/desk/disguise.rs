//! Under `--anonymous`, takes a student's id and name out of what the page is told.

use serde_json::Value;

/// What a marker sees in their place.
const BLANK: &str = "▒▒▒";
/// The page sends these back, or looks things up by them.
const KEPT: [&str; 12] = [
    "problem",
    "check",
    "case",
    "case_name",
    "kind",
    "verdict",
    "hash",
    "work_hash",
    "comment_id",
    "marker",
    "src",
    "cells",
];

/// Holds nothing where names may be shown.
#[derive(Default)]
pub struct Disguise {
    /// The longest first.
    words: Vec<String>,
}

impl Disguise {
    /// `folders` are those of the student's uploads, which may bear another name of theirs, such as that on GitHub.
    pub fn of(id: &str, name: Option<&str>, folders: &[String]) -> Self {
        let parts = name.unwrap_or_default().split(|c: char| !c.is_alphanumeric());
        // A short number, or two letters, is far more often part of the program.
        let is_telling = |word: &&str| word.len() >= if word.bytes().all(|byte| byte.is_ascii_digit()) { 5 } else { 3 };
        let mut words = Vec::from_iter(
            parts.chain([id]).chain(folders.iter().map(String::as_str)).filter(is_telling).map(str::to_owned),
        );
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        Self { words }
    }

    /// Whole words, spelt as the roster has them or in capitals: `max` in a program is nobody's name.
    pub fn text(&self, text: &str) -> String {
        let spellings = self.words.iter().flat_map(|word| [word.clone(), word.to_uppercase()]);
        spellings.fold(text.to_owned(), |text, word| {
            let (mut hidden, mut done) = (String::new(), 0);
            for (at, _) in text.match_indices(&word) {
                let is_part = |c: char| c.is_ascii_alphanumeric();
                if !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part) {
                    hidden.extend([&text[done..at], BLANK]);
                    done = at + word.len();
                }
            }
            hidden + &text[done..]
        })
    }

    /// In a file's name, words are run together and have any capitals.
    pub fn file(&self, name: &str) -> String {
        self.words.iter().fold(name.to_owned(), |mut name, word| {
            while let Some(at) =
                name.to_ascii_lowercase().find(&word.to_ascii_lowercase()).filter(|_| !BLANK.contains(word))
            {
                name.replace_range(at..at + word.len(), BLANK);
            }
            name
        })
    }

    pub fn all(&self, mut value: Value) -> Value {
        if !self.words.is_empty() {
            self.within(&mut value);
        }
        value
    }

    fn within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.within(item)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    match (key.as_str(), field) {
                        ("file", Value::String(name)) => *name = self.file(name),
                        ("cells", Value::Object(cells)) => {
                            if let Some(Value::String(name)) = cells.get_mut("file") {
                                *name = self.file(name);
                            }
                        }
                        (key, _) if KEPT.contains(&key) => {}
                        (_, field) => self.within(field),
                    }
                }
            }
            _ => {}
        }
    }
}
