//! What calls take and return, in one form for every language.

mod difference;
mod script;
mod show;
mod syntax;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

pub use difference::difference;
pub use script::Script;

/// How deep lists and the like may lie within each other. The drivers have this number too.
pub const DEEPEST: usize = 200;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Number(Number),
    Text(String),
    /// Each character stands for a byte.
    Bytes(String),
    Sequence(Sequence, Vec<Self>),
    /// Sorted, as the pairs of a map are, but in the arguments of a call.
    Set(Vec<Self>),
    Map(Keys, Vec<(Self, Self)>),
    Table(Box<Table>),
    /// An object that has no text of its own, named by its class. It equals nothing.
    Opaque(String),
}

#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    /// Its digits, after any minus sign.
    Large(Box<str>),
    Float(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    List,
    Tuple,
    /// It serves as either: an array, or a list of a language that has no tuples.
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Typed,
    /// Its language makes a text of every key.
    AsText,
}

/// A data frame or a series.
#[derive(Clone, Debug)]
pub struct Table {
    /// A series has none.
    pub headings: Option<Vec<Value>>,
    pub columns: Vec<Vec<Value>>,
    pub index: Vec<Value>,
}

impl Number {
    fn to_float(&self) -> f64 {
        match self {
            Self::Small(number) => *number as f64,
            Self::Large(number) => number.parse().unwrap_or(f64::NAN),
            Self::Float(number) => *number,
        }
    }

    fn digits(&self) -> String {
        if let Self::Float(number) = self { format!("{number:.0}") } else { self.to_string() }
    }

    /// NaN equals itself, and comes last.
    fn order(&self, other: &Self) -> Ordering {
        if let (Self::Small(own), Self::Small(other)) = (self, other) {
            return own.cmp(other);
        }
        let (own, others) = (self.to_float(), other.to_float());
        let rough = own.partial_cmp(&others).unwrap_or_else(|| own.is_nan().cmp(&others.is_nan()));
        // Only from here on does a double stand for several whole numbers.
        if own.abs() < 2f64.powi(53) { rough } else { rough.then_with(|| self.digits().cmp(&other.digits())) }
    }
}

impl Value {
    fn sort_parts(&mut self) {
        match self {
            Self::Sequence(_, items) => items.iter_mut().for_each(Self::sort_parts),
            Self::Set(items) => {
                items.iter_mut().for_each(Self::sort_parts);
                items.sort_by(Self::order);
            }
            Self::Map(_, pairs) => {
                pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(Self::sort_parts);
                pairs.sort_by(order_of_pairs);
            }
            _ => {}
        }
    }

    /// As a language has it whose truth values are 1 and 0.
    pub fn count_truths(&mut self) {
        match self {
            Self::Bool(truth) => *self = Self::Number(Number::Small((*truth).into())),
            Self::Sequence(_, items) => items.iter_mut().for_each(Self::count_truths),
            _ => {}
        }
    }

    /// The class of an object in it that equals nothing.
    pub fn opaque(&self) -> Option<&str> {
        match self {
            Self::Opaque(class) => Some(class),
            Self::Sequence(_, items) | Self::Set(items) => items.iter().find_map(Self::opaque),
            Self::Map(_, pairs) => pairs.iter().find_map(|(key, value)| key.opaque().or_else(|| value.opaque())),
            Self::Table(table) => table.columns.iter().flatten().find_map(Self::opaque),
            _ => None,
        }
    }

    /// Brings equal values together.
    fn order(&self, other: &Self) -> Ordering {
        fn in_turn<T>(own: &[T], others: &[T], order: fn(&T, &T) -> Ordering) -> Ordering {
            let first = own.iter().zip(others).map(|(own, other)| order(own, other)).find(|order| order.is_ne());
            first.unwrap_or(own.len().cmp(&others.len()))
        }
        let rank = |value: &Self| match value {
            Self::None => 0,
            Self::Bool(_) => 1,
            Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Bytes(_) => 4,
            Self::Sequence(..) => 5,
            Self::Set(_) => 6,
            Self::Map(..) => 7,
            Self::Table(_) => 8,
            Self::Opaque(_) => 9,
        };
        match (self, other) {
            (Self::Bool(own), Self::Bool(other)) => own.cmp(other),
            (Self::Number(own), Self::Number(other)) => own.order(other),
            (Self::Text(own), Self::Text(other)) | (Self::Bytes(own), Self::Bytes(other)) => own.cmp(other),
            (Self::Sequence(_, own), Self::Sequence(_, other)) | (Self::Set(own), Self::Set(other)) => {
                in_turn(own, other, Self::order)
            }
            (Self::Map(_, own), Self::Map(_, other)) => in_turn(own, other, order_of_pairs),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

fn order_of_pairs(one: &(Value, Value), other: &(Value, Value)) -> Ordering {
    one.0.order(&other.0).then_with(|| one.1.order(&other.1))
}
