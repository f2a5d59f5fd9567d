//! The class list: a plain CSV, Canvas's gradebook export, or Moodle's grading worksheet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::sheet::{self, Row};
use crate::model::{Error, Result};

/// Headings in lower case and without punctuation, the best of each kind first.
#[rustfmt::skip]
const ID_HEADINGS: [&str; 25] = [
    "studentid", "studentnumber", "studentno", "학번", "学号", "学籍番号", "matrikelnummer", "id", "sid", "idnumber", "sisuserid",
    "orgdefinedid", "username", "userid", "login", "sisloginid", "netid", "아이디", "identifier", "githubusername", "github",
    "email", "emailaddress", "이메일", "mail",
];
const NAME_HEADINGS: [&str; 9] =
    ["name", "fullname", "studentname", "이름", "성명", "姓名", "氏名", "vollständigername", "nomcomplet"];
const FIRST_NAME_HEADINGS: [&str; 5] = ["firstname", "givenname", "vorname", "prénom", "nombre"];
const LAST_NAME_HEADINGS: [&str; 6] = ["lastname", "surname", "familyname", "nachname", "nom", "apellidos"];
/// It holds ids where nothing else does, and names otherwise.
const STUDENT_HEADING: &str = "student";
/// Moodle translates its worksheet.
const MOODLE_MAXIMUM_HEADINGS: [&str; 6] =
    ["maximumgrade", "bestwertung", "notemaximale", "calificaciónmáxima", "최고성적", "최대성적"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RosterKind {
    Plain,
    Canvas,
    /// With the column of each row's maximum grade.
    Moodle {
        maximum: usize,
    },
}

pub struct Roster {
    pub path: PathBuf,
    pub kind: RosterKind,
    /// Every cell as it was, from the header on.
    pub rows: Vec<Row>,
    pub name_columns: Vec<usize>,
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
}

fn heading(cell: &str) -> String {
    sheet::content(cell).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn columns(header: &Row, headings: &[&str]) -> Vec<usize> {
    headings.iter().filter_map(|wanted| header.iter().position(|cell| heading(cell) == *wanted)).collect()
}

fn is_header(row: &Row) -> bool {
    let known = [&ID_HEADINGS[..], &NAME_HEADINGS, &LAST_NAME_HEADINGS, &MOODLE_MAXIMUM_HEADINGS, &[STUDENT_HEADING]];
    // A title block may hold a label such as "Name:" too.
    !row.first().is_some_and(|cell| cell.trim_end().ends_with(':')) && !columns(row, &known.concat()).is_empty()
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let headless = || {
            Error::at(path, "has no header row that names the students")
                .fix("head the column of ids `id`, and that of names `name`")
        };
        let rows = sheet::read(path, is_header)?.ok_or_else(headless)?;
        let header = &rows[0];
        let kind = match columns(header, &MOODLE_MAXIMUM_HEADINGS).first() {
            Some(&maximum) => RosterKind::Moodle { maximum },
            None if columns(header, &[STUDENT_HEADING, "id"]) == [0, 1]
                && !columns(header, &["section", "sisloginid", "sisuserid"]).is_empty() =>
            {
                RosterKind::Canvas
            }
            None => RosterKind::Plain,
        };
        let (mut ids, mut names) = (columns(header, &ID_HEADINGS), columns(header, &NAME_HEADINGS));
        let parts = [columns(header, &FIRST_NAME_HEADINGS), columns(header, &LAST_NAME_HEADINGS)].concat();
        names.truncate(1);
        // Beside a first name, "Name" is the rest of it.
        names = if names.is_empty() || parts.len() == 1 { [parts, names].concat() } else { names };
        let only_email = ids.iter().all(|&column| heading(&header[column]).contains("mail"));
        match (columns(header, &[STUDENT_HEADING]).first(), kind) {
            (_, RosterKind::Canvas) => (ids, names) = ([vec![1], ids].concat(), vec![0]),
            (_, RosterKind::Moodle { .. }) => ids.retain(|&column| column != 0),
            (Some(&column), _) if only_email || !names.is_empty() => ids.insert(0, column),
            (Some(&column), _) => names.push(column),
            (None, _) => {}
        }

        let mut roster = Self { path: path.to_owned(), kind, students: Vec::new(), name_columns: names, rows };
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
        let late = status
            .filter(|status| status.starts_with("Submitted") && self.kind != RosterKind::Plain)
            .map(|status| status.contains(" late"));
        Some(Enrolled {
            row,
            id: id.filter(|id| id.contains(char::is_alphanumeric) && self.rows[row] != self.rows[0])?,
            name,
            ids,
            late,
        })
    }
}
