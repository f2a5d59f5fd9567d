//! The way from submissions to finished results: judged here or on a cluster, audited, compared and shrunk.

use super::baseline::Baseline;
use super::session::{Distribution, Searching, Session};
use super::{fix, shrink, slurm};
use crate::analyse::{Standing, audit, slowdown};
use crate::model::{ChangeKind, Command, Purpose, Result, Results, Submission};

/// How often a program that seems slower, and the reference beside it, are run to confirm that.
const CONFIRMING_RUNS: usize = 5;

/// Judges, and hands the results to `report`. A Slurm task leaves that to the command that submitted it.
pub fn judge(
    session: &Session<'_>,
    submissions: Vec<Submission>,
    baseline: Option<&Baseline>,
    report: impl FnOnce(&mut Results) -> Result<Standing>,
) -> Result<Standing> {
    let (submissions, distribution) = (session.admit(submissions)?, &session.options.distribution);
    let mut results = match distribution {
        Distribution::SlurmTask { tasks, folder } => {
            return slurm::serve(session, &submissions, *tasks, folder).map(|()| Standing::Yes);
        }
        Distribution::Slurm { tasks } => slurm::judge(*tasks, session, &submissions)?,
        Distribution::Here(shard) => {
            let mut results = session.judge_shard(&submissions, *shard, session.engine.jobs)?;
            if session.purpose.command() == Command::Verify && results.complete {
                audit::audit(&mut results);
            }
            results
        }
    };
    results.narrowed = session.options.extent(results.command, session.workspace).narrowed;
    if let Some(baseline) = baseline {
        let policy = session.options.reports.policy;
        baseline.compare(&mut results, policy);
        if results.complete && confirm_slowdowns(session, &mut results, &submissions)? {
            baseline.compare(&mut results, policy);
        }
    }
    if session.options.searching != Searching::Nothing && results.complete {
        shrink::for_failures((session.workspace, session.engine), &mut results, &submissions, |failing| {
            let mut warnings = shrink::attach_counterexamples(failing);
            warnings.extend(
                (session.options.searching == Searching::Fixes)
                    .then(|| fix::attach_fixes(failing))
                    .into_iter()
                    .flatten(),
            );
            warnings
        });
        session.workspace.name_archives(&mut results);
    }
    let standing = report(&mut results)?;
    let lost_a_task = matches!(distribution, Distribution::Slurm { .. }) && !results.complete;
    Ok(match (lost_a_task, results.has_finished()) {
        (true, _) => Standing::Error,
        // `--fail-fast` may have stopped at a failure that the baseline knows, and the rest was never judged.
        (false, false) => standing.max(Standing::No),
        (false, true) => standing,
    })
}

/// Times each program that seems slower again, alone and beside its reference. Tells whether there was any.
fn confirm_slowdowns(session: &Session<'_>, results: &mut Results, submissions: &[Submission]) -> Result<bool> {
    let problems = &session.workspace.discovery.problems;
    let slower: Vec<_> =
        results.changes.iter().flatten().filter(|change| change.kind == ChangeKind::Slower).cloned().collect();
    let seems_slower = |work: &&Submission| {
        slower.iter().any(|change| {
            change.submission.as_ref() == Some(&work.name) && change.problem == problems[work.problem].name
        })
    };
    for suspect in submissions.iter().filter(seems_slower) {
        let reference = results.problem(&problems[suspect.problem].name).and_then(|problem| problem.reference.clone());
        let solvers = session.workspace.solvers().into_iter();
        let reference =
            solvers.filter(|solver| solver.problem == suspect.problem && Some(&solver.name) == reference.as_ref());
        let pair: Vec<Submission> = [suspect.clone()].into_iter().chain(reference).collect();
        let measured = session.judge_here(&pair, |plan| {
            (plan.preparation.purpose, plan.repeats, plan.jobs) = (Purpose::Measure, CONFIRMING_RUNS, 1);
        })?;
        slowdown::adopt_times(results, &measured.submissions[0], measured.submissions.get(1));
    }
    Ok(!slower.is_empty())
}
