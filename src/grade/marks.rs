//! The teacher's marks, and how they enter the results.

use std::collections::HashMap;
use std::path::Path;

use super::markable::{Markable, Resolved};
use super::marks_sheet::{self, Due, Entry, RowPlace};
use super::ruling;
use crate::model::{Adjustment, Author, Error, LatePolicy, Result, Results, WithoutMarks, listed};

#[derive(Default)]
pub struct Marks {
    /// By the student's id. Every name in them is spelt as the results spell it.
    entries: HashMap<String, Vec<Entry>>,
    pub warnings: Vec<String>,
}

/// What two rows about one student both state, and differently.
fn conflict(one: &Entry, other: &Entry) -> Option<&'static str> {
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
fn is_copied(one: &Entry, other: &Entry) -> bool {
    let adjustment = |entry: &Entry| entry.points.filter(|_| entry.check.is_none() && entry.case.is_none());
    one.place.file != other.place.file
        && adjustment(one).is_some()
        && (adjustment(one), &one.problem, &one.comment) == (adjustment(other), &other.problem, &other.comment)
}

fn refuse_clashes(entry: &Entry, earlier: &[Entry]) -> Result<()> {
    for other in earlier {
        let RowPlace { file, row } = &other.place;
        let there =
            if *file == entry.place.file { format!("row {row}") } else { format!("row {row} of {}", file.display()) };
        if let Some(what) = conflict(other, entry) {
            return Err(
                Error::new(format!("{there} gives {} another {what}", entry.student)).fix("keep one of the two")
            );
        }
        if is_copied(other, entry) {
            return Err(Error::new(format!("{there} gives {} the same adjustment", entry.student))
                .fix("keep one of the two, or give them different comments if both are to count"));
        }
    }
    Ok(())
}

impl Marks {
    /// `path` is a file, or a folder of them.
    pub fn read(path: &Path, markable: &Markable<'_>) -> Result<Self> {
        let (mut entries, mut warnings) = (HashMap::<String, Vec<Entry>>::new(), Vec::new());
        let (mut workless, mut idle, mut unplaced) = (Vec::new(), Vec::new(), Vec::new());
        for mut entry in marks_sheet::read(path, &mut warnings)? {
            let resolved = markable.resolve(&mut entry).map_err(|error| error.within(&entry.place))?;
            if resolved != Resolved::Counts {
                unplaced.extend((resolved == Resolved::MaybeLeftOut).then(|| entry.place.clone()));
                (entry.check, entry.case, entry.comment) = (None, None, None);
                (entry.points, entry.set_score, entry.set_passed) = (None, None, None);
            }
            let earlier = entries.entry(entry.student.clone()).or_default();
            refuse_clashes(&entry, earlier).map_err(|error| error.within(&entry.place))?;
            let is_mark = (entry.check.is_some() || entry.case.is_some())
                && (entry.points.is_some() || entry.set_passed.is_some());
            if entry
                .problem
                .as_deref()
                .is_some_and(|problem| is_mark && !markable.handed_in.contains(&(&entry.student, problem)))
            {
                workless.push(entry.place.clone());
            }
            idle.extend(entry.due.filter(|_| markable.late.is_none()).map(|_| entry.place.clone()));
            earlier.push(entry);
        }
        let pointless = [
            (workless, "a mark counts for nothing where no work was handed in; `set_score` gives a score all the same"),
            (idle, "`due` changes nothing, since there is no [late] in ojgrade.toml"),
            (unplaced, "no problem that -p selects has that check or case, so the row is passed over"),
        ];
        for (places, what) in &pointless {
            for places in places.chunk_by(|a, b| a.file == b.file) {
                let rows = listed(places.iter().map(|place| place.row), 6);
                warnings.push(format!("{}: row {rows}: {what}", places[0].file.display()));
            }
        }
        Ok(Self { entries, warnings })
    }

    fn of_student(&self, id: &str) -> &[Entry] {
        self.entries.get(id).map_or(&[], Vec::as_slice)
    }

    /// Gives a student their extension and their time of submission.
    pub fn apply_times(&self, author: &mut Author, late: Option<&LatePolicy>) {
        let entries = self.of_student(&author.id);
        let Author { submitted, due, never_shortens, .. } = *author;
        let stated = author.without_marks.unwrap_or(WithoutMarks { submitted, due, never_shortens });
        let (submitted, due) =
            (entries.iter().find_map(|entry| entry.submitted), entries.iter().find_map(|entry| entry.due));
        author.submitted = submitted.or(stated.submitted);
        author.without_marks = (submitted.is_some() || due.is_some()).then_some(stated);
        (author.due, author.never_shortens, author.extension_seconds) = match due {
            Some(Due::At(due)) => (Some(due), false, None),
            Some(Due::AtLeast(due)) => (Some(due), true, None),
            Some(Due::Later(seconds)) => (stated.due, false, Some(seconds)),
            None => (stated.due, stated.never_shortens, None),
        };
        super::deadline::extend(author, late);
    }

    /// Replaces whatever marks the results hold.
    pub fn apply(&self, results: &mut Results) {
        for author in &mut results.authors {
            self.apply_times(author, results.late.as_ref());
            (author.adjustments, author.comments) = (Vec::new(), Vec::new());
            let is_about_total =
                |entry: &&Entry| entry.check.is_none() && entry.case.is_none() && entry.set_score.is_none();
            for entry in self.of_student(&author.id).iter().filter(is_about_total) {
                let (problem, comment) = (entry.problem.clone(), entry.comment.clone());
                match entry.points {
                    Some(points) => author.adjustments.push(Adjustment { points, problem, comment }),
                    None => author
                        .comments
                        .extend(comment.map(|text| problem.map(|name| format!("{name}: {text}")).unwrap_or(text))),
                }
            }
        }
        // Under --case there are no scores to change.
        for work in results.submissions.iter_mut().filter(|_| !results.filtered) {
            let problem = results.problems.iter().find(|problem| problem.name == work.problem);
            let Some((id, problem)) = work.author.as_deref().zip(problem) else { continue };
            let is_for_it = |entry: &&Entry| entry.problem.as_ref() == Some(&problem.name);
            ruling::apply(work, problem, &self.of_student(id).iter().filter(is_for_it).collect::<Vec<_>>());
        }
    }
}
