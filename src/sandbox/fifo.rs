//! Named pipes between runs that share no folder.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{self, CWD, Mode, OFlags};

use super::input::path_of;
use crate::model::{Error, Result};

/// How many one run can be given.
pub const MOST_FIFOS: usize = 32;
/// A run's first one has this descriptor, which is above any that the helper holds.
pub(super) const FIRST_DESCRIPTOR: usize = 100;

/// A run gets a handle that is neither end, and opens it by [`Fifo::path_in_run`]. So opening waits for the other side,
/// and closing ends its input, just as with a path that both can see.
pub struct Fifo(OwnedFd);

impl Fifo {
    pub fn new() -> Result<Self> {
        let made = || -> io::Result<OwnedFd> {
            let folder = tempfile::Builder::new().prefix("ojgrade-fifo-").tempdir()?;
            let path = folder.path().join("fifo");
            fs::mkfifoat(CWD, &path, Mode::empty())?;
            // A run may have another user id than the grader.
            fs::chmod(&path, Mode::from_raw_mode(0o666))?;
            Ok(fs::open(&path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
        };
        let failed =
            |error| Error::new(format!("cannot make a named pipe: {error}")).fix("set TMPDIR to another folder");
        made().map(Self).map_err(failed)
    }

    /// `index` is its place among those that the run is given.
    pub fn path_in_run(index: usize) -> String {
        format!("/proc/self/fd/{}", FIRST_DESCRIPTOR + index)
    }

    /// Lets go of whoever is waiting to open it for a side that has ended.
    pub fn release(&self) {
        fs::open(path_of(&self.0), OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).ok();
    }
}

impl AsFd for Fifo {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
