//! Puts the grades into the results, so that the JSON holds the same totals as every other report.

use std::collections::HashMap;

use super::policy::Policy;
use super::student::{Grade, all};
use crate::model::{Lateness, Results, listed};

const UNTIMED: &str = "[late] takes nothing where the download has neither a time nor a late flag";
const SHORTENED: &str = "some students' own deadline is earlier than that of [late]";

/// Replaces what an earlier call recorded.
pub fn record(results: &mut Results, policy: Policy) {
    // A shard holds only some of a student's work.
    if results.shard.is_some() {
        return;
    }
    let grades = all(results, policy);
    let those = |are: &dyn Fn(&&Grade<'_>) -> bool| listed(grades.iter().filter(are).map(|grade| grade.id), 10);
    let untimed = those(&|grade| grade.lateness() == Some(Lateness::Unstated));
    let shortened =
        those(&|grade| grade.extension().zip(results.late.as_ref()).is_some_and(|(due, late)| late.later_by(due) < 0));
    let sums: HashMap<String, _> =
        grades.iter().map(|grade| (grade.id.to_owned(), (grade.total(), grade.penalty()))).collect();
    for author in &mut results.authors {
        (author.total, author.penalty) = sums.get(&author.id).copied().unwrap_or_default();
    }
    for (what, ids, fix) in [
        (UNTIMED, untimed, "give `submitted` in the --marks file"),
        (SHORTENED, shortened, "if that is not meant, correct their `due` in the --marks file"),
    ] {
        results.warnings.retain(|warning| !warning.starts_with(what));
        results.warnings.extend((!ids.is_empty()).then(|| format!("{what} ({ids}); {fix}")));
    }
}
