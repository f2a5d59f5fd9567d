//! The file that Canvas or Moodle imports: the teacher's own export, with the grades filled in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::csv::{inert, write_rows};
use super::view::{GradeView, StudentView};
use super::{feedback_comment, style};
use crate::grade::Grade;
use crate::intake::{Roster, RosterKind};
use crate::model::{Error, Points, Result, listed, rounded};

/// What Canvas has in place of the grade of a student who need not do the assignment.
const EXCUSED: &str = "EX";

/// The columns by which Canvas knows a student.
const CANVAS_IDENTITY: [&str; 9] =
    ["student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"];

pub struct Gradebook<'a> {
    roster: &'a Roster,
    column: usize,
    /// `--assignment` names that column.
    pub is_named: bool,
    /// Each student's maximum grade, in the roster's order.
    maximums: Vec<f64>,
    /// The export writes `100,00`.
    decimal_comma: bool,
}

impl<'a> Gradebook<'a> {
    /// Finds the column and its maximum, so that a slip shows before anything is graded.
    pub fn new(roster: &'a Roster, assignment: Option<&str>) -> Result<Self> {
        let fail = |cause: String, fix: String| Error::at(&roster.path, cause).fix(fix);
        let header: Vec<String> = (0..roster.rows[0].len()).map(|column| roster.cell(0, column)).collect();
        let possible = (1..roster.rows.len()).find(|&row| roster.cell(row, 0).contains("Points Possible"));
        let choices: Vec<usize> = match roster.kind {
            RosterKind::Plain => {
                let fix = "give that export as --roster, or use --csv".to_owned();
                return Err(fail(
                    "is neither Canvas's gradebook export nor Moodle's grading worksheet, which --gradebook fills in"
                        .into(),
                    fix,
                ));
            }
            RosterKind::Moodle { grade, .. } => vec![grade],
            RosterKind::Canvas => {
                let has_maximum =
                    |column: usize| possible.is_some_and(|row| number(&roster.cell(row, column), true).is_some());
                (2..header.len())
                    .filter(|&column| title(&header[column]) != header[column] || has_maximum(column))
                    .collect()
            }
        };
        let named = |column: &usize| {
            assignment.is_none_or(|name| {
                [header[*column].as_str(), title(&header[*column])]
                    .iter()
                    .any(|heading| heading.to_lowercase() == name.trim().to_lowercase())
            })
        };
        let column = match choices.iter().copied().filter(named).collect::<Vec<_>>()[..] {
            [column] => column,
            // A worksheet is for one assignment, whatever that is called.
            [] if matches!(roster.kind, RosterKind::Moodle { .. }) && choices.len() == 1 => choices[0],
            ref matching => {
                let cause = assignment
                    .filter(|_| matching.is_empty())
                    .map_or("does not tell which assignment to fill in".to_owned(), |name| {
                        format!("has no assignment `{name}`")
                    });
                return Err(fail(
                    cause,
                    format!("give --assignment one of: {}", listed(choices.iter().map(|&column| &header[column]), 30)),
                ));
            }
        };

        let cell_of = |row| match roster.kind {
            RosterKind::Moodle { maximum, .. } => roster.cell(row, maximum),
            _ => possible.map(|row| roster.cell(row, column)).unwrap_or_default(),
        };
        let cells: Vec<String> = roster.students.iter().map(|student| cell_of(student.row)).collect();
        // Moodle writes any number of decimals, and never groups thousands.
        let is_moodle = roster.kind != RosterKind::Canvas;
        let decimal_comma =
            |cell: &str| has_decimal_comma(cell) || (is_moodle && cell.contains(',') && !cell.contains('.'));
        let maximums: Option<Vec<f64>> =
            cells.iter().map(|cell| number(cell, decimal_comma(cell)).filter(|maximum| *maximum > 0.0)).collect();
        let is_scale =
            is_moodle && (cells.iter().any(|cell| cell.contains('\n')) || header.contains(&"Scale".to_owned()));
        let unscaled = || {
            if is_scale {
                return fail(
                    "is graded on a scale of words, and nothing tells which total earns which".into(),
                    "set the assignment's grade type to Point and download the worksheet again, or use --csv".into(),
                );
            }
            fail(
                format!("gives no maximum grade for {}", header[column]),
                "give the assignment a number of points, and export again".into(),
            )
        };
        Ok(Self {
            roster,
            column,
            is_named: assignment.is_some() && named(&column),
            maximums: maximums.ok_or_else(unscaled)?,
            decimal_comma: cells.iter().any(|cell| decimal_comma(cell)),
        })
    }

    pub fn heading(&self) -> String {
        self.roster.cell(0, self.column)
    }

    /// The roster's columns that the file has. Canvas would offer to undo what has changed in the others since.
    fn columns(&self) -> Vec<usize> {
        let is_kept = |&column: &usize| column == self.column || !is_beyond_identity(self.roster, column);
        (0..self.roster.rows[0].len()).filter(is_kept).collect()
    }

