//! The deadlines that a roster gives single students: its `due` column, or Moodle's extensions and overrides.

use super::dates;
use super::headings::{self, columns};
use super::roster::{Roster, RosterKind};
use crate::files::text::pattern;
use crate::model::{LatePolicy, Moment, listed};

/// A deadline, or the words that should have told it.
type Stated = Result<Moment, String>;

pub struct OwnDeadline {
    pub due: Stated,
    pub never_shortens: bool,
}

/// One for each student on the roster. As in Moodle, an extension outranks an override.
pub fn own(roster: &Roster, late: Option<&LatePolicy>, warnings: &mut Vec<String>) -> Vec<Option<OwnDeadline>> {
    let column = due_column(roster);
    let cells = roster.students.iter().map(|student| Some(roster.cell(student.row, column?)));
    let dates: Vec<Option<Stated>> =
        cells.map(|cell| cell.filter(|cell| !is_blank(cell)).map(|cell| read(&cell))).collect();
    let known: Vec<Moment> = dates.iter().flatten().flatten().copied().collect();
    let count = |date: Moment| known.iter().filter(|other| **other == date).count();
    let is_commonest = |date: Moment| count(date) > 1 && count(date) * 2 > known.len();
    // Once anyone has an override, Moodle lists the assignment's own due date for all others. They follow `[late]`.
    let general = match late {
        Some(late) => Some(Moment::from(late.on_the_clock(late.due).end_of_minute().clock)),
        None => known.iter().copied().find(|date| is_commonest(*date)),
    };
    let mut doubted = Vec::new();
    let mut of_column = |due: Stated| match (&due, general) {
        _ if !matches!(roster.kind, RosterKind::Moodle { .. }) => Some(OwnDeadline { due, never_shortens: false }),
        (&Ok(date), Some(general)) => {
            // Unless more students have the general date, an earlier one may be what that was before it was moved.
            let is_earlier = date.seconds_after(general) < 0;
            let never_shortens = !is_earlier || count(date) >= count(general);
            if date != general && never_shortens && (is_earlier || is_commonest(date)) && !doubted.contains(&date) {
                doubted.push(date);
            }
            (date != general).then_some(OwnDeadline { due, never_shortens })
        }
        _ => Some(OwnDeadline { due, never_shortens: true }),
    };
    let own = roster.students.iter().zip(dates).map(|(student, date)| {
        let extension = extension(roster, student.row).map(|due| OwnDeadline { due, never_shortens: true });
        extension.or_else(|| of_column(date?))
    });
    let own = own.collect();
    warnings.extend(late.filter(|_| !doubted.is_empty()).map(|late| {
        let dates = listed(doubted, 3);
        format!(
            "the worksheet's due dates include {dates}, but [late] has {}; the later one counts for those students",
            late.due
        )
    }));
    own
}

fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

fn holds_time(text: &str) -> bool {
    pattern!(r"\d{4}.*\d ?[:.h時时시] ?\d\d").is_match(text)
}

fn read(text: &str) -> Stated {
    dates::read(text).map(Moment::end_of_minute).or(Moment::deadline(text).ok()).ok_or_else(|| text.to_owned())
}

/// In Moodle's worksheet, in any language, it is the middle one of three columns of dates that follow the status.
fn due_column(roster: &Roster) -> Option<usize> {
    let RosterKind::Moodle { grade, .. } = roster.kind else {
        return columns(&roster.rows[0], &headings::DUE).first().copied();
    };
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
        return Some(read(date.split(" - ").next()?.trim_matches([' ', '-'])));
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
