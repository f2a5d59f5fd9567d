//! What `verify` finds wrong with the problems themselves.

use crate::model::{ProblemResult, Results, SubmissionResult, Verdict, counted};

/// Adds each problem's faults, and warnings, to complete results.
pub fn audit(results: &mut Results) {
    for problem in &mut results.problems {
        let solvers: Vec<&SubmissionResult> =
            results.submissions.iter().filter(|solver| solver.problem == problem.name).collect();
        let unchecked = unchecked_cases(problem, &solvers);
        if solvers.is_empty() {
            problem.faults.push(format!(
                "it has no solver to verify; add one in reference/{}/ or beside its cases",
                problem.name
            ));
        } else if unchecked == problem.cases.len() && !problem.answers_by_reference {
            problem.faults.push(
                "nothing is checked: every answer is the solver's own output; add answer files or a second solver"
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
