//! The structure that reading found in some data.

use std::ops::Range;

use super::eval::Origins;
use super::syntax::CommandId;

#[derive(Default)]
pub struct Trace {
    pub top: Vec<Item>,
    /// In the order of the data.
    pub values: Vec<Datum>,
    pub loops: Vec<Repetition>,
}

#[derive(Clone, Copy)]
pub enum Item {
    Value(usize),
    Loop(usize),
    Branch(CommandId, bool),
}

pub struct Datum {
    pub command_id: CommandId,
    pub span: Range<usize>,
    pub kind: Kind,
    /// The counts that its upper bound, or its length, comes from.
    pub bound_by: Origins,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With the allowed value that is nearest to zero, and the least one.
    Integer {
        value: i128,
        simplest: i128,
        least: i128,
    },
    Float,
    Text,
}

pub struct Repetition {
    pub command_id: CommandId,
    pub governors: Origins,
    /// A `WHILE`, which has no count.
    pub open_ended: bool,
    pub rounds: Vec<Vec<Item>>,
}

impl Trace {
    pub fn command_of(&self, item: Item) -> CommandId {
        match item {
            Item::Value(value) => self.values[value].command_id,
            Item::Loop(repetition) => self.loops[repetition].command_id,
            Item::Branch(command_id, _) => command_id,
        }
    }
}

/// The value in a range that is nearest to zero.
pub fn simplest(least: i128, most: i128) -> i128 {
    0.min(most).max(least)
}
