//! What all pages share: their places, and how values are written into them.

use std::fmt;

use askama::filters::{Escaper, Html};

use crate::files::text;

pub const CLASS_TITLE: &str = "Class report";
pub const INDEX: &str = "index.html";
pub const FEEDBACK: &str = "feedback.zip";
pub const DETAILS: &str = "details";
pub const STUDENTS: &str = "students";

/// What every value in a template passes through: markup stays text, and invisible characters are written out.
#[derive(Clone, Copy)]
pub struct AsText;

impl Escaper for AsText {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, value: &str) -> fmt::Result {
        const LAYOUT: [char; 2] = ['\n', '\t'];
        value.split_inclusive(LAYOUT).try_for_each(|piece| {
            let content = piece.trim_end_matches(LAYOUT);
            Html.write_escaped_str(&mut out, &text::visible(content))?;
            out.write_str(&piece[content.len()..])
        })
    }
}

/// One of our sentences as markup, with what it has between backticks set as code.
pub fn with_code(sentence: impl fmt::Display) -> String {
    let mut escaped = String::new();
    AsText.write_escaped_str(&mut escaped, &sentence.to_string()).ok();
    text::pattern!("`([^`\n]+)`").replace_all(&escaped, "<code>$1</code>").into_owned()
}

/// A value, or a dash in its place.
pub fn or_dash(value: Option<impl fmt::Display>) -> String {
    value.map_or_else(|| "–".to_owned(), |value| value.to_string())
}
