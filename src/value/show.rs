//! Writes a value as Python does, so that it can be read again.

use std::fmt::{self, Display, Formatter, Write};

use super::{Number, Sequence, Table, Value};

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(number) => number.fmt(f),
            Self::Large(number) => number.fmt(f),
            Self::Float(number) if number.is_nan() => f.write_str("nan"),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}

fn joined<T>(
    f: &mut Formatter<'_>,
    [opening, closing]: [&str; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(opening)?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index > 0 { ", " } else { "" })?;
        write(f, item)?;
    }
    f.write_str(closing)
}

fn listed(f: &mut Formatter<'_>, ends: [&str; 2], items: &[Value]) -> fmt::Result {
    joined(f, ends, items, |f, item| item.fmt(f))
}

fn quoted(f: &mut Formatter<'_>, text: &str, is_plain: fn(char) -> bool) -> fmt::Result {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(quote)?;
    text.chars().try_for_each(|c| match c {
        '\n' | '\r' | '\t' | '\\' => c.escape_default().fmt(f),
        _ if c == quote => write!(f, "\\{c}"),
        _ if is_plain(c) => f.write_char(c),
        '\0'..='\u{ff}' => write!(f, "\\x{:02x}", u32::from(c)),
        _ => write!(f, "\\u{:04x}", u32::from(c)),
    })?;
    f.write_char(quote)
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => quoted(f, text, |c| c == ' ' || !(c.is_control() || c.is_whitespace())),
            Self::Bytes(bytes) => f.write_char('b').and_then(|()| quoted(f, bytes, |c| matches!(c, ' '..='~'))),
            Self::Sequence(Sequence::Tuple, items) => {
                listed(f, ["(", if items.len() == 1 { ",)" } else { ")" }], items)
            }
            Self::Sequence(_, items) => listed(f, ["[", "]"], items),
            Self::Set(items) => listed(f, if items.is_empty() { ["set(", ")"] } else { ["{", "}"] }, items),
            Self::Map(_, pairs) => joined(f, ["{", "}"], pairs, |f, (key, value)| write!(f, "{key}: {value}")),
            Self::Table(table) => table.fmt(f),
            Self::Opaque(class) => write!(f, "object({})", Self::Text(class.clone())),
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.headings {
            Some(headings) => {
                joined(f, ["DataFrame({", "}"], headings.iter().zip(&self.columns), |f, (name, column)| {
                    listed(f, [&format!("{name}: ["), "]"], column)
                })
            }
            None => listed(f, ["Series([", "]"], &self.columns[0]),
        }?;
        listed(f, [", index=[", "])"], &self.index)
    }
}

/// Takes text until it has enough.
struct Brief(String, usize);

impl Write for Brief {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept = &text[..text.floor_char_boundary(self.1 - self.0.len())];
        self.0 += kept;
        if kept.len() == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Value {
    /// Its first bytes, with `…` for the rest.
    pub fn brief(&self, most: usize) -> String {
        let mut brief = Brief(String::new(), most);
        let is_whole = write!(brief, "{self}").is_ok();
        brief.0 + if is_whole { "" } else { "…" }
    }

    /// As it follows what a call prints.
    pub fn printed(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Text(text) => format!("{text}\n"),
            value => format!("{value}\n"),
        }
    }

    /// What sort of value it is. That gives none of its contents away.
    pub fn sort(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "boolean",
            Self::Number(Number::Float(_)) => "decimal number",
            Self::Number(_) => "whole number",
            Self::Text(_) => "string",
            Self::Bytes(_) => "byte string",
            Self::Sequence(Sequence::Tuple, _) => "tuple",
            Self::Sequence(..) => "list",
            Self::Set(_) => "set",
            Self::Map(..) => "dict",
            Self::Table(table) if table.headings.is_none() => "series",
            Self::Table(_) => "table",
            Self::Opaque(_) => "object",
        }
    }
}
