//! `ojgrade verify`.

use std::time::Instant;

use super::judging;
use super::session::{JudgingOptions, Session};
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::{Command, Error, IfUnavailable, Purpose, Result, listed};

pub fn verify(unavailable: IfUnavailable, options: &JudgingOptions, unpacker: &Unpacker) -> Result<Standing> {
    let guard = options.reports.guard(None, options.problems.inputs())?;
    let (started, baseline) = (Instant::now(), options.baseline()?);
    let mut workspace = options.problems.open(unpacker, Beside::Solvers, None)?;
    workspace.discovery.problems.iter_mut().for_each(|problem| problem.keep_cases_of_programs());
    let workspace = &workspace;
    workspace.check_outputs(&guard, &options.problems, None)?;
    guard.keep_fuller(&options.extent(Command::Verify, workspace))?;
    options.reports.check_pages(Command::Verify, &[])?;
    let submissions = workspace.solvers();
    if submissions.is_empty() {
        workspace.report_refusals();
        let fix = "put solvers in reference/<problem>/ beside the cases folder, or beside a problem's cases, or name them with --reference";
        return Err(Error::at(&workspace.root, "no problem here has a solver to verify").fix(fix));
    }
    let engine = &options.engine.start(workspace, [])?;
    let session = Session { purpose: Purpose::Verify(unavailable), workspace, engine, options };
    judging::judge(&session, submissions, baseline.as_ref(), |results| {
        let strays = listed(workspace.discovery.strays.iter().map(|path| unpacker.shown(path)), 20);
        if !strays.is_empty() {
            results.warnings.push(format!("sources that have no cases: {strays}"));
        }
        Ok(options.reports.write(results, unpacker, None, Some(started)).max(workspace.report_refusals()))
    })
}
