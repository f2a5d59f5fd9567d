//! Finds the first place where two values differ.

use std::borrow::Cow;
use std::fmt;

use super::{Keys, Number, Sequence, Table, Value};
use crate::model::{Comparison, LetterCase, Numbers, Order, Whitespace, counted};

/// How much of a value a sentence quotes.
const QUOTED: usize = 60;

#[derive(Debug)]
pub struct Difference<'a> {
    /// From the place outwards.
    way: Vec<Step<'a>>,
    fault: Fault<'a>,
}

#[derive(Debug)]
enum Step<'a> {
    Item(usize, &'static str),
    Key(&'a Value),
    Cell(usize, Option<&'a Value>),
    Label(usize),
    Heading(usize),
}

#[derive(Debug)]
enum Fault<'a> {
    Is { actual: &'a Value, expected: &'a Value },
    Length { of: &'static str, actual: usize, expected: usize },
    Lacks(&'static str, &'a Value),
    Has(&'static str, &'a Value),
}

type Found<'a> = Option<Difference<'a>>;

pub fn difference<'a>(rules: &Comparison, expected: &'a Value, actual: &'a Value) -> Found<'a> {
    match (expected, actual) {
        (Value::Sequence(wanted, expected), Value::Sequence(kind, actual))
            if rules.order != Order::Matters && kind.serves_as(*wanted) =>
        {
            let [expected, actual] = [expected, actual].map(|items| {
                let mut items = Vec::from_iter(items);
                items.sort_by(|one, other| one.order(other));
                items
            });
            among(rules, &expected, &actual)
        }
        _ => within(rules, expected, actual),
    }
}

impl Sequence {
    fn serves_as(self, wanted: Self) -> bool {
        self == Self::Array || (self == Self::Tuple) == (wanted == Self::Tuple)
    }
}

fn here(fault: Fault<'_>) -> Found<'_> {
    Some(Difference { way: Vec::new(), fault })
}

fn within<'a>(rules: &Comparison, expected: &'a Value, actual: &'a Value) -> Found<'a> {
    let agrees = match (expected, actual) {
        (Value::None, Value::None) => true,
        (Value::Bool(expected), Value::Bool(actual)) => expected == actual,
        (Value::Number(expected), Value::Number(actual)) => is_close(rules, expected, actual),
        (Value::Text(expected), Value::Text(actual)) => folded(rules, expected) == folded(rules, actual),
        (Value::Bytes(expected), Value::Bytes(actual)) => expected == actual,
        (Value::Sequence(wanted, items), Value::Sequence(kind, own)) if kind.serves_as(*wanted) => {
            if rules.order == Order::AnyOfItems {
                return among(rules, &Vec::from_iter(items), &Vec::from_iter(own));
            }
            return in_turn(rules, (items, own), "item", |index| Step::Item(index, actual.sort()));
        }
        (Value::Set(items), Value::Set(own)) => return among(rules, &Vec::from_iter(items), &Vec::from_iter(own)),
        (Value::Map(wanted, pairs), Value::Map(keys, own)) => {
            return of_maps(rules, pairs, own, [*wanted, *keys].contains(&Keys::AsText));
        }
        (Value::Table(table), Value::Table(own)) if table.headings.is_some() == own.headings.is_some() => {
            return of_tables(rules, table, own);
        }
        (_, Value::Table(own)) => match (expected, &own.headings) {
            (Value::Sequence(_, items), None) => {
                return in_turn(rules, (items, &own.columns[0]), "row", |row| Step::Cell(row, None));
            }
            (Value::Map(..), _) => within(rules, expected, &own.as_map()).is_none(),
            _ => false,
        },
        _ => false,
    };
    if agrees { None } else { here(Fault::Is { actual, expected }) }
}

fn is_close(rules: &Comparison, expected: &Number, actual: &Number) -> bool {
    let is_whole = |number: &Number| !matches!(number, Number::Float(_));
    let tolerance = rules
        .tolerance
        .filter(|tolerance| tolerance.numbers == Numbers::Doubles || !(is_whole(expected) && is_whole(actual)));
    expected.order(actual).is_eq()
        || tolerance.is_some_and(|tolerance| {
            let (wanted, gap) = (expected.to_float(), (expected.to_float() - actual.to_float()).abs());
            let bounds = [tolerance.absolute, tolerance.relative.map(|share| share * wanted.abs())];
            // The slack is for the rounding of the subtraction itself.
            gap.is_finite() && bounds.into_iter().flatten().any(|bound| gap <= bound + wanted.abs() * f64::EPSILON)
        })
}

fn folded<'t>(rules: &Comparison, text: &'t str) -> Cow<'t, str> {
    let text: Cow<'t, str> = match rules.case {
        LetterCase::Matters => text.into(),
        LetterCase::IgnoredInAscii => text.to_ascii_lowercase().into(),
        LetterCase::Ignored => text.to_lowercase().into(),
    };
    if rules.selection.whitespace == Whitespace::Ignored { text.replace(char::is_whitespace, "").into() } else { text }
}

