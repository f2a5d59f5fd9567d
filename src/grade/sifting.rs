//! Which of a student's rows count: not those about work that has changed since, nor those that contradict each other.

use super::marks_sheet::{Entry, RowPlace};
use crate::files::paths;
use crate::model::{Digest, OpenMark, OpenMarkKind, SubmissionResult};

/// Of the student's own files. The letter keeps a spreadsheet from taking it for a number.
pub fn work_hash(work: &SubmissionResult) -> String {
    let mut hashes = Vec::from_iter(work.sources.iter().filter(|file| file.own).map(|file| file.hash));
    hashes.sort_unstable();
    format!("w{}", &Digest::of_value(&hashes).to_string()[..12])
}

/// Whether the row was written about other work than `works` now has.
pub fn is_stale(entry: &Entry, works: &[SubmissionResult]) -> bool {
    let work = works.iter().find(|work| entry.problem.as_ref() == Some(&work.problem));
    entry.work_hash.as_ref().zip(work).is_some_and(|(seen, work)| !seen.eq_ignore_ascii_case(&work_hash(work)))
}

/// What two rows about one student both state, and differently.
pub fn conflict(one: &Entry, other: &Entry) -> Option<&'static str> {
    fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.zip(b).is_some_and(|(a, b)| a != b)
    }
    let is_alike = (&one.problem, &one.check, &one.case) == (&other.problem, &other.check, &other.case);
    let clashes = [
        (is_alike && (one.check.is_some() || one.case.is_some()) && differ(one.points, other.points), "mark"),
        (is_alike && differ(one.set_score, other.set_score), "`set_score`"),
        (is_alike && differ(one.set_passed, other.set_passed), "`set_passed`"),
        (differ(one.submitted, other.submitted), "`submitted`"),
        (differ(one.due, other.due), "`due`"),
    ];
    clashes.into_iter().find(|(clashes, _)| *clashes).map(|(_, what)| what)
}

/// An adjustment that two files of a folder both hold would count twice, and one of them is likely to be a copy.
pub fn is_copied(one: &Entry, other: &Entry) -> bool {
    let adjustment = |entry: &Entry| entry.points.filter(|_| entry.is_about_total());
    one.place.file != other.place.file
        && adjustment(one).is_some()
        && (adjustment(one), &one.problem, &one.comment) == (adjustment(other), &other.problem, &other.comment)
}

impl Entry {
    /// Its `marker`, or else the name of its file.
    pub fn signature(&self) -> String {
        self.marker.clone().unwrap_or_else(|| paths::stem(&self.place.file))
    }

    fn has_subject_of(&self, other: &Self) -> bool {
        (&self.problem, &self.check, &self.case, self.set_score.is_some())
            == (&other.problem, &other.check, &other.case, other.set_score.is_some())
    }

    fn subject(&self) -> String {
        match self.check.as_ref().or(self.case.as_ref()) {
            Some(name) => format!("`{name}`"),
            None if self.set_score.is_some() => "the score".to_owned(),
            None => "an adjustment".to_owned(),
        }
    }

    fn stated(&self, what: &str) -> String {
        let value = self.cells.get(if what == "mark" { "points" } else { what.trim_matches('`') });
        let RowPlace { file, row } = &self.place;
        let value = value.map_or("", String::as_str);
        format!("{} gives {value} ({}, row {row})", self.signature(), paths::file_name(file))
    }
}

/// The rows that count, and what keeps the total blank.
pub fn sift<'a>(entries: &'a [Entry], works: &[SubmissionResult]) -> (Vec<&'a Entry>, Vec<OpenMark>) {
    let (stale, mut fresh): (Vec<&Entry>, Vec<_>) = entries.iter().partition(|entry| is_stale(entry, works));
    let (mut open, mut disputed) = (Vec::new(), Vec::<&Entry>::new());
    // A score that the teacher has set stands for all the cases and checks.
    let is_moot = |entry: &Entry| {
        (entry.check.is_some() || entry.case.is_some())
            && fresh.iter().any(|other| other.set_score.is_some() && other.problem == entry.problem)
    };
    for (place, entry) in entries.iter().enumerate() {
        for other in &entries[..place] {
            let Some(what) = conflict(other, entry).or(is_copied(other, entry).then_some("mark")) else { continue };
            let is_time = matches!(what, "`due`" | "`submitted`");
            if !is_time && (is_stale(entry, works) || is_stale(other, works) || is_moot(entry)) {
                continue;
            }
            let subject = if is_time { what.to_owned() } else { entry.subject() };
            let what = format!("two rows are about {subject}: {}, and {}", other.stated(what), entry.stated(what));
            open.push(OpenMark {
                kind: OpenMarkKind::Disputed,
                problem: entry.problem.clone().filter(|_| !is_time),
                what,
            });
            disputed.extend([entry, other].into_iter().filter(|_| !is_time));
        }
    }
    for entry in stale.into_iter().filter(|entry| entry.is_mark() && !is_moot(entry)) {
        let renews = |other: &&Entry| {
            other.has_subject_of(entry)
                && other.is_mark()
                && !other.provisional
                && (!entry.is_about_total() || other.work_hash.is_some())
        };
        let what = format!("the work has changed since {} was marked", entry.subject());
        let mark = OpenMark { kind: OpenMarkKind::Stale, problem: entry.problem.clone(), what };
        open.extend((!fresh.iter().any(renews) && !open.contains(&mark)).then_some(mark));
    }
    fresh.retain(|entry| !(entry.is_mark() && disputed.iter().any(|other| other.has_subject_of(entry))));
    // A comment of the bank counts once at each place, and is confirmed if any row confirms it.
    fresh.sort_by_key(|entry| entry.provisional);
    let mut counted: Vec<&Entry> = Vec::new();
    for entry in fresh {
        let repeats = |other: &&Entry| {
            (&other.comment_id, &other.problem, &other.at) == (&entry.comment_id, &entry.problem, &entry.at)
        };
        if entry.comment_id.is_none() || !counted.iter().any(repeats) {
            counted.push(entry);
        }
    }
    (counted, open)
}
