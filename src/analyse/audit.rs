//! What `verify` finds wrong with the problems themselves.

use std::collections::HashMap;

use crate::model::{ProblemResult, Results, SubmissionResult, Verdict, counted, listed};

/// Adds each problem's faults, and warnings, to complete results.
pub fn audit(results: &mut Results) {
    for problem in &mut results.problems {
        add_reference_times(problem, &mut results.submissions);
        let solvers: Vec<&SubmissionResult> =
            results.submissions.iter().filter(|solver| solver.problem == problem.name).collect();
        // Somebody else's problem only lends its tests, and its flaws are not the user's to mend.
        let has_only_guests = solvers.iter().all(|solver| solver.path != problem.reference);
        if problem.answers_by_reference && problem.reference.is_some() && !solvers.is_empty() && has_only_guests {
            continue;
        }
        results.warnings.extend(duplicates(problem).into_iter().chain(tight_limit(problem, &solvers)));
        let unchecked = unchecked_cases(problem, &solvers);
        if solvers.is_empty() {
            problem.faults.push(format!(
                "it has no solver to verify; add one in reference/{}/ or beside its cases",
                problem.name
            ));
        } else if unchecked == problem.cases.len() && !problem.answers_by_reference {
            problem.faults.push(
                "nothing is checked: every answer is the solver's own output; write them with `ojgrade answers` \
                and read them, or add a second solver"
                    .to_owned(),
            );
        } else if unchecked > 0 {
            let cases = counted(unchecked, "case");
            results
                .warnings
                .push(format!("{}: {cases} unchecked, since the only answer is the solver's own output", problem.name));
        }
    }
}

/// The cases whose answer is the reference's output, and on which no other correct solver has run.
fn unchecked_cases(problem: &ProblemResult, solvers: &[&SubmissionResult]) -> usize {
    let others = solvers.iter().filter(|solver| solver.path != problem.reference && solver.is_declared_correct());
    let second_opinion = |index: usize| {
        others.clone().any(|solver| solver.cases.get(index).is_some_and(|case| case.verdict != Verdict::Skip))
    };
    problem
        .cases
        .iter()
        .enumerate()
        .filter(|(index, case)| case.answer_from_reference && !second_opinion(*index))
        .count()
}

/// Under `verify` the reference is judged like any solver, and that run gives the time to compare with.
fn add_reference_times(problem: &ProblemResult, submissions: &mut [SubmissionResult]) {
    let reference = submissions
        .iter()
        .find(|submission| submission.problem == problem.name && submission.path == problem.reference);
    let cases = reference.into_iter().flat_map(|reference| &reference.cases);
    let times: Vec<_> = cases.map(|case| (case.verdict == Verdict::Ac).then_some(case.cpu_ms)).collect();
    for submission in submissions.iter_mut().filter(|submission| submission.problem == problem.name) {
        submission
            .cases
            .iter_mut()
            .zip(&times)
            .for_each(|(case, time)| case.reference_cpu_ms = time.or(case.reference_cpu_ms));
    }
}

/// Groups often share cases on purpose, so only twins within one group count. So do only those that run and check alike.
fn duplicates(problem: &ProblemResult) -> Option<String> {
    let mut first_with = HashMap::new();
    let twins = problem.cases.iter().filter_map(|case| {
        let first = *first_with
            .entry((case.input_hash?, case.setup_hash, case.checking_hash, &case.worth.group))
            .or_insert(&case.name);
        (*first != case.name).then(|| format!("{} = {first}", case.name))
    });
    Some(listed(twins, 5))
        .filter(|twins| !twins.is_empty())
        .map(|twins| format!("{}: duplicate inputs: {twins}", problem.name))
}

/// A correct solver that needs over half the limit will fail on a slower machine.
fn tight_limit(problem: &ProblemResult, solvers: &[&SubmissionResult]) -> Option<String> {
    let passing = solvers.iter().filter(|solver| solver.is_declared_correct() && solver.verdict == Verdict::Ac);
    let timed = passing.filter_map(|solver| Some((solver, solver.slowest()?.cpu_ms, solver.time_limit_ms?)));
    let (solver, time, limit) = timed.max_by(|a, b| (a.1.0 / a.2.0).total_cmp(&(b.1.0 / b.2.0)))?;
    (time.times(2.0) > limit).then(|| {
        format!(
            "{}: the time limit of {limit} is too close to the {time} that {} takes; twice that is safe",
            problem.name, solver.name
        )
    })
}
