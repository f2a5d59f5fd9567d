//! Where a program's fix lies. What it puts there is for the teacher alone.

use crate::model::{Fix, Place};

/// The lines of one edit.
#[derive(PartialEq)]
pub struct Spot {
    pub place: Place,
    /// How many lines it spans. An insertion spans none, and stands before `place`.
    pub lines: usize,
}

impl Spot {
    pub(super) fn all(fix: &Fix) -> Vec<Self> {
        let spots = fix.edits.iter().map(|edit| Self { place: edit.place(), lines: edit.before.lines().count() });
        let mut spots = Vec::from_iter(spots);
        spots.dedup();
        spots
    }

    /// As in "sum.c, lines 3 to 4".
    pub fn title(&self) -> String {
        let Place { file, cell, line } = &self.place;
        let lines = match self.lines {
            0 => format!("just before line {line}"),
            1 => format!("line {line}"),
            count => format!("lines {line} to {}", line.saturating_add(count - 1)),
        };
        format!("{file}, {}{lines}", cell.map(|cell| format!("cell {cell}, ")).unwrap_or_default())
    }
}
