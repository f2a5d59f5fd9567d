//! Private folders in `$TMPDIR`, which do not outlast even a killed grader for long.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

/// How the folders' names start.
pub const UNPACKED: &str = "ojgrade-unpacked-";
pub const CACHE: &str = "ojgrade-cache-";
/// A file in each, which its grader keeps locked.
const LOCK: &str = ".in-use";

/// It is removed when dropped.
pub struct TemporaryFolder {
    _lock: Option<File>,
    folder: TempDir,
}

pub fn parent() -> PathBuf {
    let parent = std::env::temp_dir();
    path_clean::clean(std::path::absolute(&parent).unwrap_or(parent))
}

impl TemporaryFolder {
    pub fn new(prefix: &str) -> io::Result<Self> {
        let folder =
            tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent())?;
        // The file gets its name only once it is locked, so a folder in use never looks abandoned.
        let file = NamedTempFile::new_in(&folder)?;
        let lock = file.as_file().try_lock().ok().and_then(|()| file.persist(folder.path().join(LOCK)).ok());
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the folders of graders that were killed.
pub fn remove_abandoned() {
    for entry in fs::read_dir(parent()).into_iter().flatten().flatten() {
        let (name, lock) = (entry.file_name(), entry.path().join(LOCK));
        let is_ours = [UNPACKED, CACHE].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
            && lock.symlink_metadata().is_ok_and(|file| file.is_file());
        if is_ours && File::options().read(true).write(true).open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
