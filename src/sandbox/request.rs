//! What to run, and within which bounds.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Fifo, Scratch};
use crate::model::{Result, Size};

/// Where a fully confined run finds its program's folder.
pub(super) const PROGRAM_FOLDER: &str = "/program";

/// Whether a run may use `ptrace`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tracing {
    #[default]
    Denied,
    /// It may stop its own threads and read their registers, as a sanitizer does to look for leaks.
    OwnThreads,
}

/// A command, and what it may see.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The first word is a path; nothing is looked up.
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The one program folder, read-only. Commands name it by `Sandbox::inside`.
    pub folder: Option<PathBuf>,
    /// Toolchains' folders, read-only at their own paths.
    pub toolchain: Vec<PathBuf>,
    /// Runs it unconfined in this folder instead of in a scratch folder.
    pub in_place: Option<PathBuf>,
    /// It asks for threads, and has no runtime that would print a refusal.
    pub starts_tasks_silently: bool,
    pub tracing: Tracing,
    pub forking: Option<Arc<Forking>>,
    /// The CPU time of what ojgrade has it start first. It neither counts towards a bound nor is reported.
    pub free_start: Duration,
}

/// Lets a command that is an interpreter, its options and a script be a fork of one that has already started.
#[derive(Debug)]
pub struct Forking {
    /// How the command begins, up to the script. A launch that has been changed to begin otherwise is not forked.
    pub interpreter: Vec<OsString>,
    /// How the environment begins. The variables that follow do not bear on the interpreter's start.
    pub environment: Vec<(OsString, OsString)>,
    /// The words that make the interpreter a fork server.
    pub server: Vec<String>,
    /// Holds the folders of all programs, which the forks of one interpreter may differ in.
    pub programs: PathBuf,
    /// The installed packages that the script imports before it does anything else.
    pub packages: Vec<String>,
    /// The names by which the program's own files can be imported.
    pub own_modules: BTreeSet<String>,
    /// So many runs are to come that even the first is worth a started interpreter.
    pub expects_many: bool,
}

/// Limits on a run's whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a CPU does not count.
    pub wall: Duration,
    pub memory: Size,
    pub stack: Size,
    /// For standard output, and for each file.
    pub output: Size,
    pub scratch: Size,
    pub processes: u32,
    /// For a run that breaks a bound on time or memory, before it is killed.
    pub last_signal: Option<LastSignal>,
}

/// The time that one lap of a run may take, within the bounds of the whole.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Allowance {
    pub cpu: Duration,
    pub wall: Duration,
}

/// Makes a runtime print where the program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LastSignal {
    Abort,
    Interrupt,
    /// The JVM prints its threads on the first, and goes on until the second.
    QuitThenTerminate,
}

impl Bounds {
    /// Threads count towards the kernel's process limit, and a JVM alone has two dozen.
    pub(super) const THREADS: u64 = 512;

    /// The processes and threads that a run may have at once.
    pub(super) fn tasks(&self) -> u64 {
        u64::from(self.processes) + Self::THREADS
    }

    /// Bounds for a compiler, a checker or any other of the problem's tools.
    pub fn for_tool(cpu: Duration, memory: Size) -> Self {
        let (stack, output, scratch) = (Size::mib(256), Size::mib(1024), Size::mib(2048));
        Self { cpu, wall: Self::wall_for(cpu), memory, stack, output, scratch, processes: 128, last_signal: None }
    }

    pub fn wall_for(cpu: Duration) -> Duration {
        cpu * 2 + Duration::from_secs(1)
    }
}

/// Puts files into a run's scratch folder before it starts.
pub type Furnish<'a> = &'a dyn Fn(&Scratch) -> Result<()>;

/// What a run and its helper get of a terminal.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub(super) device: BorrowedFd<'a>,
    pub(super) signs: BorrowedFd<'a>,
}

pub struct Request<'a> {
    pub launch: &'a Launch,
    /// Added to the command.
    pub arguments: &'a [OsString],
    pub bounds: Bounds,
    /// Empty unless given.
    pub stdin: Option<OwnedFd>,
    /// Unless given, a pipe that `Running` reads.
    pub stdout: Option<OwnedFd>,
    /// Unless given, a pipe of which `Running` keeps both ends.
    pub stderr: Option<OwnedFd>,
    /// In place of `stdin` and `stdout`.
    pub terminal: Option<Seat<'a>>,
    pub fifos: &'a [Fifo],
    /// With this, the outcome also has the scratch folder, to take files out of.
    pub furnish: Option<Furnish<'a>>,
}

impl<'a> Request<'a> {
    pub fn new(launch: &'a Launch, bounds: Bounds) -> Self {
        Self {
            launch,
            arguments: &[],
            bounds,
            stdin: None,
            stdout: None,
            stderr: None,
            terminal: None,
            fifos: &[],
            furnish: None,
        }
    }
}
