//! What the marks make of a student, as the page is told it. `page/types.d.ts` has the shapes.

use serde_json::{Value, json};

use super::class::Class;
use super::store::Store;
use crate::files::paths;
use crate::grade::{self, Decision, DecisionKind, Entry, Grade};
use crate::model::{Place, SubmissionResult};

pub fn place(Place { file, cell, line }: &Place) -> Value {
    json!({ "file": file, "cell": cell, "line": line })
}

pub fn student(class: &Class<'_>, store: &Store, student: usize) -> Value {
    let grade = class.grade(student);
    let rows = store.marks.of_student(grade.id).iter().filter(|entry| !entry.is_blank());
    let steps = grade.corrections().into_iter().map(|step| json!([step.label, step.amount(), step.comment]));
    let mut state = class.disguise(student).all(json!({
        "index": student,
        "total": grade.total(),
        "max": grade.max_total(),
        "corrections": Vec::from_iter(steps),
        "remarks": Vec::from_iter(grade.remarks_on_time().chain(grade.notes().iter().filter(|_| !class.anonymous).cloned())),
        "works": Vec::from_iter(grade.submissions.iter().map(|each| work(&grade, each))),
        "rows": Vec::from_iter(rows.map(|entry| row(store, &grade, entry))),
        "decisions": Vec::from_iter(grade.decisions().iter().filter_map(decision)),
    }));
    (state["label"], state["name"]) = match class.anonymous {
        true => (json!(format!("Student {}", student + 1)), Value::Null),
        false => (json!(grade.id), json!(grade.name())),
    };
    state
}

fn work(grade: &Grade<'_>, work: &SubmissionResult) -> Value {
    let checks = work.checks.iter().map(|check| {
        json!({ "score": check.score, "passed": check.passed, "undecided": check.awaits_decision(), "message": check.message })
    });
    json!({
        "verdict": work.verdict,
        "uploaded": work.was_uploaded(),
        "isSet": work.set_score().is_some(),
        "score": grade.score(work),
        "casesScore": if work.checks.is_empty() { work.score.filter(|_| work.set_score().is_none()) } else { work.cases_score },
        "passed": work.passed(),
        "hash": grade::work_hash(work),
        "checks": Vec::from_iter(checks),
    })
}

fn row(store: &Store, grade: &Grade<'_>, entry: &Entry) -> Value {
    json!({
        "cells": *entry.cells,
        "problem": entry.problem,
        "check": entry.check,
        "case": entry.case,
        "comment_id": entry.comment_id,
        "at": entry.at.as_ref().map(place),
        "provisional": entry.provisional,
        "stale": grade::is_stale(entry, grade.submissions),
        "mine": store.is_own(entry),
        "marker": entry.signature(),
        "source": paths::file_name(&entry.place.file),
    })
}

/// A mark to give is no decision here: it is the desk's daily work.
fn decision(decision: &Decision<'_>) -> Option<Value> {
    let wanted = decision.wanted.iter().map(
        |wanted| json!({ "kind": wanted.column, "problem": wanted.cell("problem"), "check": wanted.cell("check") }),
    );
    // The other remedies speak of the marks file, for which the page has buttons.
    let remedy =
        Some(&decision.remedy).filter(|remedy| !remedy.contains("--marks") && decision.kind != DecisionKind::Stale);
    (decision.kind != DecisionKind::Mark).then(|| {
        json!({ "kind": decision.kind.label(), "what": decision.what, "remedy": remedy, "wanted": Vec::from_iter(wanted) })
    })
}
