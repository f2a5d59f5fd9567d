//! Splits a run's work among shards.

use std::ops::Range;

use super::{Coverage, Plan};
use crate::model::{Digest, Shard, Work};

/// The submissions that this run judges, each with its cases.
///
/// All runs are laid end to end, submission after submission, and cut into equal stretches. So shards differ by at most
/// one run, and only a submission at a cut is built twice.
pub fn share(plan: &Plan<'_>) -> Vec<(usize, Range<usize>)> {
    let Shard { index, count } = plan.shard.unwrap_or(Shard { index: 1, count: 1 });
    let runs = plan.submissions.iter().map(|submission| match submission.work {
        Work::Settled(..) => 0,
        _ => plan.problems[submission.problem].cases.len(),
    });
    let total: usize = runs.clone().sum();
    let (from, to) = ((index - 1) * total / count, index * total / count);
    let mut start = 0;
    let part = |(place, length): (usize, usize)| {
        let own = from.saturating_sub(start)..to.saturating_sub(start).min(length);
        start += length;
        // What needs no run goes to the first shard.
        if length == 0 { (index == 1).then_some((place, 0..0)) } else { (!own.is_empty()).then_some((place, own)) }
    };
    runs.enumerate().filter_map(part).collect()
}

pub fn plan_digest(plan: &Plan<'_>) -> Digest {
    let entries = plan
        .submissions
        .iter()
        .map(|work| (&work.name, &plan.problems[work.problem].name, work.work.program().is_some()));
    Digest::of_value(&(entries.collect::<Vec<_>>(), plan.coverage == Coverage::Every))
}
