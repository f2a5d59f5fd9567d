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

    pub fn write(&self, out: &mut dyn Write, indent: &str) -> io::Result<()> {
        let width = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &Cell| cell.text.width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.aligns.len()).map(width).collect();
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
