//! The marks file that a teacher starts from.

use super::decision::{DecisionKind, Wanted};
use super::marks::Marks;
use super::marks_sheet::{COLUMNS, NAME_COLUMN, SET_PASSED, SET_SCORE};
use super::policy::Policy;
use super::student::all;
use crate::model::Results;

/// The header, and a row for each thing that the marks have to settle.
pub fn template(results: &Results) -> Vec<Vec<String>> {
    let mut unmarked = results.clone();
    Marks::default().apply(&mut unmarked);
    let grades = all(&unmarked, Policy::default());
    let mut rows = Vec::new();
    for grade in &grades {
        // Work that could not be judged yet will need its marks too.
        let marks = grade.submissions.iter().filter(|work| work.is_handed_in()).flat_map(|work| {
            let manual = grade.rubric(work).iter().filter(|check| check.manual);
            manual.map(|check| Wanted {
                student: grade.id,
                problem: &work.problem,
                check: &check.name,
                column: "points",
            })
        });
        let others = grade.decisions().into_iter().filter(|decision| decision.kind != DecisionKind::Mark);
        let mut wanted: Vec<Wanted<'_>> = marks.chain(others.flat_map(|decision| decision.wanted)).collect();
        // Any of the student's rows has room for a time.
        if wanted.len() > 1 {
            wanted.retain(|row| !row.problem.is_empty());
        }
        rows.extend(wanted.into_iter().map(|row| (row, grade.name())));
    }
    let more: Vec<&str> = [SET_PASSED, SET_SCORE]
        .into_iter()
        .filter(|column| rows.iter().any(|(row, _)| row.column == *column))
        .collect();
    let named = grades.iter().any(|grade| grade.name().is_some());
    let header: Vec<&str> = COLUMNS.into_iter().chain(more).chain(named.then_some(NAME_COLUMN)).collect();
    let cells = |(row, name): (Wanted<'_>, Option<&str>)| {
        let cell = |column: &&str| if *column == NAME_COLUMN { name.unwrap_or_default() } else { row.cell(column) };
        header.iter().map(cell).map(str::to_owned).collect()
    };
    [header.iter().map(|&column| column.to_owned()).collect()].into_iter().chain(rows.into_iter().map(cells)).collect()
}
