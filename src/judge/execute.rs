//! Gives a program its input and its limits, and hands on its output.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use super::Judges;
use crate::files::text;
use crate::model::{Case, Content, Digest, IoContext, Millis, Problem, Result, Size};
use crate::sandbox::{Bounds, Breach, Furnish, MemoryFile, Outcome, Request, Runner, Running, Scratch};
use crate::toolchain::Runnable;

const DEFAULT_OUTPUT: Size = Size::mib(64);
/// A run may go on to this multiple of its limit. If it finishes by then, it is worth timing again alone.
const GRACE: f64 = 1.5;
const LEAST_GRACE: Millis = Millis(50.0);

/// One program on one case.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub problem: &'a Problem,
    pub case: &'a Case,
    /// The case's input, wherever it was made.
    pub input: &'a Path,
    pub program: &'a Runnable,
    /// With the language's factor in it.
    pub time_limit: Millis,
    pub judges: &'a Judges,
    /// Somebody will read why it failed, so that is worth further work.
    pub explain: bool,
    /// Hash the whole output, to tell whether it varies.
    pub hash_output: bool,
}

/// An input as a program gets it.
pub fn sealed(path: &Path, content: Content) -> Result<OwnedFd> {
    let mut file = MemoryFile::new()?;
    io::copy(&mut text::open(path, content)?, &mut file).cannot("read it", path)?;
    file.seal()
}

impl Task<'_> {
    /// Everything besides the program, the input and the answer that can change the result.
    pub fn conditions(&self) -> Digest {
        let (problem, limits) = (self.problem, &self.problem.limits);
        let files = [&problem.working_files().input, &problem.working_files().output]
            .map(|name| name.as_deref().map(Path::as_os_str));
        let limits = (self.time_limit, limits.memory, limits.output, limits.processes);
        // A share of the points carries over to other points. A score that a checker names outright does not.
        let points = self.case.worth.points;
        let worth = (
            points.0 > 0.0,
            (self.judges.names_scores() || self.case.particulars().score_files.is_some()).then_some(points),
        );
        let (own, tools) = (self.case.particulars(), &problem.tools);
        let checking = (
            self.judges.identity(),
            &own.tool_arguments,
            own.score_files,
            problem.is_compared(),
            tools.time,
            tools.memory,
        );
        Digest::of_value(&(limits, self.case.comparison(problem), checking, files, &own.arguments, worth))
    }

    pub(super) fn bounds(&self, answer_size: Size) -> Bounds {
        let limits = &self.problem.limits;
        let output = limits.output.unwrap_or(DEFAULT_OUTPUT.max(answer_size + answer_size));
        Bounds {
            cpu: self.time_limit.times(GRACE).max(Millis(self.time_limit.0 + LEAST_GRACE.0)).duration(),
            wall: Bounds::wall_for(self.time_limit.duration()),
            memory: limits.memory + self.program.extra_memory,
            stack: limits.memory,
            output,
            scratch: output + DEFAULT_OUTPUT,
            processes: limits.processes.unwrap_or(self.program.processes),
        }
    }

    pub(super) fn start<'r>(
        &self,
        runner: &'r mut Runner,
        mut bounds: Bounds,
        stdin: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> Result<Running<'r>> {
        let (problem, particulars) = (self.problem, self.case.particulars());
        let input = problem.working_files().input.as_deref().map(|name| (name, self.input, problem.contents.inputs));
        let placed = particulars
            .files
            .iter()
            .map(|file| (file.name.as_path(), file.path.as_path(), Content::Bytes))
            .chain(input);
        for (_, path, _) in placed.clone() {
            // UTF-16 can grow on its way to UTF-8.
            bounds.scratch = bounds.scratch + Size(path.metadata().cannot("read it", path)?.len() * 2);
        }
        let furnish = |scratch: &Scratch| {
            placed.clone().try_for_each(|(name, path, content)| scratch.put(name, text::open(path, content)?))
        };
        let furnish = (problem.uses_files() || !particulars.files.is_empty()).then_some(&furnish as Furnish<'_>);
        let arguments: Vec<OsString> = particulars.arguments.iter().map(OsString::from).collect();
        let launch = self.program.launch(problem.limits.memory);
        runner.start(Request {
            arguments: &arguments,
            stdin: Some(stdin),
            stdout,
            furnish,
            ..Request::new(&launch, bounds)
        })
    }

    /// Runs the program to its end. `consume` reads its output, unless that is a file which it did not write.
    pub(super) fn execute<T>(
        &self,
        runner: &mut Runner,
        answer_size: Size,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Outcome, Option<T>)> {
        let bounds = self.bounds(answer_size);
        let mut running = self.start(runner, bounds, sealed(self.input, self.problem.contents.inputs)?, None)?;
        if self.hash_output {
            running.hash_output();
        }
        let Some(name) = &self.problem.working_files().output else {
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
