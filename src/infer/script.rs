//! The text of a grammar while it is written.

use std::collections::HashMap;
use std::fmt;

/// Stands on both sides of a variable's number until [`finish`] names it. No input has it.
const MARK: char = '\u{1}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variable(usize);

#[derive(Default)]
pub struct Variables(usize);

impl Variables {
    pub fn fresh(&mut self) -> Variable {
        self.0 += 1;
        Variable(self.0)
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK}{}{MARK}", self.0)
    }
}

/// Commands, with those that have to stand before and after the loop that they are in.
#[derive(Default)]
pub struct Commands {
    pub before: String,
    pub text: String,
    pub after: String,
}

impl Commands {
    pub fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn push(&mut self, more: Self) {
        self.before += &more.before;
        self.text += &more.text;
        self.after += &more.after;
    }

    /// As the body of the loop that `opening` begins.
    pub fn looped(self, opening: &str) -> String {
        let Self { before, text, after } = self;
        match text.ends_with('\n') {
            true => format!("{}{opening}\n{}END\n{}", line(&before), indented(&text), line(&after)),
            false => format!("{before}{opening} {text}END {after}"),
        }
    }
}

fn line(commands: &str) -> String {
    if commands.is_empty() { String::new() } else { format!("{}\n", commands.trim_end()) }
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn literal(text: &str) -> String {
    format!("STRING({}) ", quoted(text))
}

/// `base + offset`, as a person would write it.
pub fn plus(base: impl fmt::Display, offset: i64) -> String {
    match offset {
        0 => base.to_string(),
        ..0 => format!("{base} - {}", -offset),
        _ => format!("{base} + {offset}"),
    }
}

/// Gives the variables letters in their order, and drops those that are read and never used.
pub fn finish(text: &str) -> String {
    const LETTERS: &[u8] = b"nmkabcdefghijpqrstuvwxyz";
    let parts: Vec<&str> = text.split(MARK).collect();
    let uses = |number: &str| parts.iter().skip(1).step_by(2).filter(|other| **other == number).count();
    let (mut named, mut whole) = (HashMap::new(), String::new());
    for (place, part) in parts.iter().enumerate() {
        if place % 2 == 0 {
            whole += part;
        } else if uses(part) == 1 && whole.ends_with(", ") {
            whole.truncate(whole.len() - 2);
        } else if let Some(start) = ["REPI(", "WHILEI("].iter().find(|start| uses(part) == 1 && whole.ends_with(*start))
        {
            whole.truncate(whole.len() - start.len());
            whole += &format!("{}({MARK}", &start[..start.len() - 2]);
        } else {
            let next = named.len();
            let number = *named.entry(part).or_insert(next);
            whole.push(LETTERS[number % LETTERS.len()].into());
            whole.extend((number >= LETTERS.len()).then(|| (number / LETTERS.len()).to_string()));
        }
    }
    whole.replace(&format!("{MARK}, "), "").lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
