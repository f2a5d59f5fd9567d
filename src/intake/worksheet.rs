//! Moodle's grading worksheet. Its headings are translated, but its columns keep their order: the participant, the name
//! and other identities, the status, the group, the grade, the maximum, whether the grade can be changed, when the work
//! was last modified, its online text, when the grade was, and the feedback.

use super::headings::{self, columns};
use super::sheet::{self, Row};
use crate::files::text::pattern;

/// How the status of a draft starts, in front of a bracket that says "not submitted".
#[rustfmt::skip]
const DRAFT: [&str; 15] = [
    "draft", "entwurf", "brouillon", "borrador", "versión preliminar", "bozza", "rascunho", "concept", "utkast",
    "juodraštis", "черновик", "مسودة", "草稿", "下書き", "초안",
];

/// "No", as the column that tells whether a grade can be changed has it.
#[rustfmt::skip]
const NO: [&str; 16] =
    ["no", "nein", "non", "não", "nee", "nej", "nei", "ne", "nie", "ei", "нет", "لا", "否", "いいえ", "아니오", "아니요"];

#[derive(Clone, Copy)]
pub struct Worksheet {
    pub grade: usize,
    /// Where the grades are the words of a scale, this column lists those.
    pub maximum: usize,
    pub feedback: Option<usize>,
    pub submitted: Option<usize>,
}

/// The cells of a column, for the rows that have a participant.
fn cells(rows: &[Row], column: usize) -> impl Iterator<Item = String> {
    let students = rows[1..].iter().filter(|row| row.first().is_some_and(|cell| !cell.trim().is_empty()));
    students.map(move |row| row.get(column).map(|cell| sheet::content(cell)).unwrap_or_default())
}

fn is_number(cell: &str) -> bool {
    pattern!(r"^\d+(?:[.,٫]\d+)*$").is_match(cell)
}

fn holds_times(rows: &[Row], column: usize) -> bool {
    cells(rows, column).all(|cell| cell == "-" || pattern!(r"\d{4}.*\d ?[:.h時时시] ?\d\d").is_match(&cell))
}

fn maximum_by_shape(rows: &[Row]) -> Option<usize> {
    let label = |cell: String| Some(pattern!(r"^(\D{2,})\d+$").captures(&cell)?[1].to_owned());
    let first = label(cells(rows, 0).next()?)?;
    let is_word = |cell: String| !cell.is_empty() && !cell.contains(char::is_numeric);
    let is_maximum = |&column: &usize| {
        let first = cells(rows, column).next().unwrap_or_default();
        let is_scale = first.contains('\n');
        (is_number(&first) || is_scale)
            && cells(rows, column).all(|cell| cell == first)
            && cells(rows, column - 1).all(|cell| cell.is_empty() || is_number(&cell) || is_scale)
            && cells(rows, column + 1).all(is_word)
            && (column + 2..=column + 3).any(|column| holds_times(rows, column))
    };
    (3..rows[0].len()).find(is_maximum).filter(|_| cells(rows, 0).all(|cell| label(cell).as_ref() == Some(&first)))
}

impl Worksheet {
    /// `rows` start with the header.
    pub fn of(rows: &[Row]) -> Option<Self> {
        let header = rows.first()?;
        let named = |heading| columns(header, &[heading]).first().copied();
        let scale = named("scale").filter(|_| named("identifier") == Some(0) && named("grade").is_some());
        let maximum =
            columns(header, &headings::MOODLE_MAXIMUM).first().copied().or(scale).or_else(|| maximum_by_shape(rows))?;
        let times: Vec<usize> = (maximum + 1..header.len()).filter(|&column| holds_times(rows, column)).collect();
        Some(Self {
            grade: named("grade").or(maximum.checked_sub(1))?,
            maximum,
            feedback: named("feedbackcomments")
                .or(times.get(1).map(|marked| marked + 1).filter(|&column| column < header.len())),
            submitted: named("lastmodifiedsubmission").or(times.first().copied().filter(|_| times.len() > 1)),
        })
    }

    /// The column of names. With anonymous marking there is none, and the status follows the participant.
    pub fn names(self, rows: &[Row]) -> Option<usize> {
        let names: Vec<String> = cells(rows, 1).collect();
        let distinct: std::collections::HashSet<&String> = names.iter().collect();
        (self.grade > 2 && distinct.len() * 2 > names.len() && columns(&rows[0], &["status"]) != [1]).then_some(1)
    }

    /// The columns beside the name that hold email addresses or students' numbers.
    pub fn ids(self, rows: &[Row]) -> Vec<usize> {
        let is_id = |cell: String| cell.is_empty() || pattern!(r"^(?:\S+@\S+|[[:alpha:]]*\d{4,})$").is_match(&cell);
        (2..self.grade).filter(|&column| cells(rows, column).all(is_id)).collect()
    }

    /// Whether Moodle says that the grade cannot be changed. The state of a marking workflow may stand before that.
    pub fn is_locked(self, header: &Row, row: &Row) -> bool {
        let named = columns(header, &["gradecanbechanged"]);
        let places = if named.is_empty() { vec![self.maximum + 1, self.maximum + 2] } else { named };
        let mut cells = places.into_iter().filter_map(|column| row.get(column));
        cells.any(|cell| NO.contains(&sheet::content(cell).to_lowercase().as_str()))
    }

    pub fn is_draft(self, row: &Row) -> bool {
        let says_so = |cell: &String| {
            cell.split_once(['(', '（'])
                .is_some_and(|(status, _)| DRAFT.contains(&status.trim().to_lowercase().as_str()))
        };
        row.iter().take(self.grade).any(says_so)
    }
}
