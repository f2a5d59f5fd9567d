//! Tables whose columns line up, whatever script their text is in.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{self, BOLD, PLAIN};
use crate::files::text;
use crate::model::Verdict;

#[derive(Clone, Default)]
pub struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub fn new(text: impl Display) -> Self {
        Self::styled(PLAIN, text)
    }

    pub fn styled(style: Style, text: impl Display) -> Self {
        Self { text: text::visible(&text.to_string()).into_owned(), style }
    }

    /// A dash where there is no value.
    pub fn maybe(value: Option<impl Display>) -> Self {
        value.map_or_else(|| Self::styled(style::DIM, "-"), Self::new)
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::styled(style::of_verdict(verdict), verdict)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    aligns: Vec<Align>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<T: Display>(columns: impl IntoIterator<Item = (T, Align)>) -> Self {
        let (head, aligns): (Vec<Cell>, _) =
            columns.into_iter().map(|(title, align)| (Cell::styled(BOLD, title), align)).unzip();
        let titled = head.iter().any(|cell| !cell.text.is_empty());
        Self { aligns, rows: titled.then_some(head).into_iter().collect() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    fn widths(&self) -> Vec<usize> {
        let width = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &Cell| cell.text.width()).max().unwrap_or(0)
        };
        (0..self.aligns.len()).map(width).collect()
    }

    /// Columns that do not fit in `room` go on in a further table, under the same first column.
    pub fn write_within(&self, room: usize, out: &mut dyn Write) -> io::Result<()> {
        let (widths, mut start) = (self.widths(), 1);
        while start < widths.len() {
            let fits =
                |end: &usize| widths[start..*end].iter().map(|width| width + 2).sum::<usize>() + widths[0] <= room;
            let end = (start + 1..=widths.len()).take_while(fits).last().unwrap_or(start + 1);
            let columns = || [0].into_iter().chain(start..end);
            let part = |row: &Vec<Cell>| Vec::from_iter(columns().filter_map(|column| row.get(column).cloned()));
            let says_more = |row: &Vec<Cell>| start == 1 || row.iter().skip(1).any(|cell| !cell.text.is_empty());
            let rows = Vec::from_iter(self.rows.iter().map(part).filter(says_more));
            if start > 1 && !rows.is_empty() {
                writeln!(out)?;
            }
            Self { aligns: columns().map(|column| self.aligns[column]).collect(), rows }.write(out, "")?;
            start = end;
        }
        Ok(())
    }

    pub fn write(&self, out: &mut dyn Write, indent: &str) -> io::Result<()> {
        let widths = self.widths();
        for row in &self.rows {
            let mut line = indent.to_owned();
            for ((cell, width), align) in row.iter().zip(&widths).zip(&self.aligns) {
                let padding = " ".repeat(width - cell.text.width());
                let (before, after) =
                    if *align == Align::Right { (padding.as_str(), "") } else { ("", padding.as_str()) };
                let style = if cell.text.is_empty() { PLAIN } else { cell.style };
                line += &format!("{before}{style}{}{style:#}{after}  ", cell.text);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
