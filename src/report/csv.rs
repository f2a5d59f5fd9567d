//! Grades as a spreadsheet: one row for each student.

use std::io::{self, Write};
use std::path::Path;

use crate::files::text;
use crate::grade::{DecisionKind, Grade};
use crate::intake::sheet;
use crate::model::{Command, Extent, Points, Results, Verdict};

/// The headings that follow the problems' own, and those that only some classes have after them.
const AFTER_PROBLEMS: [&str; 3] = ["total", "late", "notes"];
const OPTIONAL: [&str; 4] = ["name", "penalty", "adjustments", "commit"];

/// A cell that a spreadsheet will not take for a formula.
pub fn inert(cell: &str) -> String {
    let cell = text::visible(cell);
    if cell.trim_start().starts_with(sheet::FORMULA_STARTS) { format!("'{cell}") } else { cell.into_owned() }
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
    let committed = grades.iter().any(|student| student.commit().is_some());
    let problems = results.problems.iter().map(|problem| problem.name.as_str());
    let header = ["student"]
        .into_iter()
        .chain(problems.clone())
        .chain(AFTER_PROBLEMS)
        .chain(named.then_some("name"))
        .chain(["penalty", "adjustments"].into_iter().filter(|_| corrected))
        .chain(committed.then_some("commit"));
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
                .chain(committed.then(|| inert(student.commit().unwrap_or_default())))
                .collect(),
        );
    }
    write_rows(&rows, out)
}

/// What the grades in a file cover, as far as its cells tell. There is nothing for any other file, nor for one to which
/// somebody has added a column.
pub fn extent_of(path: &Path, command: Command) -> Option<Extent> {
    let rows = sheet::read(path, |_| true).ok()??;
    let header: Vec<String> = rows[0].iter().map(|cell| sheet::content(cell)).collect();
    let total = header.windows(3).rposition(|three| three == AFTER_PROBLEMS).filter(|total| *total > 0)?;
    let (problems, more) = (&header[1..total], &header[total + 3..]);
    if header[0] != "student" || !more.iter().all(|heading| OPTIONAL.contains(&heading.as_str())) {
        return None;
    }
    let cells = |column: usize| rows[1..].iter().filter_map(move |row| row.get(column));
    let adjustments = more.iter().position(|heading| heading == "adjustments").map(|place| total + 3 + place);
    let command = if more.is_empty() { command } else { Command::Grade };
    let has_work = |notes: &String| command == Command::Grade && notes.matches(": MISSING").count() < problems.len();
    let handed_in = rows[1..].iter().filter(|row| row.get(total + 2).is_some_and(has_work));
    Some(Extent {
        students: Extent::hashes(handed_in.map(|row| sheet::content(&row[0]))),
        has_marks: adjustments.is_some_and(|column| cells(column).any(|cell| cell != "0")),
        ..Extent::new(command, problems.iter().map(String::as_str))
    })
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
    verdicts
        .chain(open)
        .chain(student.remarks_on_marks())
        .chain(student.remarks_on_time())
        .chain(student.notes().iter().cloned())
        .collect()
}
