//! Reads a value as Python or JSON writes it. Teachers, cases and drivers all use this one notation.

use std::str::FromStr;

use super::{DEEPEST, Keys, Number, Sequence, Table, Value};
use crate::files::text;
use crate::model::{Error, Result};

pub(super) struct Reader<'a> {
    pub rest: &'a str,
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader { rest: text };
        let first = reader.value(0)?;
        let mut value = if reader.takes(",") {
            Self::Sequence(Sequence::Tuple, [vec![first], reader.items("", 0)?].concat())
        } else {
            first
        };
        reader.skip();
        value.sort_parts();
        if reader.rest.is_empty() { Ok(value) } else { Err(reader.wants("the end")) }
    }
}

impl<'a> Reader<'a> {
    pub fn wants(&self, what: &str) -> Error {
        let found = self.rest.lines().next().map(|line| format!("`{}`", text::clip(line.as_bytes(), 20)));
        Error::new(format!("expected {what}, and found {}", found.as_deref().unwrap_or("the end")))
    }

    /// Passes over whitespace and comments.
    pub fn skip(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
    }

    /// The empty sign stands for the end.
    pub fn takes(&mut self, sign: &str) -> bool {
        self.skip();
        let rest = self.rest.strip_prefix(sign).filter(|rest| !sign.is_empty() || rest.is_empty());
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, sign: &str) -> Result<()> {
        if self.takes(sign) { Ok(()) } else { Err(self.wants(&format!("`{sign}`"))) }
    }

    fn span(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.skip();
        let is_name = self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
        is_name.then(|| self.span(|c| c.is_alphanumeric() || c == '_'))
    }

    /// What stands before `closing`, with commas between.
    pub fn each<T>(&mut self, closing: &str, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut found = Vec::new();
        while !self.takes(closing) {
            found.push(read(self)?);
            if !self.takes(",") {
                return if self.takes(closing) { Ok(found) } else { Err(self.wants(&format!("`,` or `{closing}`"))) };
            }
        }
        Ok(found)
    }

