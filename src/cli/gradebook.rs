//! The flags that name the roster, and the gradebook to fill in from it.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::intake::Roster;
use crate::model::Result;
use crate::report::gradebook::Gradebook;

#[derive(Args, Clone)]
#[command(next_help_heading = "Classroom")]
pub struct GradebookFlags {
    /// The class list as CSV; Canvas's gradebook export and Moodle's grading worksheet serve too
    #[arg(long, value_name = "CSV")]
    pub roster: Option<PathBuf>,
    /// Write the roster again with the grades filled in, for Canvas or Moodle to import
    #[arg(id = "gradebook", long, value_name = "FILE", requires = "roster")]
    pub target: Option<PathBuf>,
    /// The gradebook's column to fill in
    #[arg(long, value_name = "COLUMN", requires = "gradebook")]
    assignment: Option<String>,
}

impl GradebookFlags {
    pub fn roster(&self) -> Result<Option<Roster>> {
        self.roster.as_deref().map(Roster::read).transpose()
    }

    /// The gradebook that is asked for, and where it goes.
    pub fn open<'a>(&'a self, roster: Option<&'a Roster>) -> Result<Option<(&'a Path, Gradebook<'a>)>> {
        let open = |(target, roster)| Ok((target, Gradebook::new(roster, self.assignment.as_deref())?));
        self.target.as_deref().zip(roster).map(open).transpose()
    }
}
