//! Reads a CSV file as spreadsheets really save it.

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

/// For each separator under which there is a header: the rows from it on, with the numbers that a spreadsheet shows.
pub fn readings(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Vec<(usize, Row)>>> {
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
        let rows = reader.records().flatten().scan(0, |number, record| {
            *number += 1 + record.position().map_or(0, |start| empty_lines_at(text, start.byte() as usize));
            Some((*number, record.iter().map(str::to_owned).collect::<Row>()))
        });
        Some(rows.skip_while(|(_, row)| !is_header(row)).collect::<Vec<_>>()).filter(|rows| !rows.is_empty())
    };
    Ok([b'|', b'\t', b';', b','].into_iter().filter_map(under).collect())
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
