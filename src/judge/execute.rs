//! Gives a program its input and its limits, and hands on its output.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use super::channel::{Channel, Shown};
use super::spec::{Mode, TestSpec};
use crate::files::text;
use crate::model::{Content, IoContext, Millis, Result, RunLimits, Size};
use crate::sandbox::{Bounds, Breach, Furnish, MemoryFile, Outcome, Request, Runner, Running, Scratch, Usage};

const DEFAULT_OUTPUT: Size = Size::mib(64);
/// A run may go on to this multiple of its limit. If it finishes by then, it is worth timing again alone.
const GRACE: f64 = 1.5;
const LEAST_GRACE: Millis = Millis(50.0);
/// A fork's time and memory are within these margins of a fresh run's.
const CLOSE_TIME: f64 = 0.75;
const CLOSE_MEMORY: Size = Size::mib(8);

/// How much is wanted of a run, each with all before it. It never changes a result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Verdict,
    /// Somebody will read why it failed, so that is worth further work.
    Reasons,
    /// The hash of the whole output, to tell whether it varies.
    OutputHash,
    /// What it printed, even if it passes.
    Printed,
}

/// An input as a program gets it.
pub fn sealed(path: &Path, content: Content) -> Result<OwnedFd> {
    let mut file = MemoryFile::new()?;
    io::copy(&mut text::open(path, content)?, &mut file).cannot("read it", path)?;
    file.seal()
}

impl TestSpec<'_> {
    pub(super) fn bounds(&self) -> Bounds {
        let (RunLimits { time, memory, output, processes }, answer) = (self.limits, self.case.answer.size);
        let output = output.unwrap_or(DEFAULT_OUTPUT.max(answer + answer));
        self.build.widened(Bounds {
            cpu: time.times(GRACE).max(Millis(time.0 + LEAST_GRACE.0)).duration(),
            wall: Bounds::wall_for(time.duration()),
            memory: memory + self.build.extra_memory,
            stack: memory,
            output,
            scratch: output + DEFAULT_OUTPUT,
            processes: processes.unwrap_or(self.build.processes),
            last_signal: self.build.last_signal,
        })
    }

    /// Whether a slightly different measure could have given another verdict.
    pub(super) fn is_close_call(&self, usage: &Usage) -> bool {
        usage.memory + CLOSE_MEMORY > self.bounds().memory
            || (usage.breach.is_none() && Millis::from(usage.cpu) > self.limits.time.times(CLOSE_TIME))
    }

    pub(super) fn start<'r>(
        &self,
        runner: &'r mut Runner,
        bounds: Bounds,
        stdin: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> Result<Running<'r>> {
        let mut launch = self.build.launch(self.limits.memory);
        if self.case.sought_in_stderr().is_some() {
            // No note of ours may then be written there.
            launch.environment.push(("OJGRADE_JUDGES_STDERR".into(), "1".into()));
        }
        self.start_as(runner, Request { stdin: Some(stdin), stdout, ..Request::new(&launch, bounds) })
    }

    /// Adds the case's arguments and files to `request`.
    pub(super) fn start_as<'r>(&self, runner: &'r mut Runner, request: Request<'_>) -> Result<Running<'r>> {
        let mut bounds = request.bounds;
        let run = &self.case.run;
        let input = self.case.input_file().map(|name| (name, run.input.path, run.input.content));
        // A case's own file replaces the build's of the same name.
        let placed = self
            .build
            .files
            .iter()
            .chain(run.files)
            .map(|file| (file.name.as_path(), file.path.as_path(), Content::Bytes))
            .chain(input);
        for (_, path, _) in placed.clone() {
            // Text can grow on its way to UTF-8.
            bounds.scratch = bounds.scratch + Size(path.metadata().cannot("read it", path)?.len() * 3);
        }
        let furnish = |scratch: &Scratch| {
            placed.clone().try_for_each(|(name, path, content)| scratch.put(name, text::open(path, content)?))
        };
        let uses_files = placed.clone().next().is_some() || self.case.reads_files();
        let furnish = uses_files.then_some(&furnish as Furnish<'_>);
        let arguments: Vec<OsString> = run.arguments.iter().map(OsString::from).collect();
        let mut running = runner.start(Request { arguments: &arguments, bounds, furnish, ..request })?;
        self.case.sought_in_stderr().into_iter().for_each(|text| running.seek_in_errors(text));
        Ok(running)
    }

    /// Runs the program to its end. `consume` reads its output, unless that is a file which it did not write.
    pub(super) fn execute<T>(
        &self,
        runner: &mut Runner,
        detail: Detail,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Outcome, Option<T>)> {
        self.execute_on(runner, self.stdin()?, detail, consume)
    }

    /// What the program gets on standard input, and the bounds that go with that.
    pub(super) fn stdin(&self) -> Result<(OwnedFd, Bounds)> {
        let input = self.case.run.input;
        match self.case.run.mode.of_each_pass() {
            Mode::Call(..) => Channel::new(self, Shown::Unwanted)?.given(self.bounds()),
            _ => Ok((sealed(input.path, input.content)?, self.bounds())),
        }
    }

    pub(super) fn execute_on<T>(
        &self,
        runner: &mut Runner,
        (stdin, bounds): (OwnedFd, Bounds),
        detail: Detail,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Outcome, Option<T>)> {
        let mut running = self.start(runner, bounds, stdin, None)?;
        if detail >= Detail::OutputHash {
            running.hash_output();
        }
        let Some(name) = self.case.output_file() else {
            let consumed = consume(&mut running)?;
            return Ok((running.finish()?, Some(consumed)));
        };
        let mut outcome = running.finish()?;
        let file = outcome.scratch.as_ref().and_then(|scratch| scratch.take(name));
        if file.as_ref().and_then(|file| file.metadata().ok()).is_some_and(|file| Size(file.len()) > bounds.output) {
            outcome.usage.breach.get_or_insert(Breach::Output);
        }
        let consumed = file.map(|mut file| consume(&mut file)).transpose()?;
        Ok((outcome, consumed))
    }
}
