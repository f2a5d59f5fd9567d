//! The structure that reading found in some data.

use std::ops::Range;

use super::eval::Origins;
use super::syntax::Site;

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
    Branch(Site, bool),
}

pub struct Datum {
    pub site: Site,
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
    pub site: Site,
    pub governors: Origins,
    /// A `WHILE`, which has no count.
    pub open_ended: bool,
    pub rounds: Vec<Vec<Item>>,
}

impl Trace {
    pub fn site_of(&self, item: Item) -> Site {
        match item {
            Item::Value(value) => self.values[value].site,
            Item::Loop(repetition) => self.loops[repetition].site,
            Item::Branch(site, _) => site,
        }
    }
}

/// The value in a range that is nearest to zero.
pub fn simplest(least: i128, most: i128) -> i128 {
    0.min(most).max(least)
}