    /// Whether a file seems to be an earlier gradebook, and not an export that may hold the teacher's own entries.
    pub fn succeeds(&self, path: &Path) -> bool {
        let Ok(earlier) = Roster::read(path) else { return false };
        let rest = |roster: &Roster| {
            let cells = |row| {
                (2..roster.rows[0].len()).filter(|column| *column != self.column).map(move |column| (row, column))
            };
            (0..roster.rows.len()).flat_map(cells).map(|(row, column)| roster.cell(row, column)).collect::<Vec<_>>()
        };
        match (earlier.kind, self.roster.kind) {
            (RosterKind::Moodle { feedback, .. }, RosterKind::Moodle { .. }) => feedback.is_none_or(|column| {
                (0..earlier.rows.len()).any(|row| earlier.cell(row, column).contains(feedback_comment::LEAD))
            }),
            (RosterKind::Canvas, RosterKind::Canvas) => {
                let others = (0..earlier.rows[0].len()).filter(|&column| is_beyond_identity(&earlier, column));
                others.count() == 1 || rest(&earlier) == rest(self.roster)
            }
            _ => false,
        }
    }

    /// What the teacher has to know before uploading the file.
    pub fn advice(&self, target: &Path) -> Option<String> {
        matches!(self.roster.kind, RosterKind::Moodle { .. }).then(|| {
            format!(
                "upload {} before any feedback.zip; after that, or a second time, Moodle skips its rows unless you tick \
                 \"Allow updating records that have been modified more recently in Moodle\"",
                target.display()
            )
        })
    }

    /// Every cell without a new grade stays as it was.
    pub fn write(
        &self,
        grades: &[Grade<'_>],
        views: &[StudentView<GradeView<'_>>],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if let Some(work) = grades.iter().find_map(Grade::unbounded) {
            return Err(io::Error::other(format!(
                "the score of {} has no maximum to scale by; use --csv",
                work.problem
            )));
        }
        let grades: HashMap<&str, _> =
            grades.iter().zip(views).map(|(grade, view)| (grade.id, (grade, view))).collect();
        let (mut rows, mut capped, mut locked) = (self.roster.rows.clone(), Vec::new(), Vec::new());
        for (student, maximum) in self.roster.students.iter().zip(&self.maximums) {
            let row = &mut rows[student.row];
            for &column in &self.roster.name_columns {
                row.get_mut(column).into_iter().for_each(|name| *name = inert(name));
            }
            let is_excused = self.roster.cell(student.row, self.column).eq_ignore_ascii_case(EXCUSED);
            let grade = grades.get(student.id.as_str()).filter(|_| !is_excused);
            let Some((view, mut scaled)) = grade.and_then(|(grade, view)| Some((view, grade.scaled_to(*maximum)?)))
            else {
                continue;
            };
            if student.is_locked {
                locked.push(format!("{} ({})", student.id, rounded(scaled)));
                continue;
            }
            // Canvas takes extra credit. Moodle skips a grade above the maximum, even if only rounding put it there.
            let is_above = !Points(*maximum).reaches(Points(scaled));
            if !is_above || self.roster.kind != RosterKind::Canvas {
                scaled = scaled.min((maximum * 100.0 + 1e-6).floor() / 100.0);
                capped.extend(is_above.then_some(&student.id));
            }
            let mut put = |column: usize, cell: String| {
                row.resize(row.len().max(column + 1), String::new());
                row[column] = cell;
            };
            put(self.column, rounded(scaled).replace('.', if self.decimal_comma { "," } else { "." }));
            if let RosterKind::Moodle { feedback: Some(column), .. } = self.roster.kind {
                let before = self.roster.rows[student.row].get(column).map_or("", String::as_str);
                put(column, feedback_comment::html(view, before, (Points(scaled), Points(*maximum))));
            }
        }
        if !capped.is_empty() {
            style::warning(format!(
                "Moodle takes no grade above the maximum, so the worksheet has that for {}",
                listed(capped, 10)
            ));
        }
        if !locked.is_empty() {
            style::warning(format!(
                "the worksheet says that these students' grades cannot be changed, so their rows stay as they were: {}; \
                 unlock them or clear their overrides in Moodle's gradebook, and download the worksheet again",
                locked.join(", ")
            ));
        }
        if self.roster.kind == RosterKind::Canvas {
            let columns = self.columns();
            for row in &mut rows {
                *row = columns.iter().map(|&column| row.get(column).cloned().unwrap_or_default()).collect();
            }
        }
        write_rows(&rows, out)
    }
}

fn is_beyond_identity(roster: &Roster, column: usize) -> bool {
    !CANVAS_IDENTITY.contains(&roster.cell(0, column).replace(' ', "").to_lowercase().as_str())
}

/// `Homework 1` of `Homework 1 (4821)`.
fn title(heading: &str) -> &str {
    let split = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, id)| id.bytes().all(|byte| byte.is_ascii_digit())).map_or(heading, |(title, _)| title)
}

/// Canvas writes two decimals, so three digits after a comma are thousands.
fn has_decimal_comma(cell: &str) -> bool {
    cell.rsplit_once(',').is_some_and(|(_, decimals)| decimals.len() != 3 && !decimals.contains('.'))
}

fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    let plain =
        if decimal_comma { cell.replace(['.', ' ', '\u{a0}'], "").replace(',', ".") } else { cell.replace(',', "") };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}
