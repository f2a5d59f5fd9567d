//! `ojgrade init`.

use std::path::PathBuf;

use clap::Args;

use super::demo;
use crate::analyse::Standing;
use crate::files::{atomic, paths, text};
use crate::model::{Error, Result, counted, listed};
use crate::report;

macro_rules! starter {
    ($($path:literal),* $(,)?) => { &[$(($path, include_bytes!(concat!("starter/", $path)))),*] };
}

static STARTER: &[(&str, &[u8])] = starter![
    "ojgrade.toml",
    "cases/sum/problem.toml",
    "cases/sum/statement.md",
    "cases/sum/sample/1.in",
    "cases/sum/sample/1.out",
    "cases/sum/secret/large.in",
    "cases/sum/secret/large.out",
    "reference/sum/sum.c",
    "reference/sum/wrong_answer/overflows.c",
];

/// Write a starter workspace
#[derive(Args)]
#[command(after_help = "Examples:\n  ojgrade init homework3\n  ojgrade init --demo demo")]
pub struct Init {
    /// The folder to write into. No file in it is ever replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write the two bundled problems and the example class instead
    #[arg(long)]
    demo: bool,
}

impl Init {
    pub fn execute(self) -> Result<Standing> {
        let (files, next) =
            if self.demo { (demo::FILES, "ojgrade grade examples/class") } else { (STARTER, "ojgrade verify") };
        let files: Vec<(PathBuf, &[u8])> = files.iter().map(|(name, bytes)| (self.folder.join(name), *bytes)).collect();
        let differs = |(path, bytes): &&(PathBuf, &[u8])| {
            path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|old| old == *bytes)
        };
        let taken = listed(files.iter().filter(differs).map(|(path, _)| path.display()), 3);
        if !taken.is_empty() {
            return Err(Error::new(format!("{taken}: already exists, so nothing was written"))
                .fix("choose a new or empty folder"));
        }
        files.iter().try_for_each(|(path, bytes)| atomic::write(path, bytes))?;
        let folder = paths::readable(&self.folder);
        let quoted = shlex::try_quote(&folder).unwrap_or_default();
        report::print(|out| {
            writeln!(
                out,
                "Wrote {} to {}. Next:\n  cd {} && {next}",
                counted(files.len(), "file"),
                text::visible(&folder),
                text::visible(&quoted)
            )
        })?;
        Ok(Standing::Yes)
    }
}
