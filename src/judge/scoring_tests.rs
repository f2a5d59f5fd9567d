//! Scores, and the skipping that must never change them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scheme::Scheme;
use super::skipping::{Skipper, Skipping};
use crate::model::Verdict::{Ac, Je, Pc, Re, Skip, Tle, Wa};
use crate::model::{CaseResult, Group, PassRule, Points, Scoring, SubmissionResult, Verdict, Worth};

/// A problem's groups, and each case with its verdict.
#[derive(Clone, Debug)]
struct Sheet {
    groups: Vec<Group>,
    cases: Vec<(Worth, Verdict)>,
}

const NO_SKIPPING: Skipping = Skipping { max_timeouts: None, decided_groups: false };
const SKIPPING: Skipping = Skipping { max_timeouts: None, decided_groups: true };

fn group(name: &str, scoring: Scoring, points: f64) -> Group {
    Group { name: name.into(), scoring, points: Points(points), ..Group::default() }
}

impl Sheet {
    /// Each group with the verdicts of its cases, which get their points as they do from a problem.toml.
    fn of(groups: impl IntoIterator<Item = (Group, impl AsRef<[Verdict]>)>) -> Self {
        let mut sheet = Self { groups: Vec::new(), cases: Vec::new() };
        for (group, verdicts) in groups {
            let verdicts = verdicts.as_ref();
            let shares = if matches!(group.scoring, Scoring::Sum | Scoring::All) { verdicts.len() } else { 1 };
            let points = Points(group.points.0 / shares as f64);
            let worth = Worth { group: Some(group.name.clone()), points, ..Worth::default() };
            sheet.cases.extend(verdicts.iter().map(|&verdict| (worth.clone(), verdict)));
            sheet.groups.push(group);
        }
        sheet
    }

    /// `PC` earns half.
    fn judge(&self, rules: Skipping) -> SubmissionResult {
        let scheme = Scheme::new(&self.groups, self.cases.iter().map(|(worth, _)| worth));
        let (mut skipper, mut submission) = (Skipper::new(&scheme, rules), SubmissionResult::default());
        for (index, &(ref worth, verdict)) in self.cases.iter().enumerate() {
            let score = match verdict {
                Ac => Some(worth.points),
                Pc => Some(Points(worth.points.0 / 2.0)),
                Je | Skip => None,
                _ => Some(Points(0.0)),
            };
            let mut result = CaseResult { verdict, score, ..CaseResult::default() };
            skipper.settle(index, &mut result);
            submission.cases.push(result);
        }
        scheme.conclude(&mut submission);
        submission
    }

    fn score(&self) -> f64 {
        self.judge(NO_SKIPPING).score.unwrap().0
    }

    fn verdicts(&self, rules: Skipping) -> Vec<Verdict> {
        self.judge(rules).cases.iter().map(|case| case.verdict).collect()
    }
}

#[test]
fn each_rule_gives_its_own_score() {
    for (scoring, score) in [
        (Scoring::Sum, 40.0),
        (Scoring::All, 0.0),
        (Scoring::Min, 30.0),
        (Scoring::Max, 60.0),
        (Scoring::Average, 40.0),
        (Scoring::Product, 15.0),
    ] {
        assert_eq!(Sheet::of([(group("a", scoring, 60.0), [Pc, Ac, Pc])]).score(), score, "{scoring:?}");
    }
}

#[test]
fn equal_shares_add_up_to_exactly_the_whole() {
    for count in 1..=200 {
        assert_eq!(Sheet::of([(group("a", Scoring::Sum, 100.0), vec![Ac; count])]).score(), 100.0, "{count}");
    }
}

#[test]
fn the_verdict_is_the_first_failure_but_a_judge_error_outranks_it_and_leaves_no_score() {
    for (verdicts, whole) in
        [([Ac, Re, Wa], (Re, Some(Points(1.0)))), ([Wa, Je, Ac], (Je, None)), ([Ac, Skip, Ac], (Skip, None))]
    {
        let result = Sheet::of([(group("a", Scoring::Sum, 3.0), verdicts)]).judge(NO_SKIPPING);
        assert_eq!((result.verdict, result.score), whole);
    }
}

#[test]
fn a_requirement_holds_through_a_chain_and_partial_credit_does_not_meet_it() {
    let after = |name, required: &str| Group { requires: vec![required.into()], ..group(name, Scoring::Sum, 10.0) };
    let first = group("a", Scoring::Sum, 10.0);
    let sheet = Sheet::of([(first, [Pc]), (after("b", "a"), [Ac]), (after("c", "b"), [Ac])]);
    assert_eq!((sheet.score(), sheet.verdicts(SKIPPING)), (5.0, vec![Pc, Skip, Skip]));
}