fn in_turn<'a>(
    rules: &Comparison,
    (expected, actual): (&'a [Value], &'a [Value]),
    of: &'static str,
    step: impl Fn(usize) -> Step<'a>,
) -> Found<'a> {
    if expected.len() != actual.len() {
        return here(Fault::Length { of, actual: actual.len(), expected: expected.len() });
    }
    let mut pairs = expected.iter().zip(actual).enumerate();
    pairs.find_map(|(index, (expected, actual))| Some(within(rules, expected, actual)?.under(step(index))))
}

/// Gives each expected thing a partner of its own. Both are sorted, so that is nearly always the next one.
/// Returns the first that has none, or else an actual one that is left.
fn unmatched<T: Copy>(expected: &[T], actual: &[T], agree: impl Fn(T, T) -> bool) -> Option<Result<T, T>> {
    let (mut is_taken, mut next) = (vec![false; actual.len()], 0);
    for &wanted in expected {
        let mut free = (next..actual.len()).chain(0..next).filter(|place| !is_taken[*place]);
        let Some(place) = free.find(|place| agree(wanted, actual[*place])) else { return Some(Ok(wanted)) };
        (is_taken[place], next) = (true, place + 1);
    }
    is_taken.iter().position(|is_taken| !is_taken).map(|place| Err(actual[place]))
}

fn among<'a>(rules: &Comparison, expected: &[&'a Value], actual: &[&'a Value]) -> Found<'a> {
    let left = unmatched(expected, actual, |expected, actual| within(rules, expected, actual).is_none())?;
    here(left.map_or_else(|extra| Fault::Has("item", extra), |missing| Fault::Lacks("item", missing)))
}

type Pair = (Value, Value);

fn of_maps<'a>(rules: &Comparison, expected: &'a [Pair], actual: &'a [Pair], are_texts: bool) -> Found<'a> {
    let keyed = |pairs: &'a [Pair]| {
        let key = |key: &'a Value| match key {
            Value::Number(number) if are_texts => Cow::Owned(Value::Text(number.to_string())),
            Value::Bool(truth) if are_texts => Cow::Owned(Value::Text(truth.to_string())),
            key => Cow::Borrowed(key),
        };
        let mut pairs = Vec::from_iter(pairs.iter().map(|pair| (key(&pair.0), pair)));
        pairs.sort_by(|one, other| one.0.order(&other.0));
        pairs
    };
    let (expected, actual) = (keyed(expected), keyed(actual));
    let agree = |expected: &Value, actual: &Value| within(rules, expected, actual).is_none();
    let left = unmatched(&Vec::from_iter(&expected), &Vec::from_iter(&actual), |expected, actual| {
        agree(&expected.0, &actual.0) && agree(&expected.1.1, &actual.1.1)
    });
    match left? {
        Err((_, extra)) => here(Fault::Has("key", &extra.0)),
        Ok((key, (written, value))) => {
            let mut namesakes = actual.iter().filter(|(own, _)| agree(key, own));
            let inner = namesakes.find_map(|(_, (_, own))| Some(within(rules, value, own)?.under(Step::Key(written))));
            inner.or_else(|| here(Fault::Lacks("key", written)))
        }
    }
}

