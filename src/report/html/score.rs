//! How one problem's score adds up: its cases, its checks and a gate.

use super::page::Reader;
use crate::grade::Step;
use crate::model::{CheckFacts, CheckResult, SubmissionResult};

pub struct Part<'a> {
    pub step: Step,
    pub outcome: Option<Outcome>,
    /// What the check asks for.
    pub rule: Option<&'a str>,
    pub remark: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Passed,
    Failed,
    Unmade,
    Undecided,
    Awaited,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unmade => "not checked",
            Self::Undecided => "waits for the teacher",
            Self::Awaited => "no mark yet",
        }
    }

    /// It has the colours of this verdict.
    pub fn class(self) -> &'static str {
        match self {
            Self::Passed => "AC",
            Self::Failed => "WA",
            Self::Unmade | Self::Undecided | Self::Awaited => "JE",
        }
    }
}

/// There are none without checks, since the cases' score is then the whole.
pub fn parts<'a>(work: &SubmissionResult, facts: &'a [CheckFacts], reader: Reader) -> Vec<Part<'a>> {
    if work.checks.is_empty() {
        return Vec::new();
    }
    let step = Step {
        label: "cases".to_owned(),
        points: work.cases_score,
        out_of: Some(work.cases_max_score()),
        comment: None,
    };
    let checks = work.checks.iter().zip(facts).map(|(check, facts)| of_check(check, facts, reader));
    [Part { step, outcome: None, rule: None, remark: None }].into_iter().chain(checks).collect()
}

fn of_check<'a>(check: &CheckResult, facts: &'a CheckFacts, reader: Reader) -> Part<'a> {
    let outcome = match (check.passed, facts.manual) {
        (None, true) => Some(Outcome::Awaited),
        // A mark speaks for itself.
        (Some(_), true) => None,
        (None, false) if check.awaits_decision() => Some(Outcome::Undecided),
        (None, false) => Some(Outcome::Unmade),
        (Some(true), false) => Some(Outcome::Passed),
        (Some(false), false) => Some(Outcome::Failed),
    };
    let is_unearned =
        matches!(outcome, Some(Outcome::Passed)) && check.score.is_some_and(|score| score.0 < check.max_score.0);
    let remark = if facts.gate && check.has_failed() {
        Some("This check is a gate: failing it makes the problem's score 0.")
    } else {
        is_unearned.then_some("Its points go only to a program that passes a case that is worth points.")
    };
    let message = reader.message_of(check);
    let (label, comment) = (check.name.clone(), message.map(str::to_owned));
    let step = Step { label, points: check.score, out_of: Some(check.max_score), comment };
    Part { step, outcome, rule: Some(&facts.rule), remark }
}
