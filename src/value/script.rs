//! Literal calls, which are the same text in every language: `s = Stack(); s.push([1, 2]); s.pop()`.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::syntax::Reader;
use super::{DEEPEST, Number, Sequence, Value};
use crate::model::{Error, Result};

/// Its value is that of the last statement, unless that sets a variable.
#[derive(Debug)]
pub struct Script(pub Vec<Statement>);

#[derive(Debug)]
pub struct Statement {
    pub variable: Option<String>,
    pub expression: Expression,
}

#[derive(Debug)]
pub enum Expression {
    Literal(Value),
    Variable(String),
    /// One that is no literal, since it holds variables or calls.
    List(Vec<Self>),
    Call(Call),
}

/// Of a function, a method, or a class that makes an object.
#[derive(Debug)]
pub struct Call {
    pub object: Option<Box<Expression>>,
    pub name: String,
    pub arguments: Vec<Expression>,
}

struct Parser<'a> {
    reader: Reader<'a>,
    variables: Vec<&'a str>,
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut parser, mut statements) =
            (Parser { reader: Reader { rest: text }, variables: Vec::new() }, Vec::new());
        while !parser.reader.takes("") {
            let mut ahead = Reader { rest: parser.reader.rest };
            let variable = ahead.name().filter(|_| ahead.takes("=") && !ahead.rest.starts_with('='));
            variable.iter().for_each(|_| parser.reader.rest = ahead.rest);
            let expression = parser.expression(0)?;
            parser.variables.extend(variable);
            statements.push(Statement { variable: variable.map(str::to_owned), expression });
            let ends_line = parser.reader.rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n', '#']);
            if !(parser.reader.takes(";") || ends_line || parser.reader.takes("")) {
                return Err(parser.reader.wants("`;` or a new line"));
            }
        }
        Ok(Self(statements))
    }
}

impl Parser<'_> {
    fn expression(&mut self, depth: usize) -> Result<Expression> {
        let too_deep = || Error::new(format!("calls are nested more than {DEEPEST} deep"));
        let mut ahead = Reader { rest: self.reader.rest };
        let is_literal = |name| ["set", "float"].contains(&name) && Reader { rest: self.reader.rest }.value(0).is_ok();
        let mut expression = match ahead.name() {
            _ if depth > DEEPEST => return Err(too_deep()),
            Some(name) if ahead.rest.starts_with('(') && !is_literal(name) => self.call(None, depth)?,
            Some(name) if self.variables.contains(&name) => {
                self.reader.rest = ahead.rest;
                Expression::Variable(name.to_owned())
            }
            None if ahead.rest.starts_with('[') && (Reader { rest: ahead.rest }).value(0).is_err() => {
                self.reader.expect("[")?;
                return self.parts("]", depth).map(Expression::List);
            }
            _ => match self.reader.value(0)? {
                value if is_plain(&value) => return Ok(Expression::Literal(value)),
                _ => return Err(Error::new("only numbers, strings, lists, tuples, sets and dicts can be arguments")),
            },
        };
        for depth in depth.. {
            let Some(rest) = self.reader.rest.strip_prefix('.') else { break };
            self.reader.rest = rest;
            expression = if depth < DEEPEST { self.call(Some(expression), depth)? } else { return Err(too_deep()) };
        }
        Ok(expression)
    }

    fn call(&mut self, object: Option<Expression>, depth: usize) -> Result<Expression> {
        let name = self.reader.name().ok_or_else(|| self.reader.wants("a name"))?.to_owned();
        self.reader.expect("(")?;
        Ok(Expression::Call(Call { object: object.map(Box::new), name, arguments: self.parts(")", depth)? }))
    }

    fn parts(&mut self, closing: &str, depth: usize) -> Result<Vec<Expression>> {
        let mut parts = Vec::new();
        while !self.reader.takes(closing) {
            parts.push(self.expression(depth + 1)?);
            if !self.reader.takes(",") && !self.reader.rest.starts_with(closing) {
                return Err(self.reader.wants(&format!("`,` or `{closing}`")));
            }
        }
        Ok(parts)
    }
}

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Sequence(_, items) | Value::Set(items) => items.iter().all(is_plain),
        Value::Map(_, pairs) => pairs.iter().all(|(key, value)| is_plain(key) && is_plain(value)),
        Value::Bytes(_) | Value::Table(_) | Value::Opaque(_) => false,
        _ => true,
    }
}

