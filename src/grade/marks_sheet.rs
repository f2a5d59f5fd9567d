//! The cells of the teacher's marks files, as typed values.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use crate::files::text::pattern;
use crate::intake::sheet::{self, Record, Row, Table};
use crate::model::{Error, Moment, Place, Points, Result, closest, listed, seconds_in};

/// The columns that every template has.
pub const COLUMNS: [&str; 7] = ["student", "problem", "check", "points", "submitted", "due", "comment"];
pub const SET_SCORE: &str = "set_score";
pub const SET_PASSED: &str = "set_passed";
/// The columns that overrule ojgrade.
const RULING_COLUMNS: [&str; 3] = [SET_SCORE, SET_PASSED, "case_name"];
/// The columns that the desk adds. A teacher's own column may have such a name, so nothing in them is refused.
const DESK_COLUMNS: [&str; 6] = ["file", "line", "comment_id", "provisional", "marker", "work_hash"];
/// A column that is only there for the teacher to read.
pub const NAME_COLUMN: &str = "name";

/// What a row has under each heading that counts, but for `student`. Empty cells are left out.
pub type RowCells = BTreeMap<String, String>;

/// One row, or the comment of the bank that a row uses.
#[derive(Clone)]
pub struct Entry {
    pub place: RowPlace,
    pub cells: Rc<RowCells>,
    pub student: String,
    pub problem: Option<String>,
    pub check: Option<String>,
    pub case: Option<String>,
    pub points: Option<Points>,
    pub set_score: Option<SetScore>,
    pub set_passed: Option<bool>,
    pub submitted: Option<Moment>,
    pub due: Option<Due>,
    pub comment: Option<String>,
    /// Where the comment stands in the student's source.
    pub at: Option<Place>,
    pub comment_id: Option<String>,
    /// Those of the bank's comment.
    pub comment_points: Option<Points>,
    pub provisional: bool,
    pub marker: Option<String>,
    pub work_hash: Option<String>,
}

impl Entry {
    /// Whether it gives points or a decision.
    pub fn is_mark(&self) -> bool {
        self.points.or(self.comment_points).is_some()
            || self.set_score.is_some()
            || self.set_passed.is_some()
            || (self.comment_id.is_some() && self.check.is_some())
    }

    /// As a template's row is.
    pub fn is_blank(&self) -> bool {
        !self.is_mark() && self.comment.is_none() && self.submitted.is_none() && self.due.is_none()
    }

    pub fn is_about_total(&self) -> bool {
        self.check.is_none() && self.case.is_none() && self.set_score.is_none()
    }

    /// Its comment, after the place that it is about.
    pub fn placed_comment(&self) -> Option<String> {
        let text = self.comment.as_ref()?;
        Some(self.at.as_ref().map_or_else(|| text.clone(), |place| format!("{place}: {text}")))
    }
}

#[derive(Clone)]
pub struct RowPlace {
    pub file: Rc<Path>,
    pub row: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SetScore {
    Points(Points),
    Missing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Due {
    At(Moment),
    /// Or the class's deadline, if that is later.
    AtLeast(Moment),
    /// So many seconds after the deadline that the student has without the marks.
    Later(u32),
}

impl fmt::Display for RowPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: row {}", self.file.display(), self.row)
    }
}

fn strict_columns() -> impl Iterator<Item = &'static str> + Clone {
    COLUMNS.into_iter().chain(RULING_COLUMNS)
}

pub fn all_columns() -> impl Iterator<Item = &'static str> + Clone {
    strict_columns().chain(DESK_COLUMNS)
}

pub fn headings(row: &Row) -> Vec<String> {
    row.iter().map(|cell| sheet::content(cell).to_lowercase()).collect()
}

/// The rows of a marks file from its first header on, if it has one.
pub fn marks_table(file: &Path, bytes: &[u8]) -> Result<Option<Table>> {
    sheet::table(file, bytes, names_students)
}

fn names_students(row: &Row) -> bool {
    let might = |cell: &&String| cell.len() >= COLUMNS[0].len() && cell.contains(['s', 'S']);
    row.iter().filter(might).any(|cell| sheet::content(cell).eq_ignore_ascii_case(COLUMNS[0]))
}

