//! What the reference's runs say about a whole problem.

use super::{Kit, Material};
use crate::model::{Error, Millis, Problem, Result, TimeLimit, counted};

/// The problem's time limit. A derived one needs the materials of all its cases.
pub fn time_limit<'a>(problem: &Problem, kit: &Kit, materials: impl Iterator<Item = &'a Material>) -> Result<Millis> {
    let (factor, step) = match problem.limits.time {
        TimeLimit::Fixed(limit) => return Ok(limit),
        TimeLimit::Derived { factor, step } => (factor, step),
    };
    let context = format!("the time limit of {} comes from its reference", problem.name);
    if kit.reference.is_none() && kit.pacers.is_empty() {
        return Err(
            Error::new(format!("{context}, and it has none")).fix("give --time-limit, or a solver with --reference")
        );
    }
    let mut slowest = Millis(0.0);
    for material in materials {
        let notes = material.notes();
        if let Some(failure) = notes.reference_failure.as_ref().or(notes.obstacle.as_ref()) {
            return Err(Error::clone(failure).within(context));
        }
        slowest = slowest.max(material.pace);
    }
    Ok(step.times((slowest.0 * factor / step.0).ceil().max(1.0)))
}

/// How the reference falls short where stored answers let grading go on regardless.
pub fn reference_warnings<'a>(
    problem: &Problem,
    kit: &Kit,
    materials: impl Iterator<Item = &'a Material> + Clone,
) -> Vec<String> {
    let mut failures = materials.clone().filter_map(|material| material.notes().reference_failure.as_deref());
    let failed = failures.next().map(|first| match (failures.count(), &kit.reference) {
        (0, _) | (_, Some(Err(_))) => format!("{}: {}", problem.name, first.one_line()),
        (more, _) => format!("{}: {} (and it fails {} more)", problem.name, first.one_line(), counted(more, "case")),
    });
    let slowest = materials.filter_map(|material| material.reference_cpu).fold(Millis(0.0), Millis::max);
    let slow = match (problem.limits.time, &kit.reference) {
        (TimeLimit::Fixed(limit), Some(Ok(solver)))
            if slowest > limit.times(problem.time_factor(&solver.program.language)) =>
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
