//! Runs a problem's checkers and its interactor.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;

use super::protocol::{self, ANSWER, FEEDBACK, INPUT, OUTPUT, Ruling, ToolKind};
use super::{Answer, Task};
use crate::files::text;
use crate::model::{Digest, IoContext, PointScale, Protocol, Result, ScoreFiles, Tool, Tools, Verdict};
use crate::sandbox::{Bounds, MemoryFile, Outcome, Request, Runner, Running, Scratch};
use crate::toolchain::Runnable;

/// A problem's checkers and interactor, built.
#[derive(Default)]
pub struct Judges {
    pub checkers: Vec<BuiltTool>,
    pub interactor: Option<BuiltTool>,
}

pub struct BuiltTool {
    pub tool: Tool,
    pub program: Runnable,
}

/// What one run of a tool is given besides the case.
pub(super) struct ToolRun<'a> {
    pub role: ToolKind,
    pub bounds: Bounds,
    pub answer: Answer<'a>,
    /// The output to check, as a file.
    pub output: Option<&'a File>,
    pub stdin: Option<OwnedFd>,
    pub stdout: Option<OwnedFd>,
}

/// The bounds of one run of any of a problem's tools.
pub fn tool_bounds(tools: &Tools, program: &Runnable) -> Bounds {
    Bounds { stack: tools.memory, ..Bounds::for_tool(tools.time.duration(), tools.memory + program.extra_memory) }
}

/// Holds an output for the checkers, which run only once the program has ended well.
pub(super) fn spool(output: &mut dyn Read) -> Result<File> {
    let mut file = MemoryFile::new()?;
    io::copy(output, &mut file).cannot("hold it", Path::new("the output"))?;
    file.seal().map(File::from)
}

impl Judges {
    /// Of its sources and protocols, which is the same on every machine.
    pub fn source_hash(&self) -> Digest {
        let tools = self.checkers.iter().chain(&self.interactor);
        Digest::of_value(
            &tools.map(|tool| (tool.program.source_hash, tool.tool.protocol, &tool.tool.arguments)).collect::<Vec<_>>(),
        )
    }

    /// Everything about it that can change a result.
    pub(super) fn identity(&self) -> Digest {
        let of = |tool: &BuiltTool| (tool.program.identity, tool.tool.protocol, tool.tool.arguments.clone());
        Digest::of_value(&(self.checkers.iter().map(of).collect::<Vec<_>>(), self.interactor.as_ref().map(of)))
    }

    pub(super) fn names_scores(&self) -> bool {
        let outright = |protocol| {
            matches!(
                protocol,
                Protocol::Kattis(ScoreFiles::Bounded | ScoreFiles::Unbounded) | Protocol::Testlib(PointScale::Absolute)
            )
        };
        self.checkers.iter().chain(&self.interactor).any(|tool| outright(tool.tool.protocol))
    }

    /// The first checker's ruling that is not an acceptance, else the last one's.
    pub(super) fn check(
        &self,
        runner: &mut Runner,
        task: &Task<'_>,
        answer: Answer<'_>,
        mut output: &File,
    ) -> Result<Ruling> {
        let mut ruling = Ruling { verdict: Verdict::Ac, score: None, message: None };
        for checker in &self.checkers {
            let on_stdin = matches!(checker.tool.protocol, Protocol::Kattis(_));
            let stdin =
                output.rewind().and_then(|()| on_stdin.then(|| output.try_clone().map(OwnedFd::from)).transpose());
            let (stdin, bounds) =
                (stdin.cannot("read it", Path::new("the output"))?, tool_bounds(&task.problem.tools, &checker.program));
            let run = ToolRun {
                role: ToolKind::Checker,
                bounds,
                answer,
                output: (!on_stdin).then_some(output),
                stdin,
                stdout: None,
            };
            let outcome = checker.start(runner, task, run)?.finish()?;
            ruling = checker.ruling(task, ToolKind::Checker, &outcome)?;
            if ruling.verdict != Verdict::Ac {
                break;
            }
        }
        Ok(ruling)
    }
}

impl BuiltTool {
    pub(super) fn start<'r>(&self, runner: &'r mut Runner, task: &Task<'_>, run: ToolRun<'_>) -> Result<Running<'r>> {
        let own = protocol::arguments(self.tool.protocol, run.role).iter().map(OsString::from);
        let given = self.tool.arguments.iter().chain(&task.case.particulars().tool_arguments).map(OsString::from);
        let arguments: Vec<OsString> = own.chain(given).collect();
        let furnish = |scratch: &Scratch| {
            scratch.put(Path::new(INPUT), text::open(task.input, task.problem.contents.inputs)?)?;
            scratch.put(Path::new(ANSWER), text::open(run.answer.path, run.answer.content)?)?;
            scratch.make_folder(Path::new(FEEDBACK))?;
            run.output.map_or(Ok(()), |mut output| {
                output.rewind().cannot("read it", Path::new("the output"))?;
                scratch.put(Path::new(OUTPUT), output)
            })
        };
        let launch = self.program.launch(task.problem.tools.memory);
        let request = Request::new(&launch, run.bounds);
        runner.start(Request {
            arguments: &arguments,
            stdin: run.stdin,
            stdout: run.stdout,
            furnish: Some(&furnish),
            ..request
        })
    }

    pub(super) fn ruling(&self, task: &Task<'_>, role: ToolKind, outcome: &Outcome) -> Result<Ruling> {
        let protocol = match (self.tool.protocol, task.case.particulars().score_files) {
            (Protocol::Kattis(_), Some(files)) => Protocol::Kattis(files),
            (protocol, _) => protocol,
        };
        protocol::ruling(protocol, role, outcome, task.case.worth.points)
    }
}
