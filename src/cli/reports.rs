//! The flags that ask for reports, and the writing of them.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use crate::analyse::Standing;
use crate::model::{Error, Result, Results};
use crate::report::terminal::{self, Detail};
use crate::report::{self, Format, json, style};

#[derive(Args, Clone)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Write the results as JSON; `-` is standard output, as for every report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Show every case and every failure
    #[arg(short, long)]
    verbose: bool,
}

pub fn detail(verbose: bool) -> Detail {
    if verbose { Detail::All } else { Detail::Brief }
}

impl ReportFlags {
    /// A new format is a flag above and a row here.
    fn files(&self) -> Vec<(&PathBuf, Format)> {
        let all: [(&Option<PathBuf>, Format); _] = [(&self.json, json::write)];
        all.into_iter().filter_map(|(target, format)| Some((target.as_ref()?, format))).collect()
    }

    pub fn wants_fingerprints(&self) -> bool {
        !self.files().is_empty()
    }

    /// Refuses what is sure to fail, before any time is spent on judging.
    pub fn check(&self) -> Result<()> {
        let files = self.files();
        for (index, (target, _)) in files.iter().enumerate() {
            if files[..index].iter().any(|(other, _)| other == target) {
                return Err(Error::at(target, "is named for two reports").fix("give each its own file"));
            }
            if target.is_dir() {
                return Err(Error::at(target, "is a folder").fix("name a file for the report"));
            }
        }
        Ok(())
    }

    /// Writes every report, even if one of them fails.
    pub fn write(&self, results: &Results, started: Option<Instant>) -> Standing {
        let files = self.files();
        let mut written: Vec<Result<()>> =
            files.iter().map(|(target, format)| report::save(target, |out| format(results, out))).collect();
        results.warnings.iter().for_each(style::warning);
        if !files.iter().any(|(target, _)| report::is_stdout(target)) {
            let elapsed = started.map(|started| started.elapsed().into());
            written.push(report::print(|out| terminal::write(results, detail(self.verbose), elapsed, out)));
        }
        let failures = written.into_iter().filter_map(Result::err).map(style::error).count();
        if failures > 0 { Standing::Error } else { Standing::of(results) }
    }
}
