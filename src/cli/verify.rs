//! `ojgrade verify`.

use std::time::Instant;

use std::rc::Rc;

use clap::Args;

use super::baseline::BaselineFlags;
use super::engine::EngineFlags;
use super::judging::{Assignment, JudgingFlags};
use super::reports::ReportFlags;
use super::slurm;
use super::workspace::ProblemFlags;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;

use crate::model::{Command, Error, Result, listed};

/// Check that correct solvers pass, known-bad ones fail as declared, and stored answers are right
#[derive(Args)]
#[command(after_help = "Examples:\n  ojgrade verify\n  ojgrade verify --cases solutions --skip-unavailable")]
pub struct Verify {
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    /// Count a solver whose toolchain is not installed as SKIP, not as JE
    #[arg(long)]
    skip_unavailable: bool,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

impl Verify {
    pub fn execute(self, unpacker: &Rc<Unpacker>) -> Result<Standing> {
        let started = Instant::now();
        self.reports.check(None, &[])?;
        let baseline = self.judging.baseline(&self.baseline)?;
        let workspace = self.problems.open(unpacker, Beside::Solvers, None)?;
        let submissions = workspace.solvers();
        if submissions.is_empty() {
            workspace.report_refusals();
            let fix = "put solvers in reference/<problem>/ beside the cases folder, or beside a problem's cases, or name them with --reference";
            return Err(Error::at(&workspace.root, "no problem here has a solver to verify").fix(fix));
        }

        let engine = self.engine.start(&workspace, [])?;
        let (flags, baseline, skip_unavailable) = (&self.judging, baseline.as_ref(), self.skip_unavailable);
        let assignment = Assignment {
            command: Command::Verify,
            workspace: &workspace,
            engine: &engine,
            flags,
            baseline,
            fingerprints: true,
            skip_unavailable,
        };
        if flags.slurm.is_task() {
            return slurm::serve(&assignment, submissions);
        }
        let mut results = assignment.judge(submissions)?;
        let strays = &workspace.discovery.strays;
        if !strays.is_empty() {
            results.warnings.push(format!(
                "sources that have no cases: {}",
                listed(strays.iter().map(|path| unpacker.shown(path)), 20)
            ));
        }
        Ok(self
            .reports
            .write(&results, unpacker, None, Some(started))
            .max(workspace.report_refusals())
            .max(flags.slurm.standing(&results)))
    }
}
