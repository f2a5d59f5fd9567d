//! Writes that either happen whole or leave the old file alone.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::paths::folder_of;
use crate::model::{IoContext, Result};

const BUFFER: usize = 1 << 16;

/// Writes a file beside `path` and renames it into place, making the folder if need be.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    let fill_file = |file: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(BUFFER, file);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = || -> io::Result<()> {
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            // Renaming would replace a device or a pipe instead of writing to it.
            return fill_file(&mut OpenOptions::new().write(true).open(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (folder, mode) = (folder_of(&target), existing.as_ref().map_or(0o666, |file| file.permissions().mode()));
        fs::create_dir_all(folder)?;
        // Filling is the slow part. What has no name yet leaves nothing behind, however the grader dies.
        let mut unnamed = tempfile::spooled_tempfile_in(16 * BUFFER, folder);
        fill_file(&mut unnamed)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".ojgrade-")
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)?;
        unnamed.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(BUFFER, unnamed), draft.as_file_mut())?;
        draft.persist(&target)?;
        Ok(())
    };
    written().cannot("write it", path)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes))
}
