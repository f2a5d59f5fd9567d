//! Reads a CSV file as spreadsheets really save it.

use std::path::Path;

use crate::files::{paths, text};
use crate::model::{Error, IoContext, Result};

pub type Row = Vec<String>;

/// The rows from the header on. The header is the first row that `is_header` accepts, under whichever separator gives
/// it the most cells.
pub fn read(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Option<Vec<Row>>> {
    let bytes = std::fs::read(path).cannot("read it", path)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xD0, 0xCF, 0x11, 0xE0]) {
        let cause = format!("is a .{} workbook, not CSV", paths::extension(path));
        return Err(Error::at(path, cause).fix("save it as CSV from the spreadsheet"));
    }
    let text = text::decode(&bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let under = |separator: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let rows = reader.records().flatten().map(|record| record.iter().map(str::to_owned).collect::<Row>());
        Some(rows.skip_while(|row| !is_header(row)).collect::<Vec<Row>>()).filter(|rows| !rows.is_empty())
    };
    Ok([b'|', b'\t', b';', b','].into_iter().filter_map(under).max_by_key(|rows| rows[0].len()))
}

/// A cell's content, without padding and without the tricks that keep a spreadsheet from dropping leading zeros.
pub fn content(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    paths::readable(quoted.or(cell.strip_prefix('\'')).unwrap_or(cell))
}