#[test]
fn only_what_cannot_change_the_score_is_skipped() {
    let verdicts = |scoring, cases| Sheet::of([(group("a", scoring, 9.0), cases)]).verdicts(SKIPPING);
    assert_eq!(verdicts(Scoring::All, [Ac, Pc, Ac]), [Ac, Pc, Skip]);
    assert_eq!(verdicts(Scoring::Min, [Pc, Wa, Ac]), [Pc, Wa, Skip]);
    assert_eq!(verdicts(Scoring::Sum, [Wa, Wa, Ac]), [Wa, Wa, Ac]);
    assert_eq!(verdicts(Scoring::All, [Je, Ac, Ac]), [Je, Ac, Ac]);
}

#[test]
fn a_group_that_stops_at_a_failing_inner_group_lets_that_one_finish() {
    let outer = Group { stop_at_failure: true, ..group("outer", Scoring::Sum, 12.0) };
    let inner = |name| Group { parent: Some("outer".into()), ..group(name, Scoring::Sum, 6.0) };
    let sheet = Sheet::of([(outer, &[][..]), (inner("a"), &[Wa, Ac]), (inner("b"), &[Ac])]);
    assert_eq!((sheet.verdicts(SKIPPING), sheet.judge(SKIPPING).score), (vec![Wa, Ac, Skip], Some(Points(3.0))));
}

#[test]
fn time_outs_are_counted_across_groups() {
    let sheet = Sheet::of(["a", "b"].map(|name| (group(name, Scoring::Sum, 3.0), [Wa, Tle, Ac])));
    assert_eq!(sheet.verdicts(Skipping { max_timeouts: Some(2), ..NO_SKIPPING }), [Wa, Tle, Ac, Wa, Tle, Skip]);
}

fn any_verdicts() -> impl Strategy<Value = Vec<Verdict>> {
    prop::collection::vec(prop::sample::select(&[Ac, Ac, Ac, Pc, Wa][..]), 1..4)
}

/// Groups side by side, of which each may require an earlier one.
fn subtasks() -> impl Strategy<Value = Sheet> {
    let scoring = prop::sample::select(&[Scoring::Sum, Scoring::All, Scoring::Min, Scoring::Product][..]);
    prop::collection::vec((scoring, 0..50u8, 0..6usize, any_verdicts()), 1..5).prop_map(|rows| {
        Sheet::of(rows.into_iter().enumerate().map(|(index, (scoring, points, required, verdicts))| {
            let requires = (required < index).then(|| required.to_string()).into_iter().collect();
            (Group { requires, ..group(&index.to_string(), scoring, points.into()) }, verdicts)
        }))
    })
}

/// Groups inside each other, with the rules of a legacy Kattis package.
fn nested() -> impl Strategy<Value = Sheet> {
    let scoring = prop::sample::select(&[Scoring::Sum, Scoring::All, Scoring::Min, Scoring::Max, Scoring::Average][..]);
    let passes_when = prop::sample::select(&[PassRule::All, PassRule::All, PassRule::Any, PassRule::Always][..]);
    let row = (scoring, passes_when, any::<bool>(), prop::bool::weighted(0.1), 0..3usize, any_verdicts());
    prop::collection::vec(row, 1..6).prop_map(|rows| {
        let mut open: Vec<String> = Vec::new();
        Sheet::of(rows.into_iter().enumerate().map(|(index, row)| {
            let (scoring, passes_when, stop_at_failure, ignored, depth, verdicts) = row;
            open.truncate(depth);
            let (parent, name) = (open.last().cloned(), index.to_string());
            open.push(name.clone());
            (Group { parent, passes_when, stop_at_failure, ignored, ..group(&name, scoring, 12.0) }, verdicts)
        }))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default()
    })]

    #[test]
    fn skipping_changes_neither_the_score_nor_the_verdict(sheet in prop_oneof![subtasks(), nested()]) {
        let (whole, short) = (sheet.judge(NO_SKIPPING), sheet.judge(SKIPPING));
        prop_assert_eq!((short.score, short.verdict), (whole.score, whole.verdict));
    }

    #[test]
    fn each_case_that_is_mended_keeps_or_raises_the_score_up_to_the_maximum(mut sheet in subtasks()) {
        prop_assert!(sheet.score() >= 0.0);
        for case in 0..sheet.cases.len() {
            let before = sheet.score();
            sheet.cases[case].1 = Ac;
            prop_assert!(sheet.score() >= before);
        }
        prop_assert_eq!(sheet.score(), sheet.groups.iter().map(|group| group.points.0).sum::<f64>());
    }
}
