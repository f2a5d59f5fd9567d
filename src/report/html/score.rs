//! How one problem's score adds up: its cases, its checks and a gate.

use crate::grade::Step;
use crate::report::view::{CheckState, CheckView, WorkView};

pub struct Part<'a> {
    pub step: Step,
    /// The check's state in words, and the verdict whose colours it has.
    pub badge: Option<(&'static str, &'static str)>,
    /// What the check asks for.
    pub rule: Option<&'a str>,
    pub remark: Option<&'static str>,
}

/// There are none without checks, since the cases' score is then the whole.
pub fn parts<'a>(work: &WorkView<'a>) -> Vec<Part<'a>> {
    if work.checks.is_empty() {
        return Vec::new();
    }
    let step =
        Step { label: "cases".to_owned(), points: work.cases_score, out_of: Some(work.cases_max_score), comment: None };
    [Part { step, badge: None, rule: None, remark: None }].into_iter().chain(work.checks.iter().map(of_check)).collect()
}

fn of_check<'a>(check: &CheckView<'a>) -> Part<'a> {
    let class = match check.state {
        CheckState::Passed => "AC",
        CheckState::Failed => "WA",
        _ => "JE",
    };
    let is_unearned = check.state == CheckState::Passed && check.score.is_some_and(|score| score.0 < check.max_score.0);
    let remark = if check.gate && check.has_failed() {
        Some("This check is a gate: failing it makes the problem's score 0.")
    } else {
        is_unearned.then_some("Its points go only to a program that passes a case that is worth points.")
    };
    let (label, comment) = (check.name.to_owned(), check.message.map(str::to_owned));
    let step = Step { label, points: check.score, out_of: Some(check.max_score), comment };
    Part { step, badge: check.state.word().map(|word| (word, class)), rule: Some(check.rule), remark }
}
