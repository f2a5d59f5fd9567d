//! `ojgrade grade`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use std::rc::Rc;

use clap::Args;

use super::baseline::BaselineFlags;
use super::demo;
use super::engine::{Confinement, EngineFlags};
use super::gradebook::GradebookFlags;
use super::judging::{Assignment, JudgingFlags};
use super::reports::{self, ReportFlags};
use super::slurm;
use super::workspace::{ProblemFlags, Workspace};
use crate::analyse::{Standing, insight};
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::intake::{self, Class, Request};
use crate::model::{Command, Error, Insight, Result, Results, Tier, Verdict, Work, counted};
use crate::report::{self, style, terminal};

/// Grade a class, and show the class table
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade grade examples/class\n  ojgrade grade submissions.zip --roster roster.csv --csv grades.csv --html report"
)]
pub struct Grade {
    /// An LMS's download, or a folder or archive with one subfolder or file for each student
    class: PathBuf,
    /// Show who and what was matched; run nothing and write no report
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    gradebook: GradebookFlags,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

impl Grade {
    pub fn execute(self, unpacker: &Rc<Unpacker>) -> Result<Standing> {
        let started = Instant::now();
        let (roster_file, gradebook_file) = (self.gradebook.roster.as_deref(), self.gradebook.target.as_deref());
        let inputs: Vec<&Path> = roster_file.into_iter().chain([self.class.as_path()]).collect();
        self.reports.check(gradebook_file, &inputs)?;
        let (baseline, roster) = (self.judging.baseline(&self.baseline)?, self.gradebook.roster()?);
        let gradebook = self.gradebook.open(roster.as_ref())?;
        let workspace = self.problems.open(unpacker, Beside::Ignored, Some(&self.class))?;
        let nobodys: Vec<&Path> = self.reports.targets().chain(roster_file).chain(gradebook_file).collect();
        let class = intake::take_in(&Request {
            class: &self.class,
            roster: roster.as_ref(),
            nobodys: &nobodys,
            discovery: &workspace.discovery,
            config: &workspace.config,
            unpacker: &workspace.unpacker,
        })?;
        if self.dry_run {
            return self.show_matches(&class, &workspace);
        }

        let engine = self.engine.start(&workspace, [self.class.clone()])?;
        let unconfined = engine.sandbox.tier() == Tier::Off && self.engine.sandbox != Confinement::Off;
        if unconfined
            && !class
                .submissions
                .iter()
                .all(|submission| demo::is_harmless(&submission.work, &workspace.config.languages))
        {
            let fix = "follow `ojgrade doctor` to enable the sandbox, or pass --sandbox off to trust the programs";
            return Err(Error::new("refusing to run students' programs unconfined").fix(fix));
        }
        let (flags, baseline) = (&self.judging, baseline.as_ref());
        let assignment = Assignment {
            command: Command::Grade,
            workspace: &workspace,
            engine: &engine,
            flags,
            baseline,
            fingerprints: true,
            skip_unavailable: false,
        };
        if flags.slurm.is_task() {
            return slurm::serve(&assignment, class.submissions);
        }
        let mut results = assignment.judge(class.submissions)?;
        (results.authors, results.unmatched) = (class.authors, class.unmatched);
        results.warnings.extend(class.warnings);
        if results.complete {
            results.insights = insights(&results, &assignment)?;
        }
        Ok(self
            .reports
            .write(&results, unpacker, gradebook.as_ref(), Some(started))
            .max(flags.slurm.standing(&results)))
    }

    fn show_matches(&self, class: &Class, workspace: &Workspace) -> Result<Standing> {
        class.warnings.iter().for_each(style::warning);
        let works = || class.submissions.iter().map(|submission| &submission.work);
        let doubtful = works().filter(|work| matches!(work, Work::Settled(Verdict::Review, _))).count();
        let programs = counted(works().filter_map(Work::program).count(), "program");
        report::print(|out| {
            terminal::intake::write_matches(&class.authors, &class.submissions, &workspace.discovery.problems, out)?;
            terminal::intake::write_not_graded(&class.unmatched, reports::detail(self.reports.verbose), out)?;
            let students = counted(class.authors.len(), "student");
            writeln!(out, "{students}: {programs} to judge, {doubtful} to review (nothing was run)")
        })?;
        Ok(if doubtful == 0 { Standing::Yes } else { Standing::No })
    }
}

/// Known-bad solvers are run only where students share a mistake that one of them might explain.
fn insights(results: &Results, assignment: &Assignment<'_>) -> Result<Vec<Insight>> {
    let workspace = assignment.workspace;
    let insights = insight::find(results, &[]);
    let mut solvers = workspace.solvers();
    solvers.retain(|solver| {
        let name = &workspace.discovery.problems[solver.problem].name;
        let declared = solver.expectation.as_ref().filter(|expectation| !expectation.is_correct());
        let sharing = |student: &String| {
            results.submissions.iter().find(|work| work.problem == *name && work.author.as_ref() == Some(student))
        };
        insights.iter().any(|insight| match (insight, declared) {
            (Insight::SameMistake { problem, students, .. }, Some(declared)) if problem == name => students
                .first()
                .and_then(sharing)
                .is_some_and(|work| work.failures().any(|case| declared.allows_for(case.verdict))),
            _ => false,
        })
    });
    if solvers.is_empty() {
        return Ok(insights);
    }
    // They have to skip just what a student's program would.
    solvers.iter_mut().for_each(|solver| solver.expectation = None);
    Ok(insight::find(results, &assignment.judge_here(&solvers, |_| {})?.submissions))
}
