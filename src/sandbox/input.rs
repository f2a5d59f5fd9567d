//! Files that live in memory, for handing to a run.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::model::{Error, Result};

/// A file with no path. A program that is handed the real input could rewrite it through `/proc/self/fd/0`, and one that
/// is handed a pipe could not seek in it or map it.
pub struct MemoryFile(File);

impl MemoryFile {
    pub fn new() -> Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        memfd_create("data", flags).map(|fd| Self(fd.into())).map_err(|error| failure(error.into()))
    }

    /// The finished file, ready to read from its start and still open to writing.
    pub fn unsealed(mut self) -> Result<File> {
        self.0.rewind().map(|()| self.0).map_err(failure)
    }

    /// The finished file, unchangeable and ready to read from its start.
    pub fn seal(mut self) -> Result<OwnedFd> {
        let seals = SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE;
        fcntl_add_seals(&self.0, seals).map_err(io::Error::from).and_then(|()| self.0.rewind()).map_err(failure)?;
        Ok(self.0.into())
    }
}

/// A path by which this process can open the file anew, for as long as it is open.
pub fn path_of(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn failure(error: io::Error) -> Error {
    Error::new(format!("cannot hold a program's data in memory: {error}"))
}

impl Write for MemoryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
