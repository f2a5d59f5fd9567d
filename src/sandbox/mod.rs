//! Runs one command under limits and says what happened. Every Linux call and all `unsafe` code is in here.
//!
//! Each worker has a [`Runner`], which talks to one small, long-lived helper process. The helper confines itself once
//! and spawns every run, so a run costs little more than an `exec`, and its peak memory does not start from the
//! grader's.

#![allow(unsafe_code)]

mod connection;
mod fifo;
mod forking;
pub mod helper;
mod host_limits;
mod input;
pub mod interrupt;
pub mod machine;
mod protocol;
mod request;
mod resident;
mod runner;
mod running;
mod scratch;
mod terminal;
mod usage;
mod view;

pub use fifo::{Fifo, MOST_FIFOS};
pub use host_limits::{TASK_REFUSALS, noexec_mount};
pub use input::{MemoryFile, path_of};
pub use request::{Allowance, Bounds, Forking, Furnish, LastSignal, Launch, Request, Tracing};
pub use resident::Resident;
pub use runner::{Runner, Sandbox, has_no_writer, pipe};
pub use running::{Ends, Outcome, Running, Stopper};
pub use scratch::{Scratch, without_scratch_folder};
pub use terminal::{END_OF_INPUT, Echo, Silence, Terminal};
pub use usage::{Breach, Exit, Usage};
