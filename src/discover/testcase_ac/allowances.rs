//! The further time and memory that Baekjoon gives to some languages.

use crate::model::{LanguageId, Problem, Size};

/// A language, the factor and the further milliseconds of its time, and the factor and the further MiB of its memory.
/// Python has PyPy's memory, since a source does not say under which of the two it was accepted.
const ALLOWANCES: [(&str, f64, f64, u64, u64); 7] = [
    ("python", 3.0, 2e3, 2, 128),
    ("java", 2.0, 1e3, 2, 16),
    ("kotlin", 2.0, 1e3, 2, 16),
    ("csharp", 2.0, 1e3, 2, 16),
    ("javascript", 3.0, 2e3, 2, 0),
    ("go", 1.0, 2e3, 1, 512),
    ("rust", 1.0, 0.0, 1, 16),
];

/// A runtime needs about this much to start, and Baekjoon makes exceptions for it that the metadata does not record.
const LEAST_WITH_RUNTIME: Size = Size::mib(128);

pub fn give_time(problem: &mut Problem, milliseconds: f64) {
    for (language, factor, further, ..) in ALLOWANCES {
        let factor = ((factor + further / milliseconds) * 100.0).ceil() / 100.0;
        if factor > 1.0 {
            problem.limits.time_factors.entry(language.into()).or_insert(factor);
        }
    }
}

/// A problem has one memory limit, so it gets the largest that any of `languages` has.
pub fn give_memory(problem: &mut Problem, languages: &[&LanguageId]) {
    let stated = problem.limits.memory;
    let used = ALLOWANCES.iter().filter(|(language, ..)| languages.iter().any(|id| id.as_str() == *language));
    let allowed = used.map(|&(.., factor, further)| {
        let memory = Size(stated.0.saturating_mul(factor)) + Size::mib(further);
        if factor > 1 { memory.max(LEAST_WITH_RUNTIME) } else { memory }
    });
    problem.limits.memory = allowed.max().unwrap_or(stated);
}
