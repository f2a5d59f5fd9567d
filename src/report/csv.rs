//! Grades as a spreadsheet: one row for each student.

use std::io::{self, Write};

use crate::files::text;
use crate::grade::{DecisionKind, Grade};
use crate::model::{Points, Results, Verdict};

/// A cell that a spreadsheet will not take for a formula.
pub fn inert(cell: &str) -> String {
    let cell = text::visible(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.into_owned() }
}

/// Without a byte-order mark, Excel reads anything beyond ASCII in the system's legacy encoding.
pub fn write_rows(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    if !rows.iter().flatten().all(|cell| cell.is_ascii()) {
        write!(out, "\u{feff}")?;
    }
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

pub fn write(results: &Results, grades: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let named = grades.iter().any(|student| student.name().is_some());
    let corrected = results.late.is_some() || grades.iter().any(|student| !student.adjustments().is_empty());
    let problems = results.problems.iter().map(|problem| problem.name.as_str());
    let header = ["student"]
        .into_iter()
        .chain(problems.clone())
        .chain(["total", "late", "notes"])
        .chain(named.then_some("name"))
        .chain(["penalty", "adjustments"].into_iter().filter(|_| corrected));
    let mut rows = vec![header.map(inert).collect()];
    for student in grades {
        let number = |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
        let score = |problem| student.score(student.submission(problem)?);
        let late = if student.is_late() { "late" } else { "" };
        let rest = [number(student.total()), late.to_owned(), inert(&notes(student).join("; "))];
        let name = named.then(|| inert(student.name().unwrap_or_default()));
        rows.push(
            [inert(student.id)]
                .into_iter()
                .chain(problems.clone().map(score).map(number))
                .chain(rest)
                .chain(name)
                .chain([student.penalty(), Some(student.adjusted_by())].map(number).into_iter().filter(|_| corrected))
                .collect(),
        );
    }
    write_rows(&rows, out)
}

/// Why a cell is blank or zero without a run, what lateness cost, and what the intake noted.
fn notes(student: &Grade<'_>) -> Vec<String> {
    let unusual = student
        .submissions
        .iter()
        .filter(|work| matches!(work.verdict, Verdict::Ce | Verdict::Je | Verdict::Missing | Verdict::Review));
    let verdicts = unusual.map(|work| {
        let reason =
            work.message.as_deref().filter(|_| work.verdict != Verdict::Ce).and_then(|message| message.lines().next());
        format!("{}: {}{}", work.problem, work.verdict, reason.map(|reason| format!(" ({reason})")).unwrap_or_default())
    });
    let open = student.decisions().into_iter().filter(|decision| decision.kind >= DecisionKind::Mark);
    let open = open.map(|decision| format!("{} ({})", decision.what, decision.remedy));
    verdicts.chain(open).chain(student.remarks_on_time()).chain(student.notes().iter().cloned()).collect()
}
