//! What the reference's runs say about a whole problem.

use super::{PreparedCase, ProblemPrograms};
use crate::model::{Error, Millis, Problem, Result, TimeLimit, counted};

/// The problem's time limit. A derived one needs all its cases prepared.
pub fn time_limit<'a>(
    problem: &Problem,
    programs: &ProblemPrograms,
    cases: impl Iterator<Item = &'a PreparedCase>,
) -> Result<Millis> {
    let (factor, step) = match problem.limits.time {
        TimeLimit::Fixed(limit) => return Ok(limit),
        TimeLimit::Derived { factor, step } => (factor, step),
    };
    let context = format!("the time limit of {} comes from its reference", problem.name);
    if programs.reference.is_none() && programs.pacers.is_empty() {
        return Err(
            Error::new(format!("{context}, and it has none")).fix("give --time-limit, or a solver with --reference")
        );
    }
    let mut slowest = Millis(0.0);
    for case in cases {
        let notes = case.notes();
        if let Some(failure) = notes.reference_failure.as_ref().or(notes.obstacle.as_ref()) {
            return Err(Error::clone(failure).within(context));
        }
        slowest = slowest.max(case.pace);
    }
    Ok(step.times((slowest.0 * factor / step.0).ceil().max(1.0)))
}

/// How the reference falls short where stored answers let grading go on regardless.
pub fn reference_warnings<'a>(
    problem: &Problem,
    programs: &ProblemPrograms,
    cases: impl Iterator<Item = &'a PreparedCase> + Clone,
) -> Vec<String> {
    let mut failures = cases.clone().filter_map(|case| case.notes().reference_failure.as_deref());
    let failed = failures.next().map(|first| match (failures.count(), &programs.reference) {
        (0, _) | (_, Some(Err(_))) => format!("{}: {}", problem.name, first.one_line()),
        (more, _) => format!("{}: {} (and it fails {} more)", problem.name, first.one_line(), counted(more, "case")),
    });
    let slowest = cases.filter_map(|case| case.reference_cpu).fold(Millis(0.0), Millis::max);
    let slow = match (problem.limits.time, &programs.reference) {
        (TimeLimit::Fixed(limit), Some(Ok(solver)))
            if slowest > limit.times(problem.time_factor(&solver.builds.own.language)) =>
        {
            Some(format!(
                "{}: the reference itself takes {slowest}, over the limit of {limit}; raise the limit",
                problem.name
            ))
        }
        _ => None,
    };
    failed.into_iter().chain(slow).collect()
}
