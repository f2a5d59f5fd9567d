//! Writes that either happen whole or leave the old file alone.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::paths::folder_of;
use crate::model::{IoContext, Result};

/// Writes a file beside `path` and renames it into place, making the folder if need be.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    let written = || -> io::Result<()> {
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            // Renaming would replace a device or a pipe instead of writing to it.
            let mut out = BufWriter::new(OpenOptions::new().write(true).open(path)?);
            return fill(&mut out).and_then(|()| out.flush());
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(folder_of(&target))?;
        let mode = existing.as_ref().map_or(Permissions::from_mode(0o666), fs::Metadata::permissions);
        let mut draft =
            tempfile::Builder::new().prefix(".ojgrade-").permissions(mode).tempfile_in(folder_of(&target))?;
        let mut out = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
        fill(&mut out).and_then(|()| out.flush())?;
        drop(out);
        draft.persist(&target)?;
        Ok(())
    };
    written().cannot("write it", path)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes))
}
