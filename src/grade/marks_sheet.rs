//! The cells of the teacher's marks file, as typed values.

use std::path::Path;

use crate::files::text::pattern;
use crate::intake::sheet::{self, Row};
use crate::model::{Error, Moment, Points, Result, closest, listed};

pub const COLUMNS: [&str; 7] = ["student", "problem", "check", "points", "submitted", "due", "comment"];
/// A column that is only there for the teacher to read.
pub const NAME_COLUMN: &str = "name";

/// One row.
pub struct Entry {
    pub row: usize,
    pub student: String,
    pub problem: Option<String>,
    pub check: Option<String>,
    pub points: Option<Points>,
    pub submitted: Option<Moment>,
    pub due: Option<Moment>,
    pub comment: Option<String>,
}

pub fn in_row(path: &Path, row: usize, error: Error) -> Error {
    error.within(format!("{}: row {row}", path.display()))
}

fn headings(row: &Row) -> Vec<String> {
    row.iter().map(|cell| sheet::content(cell).to_lowercase()).collect()
}

pub fn read(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
    let headless = || {
        Error::at(path, "has no header row with the column `student`")
            .fix(format!("start it with the row {}", COLUMNS.join(",")))
    };
    let rows = sheet::read_numbered(path, |row| headings(row).iter().any(|heading| heading == COLUMNS[0]))?;
    let rows = rows.ok_or_else(headless)?;
    let header = headings(&rows[0].1);
    let unread = unread_columns(&header).map_err(|error| in_row(path, rows[0].0, error))?;
    if !unread.is_empty() {
        warnings.push(format!(
            "{}: these columns are not read: {}; those that count are {}",
            path.display(),
            listed(unread, 6),
            COLUMNS.join(", ")
        ));
    }
    let is_filled = |row: &Row| row.iter().any(|cell| !sheet::content(cell).is_empty());
    let body = rows[1..].iter().filter(|(_, row)| is_filled(row) && headings(row) != header);
    body.map(|(number, row)| entry(*number, row, &header).map_err(|error| in_row(path, *number, error))).collect()
}

/// The teacher may keep columns of their own, but a misspelt one would lose marks.
fn unread_columns(header: &[String]) -> Result<Vec<&str>> {
    if let Some(twice) = COLUMNS.iter().find(|column| header.iter().filter(|heading| heading == *column).count() > 1) {
        return Err(
            Error::new(format!("there are two columns `{twice}`")).fix("keep one, and give each mark its own row")
        );
    }
    let absent = || COLUMNS.into_iter().filter(|column| !header.iter().any(|heading| heading == column));
    let others =
        header.iter().map(String::as_str).filter(|name| !COLUMNS.contains(name) && !["", NAME_COLUMN].contains(name));
    match others.clone().find_map(|other| Some((other, closest(other, absent())?))) {
        Some((other, meant)) => {
            Err(Error::new(format!("unknown column `{other}`")).fix(format!("did you mean `{meant}`?")))
        }
        None => Ok(others.collect()),
    }
}

fn entry(number: usize, row: &Row, header: &[String]) -> Result<Entry> {
    let quote = "put a cell that holds a comma in double quotes, or write a decimal point";
    let content = |place: usize| row.get(place).map(|cell| sheet::content(cell)).filter(|cell| !cell.is_empty());
    let place = |name: &str| header.iter().position(|heading| heading == name);
    let last = header.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0);
    if let Some(stray) = (last + 1..row.len()).find_map(content) {
        return Err(Error::new(format!("`{stray}` is under no heading")).fix(quote));
    }
    let [student, problem, check, points, submitted, due, comment] = COLUMNS.map(|name| content(place(name)?));
    let follows_points = place("points").map(|points| points + 1) == place("comment");
    if let Some((whole, rest)) = points.as_ref().zip(comment.as_ref()).filter(|_| follows_points)
        && pattern!(r"^[-+]?\d+,\d{1,2}$").is_match(&format!("{whole},{rest}"))
    {
        return Err(Error::new(format!("`{whole},{rest}` is split between `points` and `comment`")).fix(quote));
    }
    if comment
        .as_ref()
        .is_some_and(|text| pattern!(r"[\r\n][^\s,;]+(?:[,;\t][^\s,;][^,;\t\r\n]*)?[,;\t][,;\t+\d-]").is_match(text))
    {
        return Err(Error::new("the comment runs on into the rows below").fix("close its double quote"));
    }
    let undated = |cause: String| {
        Error::new(cause).fix("write it as 2026-03-02T23:59, with the T, so that a spreadsheet leaves it as it is")
    };
    // A spreadsheet writes 23:59 back as 23:59:00.
    let whole_minute = |due: Moment| if due.clock.second() == 0 { due.end_of_minute() } else { due };
    Ok(Entry {
        row: number,
        student: student.ok_or_else(|| Error::new("there is no student").fix("give every row the student's id"))?,
        problem,
        check,
        points: points.as_deref().map(read_points).transpose()?,
        submitted: submitted.as_deref().map(str::parse).transpose().map_err(undated)?,
        due: due.as_deref().map(Moment::deadline).transpose().map_err(undated)?.map(whole_minute),
        comment: comment.map(|text| text.replace("\r\n", "\n").replace('\r', "\n")),
    })
}

fn read_points(cell: &str) -> Result<Points> {
    let text = cell.replace(['\u{2212}', '\u{2013}'], "-");
    if pattern!(r"^[-+]?[1-9]\d{0,2},\d{3}$").is_match(&text) {
        let cause = format!("the comma in `{cell}` may mark decimals or thousands");
        return Err(Error::new(cause).fix("write the points with at most two decimals"));
    }
    let number = text.replace(',', ".").parse().ok().filter(|number: &f64| number.abs() < 1e12);
    number.map(|number| Points(number + 0.0)).ok_or_else(|| {
        Error::new(format!("`{cell}` is not a number of points")).fix("write a plain number, such as 7.5 or -2")
    })
}
