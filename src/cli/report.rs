//! `ojgrade report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::baseline::BaselineFlags;
use super::gradebook::GradebookFlags;
use super::reports::ReportFlags;
use crate::analyse::{Standing, merge, slowdown};
use crate::model::{Error, Result, listed};
use crate::report::{json, style};

/// Merge shards, and make any report again from saved results
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade report shard-*.json --json all.json --junit all.xml\n  ojgrade report new.json --baseline old.json"
)]
pub struct Report {
    /// Files written by --json: one whole run, or all of its shards
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    gradebook: GradebookFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

impl Report {
    pub fn execute(self, unpacker: &crate::files::archive::Unpacker) -> Result<Standing> {
        let inputs: Vec<&Path> =
            self.files.iter().map(PathBuf::as_path).chain(self.gradebook.roster.as_deref()).collect();
        self.reports.check(self.gradebook.target.as_deref(), &inputs)?;
        let (baseline, roster) = (self.baseline.load()?, self.gradebook.roster()?);
        let gradebook = self.gradebook.open(roster.as_ref())?;
        let files = self.files.iter().map(|path| Ok((path.clone(), json::read(path)?))).collect::<Result<_>>()?;
        let merge::Merged { mut results, lacking } = merge::merge(files)?;
        let graded = |id: &String| results.authors.iter().any(|author| author.id == *id);
        if let Some(roster) =
            roster.as_ref().filter(|roster| !roster.students.iter().all(|student| graded(&student.id)))
        {
            return Err(Error::at(&roster.path, "is not the roster that these results were graded with")
                .fix("grade again with this --roster"));
        }
        baseline.inspect(|baseline| baseline.compare(&mut results));
        let doubtful = listed(slowdown::unconfirmed(&results), 5);
        if !doubtful.is_empty() {
            style::warning(format!("timed only once, so the slowdown may be noise: {doubtful}; judge with --repeat 5"));
        }

        let standing = self.reports.write(&results, unpacker, gradebook.as_ref(), None);
        if !results.complete {
            style::error(lacking.unwrap_or_else(|| {
                Error::at(&self.files[0], "holds incomplete results").fix("run its command again, to the end")
            }));
            return Ok(Standing::Error);
        }
        Ok(if self.baseline.is_given() && standing != Standing::Error {
            Standing::of_changes(&results)
        } else {
            standing
        })
    }
}
