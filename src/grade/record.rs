//! Puts the grades into the results, so that the JSON holds the same totals as every other report.

use std::collections::HashMap;

use super::policy::Policy;
use super::student::all;
use crate::model::{Lateness, Results, listed};

const UNTIMED: &str = "[late] takes nothing where the download has neither a time nor a late flag";

/// Replaces what an earlier call recorded.
pub fn record(results: &mut Results, policy: Policy) {
    // A shard holds only some of a student's work.
    if results.shard.is_some() {
        return;
    }
    let grades = all(results, policy);
    let untimed =
        listed(grades.iter().filter(|grade| grade.lateness() == Some(Lateness::Unstated)).map(|grade| grade.id), 5);
    let sums: HashMap<String, _> =
        grades.iter().map(|grade| (grade.id.to_owned(), (grade.total(), grade.penalty()))).collect();
    for author in &mut results.authors {
        (author.total, author.penalty) = sums.get(&author.id).copied().unwrap_or_default();
    }
    results.warnings.retain(|warning| !warning.starts_with(UNTIMED));
    if !untimed.is_empty() {
        results.warnings.push(format!("{UNTIMED} ({untimed}); give `submitted` in the --marks file"));
    }
}
