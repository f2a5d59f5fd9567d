//! `--shrink`: a small failing input for each program that failed.

use std::time::Duration;

use super::engine::Engine;
use super::workspace::Workspace;
use crate::model::{Command, Result, Results, Submission};
use crate::sandbox::interrupt;
use crate::stress::{FailureFinder, Goal, SearchOptions};
use crate::toolchain::Builder;

/// For each failing program.
const BUDGET: Duration = Duration::from_secs(5);

/// This only explains failures, so whatever goes wrong in it is a warning.
pub fn attach_counterexamples(
    workspace: &Workspace,
    engine: &Engine,
    results: &mut Results,
    submissions: &[Submission],
) -> Result<()> {
    let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new()).reusing(engine.reuse);
    let preparation = engine.plan(workspace, &builder, crate::model::Purpose::Stress).preparation;
    let goal = if results.command == Command::Grade { Goal::KnownFailureToShow } else { Goal::KnownFailure };
    let search_options = SearchOptions { seed: 1, tries: u64::MAX, budget: BUDGET, goal };
    for (index, problem) in workspace.discovery.problems.iter().enumerate() {
        let own = submissions.iter().zip(&mut results.submissions).filter(|(submission, result)| {
            submission.problem == index && result.verdict.is_failure() && result.as_expected != Some(true)
        });
        let failing: Vec<_> =
            own.filter_map(|(submission, result)| Some((submission.work.program()?, result))).collect();
        if failing.is_empty() {
            continue;
        }
        let finder = FailureFinder::new(problem, preparation, &engine.sandbox, engine.jobs)?;
        for (program, result) in failing.into_iter().take_while(|_| !interrupt::requested()) {
            match finder.find(program, result, search_options) {
                Ok(searched) => result.counterexample = searched.finding.map(|finding| Box::new(finding.example)),
                Err(error) => results.warnings.push(format!(
                    "cannot shrink the failures of {}: {}",
                    problem.name,
                    error.one_line()
                )),
            }
        }
    }
    results.warnings.dedup();
    Ok(())
}
