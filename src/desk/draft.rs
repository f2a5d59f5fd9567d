//! Changes rows of a CSV file, and leaves every other row as it was written.

use std::collections::BTreeMap;

use crate::grade::{RowCells, headings};
use crate::intake::sheet::{self, Row, Table};

pub struct Draft {
    /// What comes before the header, such as a title.
    lead: String,
    separator: u8,
    line_end: &'static str,
    /// The first is a header.
    lines: Vec<Line>,
    /// The places of the lines, by the numbers that a spreadsheet gave them when the file was read.
    places: BTreeMap<usize, usize>,
    /// The places of the headers.
    headers: Vec<usize>,
}

struct Line {
    /// Nothing, once it is deleted.
    text: Option<String>,
    /// Its line end, and any empty lines below.
    tail: String,
    cells: Row,
}

impl Draft {
    /// An empty file, which will have the `columns`.
    pub fn new(separator: u8, columns: &[&str]) -> Self {
        let (lead, lines, places) = Default::default();
        let mut draft = Self { lead, separator, line_end: "\n", lines, places, headers: vec![0] };
        draft.push(columns.iter().map(|&name| name.to_owned()).collect());
        draft
    }

    pub fn of(Table { text, separator, records }: Table, is_header: impl Fn(&Row) -> bool) -> Self {
        let starts = Vec::from_iter(records.iter().map(|record| record.span.start).chain([text.len()]));
        let places = records.iter().map(|record| record.number).zip(0..).collect();
        let headers = (0..records.len()).filter(|&place| place == 0 || is_header(&records[place].cells)).collect();
        let lines = records.into_iter().zip(&starts[1..]).map(|(record, &next)| Line {
            tail: text[record.span.end..next].to_owned(),
            text: Some(text[record.span].to_owned()),
            cells: record.cells,
        });
        let lines: Vec<Line> = lines.collect();
        let line_end = ["\r\n", "\r"].into_iter().find(|end| lines[0].tail.starts_with(end)).unwrap_or("\n");
        Self { lead: text[..starts[0]].to_owned(), separator, line_end, lines, places, headers }
    }

    fn written(&self, cells: &[String]) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        writer.write_record(cells).ok();
        let bytes = writer.into_inner().unwrap_or_default();
        String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)).into_owned()
    }

    fn push(&mut self, cells: Row) {
        if let Some(last) = self.lines.last_mut().filter(|last| last.tail.is_empty()) {
            last.tail = self.line_end.to_owned();
        }
        self.lines.push(Line { text: Some(self.written(&cells)), tail: self.line_end.to_owned(), cells });
    }

    /// The headings that the line at `place` stands under.
    fn header_at(&self, place: usize) -> Vec<String> {
        headings(&self.lines[self.headers.iter().rfind(|&&header| header <= place).copied().unwrap_or(0)].cells)
    }

    /// Tells whether the line at `place` now has a column for each of `cells`. Only a file with one header can grow.
    fn make_room(&mut self, place: usize, cells: &RowCells) -> bool {
        let header = self.header_at(place);
        let lacking: Row = cells.keys().filter(|name| !header.contains(name)).cloned().collect();
        if lacking.is_empty() || self.headers.len() > 1 {
            return lacking.is_empty();
        }
        let (width, separator) = (header.len() + lacking.len(), char::from(self.separator));
        for (place, line) in self.lines.iter_mut().enumerate() {
            let more = if place == 0 { &lacking } else { &vec![String::new(); width.saturating_sub(line.cells.len())] };
            line.text.iter_mut().for_each(|text| text.extend(more.iter().map(|cell| format!("{separator}{cell}"))));
            line.cells.extend_from_slice(more);
        }
        true
    }

    fn fill(row: &mut Row, header: &[String], cells: &RowCells) {
        row.resize(row.len().max(header.len()), String::new());
        for (name, words) in cells {
            let Some(column) = header.iter().position(|heading| heading == name) else { continue };
            let is_number = name == "points" && words.parse::<f64>().is_ok();
            if sheet::prose(&row[column]) != *words {
                row[column] = if is_number { words.clone() } else { sheet::guarded(words) };
            }
        }
    }

    pub fn append(&mut self, cells: &RowCells) {
        if !self.make_room(self.lines.len(), cells) {
            self.headers.push(self.lines.len());
            self.push(cells.keys().cloned().collect());
        }
        let mut row = Row::new();
        Self::fill(&mut row, &self.header_at(self.lines.len()), cells);
        self.push(row);
    }

    /// Sets cells of a row, and empties those for which `cells` has no words. Tells whether it had room for them.
    pub fn set(&mut self, number: usize, cells: &RowCells) -> bool {
        let filled = cells.iter().filter(|(_, words)| !words.is_empty()).map(|(a, b)| (a.clone(), b.clone())).collect();
        let Some(&place) = self.places.get(&number) else { return false };
        // Rows that were pasted with other separators are all in their first cell.
        let is_unsplit = self.headers.len() > 1 && !self.header_at(place).iter().any(|heading| heading == "student");
        if is_unsplit || !self.make_room(place, &filled) {
            return false;
        }
        let mut row = std::mem::take(&mut self.lines[place].cells);
        Self::fill(&mut row, &self.header_at(place), cells);
        self.lines[place].text = Some(self.written(&row));
        self.lines[place].cells = row;
        true
    }

    /// Whether a row has anything in a column that is not `ours`.
    pub fn has_other_cells(&self, number: usize, ours: impl Fn(&str) -> bool) -> bool {
        self.places.get(&number).is_some_and(|&place| {
            let header = self.header_at(place);
            let is_other = |(heading, cell): (&String, &String)| !ours(heading) && !cell.trim().is_empty();
            header.iter().any(|heading| ours(heading)) && header.iter().zip(&self.lines[place].cells).any(is_other)
        })
    }

    pub fn delete(&mut self, number: usize) {
        if let Some(&place) = self.places.get(&number) {
            self.lines[place].text = None;
        }
    }

    /// In UTF-8, with the byte-order mark that Excel needs for anything beyond ASCII.
    pub fn into_bytes(self) -> Vec<u8> {
        let lines = self.lines.into_iter().filter_map(|line| Some(line.text? + &line.tail));
        let text: String = [self.lead].into_iter().chain(lines).collect();
        if text.is_ascii() { text.into_bytes() } else { format!("\u{feff}{text}").into_bytes() }
    }
}
