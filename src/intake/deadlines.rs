//! The deadlines that Moodle's worksheet gives single students: extensions, and overrides for a user or a group.

use super::dates;
use super::headings::columns;
use super::roster::{Roster, RosterKind};
use crate::files::text::pattern;
use crate::model::{LatePolicy, Moment};

/// A deadline, or the words that should have told it.
pub type Stated = Result<Moment, String>;

/// One for each student on the roster. As in Moodle, an extension outranks an override.
pub fn own(roster: &Roster, late: Option<&LatePolicy>, warnings: &mut Vec<String>) -> Vec<Option<Stated>> {
    let column = due_column(roster);
    let cells = roster.students.iter().map(|student| Some(roster.cell(student.row, column?)));
    let dates: Vec<Option<Stated>> =
        cells.map(|cell| cell.filter(|cell| !is_blank(cell)).map(|cell| read(&cell))).collect();
    let general = general(&dates, late, warnings);
    let each = roster.students.iter().zip(dates);
    each.map(|(student, date)| {
        extension(roster, student.row).or(date.filter(|date| date.clone().ok() != general || date.is_err()))
    })
    .collect()
}

fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

fn holds_time(text: &str) -> bool {
    pattern!(r"\d{4}.*\d ?[:.h時时시] ?\d\d").is_match(text)
}

fn read(text: &str) -> Stated {
    dates::read(text).map(Moment::end_of_minute).ok_or_else(|| text.to_owned())
}

/// Once anyone has an override, Moodle lists the assignment's own due date for all others. They follow `[late]`.
fn general(dates: &[Option<Stated>], late: Option<&LatePolicy>, warnings: &mut Vec<String>) -> Option<Moment> {
    let known: Vec<Moment> = dates.iter().flatten().flatten().copied().collect();
    let count = |date: &Moment| known.iter().filter(|other| *other == date).count();
    let commonest = known.iter().copied().find(|date| count(date) > 1 && count(date) * 2 > known.len());
    let Some(late) = late else { return commonest };
    let due = Moment::from(late.on_the_clock(late.due).end_of_minute().clock);
    if known.contains(&due) {
        return Some(due);
    }
    // A later date may be the override of a whole section, and work that Moodle took on time must lose nothing.
    let (most, is_later) = commonest.map(|date| (date, date.seconds_after(due) > 0))?;
    warnings.push(format!(
        "most of the worksheet's due dates are {most}, but [late] has {}; the later one counts for those students",
        late.due
    ));
    (!is_later).then_some(most)
}

/// In any language, it is the middle one of three columns of dates that follow the status.
fn due_column(roster: &Roster) -> Option<usize> {
    let RosterKind::Moodle { grade, .. } = roster.kind else { return None };
    let cells = |column: usize| roster.students.iter().map(move |student| roster.cell(student.row, column));
    let has_dates =
        |column: usize| cells(column).all(|cell| is_blank(&cell) || (holds_time(&cell) && !cell.contains(" - ")));
    let is_middle = |&column: &usize| {
        (column - 1..=column + 1).all(has_dates)
            && !has_dates(column - 2)
            && cells(column - 2).all(|cell| !cell.is_empty())
    };
    columns(&roster.rows[0], &["duedate"]).first().copied().or_else(|| (3..grade.saturating_sub(1)).find(is_middle))
}

/// The status lists its parts with ` - ` between them. In any language, only an extension has a date.
fn extension(roster: &Roster, row: usize) -> Option<Stated> {
    let named = columns(&roster.rows[0], &["status"]).first().map(|&column| roster.cell(row, column));
    if let Some((_, date)) = named.as_ref().and_then(|status| status.split_once("Extension granted until:")) {
        return Some(read(date.trim_matches([' ', '-'])));
    }
    let RosterKind::Moodle { grade, .. } = roster.kind else { return None };
    (1..grade).find_map(|column| {
        let cell = roster.cell(row, column);
        let part = cell.split(" - ").skip(1).find(|part| holds_time(part))?;
        Some(read(
            part.split_once(": ").or(part.split_once('：')).map_or(part, |(_, date)| date).trim_matches([' ', '-']),
        ))
    })
}