/// Whether other columns start at this row, below the first header.
pub fn starts_section(row: &Row) -> bool {
    is_further_header(row) || split_at_commas(row).is_some_and(|split| is_further_header(&split))
}

pub fn read(file: &Rc<Path>, bytes: &[u8], warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
    let headless = || {
        Error::at(file, "has no header row with the column `student`")
            .fix(format!("start it with the row {}", COLUMNS.join(",")))
    };
    let (mut header, mut is_unsplit, mut entries) = (Vec::new(), false, Vec::new());
    for Record { number, cells: row, .. } in marks_table(file, bytes)?.ok_or_else(headless)?.records {
        let place = RowPlace { file: file.clone(), row: number };
        let split = split_at_commas(&row);
        if let Some(pasted) = split.as_ref().filter(|split| is_further_header(split)) {
            (header, is_unsplit) = (headings(pasted), true);
        } else if header.is_empty() || (names_students(&row) && headings(&row) == header) || is_further_header(&row) {
            (header, is_unsplit) = (headings(&row), false);
            let unread = listed(unread_columns(&header).map_err(|error| error.within(&place))?, 6);
            let warning = format!(
                "{}: these columns are not read: {unread}; those that count are {}",
                file.display(),
                listed(all_columns(), usize::MAX)
            );
            warnings.extend((!unread.is_empty() && !warnings.contains(&warning)).then_some(warning));
        } else if row.iter().any(|cell| !sheet::content(cell).is_empty()) {
            let row = split.filter(|_| is_unsplit).unwrap_or(row);
            entries.push(entry(&place, &row, &header).map_err(|error| error.within(&place))?);
        }
    }
    Ok(entries)
}

/// A remedy comes with a header of its own, so that it can be pasted below any other rows.
fn is_further_header(row: &Row) -> bool {
    let known = |names: Vec<String>| all_columns().filter(|column| names.iter().any(|name| name == column)).count();
    names_students(row) && known(headings(row)) > 1
}

/// A line that is pasted into a spreadsheet, or into a file with other separators, is all in the first cell.
fn split_at_commas(row: &Row) -> Option<Row> {
    let (line, _) = row.split_first().filter(|(_, rest)| rest.iter().all(|cell| cell.trim().is_empty()))?;
    let mut cells = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes()).into_records();
    Some(cells.next()?.ok()?.iter().map(str::to_owned).collect())
}

/// The teacher may keep columns of their own, but a misspelt one would lose marks.
fn unread_columns(header: &[String]) -> Result<Vec<&str>> {
    let count = |column: &str| header.iter().filter(|heading| *heading == column).count();
    if let Some(twice) = strict_columns().find(|column| count(column) > 1) {
        return Err(
            Error::new(format!("there are two columns `{twice}`")).fix("keep one, and give each mark its own row")
        );
    }
    let is_other = |name: &&str| all_columns().chain(["", NAME_COLUMN]).all(|column| column != *name);
    let others = header.iter().map(String::as_str).filter(is_other);
    // The teacher's own `score`, `passed` or `case` is no slip for one of the longer names.
    let meant = |other: &str| {
        let is_near = |column: &&str| count(column) == 0 && strsim::damerau_levenshtein(other, column) <= 2;
        RULING_COLUMNS
            .into_iter()
            .find(is_near)
            .or_else(|| closest(other, COLUMNS.into_iter().filter(|column| count(column) == 0)))
    };
    match others.clone().find_map(|other| Some((other, meant(other)?))) {
        Some((other, meant)) => {
            Err(Error::new(format!("unknown column `{other}`")).fix(format!("did you mean `{meant}`?")))
        }
        None => Ok(others.collect()),
    }
}

