//! `ojgrade grade`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::demo;
use super::engine::{Assignment, Confinement, EngineFlags, JudgingFlags};
use super::reports::ReportFlags;
use super::workspace::ProblemFlags;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::intake;
use crate::model::{Command, Error, Result, Tier};

/// Grade a class, and show the class table
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade grade examples/class\n  ojgrade grade handed-in --cases homework3 --json results.json"
)]
pub struct Grade {
    /// A folder with one subfolder, or one file, for each student
    class: PathBuf,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

impl Grade {
    pub fn execute(self) -> Result<Standing> {
        let started = Instant::now();
        self.reports.check()?;
        let workspace = self.problems.open(Beside::Ignored, Some(&self.class))?;
        let class = intake::take_in(&self.class, &workspace.discovery, &workspace.config)?;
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

        let fingerprints = self.reports.wants_fingerprints();
        let assignment = Assignment {
            command: Command::Grade,
            workspace: &workspace,
            submissions: class.submissions,
            flags: &self.judging,
            fingerprints,
            skip_unavailable: false,
        };
        let mut results = engine.judge(assignment)?;
        results.unmatched = class.unmatched;
        results.warnings.extend(class.warnings);
        Ok(self.reports.write(&results, Some(started)))
    }
}
