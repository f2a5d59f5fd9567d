//! How a run ended, and what it used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    /// The status of a failure, and the signal.
    pub fn parts(self) -> (Option<u8>, Option<i32>) {
        match self {
            Self::Status(status) => (u8::try_from(status).ok().filter(|status| *status != 0), None),
            Self::Signal(signal) => (None, Some(signal)),
        }
    }

    pub const KILLED: Self = Self::Signal(libc::SIGKILL);
    pub const BROKEN_PIPE: Self = Self::Signal(libc::SIGPIPE);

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
    /// A run that sat idle may have been waiting for another that hangs.
    pub fn failed_by_itself(&self) -> bool {
        !self.succeeded() && self.breach != Some(Breach::Idle)
    }

    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Status(0) && self.breach.is_none()
    }
}