fn entry(at: &RowPlace, row: &Row, header: &[String]) -> Result<Entry> {
    let quote = "put a cell that holds a comma in double quotes, or write a decimal point";
    let content = |place: usize| row.get(place).map(|cell| sheet::content(cell)).filter(|cell| !cell.is_empty());
    let place = |name: &str| header.iter().position(|heading| heading == name);
    let last = header.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0);
    if let Some(stray) = (last + 1..row.len()).find_map(content) {
        return Err(Error::new(format!("`{stray}` is under no heading")).fix(quote));
    }
    let [student, problem, check, points, submitted, due, comment] = COLUMNS.map(|name| content(place(name)?));
    let [set_score, set_passed, case] = RULING_COLUMNS.map(|name| content(place(name)?));
    for (column, cell) in [("points", &points), (SET_SCORE, &set_score)] {
        let is_beside = place(column).map(|number| number + 1) == place("comment");
        if let Some((whole, rest)) = cell.as_ref().zip(comment.as_ref()).filter(|_| is_beside)
            && pattern!(r"^[-+]?\d+,\d{1,2}$").is_match(&format!("{whole},{rest}"))
        {
            return Err(Error::new(format!("`{whole},{rest}` is split between `{column}` and `comment`")).fix(quote));
        }
    }
    if comment
        .as_ref()
        .is_some_and(|text| pattern!(r"[\r\n][^\s,;]+(?:[,;\t][^\s,;][^,;\t\r\n]*)?[,;\t][,;\t+\d-]").is_match(text))
    {
        return Err(Error::new("the comment runs on into the rows below").fix("close its double quote"));
    }
    let [file, line, comment_id, provisional, marker, work_hash] = DESK_COLUMNS.map(|name| content(place(name)?));
    let words = |name: &str| {
        Some(sheet::prose(row.get(place(name)?).filter(|cell| !cell.is_empty())?)).filter(|words| !words.is_empty())
    };
    let cells = all_columns().skip(1).filter_map(|name| Some((name.to_owned(), words(name)?)));
    Ok(Entry {
        place: at.clone(),
        cells: Rc::new(cells.collect()),
        student: student.ok_or_else(|| Error::new("there is no student").fix("give every row the student's id"))?,
        problem,
        check,
        case,
        points: points.as_deref().map(read_points).transpose()?,
        set_score: set_score.as_deref().map(read_score).transpose()?,
        set_passed: set_passed.as_deref().map(read_yes_or_no).transpose()?,
        submitted: submitted.as_deref().map(str::parse).transpose().map_err(|cause| Error::new(cause).fix(DATE_FIX))?,
        due: due.as_deref().map(read_due).transpose()?,
        comment: words("comment"),
        at: file.zip(line).and_then(|(file, line)| read_place(file, &line)),
        comment_id,
        comment_points: None,
        provisional: provisional.is_some_and(|cell| read_yes_or_no(&cell).unwrap_or(false)),
        marker,
        work_hash,
    })
}

/// `line` is a number or, in a notebook, as in `cell 3 line 2`.
fn read_place(file: String, line: &str) -> Option<Place> {
    let found = pattern!(r"^(?:[Cc]ell ([0-9]+),? line )?([0-9]+)(?:[.,]0+)?$").captures(line)?;
    let cell = found.get(1).and_then(|cell| cell.as_str().parse().ok());
    Some(Place { file, cell, line: found[2].parse().ok()? })
}

const DATE_FIX: &str = "write it as 2026-03-02T23:59, with the T, so that a spreadsheet leaves it as it is";

fn read_due(cell: &str) -> Result<Due> {
    // A spreadsheet takes what starts with + for a formula, and may put = in front.
    if let Some(seconds) =
        seconds_in(&cell.trim_start_matches(['=', '+', ' ']).to_lowercase()).filter(|_| !cell.contains(':'))
    {
        return Ok(Due::Later(seconds));
    }
    let least = cell.strip_prefix("at least ");
    let due = Moment::deadline(least.unwrap_or(cell))
        .map_err(|cause| Error::new(cause).fix(format!("{DATE_FIX}; or give more time, as in 2d or 36h")))?;
    // A spreadsheet writes 23:59 back as 23:59:00.
    let due = if due.clock.second() == 0 { due.end_of_minute() } else { due };
    Ok(if least.is_some() { Due::AtLeast(due) } else { Due::At(due) })
}

fn read_score(cell: &str) -> Result<SetScore> {
    if cell.eq_ignore_ascii_case("missing") { Ok(SetScore::Missing) } else { read_points(cell).map(SetScore::Points) }
}

fn read_yes_or_no(cell: &str) -> Result<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err(Error::new(format!("`{SET_PASSED}` is `{cell}`")).fix("write yes or no")),
    }
}

pub fn read_points(cell: &str) -> Result<Points> {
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
