//! Decides which cases are not worth running. It is told results in case order, so the job count cannot matter.

use super::Scheme;
use crate::model::{CaseResult, PassRule, Scoring, Verdict, counted};

#[derive(Clone, Copy, Debug)]
pub struct Skipping {
    pub max_timeouts: Option<usize>,
    /// Skip what can no longer change the score.
    pub decided_groups: bool,
}

pub struct Skipper<'a> {
    scheme: &'a Scheme,
    rules: Skipping,
    timeouts: usize,
    /// For each group: some case in it has not passed.
    flawed: Vec<bool>,
    /// For each group: nothing more can change its score.
    decided: Vec<bool>,
}

impl<'a> Skipper<'a> {
    pub fn new(scheme: &'a Scheme, rules: Skipping) -> Self {
        let none = vec![false; scheme.groups.len()];
        Self { scheme, rules, timeouts: 0, flawed: none.clone(), decided: none }
    }

    /// Why a case is skipped, if the results so far already say so. Later results never take that back.
    pub fn reason(&self, case: usize) -> Option<String> {
        if let Some(most) = self.rules.max_timeouts.filter(|&most| self.timeouts >= most) {
            return Some(format!("not run after {}", counted(most, "time-out")));
        }
        let name = |group: usize| &self.scheme.groups[group].group.name;
        self.scheme.around(case).filter(|_| self.rules.decided_groups).find_map(|group| {
            let required = self.scheme.groups[group].requires.iter().find(|&&required| self.flawed[required]);
            let unmet =
                required.map(|&required| format!("not run: its group requires {}, which did not pass", name(required)));
            unmet.or_else(|| {
                self.decided[group].then(|| format!("not run: the score of {} is already decided", name(group)))
            })
        })
    }

    /// Takes the next case's result, and replaces it if that case should not have run.
    pub fn settle(&mut self, case: usize, result: &mut CaseResult) {
        if let Some(reason) = self.reason(case) {
            *result = CaseResult::without_run(&result.name, Verdict::Skip, Some(reason));
        }
        if result.verdict == Verdict::Ac || result.score.is_none() {
            return;
        }
        self.timeouts += usize::from(result.verdict == Verdict::Tle);
        let (mut member_failed, mut member_scores_nothing) = (true, result.score.is_some_and(|score| score.0 <= 0.0));
        for index in self.scheme.around(case) {
            let group = &self.scheme.groups[index].group;
            let zeroed = match group.scoring {
                Scoring::All => member_failed,
                Scoring::Min | Scoring::Product => member_scores_nothing && group.passes_when != PassRule::Any,
                Scoring::Sum | Scoring::Max | Scoring::Average => false,
            };
            // What comes after a group has stopped is no part of its score.
            let zeroed = zeroed && !self.decided[index];
            self.flawed[index] = true;
            self.decided[index] |= zeroed || (member_failed && group.stop_at_failure);
            member_failed &= group.passes_when == PassRule::All && !group.ignored;
            member_scores_nothing = zeroed && !group.ignored;
        }
    }
}
