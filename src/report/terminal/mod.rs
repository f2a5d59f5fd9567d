//! Results as text for a terminal or a log.

mod changes;
mod class;
pub mod counterexample;
pub mod failure;
pub mod intake;
pub mod problems;
mod programs;
mod solvers;

use std::io::{self, Write};

use super::style::{self, DIM, paint};
use super::table::Cell;
use crate::grade::Grade;
use crate::model::{Command, Millis, Points, Results, Size, SubmissionResult, Verdict, counted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// One example of each fault.
    Brief,
    /// Every case and every failure.
    All,
}

/// `elapsed` is how long the judging took, if it has just happened.
pub fn write(
    results: &Results,
    grades: &[Grade<'_>],
    detail: Detail,
    elapsed: Option<Millis>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let summary = match results.command {
        Command::Run => programs::write(results, detail, out),
        Command::Grade => class::write(results, grades, detail, out),
        Command::Verify => solvers::write(results, detail, out),
    }?;
    let cases = || results.submissions.iter().flat_map(|submission| &submission.cases);
    let mut facts =
        vec![counted(cases().filter(|case| !matches!(case.verdict, Verdict::Skip | Verdict::Je)).count(), "run")];
    let special = [
        (cases().filter(|case| case.cached).count(), "reused"),
        (cases().filter(|case| case.retimed).count(), "timed again alone"),
    ];
    facts.extend(special.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    facts.extend(elapsed.map(|elapsed| elapsed.to_string()));
    facts.push(format!("sandbox {}", results.sandbox));
    writeln!(out, "{summary} {}", paint(DIM, format!("({})", facts.join(", "))))?;
    if !results.complete {
        let shard = results
            .shard
            .as_ref()
            .filter(|notes| notes.finished)
            .map(|notes| format!("This is shard {}; `ojgrade report` merges the shards.", notes.shard));
        writeln!(out, "{}", paint(style::DOUBT.bold(), shard.as_deref().unwrap_or("These results are incomplete.")))?;
    }
    results.changes.iter().try_for_each(|changes| changes::write(changes, detail, out))?;
    Ok(())
}

/// "3 AC, 1 WA".
fn tally(verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.sort();
    let counts = verdicts
        .chunk_by(|a, b| a == b)
        .map(|same| paint(style::of_verdict(same[0]), format!("{} {}", same.len(), same[0])));
    counts.collect::<Vec<_>>().join(", ")
}

fn passed(submission: &SubmissionResult) -> Cell {
    Cell::maybe((!submission.cases.is_empty()).then(|| format!("{}/{}", submission.passed(), submission.cases.len())))
}

fn slowest(submission: &SubmissionResult) -> Cell {
    Cell::maybe(submission.slowest().map(|case| case.cpu_ms))
}

fn memory(submission: &SubmissionResult) -> Cell {
    Cell::maybe(submission.peak_memory_kib().map(Size::from_kib))
}

/// The reference's time on its own slowest case of a problem.
fn reference_time(results: &Results, problem: &str) -> Option<Millis> {
    let cases = results
        .submissions
        .iter()
        .filter(|submission| submission.problem == problem)
        .flat_map(|submission| &submission.cases);
    cases.filter_map(|case| case.reference_cpu_ms).reduce(Millis::max)
}

/// A score that has no upper bound is recorded with a maximum of zero.
fn bound(most: Points) -> Option<Points> {
    (most.0 > 0.0).then_some(most)
}
