//! The class list: a plain CSV, Canvas's gradebook export, or Moodle's grading worksheet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::dates;
use super::headings::{self, columns};
use super::sheet::{self, Row};
use super::worksheet::Worksheet;
use crate::model::{Error, Moment, Result};

/// What a `submitted` column may hold where it only tells who handed in.
const NO_TIME: [&str; 12] = ["", "yes", "no", "y", "n", "true", "false", "1", "0", "x", "na", "none"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RosterKind {
    Plain,
    Canvas,
    /// With the columns that a gradebook reads and fills in.
    Moodle {
        grade: usize,
        maximum: usize,
        feedback: Option<usize>,
    },
}

pub struct Roster {
    pub path: PathBuf,
    pub kind: RosterKind,
    /// Every cell as it was, from the header on.
    pub rows: Vec<Row>,
    pub name_columns: Vec<usize>,
    pub(super) group_column: Option<usize>,
    pub(super) commit_column: Option<usize>,
    worksheet: Option<Worksheet>,
    pub students: Vec<Enrolled>,
}

pub struct Enrolled {
    /// An index into the rows.
    pub row: usize,
    pub id: String,
    pub name: Option<String>,
    /// All that identifies them, the id included unless it is Moodle's.
    pub ids: Vec<String>,
    pub late: Option<bool>,
    /// When they handed in, or the cell that should have told.
    pub submitted: Option<Result<Moment, String>>,
    /// The commit that is to be graded, as the teacher names it.
    pub pin: Option<String>,
    /// Moodle holds their work, but they never submitted it.
    pub is_draft: bool,
    /// Moodle takes no new grade for them.
    pub is_locked: bool,
}

/// The place of `ID` in Canvas's export, which has the name in one column or in two.
fn canvas_id(header: &Row) -> Option<usize> {
    let starts = |names: &[&str]| columns(header, names).into_iter().eq(0..names.len()).then_some(names.len() - 1);
    let id = starts(&[headings::STUDENT, "id"])
        .filter(|_| !columns(header, &["section", "sisloginid", "sisuserid"]).is_empty());
    // A teacher's own list may well start with two names, an id and a section.
    id.or(starts(&["lastname", "firstname", "id"]).filter(|_| {
        !columns(header, &["sisloginid", "sisuserid"]).is_empty()
            || (sheet::content(&header[0]) == "LastName" && !columns(header, &["section"]).is_empty())
    }))
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let headless = || {
            Error::at(path, "has no header row that names the students")
                .fix("head the column of ids `id`, and that of names `name`")
        };
        let rows = match sheet::read(path, |row| row.len() > 5)?.filter(|rows| Worksheet::of(rows).is_some()) {
            Some(rows) => rows,
            None => sheet::read(path, headings::is_header)?.ok_or_else(headless)?,
        };
        let (header, worksheet) = (&rows[0], Worksheet::of(&rows));
        let canvas_id = canvas_id(header);
        let kind = match (worksheet, canvas_id) {
            (Some(Worksheet { grade, maximum, feedback, .. }), _) => RosterKind::Moodle { grade, maximum, feedback },
            (None, Some(_)) => RosterKind::Canvas,
            (None, None) => RosterKind::Plain,
        };
        let (mut ids, mut names) = (columns(header, &headings::ID), columns(header, &headings::NAME));
        let parts = [columns(header, &headings::FIRST_NAME), columns(header, &headings::LAST_NAME)].concat();
        names.truncate(1);
        // Beside a first name, "Name" is the rest of it.
        names = if names.is_empty() || parts.len() == 1 { [parts, names].concat() } else { names };
        let only_email = ids.iter().all(|&column| headings::plain(&header[column]).contains("mail"));
        match (columns(header, &[headings::STUDENT]).first(), worksheet, canvas_id) {
            (_, Some(worksheet), _) => {
                ids.retain(|&column| column != 0);
                ids.extend(worksheet.ids(&rows));
                if names.is_empty() {
                    names.extend(worksheet.names(&rows));
                }
            }
            (_, _, Some(id)) => (ids, names) = ([vec![id], ids].concat(), (0..id).rev().collect()),
            (Some(&column), ..) if only_email || !names.is_empty() => ids.insert(0, column),
            (Some(&column), ..) => names.push(column),
            (None, ..) => {}
        }
        let group_column = columns(header, &headings::GROUP).first().copied();

        let mut roster = Self {
            path: path.to_owned(),
            kind,
            students: Vec::new(),
            name_columns: names,
            group_column,
            commit_column: columns(header, &headings::COMMIT).first().copied(),
            worksheet,
            rows,
        };
        let mut seen: HashMap<String, Option<String>> = HashMap::new();
        for student in (1..roster.rows.len()).filter_map(|row| roster.student(row, &ids)).collect::<Vec<_>>() {
            if student.id.contains("E+") && student.id.replace(',', ".").parse::<f64>().is_ok() {
                let cause = format!("the id {} has lost its digits to the spreadsheet's number format", student.id);
                return Err(Error::at(path, cause).fix("format the column as text, and save it again"));
            }
            match seen.insert(student.id.clone(), student.name.clone()) {
                None => roster.students.push(student),
                Some(name) if name == student.name && Some(&student.id) != name.as_ref() => {}
                Some(_) => {
                    return Err(Error::at(path, format!("lists {} twice", student.id))
                        .fix("give each student one row and an id of their own"));
                }
            }
        }
        // Once a column has any time, as Moodle's always has, the lack of one is a doubt too.
        let is_flag = |cell: &String| NO_TIME.contains(&headings::plain(cell).as_str()) && !cell.contains(['?', '#']);
        let mut times = roster.students.iter().filter_map(|student| student.submitted.as_ref());
        if worksheet.is_none() && times.all(|time| time.as_ref().is_err_and(is_flag)) {
            roster.students.iter_mut().for_each(|student| student.submitted = None);
        }
        if roster.students.is_empty() {
            return Err(Error::at(path, "lists no students").fix("put one row for each student below the header"));
        }
        Ok(roster)
    }

    pub fn cell(&self, row: usize, column: usize) -> String {
        self.rows[row].get(column).map(|cell| sheet::content(cell)).unwrap_or_default()
    }

    /// Nobody, for an empty row, a repeated header, or Canvas's rows about the assignments.
    fn student(&self, row: usize, id_columns: &[usize]) -> Option<Enrolled> {
        let filled = |columns: &[usize]| {
            columns.iter().map(|&column| self.cell(row, column)).filter(|cell| !cell.is_empty()).collect::<Vec<_>>()
        };
        let (ids, name) =
            (filled(id_columns), Some(filled(&self.name_columns).join(" ")).filter(|name| !name.is_empty()));
        let id = match self.kind {
            RosterKind::Moodle { .. } => {
                Some(self.cell(row, 0).trim_start_matches(|c: char| !c.is_ascii_digit()).to_owned())
                    .filter(|id| !id.is_empty())
            }
            RosterKind::Canvas => ids.first().cloned(),
            RosterKind::Plain => ids.first().or(name.as_ref()).map(|id| id.trim_start_matches('#').to_owned()),
        };
        let status = columns(&self.rows[0], &["status"]).first().map(|&column| self.cell(row, column));
        let submitted = match self.worksheet {
            Some(worksheet) => worksheet.submitted,
            None => columns(&self.rows[0], &headings::SUBMITTED).first().copied(),
        };
        let submitted = submitted.map(|column| self.cell(row, column));
        let late = status
            .filter(|status| status.starts_with("Submitted") && self.kind != RosterKind::Plain)
            .map(|status| status.contains(" late"));
        Some(Enrolled {
            row,
            id: id.filter(|id| id.contains(char::is_alphanumeric) && self.rows[row] != self.rows[0])?,
            name,
            ids,
            late,
            pin: filled(self.commit_column.as_slice()).pop(),
            submitted: submitted.map(|cell| dates::read(&cell).ok_or(cell)),
            is_locked: self.worksheet.is_some_and(|worksheet| worksheet.is_locked(&self.rows[0], &self.rows[row])),
            is_draft: self.worksheet.is_some_and(|worksheet| worksheet.is_draft(&self.rows[row])),
        })
    }
}
