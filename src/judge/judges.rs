//! Runs a checker or an interactor.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use super::protocol::{self, ANSWER, FEEDBACK, INPUT, OUTPUT, Ruling, ToolKind};
use super::spec::{CaseSpec, Judge};
use crate::model::{IoContext, Millis, Protocol, Result, Size};
use crate::sandbox::{Bounds, MemoryFile, Outcome, Request, Runner, Running, Scratch};
use crate::toolchain::Runnable;

/// How long an interactor gets to notice that a program which failed has gone.
pub(super) const GRACE: Duration = Duration::from_secs(3);

pub(super) struct Interaction {
    pub program: Outcome,
    pub interactor: Outcome,
    /// An error is the interactor's failure. There is no ruling if it was stopped after the program had failed.
    pub ruling: Option<Result<Ruling>>,
    pub interactor_ended_first: bool,
}

/// What one run of a tool is given besides the case.
pub(super) struct ToolRun<'a> {
    pub kind: ToolKind,
    pub bounds: Bounds,
    /// The output to check, as a file.
    pub output: Option<&'a File>,
    pub stdin: Option<OwnedFd>,
    pub stdout: Option<OwnedFd>,
}

/// The bounds of one run of any of a problem's tools.
pub fn tool_bounds(time: Millis, memory: Size, program: &Runnable) -> Bounds {
    Bounds { stack: memory, ..Bounds::for_tool(time.duration(), memory + program.extra_memory) }
}

/// Holds an output for the checkers, which run only once the program has ended well.
pub(super) fn spool(output: &mut dyn Read) -> Result<File> {
    let mut file = MemoryFile::new()?;
    io::copy(output, &mut file).cannot("hold it", Path::new("the output"))?;
    file.seal().map(File::from)
}

impl Judge<'_> {
    pub(super) fn bounds(&self) -> Bounds {
        tool_bounds(self.time, self.memory, self.build)
    }

    /// An interactor waits for as long as the program may take, and the program's own bounds end that.
    pub(super) fn bounds_beside(&self, program: Bounds) -> Bounds {
        let own = self.bounds();
        Bounds { cpu: own.cpu + program.cpu, wall: own.wall + program.wall * 10, ..own }
    }

    /// How long an interactor has to end in, once the program has.
    pub(super) fn patience(&self, program: &Outcome) -> Duration {
        if program.usage.failed_by_itself() { GRACE } else { self.time.duration().max(GRACE) }
    }

    /// Its ruling as a checker.
    pub(super) fn check(&self, runner: &mut Runner, case: &CaseSpec<'_>, mut output: &File) -> Result<Ruling> {
        let on_stdin = matches!(self.protocol, Protocol::Kattis(_));
        let stdin = output.rewind().and_then(|()| on_stdin.then(|| output.try_clone().map(OwnedFd::from)).transpose());
        let run = ToolRun {
            kind: ToolKind::Checker,
            bounds: self.bounds(),
            output: (!on_stdin).then_some(output),
            stdin: stdin.cannot("read it", Path::new("the output"))?,
            stdout: None,
        };
        protocol::ruling(self, ToolKind::Checker, &self.start(runner, case, run)?.finish()?, case.worth.points)
    }

    /// Gives the tool an output or an answer.
    fn put(&self, scratch: &Scratch, name: &Path, mut text: impl Read) -> Result<()> {
        if self.protocol != Protocol::TestlibTrimmed {
            return scratch.put(name, text);
        }
        let (mut whole, mut trimmed) = (Vec::new(), Vec::new());
        text.read_to_end(&mut whole).cannot("read it", name)?;
        for line in whole.split(|byte| *byte == b'\n') {
            trimmed.extend(line.trim_ascii_end().iter().chain(b"\n"));
        }
        scratch.put(name, trimmed.trim_ascii_end())
    }

    pub(super) fn start<'r>(
        &self,
        runner: &'r mut Runner,
        case: &CaseSpec<'_>,
        run: ToolRun<'_>,
    ) -> Result<Running<'r>> {
        let own = protocol::arguments(self.protocol, run.kind).iter().map(OsString::from);
        let arguments: Vec<OsString> = own.chain(self.arguments.iter().map(OsString::from)).collect();
        let furnish = |scratch: &Scratch| {
            scratch.put(Path::new(INPUT), case.run.input.open()?)?;
            self.put(scratch, Path::new(ANSWER), case.answer.open()?)?;
            scratch.make_folder(Path::new(FEEDBACK))?;
            self.feedback.iter().try_for_each(|(name, bytes)| scratch.put(name, bytes.as_slice()))?;
            run.output.map_or(Ok(()), |mut output| {
                output.rewind().cannot("read it", Path::new("the output"))?;
                self.put(scratch, Path::new(OUTPUT), output)
            })
        };
        let launch = self.build.launch(self.memory);
        let request = Request::new(&launch, run.bounds);
        runner.start(Request {
            arguments: &arguments,
            stdin: run.stdin,
            stdout: run.stdout,
            furnish: Some(&furnish),
            ..request
        })
    }
}
