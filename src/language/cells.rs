//! Where a notebook's cells lie in the one text that is made of them.

use std::ops::Range;

use crate::model::Place;

/// Each cell's number, and its rows in the text, from 1. Any other source has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells(pub(super) Vec<(usize, Range<usize>)>);

impl Cells {
    pub fn is_between(&self, row: usize) -> bool {
        !self.0.is_empty() && !self.0.iter().any(|(_, rows)| rows.contains(&row))
    }

    /// A row between two cells counts as the nearest line after it.
    pub fn place(&self, file: &str, row: usize) -> Place {
        let cell = self.0.iter().find(|(_, rows)| row < rows.end).or(self.0.last());
        let line = cell.map_or(row, |(_, rows)| (row.saturating_sub(rows.start) + 1).min(rows.len()));
        Place { file: file.to_owned(), cell: cell.map(|(number, _)| *number), line }
    }

    pub fn row_of(&self, place: &Place) -> Option<usize> {
        let Some(cell) = place.cell else { return self.0.is_empty().then_some(place.line) };
        let (_, rows) = self.0.iter().find(|(number, _)| *number == cell)?;
        rows.clone().nth(place.line.checked_sub(1)?)
    }
}
