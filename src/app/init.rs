//! `ojgrade init`.

use std::path::{Path, PathBuf};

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

pub enum Contents {
    Starter,
    /// The two bundled problems and the example class.
    Demo,
}

pub fn init(folder: &Path, contents: Contents) -> Result<Standing> {
    let (files, next) = match contents {
        Contents::Starter => (STARTER, "ojgrade verify"),
        Contents::Demo => (demo::FILES, "ojgrade grade examples/class"),
    };
    let files: Vec<(PathBuf, &[u8])> = files.iter().map(|(name, bytes)| (folder.join(name), *bytes)).collect();
    let differs = |(path, bytes): &&(PathBuf, &[u8])| {
        path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|old| old == *bytes)
    };
    let taken = listed(files.iter().filter(differs).map(|(path, _)| path.display()), 3);
    if !taken.is_empty() {
        return Err(
            Error::new(format!("{taken}: already exists, so nothing was written")).fix("choose a new or empty folder")
        );
    }
    files.iter().try_for_each(|(path, bytes)| atomic::write(path, bytes))?;
    let folder = paths::readable(folder);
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
