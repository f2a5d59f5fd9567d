//! Work that a compiler or a runtime would repeat for every program, done once on a source of ojgrade's own.
//!
//! A build or a run only reads a prelude, or gets a copy, so nothing passes from one student to another.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::row::Language;
use super::staged::Staging;
use super::tool::Toolchain;
use crate::model::Result;
use crate::sandbox::{Launch, Outcome};

pub struct Prelude {
    /// Tells it from the others in the cache.
    pub name: &'static str,
    pub pays: Pays,
    /// It gives nothing if this toolchain cannot make it.
    pub make: fn(&Language, &mut dyn Bench) -> Option<()>,
    /// Makes a build or a run use it from this folder, and tells whether that is safe. Without this, a build gets a copy.
    pub apply: Option<fn(&mut Launch, &Staging, &Path) -> bool>,
}

/// How much use it takes for the making to pay.
#[derive(Clone, Copy)]
pub enum Pays {
    FromPrograms(usize),
    FromRuns(usize),
}

/// Runs a language's tools, confined.
pub trait Bench {
    /// The command with the real tool in place of its name, and with the language's environment.
    fn launch(&self, command: Vec<String>) -> Launch;

    fn run(&mut self, launch: &Launch, among: &Staging) -> Result<Outcome>;

    /// Adds a file to the prelude that is being made.
    fn keep(&mut self, name: &Path, content: &mut dyn Read) -> Option<()>;

    /// Builds a staging, and gives the name and the content of each file that this makes.
    fn made_from(&mut self, language: &Language, staging: &Staging) -> Option<Vec<(PathBuf, Vec<u8>)>>;

    /// Builds `text`, and adds all that this makes.
    fn keep_build(&mut self, language: &Language, text: &str) -> Option<()> {
        let made = self.made_from(language, &Staging::of_text(language, text)?)?;
        made.iter().try_for_each(|(name, content)| self.keep(name, &mut content.as_slice()))
    }

    /// Builds `text` with further flags, and gives the outcome if that succeeds.
    fn build(&mut self, language: &Language, text: &str, flags: &[&str]) -> Option<Outcome> {
        let staging = Staging::of_text(language, text)?;
        let mut launch = self.launch(staging.fill(&language.build, Path::new(""), Some(&staging.main), None));
        launch.command.splice(1..1, flags.iter().map(Into::into));
        self.run(&launch, &staging).ok().filter(|outcome| outcome.usage.succeeded())
    }
}

/// A build, as a question to a compiler that stays. The answer is the name and the content of each file that it made, or
/// empty if it failed.
pub struct ResidentBuild {
    /// Starts the compiler. It holds nothing of any program.
    pub launch: Launch,
    /// The name and the text of a file that the compiler starts from.
    pub driver: (&'static str, &'static str),
    pub question: Vec<Vec<u8>>,
}

/// How a built program is started afresh.
pub struct Start<'a> {
    pub launch: &'a Launch,
    pub toolchain: &'a Toolchain,
    /// Where a run finds the build.
    pub inside: &'a Path,
    /// Holds the builds of all programs.
    pub programs: &'a Path,
    /// Whether at least so many runs in the language are to come.
    pub expects_runs: &'a dyn Fn(usize) -> bool,
}

/// Something that ojgrade has each run start before the program.
pub struct FreeStart {
    pub what: &'static str,
    /// Starts it, and prints the seconds of CPU time that this took.
    pub command: Vec<String>,
}

/// A file that a run left.
pub(super) fn left_by(outcome: &Outcome, name: &str) -> Option<std::fs::File> {
    outcome.scratch.as_ref()?.take(Path::new(name))
}