impl Script {
    /// In the order in which they are made.
    pub fn calls(&self) -> Vec<&Call> {
        fn gather<'a>(expression: &'a Expression, calls: &mut Vec<&'a Call>) {
            if let Expression::List(items) = expression {
                items.iter().for_each(|item| gather(item, calls));
            } else if let Expression::Call(call) = expression {
                call.object.as_deref().into_iter().chain(&call.arguments).for_each(|part| gather(part, calls));
                calls.push(call);
            }
        }
        let mut calls = Vec::new();
        self.0.iter().for_each(|statement| gather(&statement.expression, &mut calls));
        calls
    }

    /// The call's name and the sorts of its arguments, as in `twoSum(list of whole numbers, whole number)`.
    pub fn signature(&self, call: &Call) -> String {
        let sort = |argument: &Expression| {
            let set = |name: &String| self.0.iter().rfind(|statement| statement.variable.as_ref() == Some(name));
            let argument = if let Expression::Variable(name) = argument { &set(name)?.expression } else { argument };
            if let Expression::Literal(value) = argument { Some(sort_of(value, "")) } else { None }
        };
        let sorts = call.arguments.iter().map(|argument| sort(argument).unwrap_or_else(|| "object".to_owned()));
        format!("{}({})", call.name, Vec::from_iter(sorts).join(", "))
    }

    /// For a driver that has no parser. Each node is a letter, the length of a text, a space, that text, the number of
    /// its parts and a space. Its parts follow it.
    pub fn as_tree(&self) -> String {
        let mut tree = Tree(String::new());
        tree.node('p', "", self.0.len());
        for Statement { variable, expression } in &self.0 {
            variable.iter().for_each(|name| tree.node('=', name, 1));
            tree.expression(expression);
        }
        tree.0
    }
}

fn sort_of(value: &Value, plural: &str) -> String {
    let first = match value {
        Value::Sequence(Sequence::List, items) | Value::Set(items) => items.first(),
        _ => None,
    };
    format!("{}{plural}{}", value.sort(), first.map(|first| format!(" of {}", sort_of(first, "s"))).unwrap_or_default())
}

struct Tree(String);

impl Tree {
    fn node(&mut self, kind: char, text: impl fmt::Display, parts: usize) {
        let text = text.to_string();
        write!(self.0, "{kind}{} {text}{parts} ", text.len()).ok();
    }

    fn expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Literal(value) => self.value(value),
            Expression::Variable(name) => self.node('v', name, 0),
            Expression::List(items) => {
                self.node('l', "parts", items.len());
                items.iter().for_each(|item| self.expression(item));
            }
            Expression::Call(Call { object, name, arguments }) => {
                self.node(
                    if object.is_some() { '.' } else { 'c' },
                    name,
                    arguments.len() + usize::from(object.is_some()),
                );
                object.as_deref().into_iter().chain(arguments).for_each(|part| self.expression(part));
            }
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Bool(truth) => self.node('b', u8::from(*truth), 0),
            Value::Number(Number::Float(number)) if !number.is_finite() => {
                self.node('d', number.to_string().replace("inf", "Infinity"), 0)
            }
            Value::Number(number) => self.node(if matches!(number, Number::Float(_)) { 'd' } else { 'i' }, number, 0),
            Value::Text(text) => self.node('s', text, 0),
            Value::Sequence(_, items) | Value::Set(items) => {
                self.node(if matches!(value, Value::Set(_)) { 'e' } else { 'l' }, "", items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Map(_, pairs) => {
                self.node('m', "", pairs.len());
                for (key, value) in pairs {
                    self.node('l', "", 2);
                    [key, value].into_iter().for_each(|part| self.value(part));
                }
            }
            Value::None | Value::Bytes(_) | Value::Table(_) | Value::Opaque(_) => self.node('n', "", 0),
        }
    }
}
