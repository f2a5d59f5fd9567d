//! One command's judging on this machine.

use std::path::Path;

use super::baseline::Baseline;
use super::engine::{Engine, EngineOptions};
use super::reports::ReportOptions;
use super::workspace::{ProblemOptions, Workspace};
use crate::files::paths;
use crate::judge::Detail;
use crate::model::{Command, Error, Explaining, Extent, Problem, Purpose, Result, Results, Shard, Submission, Work};
use crate::report::progress::Progress;
use crate::report::terminal;
use crate::sandbox::Runner;
use crate::schedule::{self, Coverage, Event, OnFailure, Plan};
use crate::staging::stage;
use crate::toolchain::Builder;

/// What `run`, `grade` and `verify` have in common.
pub struct JudgingOptions {
    pub problems: ProblemOptions,
    pub engine: EngineOptions,
    pub reports: ReportOptions,
    pub on_failure: OnFailure,
    pub coverage: Coverage,
    pub explaining: Explaining,
    pub repeats: usize,
    pub searching: Searching,
    pub distribution: Distribution,
}

impl JudgingOptions {
    /// What the reports will cover if the run comes to its end, but for the class.
    pub fn extent(&self, command: Command, workspace: &Workspace) -> Extent {
        let is_marked =
            |problem: &Problem| command == Command::Grade && !workspace.filtered && problem.is_marked_by_hand();
        let problems =
            workspace.discovery.problems.iter().filter(|problem| !problem.cases.is_empty() || is_marked(problem));
        Extent {
            whole: !workspace.filtered && !matches!(self.distribution, Distribution::Here(Some(_))),
            narrowed: command == Command::Verify && !self.problems.problems.is_empty(),
            ..Extent::new(command, problems.map(|problem| problem.name.as_str()))
        }
    }

    /// A Slurm task leaves the comparing to the command that submitted it.
    pub fn baseline(&self) -> Result<Option<Baseline>> {
        let is_task = matches!(self.distribution, Distribution::SlurmTask { .. });
        self.reports.baseline.as_ref().filter(|_| !is_task).map(Baseline::load).transpose()
    }
}

/// What is sought for each program that fails.
#[derive(Clone, Copy, PartialEq)]
pub enum Searching {
    Nothing,
    /// A small failing input.
    Inputs,
    /// That, and the smallest edit that makes it pass.
    Fixes,
}

/// Where the work is done.
#[derive(PartialEq)]
pub enum Distribution {
    /// All of it, or one shard.
    Here(Option<Shard>),
    Slurm {
        tasks: usize,
    },
    /// This process is one of the tasks, which leave their results in `folder`.
    SlurmTask {
        tasks: usize,
        folder: String,
    },
}

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub purpose: Purpose,
    pub workspace: &'a Workspace<'a>,
    pub engine: &'a Engine,
    pub options: &'a JudgingOptions,
}

impl Session<'_> {
    /// The submissions that have cases, or why they cannot be judged.
    pub fn admit(&self, mut submissions: Vec<Submission>) -> Result<Vec<Submission>> {
        let discovery = &self.workspace.discovery;
        self.workspace.check_judgeable(&submissions)?;
        let is_graded = self.purpose.command() == Command::Grade && !self.workspace.filtered;
        let mut problems = submissions.iter().map(|submission| &discovery.problems[submission.problem]);
        let by_hand = problems.find(|problem| problem.is_marked_by_hand()).filter(|_| !self.workspace.filtered);
        submissions.retain(|submission| {
            let problem = &discovery.problems[submission.problem];
            !problem.cases.is_empty() || (is_graded && problem.is_marked_by_hand())
        });
        if let (Some(problem), []) = (by_hand, &submissions[..]) {
            return Err(Error::at(&problem.origin.folder, "has only manual checks, so there is nothing to run")
                .fix("grade the class with `ojgrade grade`, and mark it with `ojgrade mark`"));
        }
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

    /// Judges one shard, or everything, on this machine.
    pub fn judge_shard(&self, submissions: &[Submission], shard: Option<Shard>, jobs: usize) -> Result<Results> {
        self.judge_here(submissions, |plan| {
            (plan.on_failure, plan.repeats) = (self.options.on_failure, self.options.repeats);
            (plan.shard, plan.jobs) = (shard, jobs);
            let is_shown = self.options.reports.detail == terminal::Detail::All || self.workspace.input.is_some();
            if self.purpose.command() == Command::Run && is_shown {
                plan.detail = Detail::Printed;
            }
            // A known-bad solver is meant to fail, so `verify` looks for causes only when asked.
            if self.purpose.command() != Command::Verify || self.options.explaining == Explaining::Everything {
                plan.explaining = self.options.explaining;
            }
        })
    }

    /// Makes what the next builds of these programs can share.
    pub fn prepare_rebuilds(&self, submissions: &[Submission]) {
        let (languages, mut runner) = (&self.workspace.config.languages, Runner::new(&self.engine.sandbox));
        let builder = Builder::new(languages, &self.engine.cache, Vec::new());
        for submission in submissions {
            let assembly = &self.workspace.discovery.problems[submission.problem].assembly;
            if let Some(Ok(staging)) = submission.work.program().map(|program| stage(program, assembly, languages)) {
                builder.prepare_rebuilds(&staging, &mut runner);
            }
        }
    }

    /// Judges on this machine, by the usual plan after `adjust`.
    pub fn judge_here(&self, submissions: &[Submission], adjust: impl FnOnce(&mut Plan<'_>)) -> Result<Results> {
        let Self { purpose, workspace, engine, options } = *self;
        let cases = |submission: &Submission| workspace.discovery.problems[submission.problem].cases.len();
        let programs =
            submissions.iter().filter_map(|submission| Some((submission.work.program()?, cases(submission)))).collect();
        let builder = Builder::new(&workspace.config.languages, &engine.cache, programs).reusing(engine.reuse);
        let mut plan = Plan { submissions, ..engine.plan(workspace, &builder, purpose) };
        if !workspace.filtered {
            plan.coverage = options.coverage;
        }
        adjust(&mut plan);

        let progress = Progress::start();
        let (mut results, _) = schedule::judge_all(&plan, &|event| {
            if let Event::Finished(result) = &event
                && engine.is_watched
                && plan.explaining != Explaining::Nothing
            {
                progress.foretell(result);
            }
            progress.hear(event);
        })?;
        drop(progress);
        let problems: &[Problem] = plan.problems;
        let wanted = |name: &str| submissions.iter().any(|submission| problems[submission.problem].name == name);
        results.problems.retain(|problem| {
            wanted(&problem.name) || (purpose.command() == Command::Verify && !problem.cases.is_empty())
        });
        workspace.name_archives(&mut results);
        results.working_folder = Some(paths::readable(paths::absolute(Path::new("."))));
        results.settings_file = workspace.config.file.as_deref().map(|file| workspace.unpacker.shown(file));
        results.input.clone_from(&workspace.input);
        results.rerun_flags.clone_from(&workspace.rerun_flags);
        results.rerun_flags.extend(match options.explaining {
            Explaining::Nothing => Some("--no-explain".to_owned()),
            Explaining::Failures => None,
            Explaining::Everything => Some("--debug".to_owned()),
        });
        Ok(results)
    }
}
