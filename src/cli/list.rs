//! `ojgrade list`.

use std::path::PathBuf;

use std::rc::Rc;

use clap::Args;

use super::reports;
use super::workspace::ProblemFlags;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::Result;
use crate::report::{self, terminal::problems};

/// Show problems, cases and limits, and where each setting came from
#[derive(Args)]
#[command(after_help = "Examples:\n  ojgrade list\n  ojgrade list --cases contest -p tetris -v")]
pub struct List {
    /// Show every case
    #[arg(short, long)]
    verbose: bool,
    /// Write the list as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
}

impl List {
    pub fn execute(self, unpacker: &Rc<Unpacker>) -> Result<Standing> {
        let mut workspace = self.problems.open(unpacker, Beside::Solvers, None)?;
        let mut found = std::mem::take(&mut workspace.discovery.problems);
        found.retain(|problem| !problem.cases.is_empty());
        if let Some(target) = &self.json {
            report::save(target, |out| problems::write_json(&found, unpacker, out))?;
        }
        if !self.json.as_deref().is_some_and(report::is_stdout) {
            report::print(|out| problems::write(&found, unpacker, reports::detail(self.verbose), out))?;
        }
        Ok(workspace.report_refusals())
    }
}
