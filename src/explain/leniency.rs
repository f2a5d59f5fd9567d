//! Finds the settings that would accept a wrong output, by comparing it again under each.

use crate::compare::{Comparator, Remainder};
use crate::model::{Comparison, Leniency};

pub fn accepting(rules: &Comparison, answer: &[u8], output: &[u8]) -> Vec<Leniency> {
    let mut comparator = Comparator::default();
    let accepts = |leniency: &Leniency| {
        leniency.applied_to(rules).is_some_and(|rules| {
            matches!(comparator.remainder(&rules, &mut &*answer), Ok(Remainder::Something))
                && matches!(comparator.compare(&rules, &mut &*answer, &mut &*output), Ok(None))
        })
    };
    Leniency::ALL.into_iter().filter(accepts).collect()
}

/// Whether an answer is a drawing, whose spaces are its point.
pub fn is_drawing(answer: &str) -> bool {
    let lines = || answer.lines().map(str::trim_end).filter(|line| !line.is_empty());
    !answer.contains(char::is_alphanumeric)
        && lines().count() > 1
        && lines().any(|line| line.starts_with(' ') || line.contains("  "))
}
