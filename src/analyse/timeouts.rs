//! What a class's time-outs cost, and what a setting would have saved.

use super::pace;
use crate::model::{CaseResult, Millis, ProblemResult, Results, SubmissionResult, Verdict};

/// Time-outs are worth a word from this time, and from this share of the time of all runs.
const NOTICED: Millis = Millis(20e3);
const NOTICED_SHARE: f64 = 0.25;
/// A setting is worth naming if it leaves at most this share of their cost.
const WORTHWHILE: f64 = 0.75;
/// A lower limit leaves a run that earned points this many times its time.
const ROOM: f64 = 2.0;
/// The first time-out may be a large case's; the second makes a loop likely.
pub const MAX_TIMEOUTS: usize = 2;

/// Of one problem. Times are by the clock, added up over the jobs.
pub struct Timeouts<'a> {
    pub problem: &'a str,
    pub students: usize,
    pub runs: usize,
    pub cost: Millis,
    /// Of the time of all problems' runs.
    pub share: f64,
    pub lower_limit: Option<LowerLimit>,
    pub skipping: Option<Skipping>,
}

pub struct LowerLimit {
    /// Of the runs that earned something, divided by its language's factor.
    pub slowest_passed: Option<Millis>,
    /// Only a reference says how long a right program needs.
    pub suggested: Option<Suggested>,
}

pub struct Suggested {
    pub reference: Millis,
    pub limit: Millis,
    pub cost: Millis,
}

/// Under [`MAX_TIMEOUTS`].
pub struct Skipping {
    pub cost: Millis,
    /// The students who earned something on a case that would be skipped.
    pub losers: usize,
}

/// The problems whose time-outs held the judging up.
pub fn costly(results: &Results) -> Vec<Timeouts<'_>> {
    let cases = || results.submissions.iter().flat_map(|work| &work.cases);
    let (whole, lost) = (time_of(cases()), time_of(cases().filter(|case| is_timeout(case))));
    if lost < NOTICED || lost < whole.times(NOTICED_SHARE) {
        return Vec::new();
    }
    let all = results.problems.iter().map(|problem| of(problem, results, whole));
    all.filter(|timeouts| timeouts.cost >= lost.times(0.1)).collect()
}

fn of<'a>(problem: &'a ProblemResult, results: &Results, whole: Millis) -> Timeouts<'a> {
    let class: Vec<_> = results.submissions.iter().filter(|work| work.problem == problem.name).collect();
    let is_paid = |case: &&CaseResult| is_timeout(case) && !case.cached;
    let paid = || class.iter().flat_map(|work| &work.cases).filter(is_paid);
    let cost = time_of(paid());
    Timeouts {
        problem: &problem.name,
        students: class.iter().filter(|work| work.cases.iter().any(|case| is_paid(&case))).count(),
        runs: paid().count(),
        cost,
        share: cost.0 / whole.0,
        lower_limit: problem.time_limit_ms.and_then(|limit| lower_limit(limit, &class, cost)),
        skipping: Some(skipping(&class)).filter(|skipping| skipping.cost <= cost.times(WORTHWHILE)),
    }
}

/// Nothing, where right programs need most of the limit.
fn lower_limit(limit: Millis, class: &[&SubmissionResult], cost: Millis) -> Option<LowerLimit> {
    let passed = class.iter().flat_map(|work| {
        let factor = work.time_limit_ms.map_or(1.0, |own| limit.0 / own.0);
        work.cases.iter().filter(|case| has_earned(case)).map(move |case| case.cpu_ms.times(factor))
    });
    let slowest_passed = passed.reduce(Millis::max);
    let reference =
        class.iter().flat_map(|work| &work.cases).filter_map(|case| case.reference_cpu_ms).reduce(Millis::max);
    let needed = pace::ample(reference.unwrap_or_default()).max(slowest_passed.unwrap_or_default().times(ROOM));
    let lower = Millis((needed.0 / 1e3).ceil() * 1e3);
    let suggested =
        reference.map(|reference| Suggested { reference, limit: lower, cost: cost.times(lower.0 / limit.0) });
    (lower <= limit.times(WORTHWHILE)).then_some(LowerLimit { slowest_passed, suggested })
}

fn skipping(class: &[&SubmissionResult]) -> Skipping {
    let split = class.iter().map(|work| {
        let last = work.cases.iter().enumerate().filter(|(_, case)| is_timeout(case)).nth(MAX_TIMEOUTS - 1);
        work.cases.split_at(last.map_or(work.cases.len(), |(place, _)| place + 1))
    });
    Skipping {
        cost: time_of(split.clone().flat_map(|(run, _)| run).filter(|case| is_timeout(case))),
        losers: split.filter(|(_, skipped)| skipped.iter().any(has_earned)).count(),
    }
}

fn is_timeout(case: &CaseResult) -> bool {
    case.verdict == Verdict::Tle
}

fn has_earned(case: &CaseResult) -> bool {
    case.verdict == Verdict::Ac || case.score.is_some_and(|score| score.0 > 0.0)
}

/// A stored result cost nothing.
fn time_of<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Millis {
    Millis(cases.filter(|case| !case.cached).map(|case| case.wall_ms.0).sum())
}
