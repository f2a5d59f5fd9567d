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
    /// For each group: what in it can still change its score.
    open: Vec<Open>,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Everything,
    /// It has stopped at this inner group, whose score still counts in full.
    Only(usize),
    Nothing,
}

impl<'a> Skipper<'a> {
    pub fn new(scheme: &'a Scheme, rules: Skipping) -> Self {
        let count = scheme.groups.len();
        Self { scheme, rules, timeouts: 0, flawed: vec![false; count], open: vec![Open::Everything; count] }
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
            let decided = match self.open[group] {
                Open::Everything => false,
                Open::Only(inner) => self.scheme.around(case).all(|own| own != inner),
                Open::Nothing => true,
            };
            unmet.or_else(|| decided.then(|| format!("not run: the score of {} is already decided", name(group))))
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
        let mut inner = None;
        for index in self.scheme.around(case) {
            let group = &self.scheme.groups[index].group;
            let zeroed = match group.scoring {
                Scoring::All => member_failed && group.passes_when != PassRule::Any,
                Scoring::Min | Scoring::Product => member_scores_nothing && group.passes_when != PassRule::Any,
                Scoring::Sum | Scoring::Max | Scoring::Average => false,
            };
            // What comes after a group has stopped is no part of its score.
            let goes_on = self.open[index] == Open::Everything;
            let zeroed = zeroed && goes_on;
            self.flawed[index] = true;
            if zeroed {
                self.open[index] = Open::Nothing;
            } else if goes_on && member_failed && group.stop_at_failure {
                self.open[index] = inner.map_or(Open::Nothing, Open::Only);
            }
            inner = Some(index);
            member_failed &= group.passes_when == PassRule::All && !group.ignored;
            member_scores_nothing = zeroed && !group.ignored;
        }
    }
}
