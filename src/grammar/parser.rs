//! Parses a grammar, within limits that keep any text from exhausting the stack or the memory.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashMap;

use super::fault::{Fault, Place};
use super::lexer::{self, Token};
use super::parsed::Grammar;
use super::pattern::Pattern;
use super::syntax::{Action, Command, Expr, Extent, Loop, Name, Notation, PatternSource, Test, Variable};
use super::value::{Operator, Value};

const MOST_BYTES: usize = 256 << 10;
const MOST_NESTING: usize = 40;
/// In the arguments of one command. A long chain of operators is a deep tree too.
const MOST_OPERATORS: usize = 200;
const MOST_PATTERNS: usize = 200;

const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("<", &[Less]),
    (">", &[Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
];
/// Loosest first. A minus sign binds between the last two.
const LEVELS: [&[(&str, Operator)]; 3] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
    &[("^", Operator::Power)],
];

type Parsed<T> = Result<T, Fault>;

pub fn parse(source: &[u8]) -> Parsed<Grammar> {
    if source.len() > MOST_BYTES {
        return Err(Fault::Grammar(
            Place { line: 1, column: 1 },
            format!("it is longer than the limit of {MOST_BYTES} bytes"),
        ));
    }
    let mut parser = Parser { tokens: lexer::tokens(source)?, ..Parser::default() };
    let mut commands = parser.block()?;
    if *parser.peek() != Token::End {
        return parser.fail("this closes no REP, WHILE or IF");
    }
    commands.push(Command { id: parser.next_id, place: parser.place(), action: Action::End });
    let mut names = vec![String::new(); parser.names.len()];
    parser.names.into_iter().for_each(|(text, name)| names[name] = text.to_owned());
    Ok(Grammar::new(commands, names))
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<(Place, Token<'a>)>,
    next: usize,
    names: HashMap<&'a str, Name>,
    next_id: usize,
    nesting: usize,
    operators: usize,
    patterns: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].1
    }

    fn place(&self) -> Place {
        self.tokens[self.next].0
    }

    fn fail<T>(&self, message: impl ToString) -> Parsed<T> {
        Err(Fault::Grammar(self.place(), message.to_string()))
    }

    fn take(&mut self, fixed: &str) -> bool {
        let found = *self.peek() == Token::Fixed(fixed);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, fixed: &str) -> Parsed<()> {
        if self.take(fixed) { Ok(()) } else { self.fail(format!("expected `{fixed}`")) }
    }

    fn take_operator<T: Copy>(&mut self, table: &[(&str, T)]) -> Parsed<Option<T>> {
        let found = table.iter().find(|(symbol, _)| self.take(symbol)).map(|(_, meaning)| *meaning);
        self.operators += usize::from(found.is_some());
        if self.operators > MOST_OPERATORS {
            self.fail(format!("a command has more operators than the limit of {MOST_OPERATORS}"))
        } else {
            Ok(found)
        }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nesting += 1;
        let parsed = if self.nesting > MOST_NESTING {
            self.fail(format!("this is nested deeper than the limit of {MOST_NESTING}"))
        } else {
            inner(self)
        };
        self.nesting -= 1;
        parsed
    }

    fn bracketed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let parsed = self.nested(inner)?;
        self.expect(")").map(|()| parsed)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// An argument that may be left out.
    fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.take(",").then(|| item(self)).transpose()
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while !matches!(self.peek(), Token::End | Token::Fixed("END" | "ELSE")) {
            commands.push(self.command()?);
        }
        note_lengths(&mut commands);
        Ok(commands)
    }

    fn command(&mut self) -> Parsed<Command> {
        let (id, place) = (self.next_id, self.place());
        let &Token::Fixed(keyword) = self.peek() else {
            return self.fail("expected a command, such as INT(1, 100); commands are in upper case");
        };
        (self.next_id, self.next, self.operators) = (id + 1, self.next + 1, 0);
        let action = match keyword {
            "SPACE" => Action::Literal(Expr::Literal(Value::text(b" "))),
            "NEWLINE" => Action::Literal(Expr::Literal(Value::text(b"\n"))),
            "EOF" => Action::End,
            "STRING" => Action::Literal(self.bracketed(Self::expr)?),
            "INT" => self.bracketed(|p| Ok(Action::Integer(p.pair()?, p.optional(Self::variable)?)))?,
            "FLOAT" | "FLOATP" => self.bracketed(|p| p.float(keyword == "FLOATP"))?,
            "REGEX" => self.bracketed(|p| {
                Ok(Action::Text { pattern: p.pattern()?, variable: p.optional(Self::variable)?, length: None })
            })?,
            "ASSERT" => Action::Assert(self.bracketed(Self::test)?),
            "SET" => Action::Set(
                self.bracketed(|p| p.list(|p| Ok((p.variable()?, p.expect("=").and_then(|()| p.expr())?))))?,
            ),
            "UNSET" => Action::Unset(self.bracketed(|p| p.list(Self::name))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => Action::Loop(self.repetition(keyword)?),
            "IF" => {
                let (test, then) = (self.bracketed(Self::test)?, self.nested(Self::block)?);
                let otherwise = if self.take("ELSE") { self.nested(Self::block)? } else { Vec::new() };
                self.expect("END").map(|()| Action::If(test, [then, otherwise]))?
            }
            _ => return Err(Fault::Grammar(place, format!("`{keyword}` is not a command"))),
        };
        Ok(Command { id, place, action })
    }

    fn pair(&mut self) -> Parsed<[Expr; 2]> {
        Ok([self.expr()?, self.expect(",").and_then(|()| self.expr())?])
    }

    fn float(&mut self, with_decimals: bool) -> Parsed<Action> {
        let range = self.pair()?;
        let decimals = with_decimals.then(|| self.expect(",").and_then(|()| self.pair())).transpose()?;
        let variable = self.optional(Self::variable)?;
        let notations = [("FIXED", Notation::Fixed), ("SCIENTIFIC", Notation::Scientific)];
        let notation =
            self.optional(|p| p.take_operator(&notations)?.map_or_else(|| p.fail("expected FIXED or SCIENTIFIC"), Ok))?;
        Ok(Action::Float { range, decimals, variable, notation: notation.unwrap_or(Notation::Either) })
    }

    fn pattern(&mut self) -> Parsed<PatternSource> {
        self.patterns += 1;
        if self.patterns > MOST_PATTERNS {
            return self.fail(format!("there are more REGEX commands than the limit of {MOST_PATTERNS}"));
        }
        match (self.place(), self.expr()?) {
            (place, Expr::Literal(Value::Text(source))) => Pattern::new(&source)
                .map(|pattern| PatternSource::Fixed(pattern.into()))
                .map_err(|message| Fault::Grammar(place, message)),
            (_, other) => Ok(PatternSource::Computed(other)),
        }
    }

    fn repetition(&mut self, keyword: &str) -> Parsed<Loop> {
        let (index, extent, separator) = self.bracketed(|p| {
            let index = keyword
                .ends_with('I')
                .then(|| p.variable().and_then(|index| p.expect(",").map(|()| index)))
                .transpose()?;
            let extent = if keyword.starts_with("REP") { Extent::Count(p.expr()?) } else { Extent::While(p.test()?) };
            Ok((index, extent, p.optional(Self::command)?.map(Box::new)))
        })?;
        let body = self.nested(Self::block)?;
        self.expect("END").map(|()| Loop { index, extent, separator, body })
    }

    fn name(&mut self) -> Parsed<Name> {
        let &Token::Name(text) = self.peek() else { return self.fail("expected a variable, in lower case") };
        self.next += 1;
        let fresh = self.names.len();
        Ok(*self.names.entry(text).or_insert(fresh))
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let name = self.name()?;
        let indices = if self.take("[") {
            self.nested(|p| p.list(Self::expr)).and_then(|indices| self.expect("]").map(|()| indices))?
        } else {
            Vec::new()
        };
        Ok(Variable { name, indices })
    }

    /// `&&` and `||` bind alike, from the left.
    fn test(&mut self) -> Parsed<Test> {
        let mut test = self.simple_test()?;
        while let Some(both) = self.take_operator(&[("&&", true), ("||", false)])? {
            let sides = Box::new([test, self.simple_test()?]);
            test = if both { Test::And(sides) } else { Test::Or(sides) };
        }
        Ok(test)
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        if self.take("!") {
            Ok(Test::Not(Box::new(self.nested(Self::test)?)))
        } else if self.take("ISEOF") {
            Ok(Test::AtEnd)
        } else if self.take("MATCH") {
            self.bracketed(Self::expr).map(Test::NextIsOneOf)
        } else if self.take("UNIQUE") {
            self.bracketed(|p| p.list(Self::name)).map(Test::Unique)
        } else if self.take("INARRAY") {
            self.bracketed(|p| Ok(Test::InArray(p.expr()?, p.expect(",").and_then(|()| p.name())?)))
        } else if self.brackets_hold_a_test() {
            self.bracketed(Self::test)
        } else {
            let left = self.expr()?;
            let Some(orderings) = self.take_operator(&COMPARISONS)? else {
                return self.fail("expected a comparison, such as == or <");
            };
            Ok(Test::Compare(orderings, [left, self.expr()?]))
        }
    }

    /// An opening bracket may start a test or the expression on the left of one.
    fn brackets_hold_a_test(&self) -> bool {
        let mut depth = 0;
        let mut inside = self.tokens[self.next..].iter().map(|(_, token)| token).take_while(|token| {
            depth += i32::from(**token == Token::Fixed("(")) - i32::from(**token == Token::Fixed(")"));
            depth > 0
        });
        inside.any(|token| matches!(token, Token::Fixed(word) if ["ISEOF", "MATCH", "UNIQUE", "INARRAY"].contains(word) || COMPARISONS.iter().any(|(symbol, _)| symbol == word)))
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.level(0)
    }

    fn level(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.atom() };
        if level == LEVELS.len() - 1 && self.take("-") {
            return Ok(match self.nested(|p| p.level(level))? {
                Expr::Literal(Value::Small(number)) if number > i64::MIN => Expr::Literal(Value::Small(-number)),
                inner => Expr::Negate(Box::new(inner)),
            });
        }
        let mut left = self.level(level + 1)?;
        while let Some(operator) = self.take_operator(operators)? {
            let signed_exponent = operator == Operator::Power && *self.peek() == Token::Fixed("-");
            left =
                Expr::Binary(operator, Box::new([left, self.level(if signed_exponent { level } else { level + 1 })?]));
        }
        Ok(left)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        match self.peek().clone() {
            Token::Literal(value) => {
                self.next += 1;
                Ok(Expr::Literal(value))
            }
            Token::Name(_) => self.variable().map(Expr::Variable),
            Token::Fixed("(") => self.bracketed(Self::expr),
            _ if self.take("STRLEN") => Ok(Expr::Length(Box::new(self.bracketed(Self::expr)?))),
            _ => self.fail("expected a number, a string or a variable"),
        }
    }
}

/// Tells each `REGEX` the length that an assertion soon after it demands, without which no row of a grid could be
/// generated or shrunk.
fn note_lengths(commands: &mut [Command]) {
    for index in 0..commands.len() {
        let Some((Command { action: Action::Text { variable: Some(variable), length, .. }, .. }, later)) =
            commands[index..].split_first_mut()
        else {
            continue;
        };
        let assertions = later
            .iter()
            .take(4)
            .filter_map(|command| if let Action::Assert(test) = &command.action { Some(test) } else { None });
        *length = assertions.into_iter().find_map(|test| test.demanded_length(variable.name)).cloned();
    }
}
