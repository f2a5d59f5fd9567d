//! Colours, and the lines that go to standard error.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::files::text;
use crate::model::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
pub const OURS: Style = AnsiColor::Magenta.on_default();

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa | Verdict::Re | Verdict::Ce => BAD,
        Verdict::Pc | Verdict::Tle | Verdict::Mle | Verdict::Ole => DOUBT,
        Verdict::Je | Verdict::Review => OURS.bold(),
        Verdict::Skip | Verdict::Missing => DIM,
    }
}

/// One line of anybody's text in a style. Whatever escapes it holds stay text.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::visible(&text.to_string()))
}

pub fn error(message: impl Display) {
    say(BAD.bold(), "error:", message);
}

pub fn warning(message: impl Display) {
    say(DOUBT.bold(), "warning:", message);
}

pub fn note(message: impl Display) {
    say(BOLD, "note:", message);
}

fn say(style: Style, label: &str, message: impl Display) {
    writeln!(anstream::stderr(), "{} {}", paint(style, label), text::visible_lines(&message.to_string())).ok();
}
