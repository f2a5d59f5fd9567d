//! Writes that either happen whole or leave the old file alone.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{AtFlags, CWD};

use super::paths::folder_of;
use crate::model::{IoContext, Result};

/// Writes a file beside `path` and renames it into place, making the folder if need be.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    let fill_file = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = || -> io::Result<()> {
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            // Renaming would replace a device or a pipe instead of writing to it.
            return fill_file(&OpenOptions::new().write(true).open(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(folder_of(&target))?;
        let (folder, mode) = (folder_of(&target), existing.as_ref().map_or(0o666, |file| file.permissions().mode()));
        let mut named = tempfile::Builder::new();
        named.prefix(".ojgrade-");
        // A file without a name leaves nothing behind, however the grader dies. Not every file system has those.
        match OpenOptions::new().write(true).custom_flags(libc::O_TMPFILE).mode(mode).open(folder) {
            Ok(file) if Path::new("/proc/self/fd").exists() => {
                fill_file(&file)?;
                let own = format!("/proc/self/fd/{}", file.as_raw_fd());
                named
                    .make_in(folder, |name| Ok(rustix::fs::linkat(CWD, &own, CWD, name, AtFlags::SYMLINK_FOLLOW)?))?
                    .persist(&target)?;
            }
            _ => {
                let draft = named.permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
                fill_file(draft.as_file())?;
                draft.persist(&target)?;
            }
        }
        Ok(())
    };
    written().cannot("write it", path)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes))
}
