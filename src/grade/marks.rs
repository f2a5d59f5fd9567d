//! The teacher's marks, and how they enter the results.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::bank::Bank;
use super::markable::{HandedIn, Markable, Resolved};
use super::marks_files::MarksFiles;
use super::marks_sheet::{self, Due, Entry, RowPlace};
use super::ruling;
use super::sifting::{conflict, is_copied, sift};
use crate::model::{Adjustment, Author, Error, LatePolicy, LineComment, Result, Results, WithoutMarks, listed};

#[derive(Default)]
pub struct Marks {
    /// By the student's id. Every name in them is spelt as the results spell it.
    entries: HashMap<String, Vec<Entry>>,
    pub bank: Bank,
    pub warnings: Vec<String>,
}

/// Between unsigned rows a contradiction is a slip. Between markers it is part of the work, and only holds up a total.
fn refuse_clashes(entry: &Entry, earlier: &[Entry]) -> Result<()> {
    let is_unsigned = |entry: &Entry| entry.marker.is_none() && entry.work_hash.is_none();
    for other in earlier.iter().filter(|other| is_unsigned(other) && is_unsigned(entry)) {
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
        Self::of(&MarksFiles::read(path)?, markable)
    }

    pub fn of(files: &MarksFiles, markable: &Markable<'_>) -> Result<Self> {
        let (mut entries, mut warnings) = (HashMap::<String, Vec<Entry>>::new(), files.warnings.clone());
        let (mut idle, mut unplaced) = (Vec::new(), Vec::new());
        let mut rows = Vec::new();
        for (file, bytes) in &files.sheets {
            rows.extend(marks_sheet::read(&file.as_path().into(), bytes, &mut warnings)?);
        }
        // A file that only has the bank's name, and that no row uses, stands in nobody's way.
        let bank = files.bank.as_ref().map(|bytes| Bank::read(&files.bank_path, bytes));
        let is_used = rows.iter().any(|row| row.comment_id.is_some());
        let bank = bank.filter(|bank| is_used || bank.is_ok()).transpose()?.unwrap_or_default();
        let mut all = Vec::new();
        for row in rows {
            let place = row.place.clone();
            all.extend(bank.expand(row).map_err(|error| error.within(place))?);
        }
        let ids: HashSet<&str> = markable.students.iter().map(|student| student.id.as_str()).collect();
        for mut entry in all {
            if !ids.contains(entry.student.as_str()) {
                entry.student = markable.student(&entry.student).map_err(|error| error.within(&entry.place))?;
            }
            let resolved = markable.resolve(&mut entry).map_err(|error| error.within(&entry.place))?;
            if resolved != Resolved::Counts {
                (entry.comment_id, entry.comment_points) = (None, None);
                unplaced.extend((resolved == Resolved::MaybeLeftOut).then(|| entry.place.clone()));
                (entry.check, entry.case, entry.comment) = (None, None, None);
                (entry.points, entry.set_score, entry.set_passed) = (None, None, None);
            }
            let earlier = entries.entry(entry.student.clone()).or_default();
            refuse_clashes(&entry, earlier).map_err(|error| error.within(&entry.place))?;
            idle.extend(entry.due.filter(|_| markable.late.is_none()).map(|_| entry.place.clone()));
            earlier.push(entry);
        }
        let mut marks = Self { entries, bank, warnings };
        markable.handed_in.iter().for_each(|handed_in| marks.warn_of_workless(handed_in));
        marks.warn(&idle, "`due` changes nothing, since there is no [late] in ojgrade.toml");
        marks.warn(&unplaced, "no problem that -p selects has that check or case, so the row is passed over");
        Ok(marks)
    }

    pub fn warn_of_workless(&mut self, handed_in: &HandedIn<'_>) {
        let is_workless = |entry: &&Entry| {
            let is_mark = (entry.check.is_some() || entry.case.is_some()) && entry.is_mark();
            entry.problem.as_deref().is_some_and(|problem| is_mark && !handed_in.contains(&(&entry.student, problem)))
        };
        let mut places =
            Vec::from_iter(self.entries.values().flatten().filter(is_workless).map(|entry| entry.place.clone()));
        places.sort_by_key(|place| (place.file.clone(), place.row));
        let what = "a mark counts for nothing where no work was handed in; `set_score` gives a score all the same";
        self.warn(&places, what);
    }

    fn warn(&mut self, places: &[RowPlace], what: &str) {
        for places in places.chunk_by(|a, b| a.file == b.file) {
            let rows = listed(places.iter().map(|place| place.row), 6);
            self.warnings.push(format!("{}: row {rows}: {what}", places[0].file.display()));
        }
    }

    pub fn of_student(&self, id: &str) -> &[Entry] {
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
        self.apply_to(results, |_| true);
    }

    /// The same, for some of the students.
    pub fn apply_to(&self, results: &mut Results, is_meant: impl Fn(&Author) -> bool) {
        let mut works: HashMap<String, _> = HashMap::new();
        for own in results.submissions.chunk_by_mut(|a, b| a.author == b.author) {
            works.extend(own[0].author.clone().map(|id| (id, own)));
        }
        for author in results.authors.iter_mut().filter(|author| is_meant(author)) {
            self.apply_times(author, results.late.as_ref());
            let own = works.remove(&author.id).unwrap_or_default();
            let entries;
            (entries, author.open_marks) = sift(self.of_student(&author.id), own);
            add_comments(author, &entries);
            // Under --case there are no scores to change.
            for work in own.iter_mut().filter(|_| !results.filtered) {
                let Some(problem) = results.problems.iter().find(|problem| problem.name == work.problem) else {
                    continue;
                };
                let is_for_it = |entry: &&Entry| entry.problem.as_ref() == Some(&problem.name);
                ruling::apply(work, problem, &Vec::from_iter(entries.iter().copied().filter(is_for_it)));
            }
        }
    }
}

/// Replaces a student's adjustments and comments.
fn add_comments(author: &mut Author, entries: &[&Entry]) {
    (author.adjustments, author.comments) = (Vec::new(), Vec::new());
    for entry in entries.iter().filter(|entry| entry.is_about_total()) {
        let (problem, comment) = (entry.problem.clone(), entry.placed_comment());
        match entry.points.or(entry.comment_points) {
            Some(points) => author.adjustments.push(Adjustment { points, problem, comment }),
            None => author
                .comments
                .extend(comment.map(|text| problem.map(|name| format!("{name}: {text}")).unwrap_or(text))),
        }
    }
    let at_line = |entry: &&Entry| {
        let (place, text) = entry.at.clone().zip(entry.comment.clone())?;
        Some(LineComment {
            problem: entry.problem.clone(),
            check: entry.check.clone(),
            file: place.file,
            cell: place.cell,
            line: place.line,
            points: entry.comment_points.or(entry.points.filter(|_| entry.is_about_total())),
            text,
        })
    };
    author.line_comments = entries.iter().filter_map(at_line).collect();
}
