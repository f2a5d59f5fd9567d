//! `ojgrade init`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::demo;
use crate::analyse::Standing;
use crate::files::{atomic, paths, text};
use crate::model::{Error, Result, counted, listed};
use crate::report;

/// Each file's path in the project, and its content.
static ASSIGNMENTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assignments.rs"));

/// A folder of examples/assignments.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Kind {
    /// A program that reads standard input and prints the answer
    #[default]
    Stdin,
    /// A program that asks for its input, and words its output in its own way
    Prompts,
    /// A command-line tool, with arguments, files and an exit status
    Arguments,
    /// Functions in C that the teacher's main program calls
    Driver,
    /// Functions in Python, with a call as each case
    Function,
    /// A Python module, with unit tests for pytest
    Pytest,
    /// A Java class, with unit tests for JUnit
    Junit,
    /// A project that is built by its Makefile
    Make,
}

impl Kind {
    fn files(self) -> Vec<(&'static str, &'static [u8])> {
        let name = self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let folder = format!("examples/assignments/{name}/");
        let files = ASSIGNMENTS.iter().filter_map(|(path, bytes)| Some((path.strip_prefix(&folder)?, *bytes)));
        // The plain starter becomes a teacher's own workspace, where the name `class` may be taken.
        files.filter(|(path, _)| !(matches!(self, Self::Stdin) && path.starts_with("class/"))).collect()
    }
}

pub enum Contents {
    Assignment(Kind),
    /// The two bundled problems and the example class.
    Demo,
}

pub fn init(folder: &Path, contents: Contents) -> Result<Standing> {
    let (files, next) = match contents {
        Contents::Assignment(Kind::Stdin) => (Kind::Stdin.files(), "ojgrade verify"),
        Contents::Assignment(kind) => (kind.files(), "ojgrade verify && ojgrade grade class"),
        Contents::Demo => (demo::FILES.to_vec(), "ojgrade grade examples/class"),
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
    let absent = Vec::from_iter(files.iter().filter(|(path, _)| path.symlink_metadata().is_err()));
    absent.iter().try_for_each(|(path, bytes)| atomic::write(path, bytes))?;
    let others = if absent.len() < files.len() { ", which had the others" } else { "" };
    let folder = paths::readable(folder);
    let quoted = shlex::try_quote(&folder).unwrap_or_default();
    report::print(|out| {
        writeln!(
            out,
            "Wrote {} to {}{others}. Next:\n  cd {} && {next}",
            counted(absent.len(), "file"),
            text::visible(&folder),
            text::visible(&quoted)
        )
    })?;
    Ok(Standing::Yes)
}
