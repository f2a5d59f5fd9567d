//! `ojgrade list`.

use std::path::Path;

use super::guard::Guard;
use super::workspace::ProblemOptions;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::Result;
use crate::report::{self, Kind, terminal::Detail, terminal::problems};

pub fn list(detail: Detail, json: Option<&Path>, options: &ProblemOptions, unpacker: &Unpacker) -> Result<Standing> {
    let guard = Guard::of_json(json, Kind::List, options.inputs())?;
    let mut workspace = options.open(unpacker, Beside::Solvers, None)?;
    workspace.check_outputs(&guard, options, None)?;
    let mut found = std::mem::take(&mut workspace.discovery.problems);
    found.retain(|problem| !problem.cases.is_empty() || problem.is_marked_by_hand());
    if let Some(target) = json {
        report::save(target, |out| problems::write_json(&found, unpacker, out))?;
    }
    if !json.is_some_and(report::is_stdout) {
        report::print(|out| problems::write(&found, unpacker, detail, out))?;
    }
    Ok(workspace.report_refusals())
}
