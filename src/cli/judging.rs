//! What `run`, `grade` and `verify` have in common: their flags, and the way from submissions to results.

use std::num::NonZeroU16;

use clap::Args;

use super::baseline::{Baseline, BaselineFlags};
use super::engine::Engine;
use super::shrink;
use super::slurm::{self, SlurmFlags};
use super::workspace::Workspace;
use crate::analyse::{audit, slowdown};

use crate::model::{
    ChangeKind, Command, Error, IfUnavailable, Problem, Purpose, Reader, Result, Results, Shard, Submission, Work,
};
use crate::report::progress::Progress;
use crate::schedule::{self, Coverage, OnFailure, Plan};
use crate::toolchain::Builder;

/// How often a program that seems slower, and the reference beside it, are run to confirm that.
const CONFIRMING_RUNS: usize = 5;

#[derive(Args, Clone)]
#[command(next_help_heading = "Running")]
pub struct JudgingFlags {
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Also run the cases that can no longer change a score
    #[arg(long)]
    all_cases: bool,
    /// Run each case this many times: shows the median and the spread, and an output that varies
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU16,
    /// Find each failing program's smallest failing input, as `stress` does
    #[arg(long, conflicts_with = "shard")]
    shrink: bool,
    /// Do only this part of the work, from 1; `ojgrade report` merges the parts
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub slurm: SlurmFlags,
}

impl JudgingFlags {
    /// A Slurm task leaves the comparing to the command that submitted it.
    pub fn baseline(&self, flags: &BaselineFlags) -> Result<Option<Baseline>> {
        if self.slurm.is_task() { Ok(None) } else { flags.load() }
    }
}

/// One command's worth of judging.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub command: Command,
    pub workspace: &'a Workspace,
    pub engine: &'a Engine,
    pub flags: &'a JudgingFlags,
    pub baseline: Option<&'a Baseline>,
    /// A report will hold the hashes of the cases.
    pub fingerprints: bool,
    pub skip_unavailable: bool,
}

impl Assignment<'_> {
    /// The submissions that have cases, or why they cannot be judged.
    pub fn admit(&self, mut submissions: Vec<Submission>) -> Result<Vec<Submission>> {
        let discovery = &self.workspace.discovery;
        self.workspace.check_judgeable(&submissions)?;
        submissions.retain(|submission| !discovery.problems[submission.problem].cases.is_empty());
        if submissions.is_empty() {
            return Err(
                Error::new("--case leaves nothing to judge").fix("`ojgrade list -v` shows each problem's cases")
            );
        }
        let needs_files = |submission: &Submission| {
            matches!(submission.work, Work::Command(_)) && discovery.problems[submission.problem].uses_files()
        };
        if submissions.iter().any(needs_files) {
            return Err(Error::new("--command cannot judge a problem that reads or writes files")
                .fix("give the program's source or executable instead"));
        }

        Ok(submissions)
    }

    /// Judges as the flags say: here, as one shard, or on a cluster. Then audits, and compares with the baseline.
    pub fn judge(&self, submissions: Vec<Submission>) -> Result<Results> {
        let submissions = self.admit(submissions)?;
        let mut results = match self.flags.slurm.tasks() {
            Some(tasks) => slurm::judge(tasks, self, &submissions)?,
            None => {
                let mut results = self.judge_shard(&submissions, self.flags.shard, self.engine.jobs)?;
                if self.command == Command::Verify && results.complete {
                    audit::audit(&mut results);
                }
                results
            }
        };
        if let Some(baseline) = self.baseline {
            baseline.compare(&mut results);
            if results.complete && self.confirm_slowdowns(&mut results, &submissions)? {
                baseline.compare(&mut results);
            }
        }
        if self.flags.shrink && results.complete {
            shrink::attach_counterexamples(self.workspace, self.engine, &mut results, &submissions)?;
            self.workspace.name_archives(&mut results);
        }
        Ok(results)
    }

    /// Judges one shard, or everything, on this machine.
    pub fn judge_shard(&self, submissions: &[Submission], shard: Option<Shard>, jobs: usize) -> Result<Results> {
        self.judge_here(submissions, |plan| {
            (plan.on_failure, plan.repeats) =
                (if self.flags.fail_fast { OnFailure::Stop } else { OnFailure::GoOn }, self.flags.repeat.get().into());
            (plan.shard, plan.jobs) = (shard, jobs);
        })
    }

    /// Judges on this machine, by the usual plan after `adjust`.
    pub fn judge_here(&self, submissions: &[Submission], adjust: impl FnOnce(&mut Plan<'_>)) -> Result<Results> {
        let Self { command, workspace, engine, skip_unavailable, .. } = *self;
        let programs = submissions.iter().filter_map(|submission| submission.work.program()).collect();
        let builder = Builder::new(&workspace.config.languages, &engine.cache, programs);
        let recorded =
            self.fingerprints || self.baseline.is_some() || self.flags.shard.is_some() || self.flags.slurm.is_task();
        let purpose = match command {
            Command::Run => Purpose::Run(if recorded { Reader::File } else { Reader::Terminal }),
            Command::Grade => Purpose::Grade,
            Command::Verify => {
                Purpose::Verify(if skip_unavailable { IfUnavailable::Skip } else { IfUnavailable::Fail })
            }
        };
        let mut plan = Plan { submissions, ..engine.plan(workspace, &builder, purpose) };
        if self.flags.all_cases && !workspace.filtered {
            plan.coverage = Coverage::Every;
        }
        adjust(&mut plan);

        let progress = Progress::start();
        let (mut results, _) = schedule::judge_all(&plan, &|event| progress.hear(event))?;
        drop(progress);
        let problems: &[Problem] = plan.problems;
        let wanted = |name: &str| submissions.iter().any(|submission| problems[submission.problem].name == name);
        results
            .problems
            .retain(|problem| wanted(&problem.name) || (command == Command::Verify && !problem.cases.is_empty()));
        workspace.name_archives(&mut results);
        results.rerun_flags.clone_from(&workspace.rerun_flags);
        Ok(results)
    }

    /// Times each program that seems slower again, alone and beside its reference. Tells whether there was any.
    fn confirm_slowdowns(&self, results: &mut Results, submissions: &[Submission]) -> Result<bool> {
        let problems = &self.workspace.discovery.problems;
        let slower: Vec<_> =
            results.changes.iter().flatten().filter(|change| change.kind == ChangeKind::Slower).cloned().collect();
        let seems_slower = |work: &&Submission| {
            slower.iter().any(|change| {
                change.submission.as_ref() == Some(&work.name) && change.problem == problems[work.problem].name
            })
        };
        for suspect in submissions.iter().filter(seems_slower) {
            let reference =
                results.problem(&problems[suspect.problem].name).and_then(|problem| problem.reference.clone());
            let solvers = self.workspace.solvers().into_iter();
            let reference =
                solvers.filter(|solver| solver.problem == suspect.problem && Some(&solver.name) == reference.as_ref());
            let pair: Vec<Submission> = [suspect.clone()].into_iter().chain(reference).collect();
            let measured = self.judge_here(&pair, |plan| {
                (plan.preparation.purpose, plan.repeats, plan.jobs) = (Purpose::Measure, CONFIRMING_RUNS, 1);
            })?;
            slowdown::adopt_times(results, &measured.submissions[0], measured.submissions.get(1));
        }
        Ok(!slower.is_empty())
    }
}
