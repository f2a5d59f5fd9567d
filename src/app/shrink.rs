//! `--shrink`: a small failing input for each program that failed.

use std::time::Duration;

use super::engine::Engine;
use super::workspace::Workspace;
use crate::model::{Command, Error, Result, Results, Submission, Verdict};
use crate::report::progress::Progress;
use crate::sandbox::interrupt;
use crate::schedule::Event;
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
        let judged = submissions.iter().zip(&results.submissions);
        let passing = judged
            .filter(|(work, result)| work.problem == index && work.author.is_some() && result.verdict == Verdict::Ac);
        let passing: Vec<_> = passing.filter_map(|(submission, _)| submission.work.program()).collect();
        let own = submissions.iter().zip(&mut results.submissions).filter(|(submission, result)| {
            submission.problem == index && result.verdict.is_failure() && result.as_expected != Some(true)
        });
        let failing: Vec<_> =
            own.filter_map(|(submission, result)| Some((submission.work.program()?, result))).collect();
        if failing.is_empty() {
            continue;
        }
        let unshrunk = |error: Error| format!("cannot shrink the failures of {}: {}", problem.name, error.one_line());
        let finder = match FailureFinder::new(problem, &passing, preparation, &engine.sandbox, engine.jobs) {
            Ok(finder) => finder,
            Err(error) => {
                results.warnings.push(unshrunk(error));
                continue;
            }
        };
        let (progress, total) = (Progress::start(), failing.len());
        for (done, (program, result)) in failing.into_iter().take_while(|_| !interrupt::requested()).enumerate() {
            progress.hear(Event::Progress { done, total });
            match finder.find(program, result, search_options, &|_| {}) {
                Ok(searched) => result.counterexample = searched.finding.map(|finding| Box::new(finding.example)),
                Err(error) => results.warnings.push(unshrunk(error)),
            }
        }
        results.warnings.extend(finder.warning());
    }
    results.warnings.dedup();
    Ok(())
}
