//! The folder in which one command and its tasks meet.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use crate::app::engine::SLURM_FOLDER;
use crate::files::{atomic, paths, walk};
use crate::model::{Error, IoContext, Result, Results};
use crate::report::json;

pub struct Folder(PathBuf);

impl Folder {
    pub fn named(name: &str) -> Self {
        Self(Path::new(SLURM_FOLDER).join(name))
    }

    /// Makes the folder, which is this process's own for as long as the returned file is open.
    pub fn claim(&self) -> Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0).cannot("make the folder", &self.0)?;
        let path = self.0.join(".lock");
        let file = File::create(&path).cannot("write it", &path)?;
        // Some cluster file systems have no locks, which is no reason to refuse.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::at(&self.0, "the same command is running already").fix("wait for it, or stop it"));
        }
        Ok(file)
    }

    /// Writes the batch script. The command comes as its arguments, so no shell ever parses it.
    pub fn script(&self) -> Result<PathBuf> {
        let path = self.0.join(".task.sh");
        atomic::write(&path, b"#!/bin/sh\nexec \"$@\"\n").map(|()| path)
    }

    pub fn log(&self, index: impl std::fmt::Display) -> PathBuf {
        self.0.join(format!("{index}.log"))
    }

    pub fn results(&self, index: usize) -> PathBuf {
        self.0.join(format!("{index}.json"))
    }

    pub fn save(&self, index: usize, results: &Results) -> Result<()> {
        atomic::write_with(&self.results(index), |out| Ok(serde_json::to_writer(out, results)?))
    }

    /// A shard's results, if they are all there.
    pub fn load(&self, index: usize) -> Option<Results> {
        let results = json::read(&self.results(index)).ok()?;
        results.shard.as_ref().is_some_and(|notes| notes.finished && notes.shard.index == index).then_some(results)
    }

    pub fn discard(&self, index: usize) -> Result<()> {
        let path = self.results(index);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome.cannot("remove it", &path),
        }
    }

    pub fn delivered(&self) -> usize {
        walk::children(&self.0).unwrap_or_default().iter().filter(|file| paths::extension(file) == "json").count()
    }

    /// An NFS client goes on believing that a file is absent until it sees its folder change.
    pub fn refresh(&self) {
        tempfile::NamedTempFile::new_in(&self.0).ok();
    }

    /// Removes it unless a job was submitted that may yet write here, or has.
    pub fn remove_if_unused(&self) {
        if !self.0.join(".task.sh").exists() && walk::children(&self.0).is_ok_and(|files| files.is_empty()) {
            self.remove();
        }
    }

    /// What cannot be removed does no harm.
    pub fn remove(&self) {
        fs::remove_dir_all(&self.0).and_then(|()| fs::remove_dir(SLURM_FOLDER)).ok();
    }
}
