//! A rubric check, as far as a reader may know it.

use super::case::Reader;
use crate::model::{CheckFacts, CheckResult, Points};

pub struct CheckView<'a> {
    pub name: &'a str,
    /// What it asks for.
    pub rule: &'a str,
    pub gate: bool,
    pub state: CheckState,
    pub score: Option<Points>,
    pub max_score: Points,
    pub message: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckState {
    Passed,
    Failed,
    Unmade,
    Undecided,
    AwaitsMark,
    Marked,
}

impl<'a> CheckView<'a> {
    pub(super) fn new(check: &'a CheckResult, facts: &'a CheckFacts, reader: Reader) -> Self {
        let state = match (check.passed, facts.manual) {
            (Some(false), _) => CheckState::Failed,
            (Some(true), false) => CheckState::Passed,
            (Some(true), true) => CheckState::Marked,
            (None, true) => CheckState::AwaitsMark,
            (None, false) if check.awaits_decision() => CheckState::Undecided,
            (None, false) => CheckState::Unmade,
        };
        Self {
            name: &check.name,
            rule: &facts.rule,
            gate: facts.gate,
            state,
            score: check.score,
            max_score: check.max_score,
            message: if reader == Reader::Teacher { check.message.as_deref() } else { check.told_to_students() },
        }
    }

    pub fn has_failed(&self) -> bool {
        self.state == CheckState::Failed
    }
}

impl CheckState {
    /// A mark speaks for itself.
    pub fn word(self) -> Option<&'static str> {
        Some(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unmade => "not checked",
            Self::Undecided => "waits for the teacher",
            Self::AwaitsMark => "no mark yet",
            Self::Marked => return None,
        })
    }
}
