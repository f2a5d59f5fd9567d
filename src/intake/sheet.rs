//! Reads a CSV file as spreadsheets really save it.

use std::ops::Range;
use std::path::Path;

use crate::files::{paths, text};
use crate::model::{Error, IoContext, Result};

pub type Row = Vec<String>;

pub const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The rows from the header on. The header is the first row that `is_header` accepts, under whichever separator gives
/// it the most cells.
pub fn read(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Option<Vec<Row>>> {
    let widest = readings(path, is_header)?.into_iter().max_by_key(|rows| rows[0].1.len());
    Ok(widest.map(|rows| rows.into_iter().map(|(_, row)| row).collect()))
}

/// A file as it reads under one separator.
pub struct Table {
    pub text: String,
    pub separator: u8,
    /// From the header on.
    pub records: Vec<Record>,
}

pub struct Record {
    /// As a spreadsheet shows it.
    pub number: usize,
    /// Where it is in the text, without its line end.
    pub span: Range<usize>,
    pub cells: Row,
}

/// For each separator under which there is a header: the rows from it on, with the numbers that a spreadsheet shows.
pub fn readings(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Vec<(usize, Row)>>> {
    let tables = tables(path, &std::fs::read(path).cannot("read it", path)?, is_header)?;
    let numbered = |table: Table| table.records.into_iter().map(|record| (record.number, record.cells)).collect();
    Ok(tables.into_iter().map(numbered).collect())
}

/// The reading of the `bytes` of `path` whose header comes first, and is the widest there. Rows that were pasted below
/// may have commas where the file has semicolons, and must not hide its start.
pub fn table(path: &Path, bytes: &[u8], is_header: impl Fn(&Row) -> bool) -> Result<Option<Table>> {
    let rank = |table: &Table| (std::cmp::Reverse(table.records[0].number), table.records[0].cells.len());
    Ok(tables(path, bytes, is_header)?.into_iter().max_by_key(rank))
}

fn tables(path: &Path, bytes: &[u8], is_header: impl Fn(&Row) -> bool) -> Result<Vec<Table>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xD0, 0xCF, 0x11, 0xE0]) {
        let cause = format!("is a .{} workbook, not CSV", paths::extension(path));
        return Err(Error::at(path, cause).fix("save it as CSV from the spreadsheet"));
    }
    let text = text::decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let under = |separator: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut records, mut record, mut number) = (Vec::new(), csv::StringRecord::new(), 0);
        while reader.read_record(&mut record).unwrap_or(false) {
            let start = record.position().map_or(0, |start| start.byte() as usize);
            number += 1 + empty_lines_at(text, start);
            let cells: Row = record.iter().map(str::to_owned).collect();
            if !records.is_empty() || is_header(&cells) {
                let whole = text.get(start..reader.position().byte() as usize).unwrap_or_default();
                let start = start + whole.len() - whole.trim_start_matches(['\r', '\n']).len();
                records.push(Record { number, span: start..start + whole.trim_matches(['\r', '\n']).len(), cells });
            }
        }
        (!records.is_empty()).then(|| Table { text: text.to_owned(), separator, records })
    };
    let occurs = |separator: &u8| *separator == b',' || text.as_bytes().contains(separator);
    Ok([b'|', b'\t', b';', b','].into_iter().filter(occurs).filter_map(under).collect())
}

fn needs_guard(words: &str) -> bool {
    words.starts_with(FORMULA_STARTS) || words.starts_with(['\'', '"'])
}

/// A cell for somebody's words. A spreadsheet takes it for no formula, and [`prose`] gives the words back.
pub fn guarded(words: &str) -> String {
    let words = words.trim();
    if needs_guard(words) { format!("'{words}") } else { words.to_owned() }
}

/// The words in a cell, with Unix line ends.
pub fn prose(cell: &str) -> String {
    let words = cell.trim().strip_prefix('\'').filter(|words| needs_guard(words));
    let words = words.map_or_else(|| content(cell), paths::readable);
    if words.contains('\r') { words.replace("\r\n", "\n").replace('\r', "\n") } else { words }
}

/// The reader passes over empty lines, and may start a record in the middle of a CRLF.
fn empty_lines_at(text: &str, start: usize) -> usize {
    let Some((before, rest)) = text.split_at_checked(start) else { return 0 };
    let rest = rest.strip_prefix('\n').filter(|_| before.ends_with('\r')).unwrap_or(rest);
    rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()].replace("\r\n", "\n").len()
}

/// A cell's content, without padding and without the tricks that keep a spreadsheet from dropping leading zeros.
pub fn content(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    // An apostrophe guards a formula or digits. Before anything else it is part of a name, as in `'t Hart`.
    let is_guarded =
        |rest: &&str| rest.trim_start().starts_with(FORMULA_STARTS) || rest.contains(|c: char| c.is_ascii_digit());
    paths::readable(quoted.or(cell.strip_prefix('\'').filter(is_guarded)).unwrap_or(cell))
}