    fn items(&mut self, closing: &str, depth: usize) -> Result<Vec<Value>> {
        self.each(closing, |reader| reader.value(depth + 1))
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Value>> {
        self.expect("[").and_then(|()| self.items("]", depth))
    }

    fn pairs(&mut self, depth: usize) -> Result<Vec<(Value, Value)>> {
        self.each("}", |reader| {
            let key = reader.value(depth + 1)?;
            reader.expect(":")?;
            Ok((key, reader.value(depth + 1)?))
        })
    }

    pub fn value(&mut self, depth: usize) -> Result<Value> {
        if depth > DEEPEST {
            return Err(Error::new(format!("it is nested more than {DEEPEST} deep")));
        }
        self.skip();
        match self.rest.as_bytes().first() {
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => self.number().map(Value::Number),
            Some(b'"' | b'\'') => self.text().map(Value::Text),
            _ if self.takes("[") => Ok(Value::Sequence(Sequence::List, self.items("]", depth)?)),
            _ if self.takes("(") => self.bracketed(depth),
            _ if self.takes("{") => self.braced(depth),
            _ => self.named(depth),
        }
    }

    fn bracketed(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        if !self.takes(")") {
            let first = self.value(depth + 1)?;
            if !self.takes(",") {
                return self.expect(")").map(|()| first);
            }
            items.push(first);
            items.append(&mut self.items(")", depth)?);
        }
        Ok(Value::Sequence(Sequence::Tuple, items))
    }

    fn braced(&mut self, depth: usize) -> Result<Value> {
        if self.takes("}") {
            return Ok(Value::Map(Keys::Typed, Vec::new()));
        }
        let first = self.value(depth + 1)?;
        let paired = self.takes(":").then(|| self.value(depth + 1)).transpose()?;
        if !self.takes(",") && !self.rest.starts_with('}') {
            return Err(self.wants("`,` or `}`"));
        }
        Ok(match paired {
            Some(value) => Value::Map(Keys::Typed, [(first, value)].into_iter().chain(self.pairs(depth)?).collect()),
            None => Value::Set([first].into_iter().chain(self.items("}", depth)?).collect()),
        })
    }

    fn named(&mut self, depth: usize) -> Result<Value> {
        let before = Self { rest: self.rest };
        let name = self.name().unwrap_or_default();
        let made = match name {
            "None" | "null" => return Ok(Value::None),
            "True" | "true" => return Ok(Value::Bool(true)),
            "False" | "false" => return Ok(Value::Bool(false)),
            "nan" | "NaN" | "inf" | "Infinity" => {
                self.rest = before.rest;
                return self.number().map(Value::Number);
            }
            "b" if self.rest.starts_with(['"', '\'']) => return self.text().map(Value::Bytes),
            _ if !self.takes("(") => return Err(before.wants("a value")),
            "set" if self.rest.trim_start().starts_with(')') => Value::Set(Vec::new()),
            "set" => Value::Set(self.list(depth)?),
            "float" => Value::Number(Self::float(&self.text()?).ok_or_else(|| before.wants("a number"))?),
            "array" => Value::Sequence(Sequence::Array, self.list(depth)?),
            "object" => Value::Opaque(self.text()?),
            "record" => Value::Map(Keys::AsText, self.expect("{").and_then(|()| self.pairs(depth))?),
            "Series" => self.list(depth).and_then(|column| self.table(None, vec![column], depth))?,
            "DataFrame" => {
                let column = |reader: &mut Self| {
                    Ok((reader.value(depth + 1)?, reader.expect(":").and_then(|()| reader.list(depth))?))
                };
                let (headings, columns) = self.expect("{").and_then(|()| self.each("}", column))?.into_iter().unzip();
                self.table(Some(headings), columns, depth)?
            }
            _ => return Err(before.wants("a value")),
        };
        self.expect(")").map(|()| made)
    }

    fn table(&mut self, headings: Option<Vec<Value>>, columns: Vec<Vec<Value>>, depth: usize) -> Result<Value> {
        let index = if self.takes(",") {
            self.expect("index").and_then(|()| self.expect("=")).and_then(|()| self.list(depth))?
        } else {
            Table::numbered(columns.first().map_or(0, Vec::len))
        };
        if columns.iter().any(|column| column.len() != index.len()) {
            return Err(Error::new("the columns and the index of a table differ in length"));
        }
        Ok(Value::Table(Box::new(Table { headings, columns, index })))
    }

    fn float(text: &str) -> Option<Number> {
        text.parse().ok().map(Number::Float)
    }

    fn number(&mut self) -> Result<Number> {
        let (before, mut last) = (Self { rest: self.rest }, 'e');
        let word = self.span(|c| {
            let follows_exponent = matches!(std::mem::replace(&mut last, c), 'e' | 'E');
            c.is_ascii_alphanumeric() || matches!(c, '.' | '_') || (follows_exponent && matches!(c, '-' | '+'))
        });
        let digits = word.trim_start_matches(['-', '+']);
        // Some languages take `010` for eight.
        let is_octal = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
        let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        let large = || is_whole.then(|| Number::Large(word.trim_start_matches('+').into()));
        let read = word.parse().ok().map(Number::Small).or_else(|| match digits.contains(['.', 'e', 'E', 'n', 'N']) {
            true => Self::float(&word.replace('_', "")),
            false => word.replace('_', "").parse().ok().map(Number::Small).or_else(large),
        });
        read.filter(|_| !is_octal).ok_or_else(|| before.wants("a number"))
    }

    fn text(&mut self) -> Result<String> {
        self.skip();
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.rest.starts_with(quote));
        let quote = quote.ok_or_else(|| self.wants("a text in quotes"))?;
        self.rest = &self.rest[quote.len()..];
        let mut text = String::new();
        loop {
            text += self.span(|c| !matches!(c, '"' | '\'' | '\\'));
            if let Some(rest) = self.rest.strip_prefix(quote) {
                self.rest = rest;
                return Ok(text);
            }
            match self.character().ok_or_else(|| self.wants("a closing quote"))? {
                '\\' => self.escape(&mut text)?,
                other => text.push(other),
            }
        }
    }

    fn character(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    fn code(&mut self, digits: usize) -> Result<u32> {
        let code = self.rest.get(..digits).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        code.ok_or_else(|| self.wants("hexadecimal digits")).inspect(|_| self.rest = &self.rest[digits..])
    }

    fn escape(&mut self, text: &mut String) -> Result<()> {
        let code = match self.character().ok_or_else(|| self.wants("a closing quote"))? {
            'x' => self.code(2)?,
            'U' => self.code(8)?,
            'u' => match self.code(4)? {
                high @ 0xd800..0xdc00 if self.rest.starts_with("\\u") => {
                    self.rest = &self.rest[2..];
                    0x10000 + ((high & 0x3ff) << 10) + (self.code(4)? & 0x3ff)
                }
                code => code,
            },
            sign => {
                let known = "abtnvfr".find(sign).map(|place| place as u32 + 7).or((sign == '0').then_some(0));
                text.extend((known.is_none() && !"\\\"'/".contains(sign)).then_some('\\'));
                known.unwrap_or(sign.into())
            }
        };
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        Ok(())
    }
}

impl Table {
    /// The index that a table has unless it is given one.
    pub(super) fn numbered(rows: usize) -> Vec<Value> {
        (0..).take(rows).map(|row| Value::Number(Number::Small(row))).collect()
    }
}
