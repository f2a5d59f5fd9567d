//! Gives a program its input and its limits, and hands on its output.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use crate::files::text;
use crate::model::{Case, CaseResult, Content, Digest, IoContext, Millis, Problem, Result, Size, Verdict};
use crate::sandbox::{Bounds, Breach, MemoryFile, Outcome, Request, Runner, Scratch};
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
        let files = [&problem.input_file, &problem.output_file].map(|name| name.as_deref().map(Path::as_os_str));
        let limits = (self.time_limit, limits.memory, limits.output, limits.processes);
        let worth = (self.case.worth.points, self.case.worth.reject_points);
        Digest::of_value(&(limits, problem.comparison, files, worth))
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

    /// Runs the program to its end. `consume` reads its output, unless that is a file which it did not write.
    pub(super) fn execute<T>(
        &self,
        runner: &mut Runner,
        answer_size: Size,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<(Outcome, Option<T>)> {
        let problem = self.problem;
        let launch = self.program.launch(problem.limits.memory);
        let mut request = Request::new(&launch, self.bounds(answer_size));
        request.stdin = Some(sealed(self.input, problem.inputs)?);
        let furnish = |scratch: &Scratch| {
            problem.input_file.iter().try_for_each(|name| scratch.put(name, text::open(self.input, problem.inputs)?))
        };
        if problem.uses_files() {
            request.bounds.scratch =
                request.bounds.scratch + Size(self.input.metadata().cannot("read it", self.input)?.len() * 2);
            request.furnish = Some(&furnish);
        }
        let limit = request.bounds.output;
        let mut running = runner.start(request)?;
        let Some(name) = &problem.output_file else {
            let consumed = consume(&mut running)?;
            return Ok((running.finish()?, Some(consumed)));
        };
        let mut outcome = running.finish()?;
        let file = outcome.scratch.as_ref().and_then(|scratch| scratch.take(name));
        if file.as_ref().and_then(|file| file.metadata().ok()).is_some_and(|file| Size(file.len()) > limit) {
            outcome.usage.breach.get_or_insert(Breach::Output);
        }
        let consumed = file.map(|mut file| consume(&mut file)).transpose()?;
        Ok((outcome, consumed))
    }

    pub(super) fn lacks_output(&self, result: &mut CaseResult) {
        let name = self.problem.output_file.as_deref().unwrap_or(Path::new("")).display();
        (result.verdict, result.message) =
            (Verdict::Wa, Some(format!("the output has to be in the file {name}, which it did not write")));
    }
}
