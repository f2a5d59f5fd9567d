//! What work has earned while a mark or a decision on a check is awaited. It is shown, and is never a grade.

use crate::grade::Grade;
use crate::model::{Points, SubmissionResult};

/// The score, or else the points of the cases and of the checks that are settled.
pub fn score(grade: &Grade<'_>, work: &SubmissionResult) -> Option<Points> {
    grade.score(work).or_else(|| {
        let mut checks = work.checks.iter().zip(grade.rubric(work));
        let is_barred = checks.any(|(check, facts)| facts.gate && check.has_failed());
        let earned = work.checks.iter().filter_map(|check| check.score).chain([work.cases_score?]).sum();
        work.is_handed_in().then_some(if is_barred { Points(0.0) } else { earned })
    })
}

/// The total, or else what those scores come to after the penalty and the adjustments.
pub fn total(grade: &Grade<'_>) -> Option<Points> {
    grade.total().or_else(|| {
        let mut works = grade.submissions.iter().filter(|work| work.is_handed_in()).peekable();
        works.peek()?;
        let sum = works.map(|work| score(grade, work)).sum::<Option<Points>>()?;
        let penalty = grade.lateness().map_or(Some(Points(0.0)), |lateness| lateness.penalty(sum))?;
        Some(Points((sum.0 - penalty.0 + grade.adjusted_by().0).max(0.0)))
    })
}
