//! Runs one command under limits and says what happened. Every Linux call and all `unsafe` code is in here.
//!
//! Each worker has a [`Runner`], which talks to one small, long-lived helper process. The helper confines itself once
//! and spawns every run, so a run costs little more than an `exec`, and its peak memory does not start from the
//! grader's.

#![allow(unsafe_code)]

pub mod helper;
mod input;
pub mod interrupt;
pub mod machine;
mod protocol;
mod runner;
mod running;
mod scratch;
mod view;

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use input::MemoryFile;
pub use runner::{Runner, has_no_writer, pipe};
pub use running::{Ends, Outcome, Running, Stopper};
pub use scratch::Scratch;

use crate::model::{Error, Result, Size, Tier};

/// Where a fully confined run finds its program's folder.
const PROGRAM_FOLDER: &str = "/program";

/// A command, and what it may see.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The first word is a path; nothing is looked up.
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The one program folder, read-only. Commands name it by [`Sandbox::inside`].
    pub folder: Option<PathBuf>,
    /// Toolchains' folders, read-only at their own paths.
    pub toolchain: Vec<PathBuf>,
    /// Runs it unconfined in this folder instead of in a scratch folder.
    pub in_place: Option<PathBuf>,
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
}

impl Bounds {
    /// Bounds for a compiler, a checker or any other of the problem's tools.
    pub fn for_tool(cpu: Duration, memory: Size) -> Self {
        let (stack, output, scratch) = (Size::mib(256), Size::mib(1024), Size::mib(2048));
        Self { cpu, wall: Self::wall_for(cpu), memory, stack, output, scratch, processes: 128 }
    }

    pub fn wall_for(cpu: Duration) -> Duration {
        cpu * 2 + Duration::from_secs(1)
    }
}

/// Puts files into a run's scratch folder before it starts.
pub type Furnish<'a> = &'a dyn Fn(&Scratch) -> Result<()>;

pub struct Request<'a> {
    pub launch: &'a Launch,
    /// Added to the command.
    pub arguments: &'a [OsString],
    pub bounds: Bounds,
    /// Empty unless given.
    pub stdin: Option<OwnedFd>,
    /// Unless given, a pipe that [`Running`] reads.
    pub stdout: Option<OwnedFd>,
    /// Unless given, a pipe of which [`Running`] keeps both ends.
    pub stderr: Option<OwnedFd>,
    /// With this, the outcome also has the scratch folder, to take files out of.
    pub furnish: Option<Furnish<'a>>,
}

impl<'a> Request<'a> {
    pub fn new(launch: &'a Launch, bounds: Bounds) -> Self {
        Self { launch, arguments: &[], bounds, stdin: None, stdout: None, stderr: None, furnish: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    /// Whether it is a signal that usually comes from the kernel, a batch system or a person.
    pub fn is_from_outside(self) -> bool {
        matches!(self, Self::Signal(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP))
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let signal = match *self {
            Self::Status(status) => return write!(f, "exited with status {status}"),
            Self::Signal(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV => "segmentation fault, an invalid memory access",
            libc::SIGABRT => "aborted, as by a failed assertion or an uncaught exception",
            libc::SIGFPE => "arithmetic error, such as a division by zero",
            libc::SIGBUS => "bus error, an invalid memory access",
            libc::SIGILL => "illegal instruction, as after undefined behaviour",
            libc::SIGTRAP => "trap, as after undefined behaviour",
            libc::SIGPIPE => "wrote to a closed pipe",
            _ => "killed",
        };
        let name =
            signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned);

        write!(f, "{name}: {meaning}")
    }
}

/// The bound that a run broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breach {
    Cpu,
    /// It used up the wall time without running or waiting for a CPU.
    Idle,
    /// It waited for a CPU for ten times the wall limit, which is no fault of its own.
    Starved,
    /// The machine refused it a thread, a process or memory that its bounds allow, which is no fault of its own.
    Denied,
    Memory,
    /// Memory, most of it stack.
    Stack,
    Processes,
    Output,
    Scratch,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub exit: Exit,
    pub breach: Option<Breach>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// For how long it ran or waited for a CPU.
    pub busy: Duration,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Status(0) && self.breach.is_none()
    }
}

/// A tier that is known to work here, and what it has to hide.
pub struct Sandbox {
    tier: Tier,
    secrets: Vec<PathBuf>,
    /// The helper that passed the probe, for the first runner to take.
    spare: Mutex<Option<runner::Helper>>,
}

/// Why a tier does not work on this machine.
pub struct Refusal {
    pub tier: Tier,
    pub reason: Error,
}

impl Sandbox {
    /// Finds the best tier up to `best` by running a program in each. `secrets` stay hidden wherever they lie.
    pub fn probe(best: Tier, secrets: &[PathBuf]) -> Result<(Arc<Self>, Vec<Refusal>)> {
        let secrets = view::secrets(secrets);
        let mut refusals = Vec::new();
        for tier in [Tier::Full, Tier::Partial, Tier::Off].into_iter().filter(|tier| *tier <= best) {
            let sandbox = Arc::new(Self { tier, secrets: secrets.clone(), spare: Mutex::new(None) });
            match Runner::new(&sandbox).try_out() {
                Ok(()) => return Ok((sandbox, refusals)),
                Err(reason) => refusals.push(Refusal { tier, reason }),
            }
        }
        let reason = refusals.pop().map_or_else(|| Error::new("no tier was tried"), |refusal| refusal.reason);
        Err(reason.within("cannot run programs on this machine"))
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// The path at which a run finds the program folder `folder`.
    pub fn inside<'a>(&self, folder: &'a Path) -> &'a Path {
        if self.tier == Tier::Full { Path::new(PROGRAM_FOLDER) } else { folder }
    }
}
