//! A student's files and what judging found in them. No mark changes any of this.

use askama::Template;
use serde_json::{Value, json};

use super::class::Class;
use super::{document, state};
use crate::model::{Fix, SubmissionResult, Verdict};
use crate::report::html::{Failure, notes_on};
use crate::report::view::{GradeView, WorkView};

/// The page asks for any further file when the marker opens it.
const FILES_SENT: usize = 8;
const FAILURES_EXPLAINED: usize = 10;

pub fn of(class: &Class<'_>, student: usize) -> Value {
    let grade = class.grade(student);
    let files = class.students[student].files.iter().enumerate().map(|(number, file)| {
        let blocks = (number == 0 || (number < FILES_SENT && file.judged.is_some()))
            .then(|| document::blocks(class, student, number));
        json!({ "file": file.name, "problem": file.judged.as_ref().map(|(problem, _)| problem), "blocks": blocks })
    });
    let view = GradeView::for_teacher(&class.results, &grade);
    let works = view.works.iter().zip(grade.submissions).map(|(view, work)| findings(view, work));
    class.disguise(student).all(json!({ "files": Vec::from_iter(files), "works": Vec::from_iter(works) }))
}

fn findings(view: &WorkView<'_>, work: &SubmissionResult) -> Value {
    let notes = notes_on(view).into_iter().map(|note| {
        json!({ "at": state::place(&note.place), "kind": note.kind.class(), "title": note.title, "text": note.text })
    });
    let mut failing = Vec::from_iter(
        view.cases.iter().zip(&work.cases).filter(|(case, _)| !matches!(case.verdict, Verdict::Ac | Verdict::Skip)),
    );
    failing.sort_by_key(|(case, _)| case.rank());
    let failures = failing.iter().enumerate().map(|(place, (case, result))| {
        let run = case.run.as_ref().filter(|_| place < FAILURES_EXPLAINED);
        let html = run.and_then(|run| Failure::new(run).render().ok());
        json!({ "title": case.title, "case": result.name, "verdict": case.verdict, "max": case.max_score, "html": html })
    });
    json!({
        "message": view.message,
        "notes": Vec::from_iter(work.fix.iter().flat_map(|fix| fix_notes(fix)).chain(notes)),
        "smallest": view.example.as_ref().and_then(|example| Failure::new(&example.run).render().ok()),
        "failures": Vec::from_iter(failures),
    })
}

fn fix_notes(fix: &Fix) -> impl Iterator<Item = Value> {
    fix.edits.iter().map(|edit| {
        let title = format!("Fix: {}", edit.kind);
        json!({ "at": state::place(&edit.place()), "kind": "fix", "title": title, "before": edit.before, "after": edit.after })
    })
}