fn of_tables<'a>(rules: &Comparison, expected: &'a Table, actual: &'a Table) -> Found<'a> {
    let [headings, own] = [expected, actual].map(|table| table.headings.as_deref().unwrap_or_default());
    let mut columns = expected.columns.iter().zip(&actual.columns).enumerate();
    let cells = |(place, (expected, actual)): (usize, (&'a Vec<Value>, &'a Vec<Value>))| {
        in_turn(rules, (expected, actual), "row", |row| Step::Cell(row, headings.get(place)))
    };
    in_turn(rules, (headings, own), "column", Step::Heading)
        .or_else(|| columns.find_map(cells))
        .or_else(|| in_turn(rules, (&expected.index, &actual.index), "row", Step::Label))
}

impl Table {
    /// Its columns under their headings, or a series' values under their labels.
    fn as_map(&self) -> Value {
        let whole = self.columns.iter().map(|column| Value::Sequence(Sequence::Array, column.clone()));
        let pairs = match &self.headings {
            Some(headings) => headings.iter().cloned().zip(whole).collect(),
            None => self.index.iter().cloned().zip(self.columns[0].iter().cloned()).collect(),
        };
        Value::Map(Keys::Typed, pairs)
    }
}

impl<'a> Difference<'a> {
    fn under(mut self, step: Step<'a>) -> Self {
        self.way.push(step);
        self
    }

    fn place(&self) -> String {
        let mut words = Vec::new();
        for (index, step) in self.way.iter().enumerate() {
            let outer = self.way.get(index + 1);
            words.push(match step {
                Step::Item(item, sort) if matches!(outer, None | Some(Step::Key(_))) => {
                    format!("item {} of the {sort}", item + 1)
                }
                Step::Item(item, _) => format!("item {} of", item + 1),
                Step::Key(key) => {
                    let is_named = index > 0 && matches!(self.way[index - 1], Step::Item(..) | Step::Key(_));
                    let joint = if matches!(outer, None | Some(Step::Key(_))) { "" } else { " in" };
                    format!("{}under {}{joint}", if is_named { "" } else { "the value " }, key.brief(QUOTED))
                }
                Step::Cell(row, Some(heading)) => format!("row {} of column {}", row + 1, heading.brief(QUOTED)),
                Step::Cell(row, None) => format!("row {}", row + 1),
                Step::Label(row) => format!("the label of row {}", row + 1),
                Step::Heading(column) => format!("the heading of column {}", column + 1),
            });
            words.extend((outer.is_some() && !matches!(step, Step::Item(..) | Step::Key(_))).then(|| "in".to_owned()));
        }
        if words.is_empty() { "the returned value".to_owned() } else { words.join(" ") }
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place();
        match self.fault {
            Fault::Is { actual: Value::Text(actual), expected: Value::Text(expected) }
                if actual.len().max(expected.len()) > QUOTED =>
            {
                let same = actual.chars().zip(expected.chars()).take_while(|(own, other)| own == other).count();
                let [actual, expected] =
                    [actual, expected].map(|text| Value::Text(text.chars().skip(same).collect()).brief(QUOTED));
                write!(f, "from character {}, {place} is {actual}, and should be {expected}", same + 1)
            }
            Fault::Is { actual, expected } => {
                let is_plain = |value: &Value| matches!(value, Value::None | Value::Bool(_));
                let are_numbers = matches!((actual, expected), (Value::Number(_), Value::Number(_)));
                let are_alike = are_numbers || actual.sort() == expected.sort();
                let [actual, expected] = [actual, expected].map(|value| match value {
                    Value::Opaque(class) => format!("an object of the class {class}"),
                    Value::Number(_) if !are_alike => format!("the number {}", value.brief(QUOTED)),
                    _ if are_alike || is_plain(value) => value.brief(QUOTED),
                    _ => format!("the {} {}", value.sort(), value.brief(QUOTED)),
                });
                write!(f, "{place} is {actual}, and should be {expected}")
            }
            Fault::Length { of, actual, expected } => {
                write!(f, "{place} has {}, and should have {expected}", counted(actual, of))
            }
            Fault::Lacks(what, value) => write!(f, "{place} lacks the {what} {}", value.brief(QUOTED)),
            Fault::Has(what, value) => write!(f, "{place} has the extra {what} {}", value.brief(QUOTED)),
        }
    }
}
