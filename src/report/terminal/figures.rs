//! The figures that several tables show, and how much of everything is shown.

use crate::model::{Millis, Points, Results, Size, SubmissionResult, Verdict};
use crate::report::style::{self, paint};
use crate::report::table::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// One example of each fault.
    Brief,
    /// Every case and every failure.
    All,
}

/// "3 AC, 1 WA".
pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.sort();
    let counts = verdicts
        .chunk_by(|a, b| a == b)
        .map(|same| paint(style::of_verdict(same[0]), format!("{} {}", same.len(), same[0])));
    counts.collect::<Vec<_>>().join(", ")
}

pub fn passed(submission: &SubmissionResult) -> Cell {
    Cell::maybe((!submission.cases.is_empty()).then(|| format!("{}/{}", submission.passed(), submission.cases.len())))
}

pub fn slowest(submission: &SubmissionResult) -> Cell {
    Cell::maybe(submission.slowest().map(|case| case.cpu_ms))
}

pub fn memory(submission: &SubmissionResult) -> Cell {
    Cell::maybe(submission.peak_memory_kib().map(Size::from_kib))
}

/// The reference's time on its own slowest case of a problem.
pub fn reference_time(results: &Results, problem: &str) -> Option<Millis> {
    let cases = results
        .submissions
        .iter()
        .filter(|submission| submission.problem == problem)
        .flat_map(|submission| &submission.cases);
    cases.filter_map(|case| case.reference_cpu_ms).reduce(Millis::max)
}

/// A score that has no upper bound is recorded with a maximum of zero.
pub fn bound(most: Points) -> Option<Points> {
    (most.0 > 0.0).then_some(most)
}
