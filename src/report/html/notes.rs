//! What was found at the lines of a program.

use std::collections::HashSet;

use super::listing::{Note, NoteKind};
use crate::model::{FirstError, LineComment, Place, Verdict, Warning};
use crate::report::view::{CaseView, CheckView, Spot, WorkView};

impl Note {
    pub fn of_error(error: &FirstError) -> Self {
        let place = error.place();
        Self { place, kind: NoteKind::Error, title: "Does not compile".to_owned(), text: error.text.clone() }
    }

    pub fn of_comment(comment: &LineComment) -> Self {
        let cost = comment.points.map(|points| match &comment.check {
            Some(check) => format!(" ({} for {check})", points.signed()),
            None => format!(" ({})", points.signed()),
        });
        let title = format!("Your teacher{}", cost.unwrap_or_default());
        Self { place: comment.place(), kind: NoteKind::Comment, title, text: comment.text.clone() }
    }

    fn of_warning(warning: &Warning) -> Self {
        let place = Place { file: warning.file.clone(), cell: None, line: warning.line };
        Self { place, kind: NoteKind::Warning, title: "The compiler warns".to_owned(), text: warning.text.clone() }
    }

    /// One for each line of the spot, and at least one. `exists` tells whether the source has a line.
    pub fn of_spot(spot: &Spot, exists: impl Fn(&Place) -> bool) -> Vec<Self> {
        let at = |line| Place { line, ..spot.place.clone() };
        let note = |place, kind, text: &str| {
            let title = if text.is_empty() { "" } else { "Look here" };
            Self { place, kind, title: title.to_owned(), text: text.to_owned() }
        };
        let (first, before) = (spot.place.line, at(spot.place.line.saturating_sub(1)));
        match spot.lines {
            0 if !exists(&spot.place) && exists(&before) => {
                vec![note(before, NoteKind::GapBelow, "something is missing after this line.")]
            }
            0 => vec![note(at(first), NoteKind::GapAbove, "something is missing just before this line.")],
            count => {
                let said = if count == 1 { "this line needs a change." } else { "these lines need a change." };
                let line = |offset| at(first.saturating_add(offset));
                let text = |offset| if offset + 1 == count { said } else { "" };
                (0..count).map(|offset| note(line(offset), NoteKind::Fix, text(offset))).collect()
            }
        }
    }

    fn of_cause(case: &CaseView<'_>) -> Option<Self> {
        let cause = case.cause.as_ref()?;
        let (kind, title) = match case.verdict {
            Verdict::Ac => (NoteKind::Warning, format!("Passes {} by luck", case.title)),
            _ => (NoteKind::Error, format!("Fails {}", case.title)),
        };
        Some(Self { place: cause.place.clone()?, kind, title, text: cause.text.clone() })
    }

    /// A check's message, and so a linter's, names places as `file:line` or as `file, cell 3, line 2`.
    pub fn of_check(work: &WorkView<'_>, check: &CheckView<'_>) -> Vec<Self> {
        let note = |said: &str| {
            let (place, text) = work.sources.iter().find_map(|source| place_in(said, &source.name))?;
            let title = format!("Fails the check {}", check.name);
            Some(Self { place, kind: NoteKind::Error, title, text: text.to_owned() })
        };
        check.message.unwrap_or_default().lines().filter_map(note).collect()
    }
}

/// The place, and what is said of it.
fn place_in<'a>(said: &'a str, file: &str) -> Option<(Place, &'a str)> {
    let (before, after, cell) = match said.split_once(&format!("{file}, cell ")) {
        Some((before, after)) => {
            let (cell, after) = after.split_once(", line ")?;
            (before, after, Some(cell.parse().ok()?))
        }
        None => said.split_once(&format!("{file}:")).map(|(before, after)| (before, after, None))?,
    };
    let before = before.trim_end_matches("./");
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = after[..after.len() - rest.len()].parse().ok().filter(|_| before.is_empty() || before.ends_with(' '))?;
    let without_column = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':').trim_start();
    Some((Place { file: file.to_owned(), cell, line }, if before.is_empty() { without_column } else { said }))
}

/// Of the cases that go wrong in one way at one line, only the most telling gets a note.
pub fn all(work: &WorkView<'_>) -> Vec<Note> {
    let mut cases = Vec::from_iter(work.cases.iter().filter(|case| case.cause.is_some()));
    cases.sort_by_key(|case| (case.verdict == Verdict::Ac, case.rank()));
    let mut seen = HashSet::new();
    let causes = cases.into_iter().filter_map(|case| {
        let (note, kind) = (Note::of_cause(case)?, case.cause.as_ref()?.kind);
        seen.insert((note.place.clone(), kind)).then_some(note)
    });
    let checks = work.failed_checks().flat_map(|check| Note::of_check(work, check));
    let error = work.first_error.map(Note::of_error);
    error.into_iter().chain(causes).chain(work.warnings.iter().map(Note::of_warning)).chain(checks).collect()
}
