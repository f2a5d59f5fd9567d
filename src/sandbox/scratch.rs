//! The grader's handle on a run's scratch folder.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::input::path_of;
use crate::files::text::pattern;
use crate::model::{IoContext, Result};

/// Valid until its runner's next run. No process of the run is alive while the grader uses it, so what was checked
/// cannot change before it is opened.
pub struct Scratch {
    path: PathBuf,
    _handle: OwnedFd,
}

impl Scratch {
    pub(super) fn new(handle: OwnedFd) -> Self {
        Self { path: path_of(&handle).join(""), _handle: handle }
    }

    /// Everything placed is open to all, because a run may have another user id than the grader.
    pub fn make_folder(&self, name: &Path) -> Result<()> {
        let mut folder = self.path.clone();
        for part in name {
            folder.push(part);
            if !folder.is_dir() {
                fs::create_dir(&folder).and_then(|()| open_to_all(&folder)).cannot("make it for a run", name)?;
            }
        }
        Ok(())
    }

    pub fn put(&self, name: &Path, mut content: impl Read) -> Result<()> {
        self.make_folder(name.parent().unwrap_or(Path::new("")))?;
        let path = self.path.join(name);
        let copied = File::create(&path).and_then(|mut file| io::copy(&mut content, &mut file));
        copied.and_then(|_| open_to_all(&path)).cannot("place it for a run", name)
    }

    /// A regular file that the run left. Links are not followed: they would be resolved in the grader's own view.
    pub fn take(&self, name: &Path) -> Option<File> {
        let mut path = self.path.clone();
        for part in name {
            path.push(part);
            let kind = fs::symlink_metadata(&path).ok()?.file_type();
            if !kind.is_dir() && !kind.is_file() {
                return None;
            }
        }
        let open = || OpenOptions::new().read(true).custom_flags(libc::O_NOFOLLOW).open(&path);
        open().or_else(|_| open_to_all(&path).and_then(|()| open())).ok().filter(|_| path.is_file())
    }

    /// The names of all regular files.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.path).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.relative_path().to_owned()).collect()
    }
}

fn open_to_all(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o777))
}

/// What a tool or a program printed, with the files of any scratch folder under their plain names.
pub fn without_scratch_folder(text: &str) -> String {
    pattern!(r#"/ojgrade-scratch/|(?:/[^\s/'"(:]+)*/ojgrade-run-[^\s/]+/\d+/"#).replace_all(text, "").into_owned()
}
