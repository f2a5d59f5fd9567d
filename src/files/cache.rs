//! The content-addressed cache. Entries appear by rename, so two graders can share one.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::journal::Journal;
pub use super::journal::Reuse;
use super::temporary::{self, TemporaryFolder};
pub use super::upkeep::Section;
use super::{atomic, paths, upkeep};
use crate::model::{Digest, IoContext, Result, Size};

/// Changes with every change to the grader's source, so that nothing is reused across versions.
const GRADER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("OJGRADE_SOURCE_HASH"));

pub struct Cache {
    root: PathBuf,
    /// Stands in for a cache that cannot be written, until the grader exits.
    substitute: Option<TemporaryFolder>,
    /// Shared by every grader that has the cache open. Nothing is evicted from under one.
    lock: Option<File>,
    limit: Size,
    /// Something was added, so the bound needs another look.
    grew: Arc<AtomicBool>,
}

pub fn lock_file(root: &Path) -> std::io::Result<File> {
    File::options().create(true).append(true).read(true).open(root.join(Section::Drafts.name()).join("lock"))
}

impl Drop for Cache {
    fn drop(&mut self) {
        if self.grew.load(Ordering::Relaxed) && self.lock.as_ref().is_some_and(|lock| lock.try_lock().is_ok()) {
            upkeep::trim(&self.root, self.limit);
        }
    }
}

impl Cache {
    /// Where the cache is kept, if the environment names a place.
    pub fn location() -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let xdg = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        variable("OJGRADE_CACHE_DIR").or_else(|| Some(xdg()?.join("ojgrade"))).map(|root| paths::absolute(&root))
    }

    /// Opens the cache, or a temporary one if it cannot be written.
    pub fn open() -> Result<Self> {
        let (limit, grew) = (upkeep::limit()?, Arc::default());
        if let Some(root) = Self::location().and_then(|root| Self::create_folders(&root).ok()) {
            let lock = lock_file(&root).ok().filter(|lock| lock.lock_shared().is_ok());
            return Ok(Self { root, substitute: None, lock, limit, grew });
        }
        Self::temporary()
    }

    /// An empty cache that goes away with this process.
    pub fn temporary() -> Result<Self> {
        let (limit, grew) = (upkeep::limit()?, Arc::default());
        let parent = temporary::parent();
        let substitute = TemporaryFolder::new(temporary::CACHE).cannot("make a temporary folder", &parent)?;
        let root = Self::create_folders(substitute.path()).cannot("make a temporary folder", &parent)?;
        Ok(Self { root, substitute: Some(substitute), lock: None, limit, grew })
    }

    fn create_folders(root: &Path) -> std::io::Result<PathBuf> {
        for section in Section::ALL {
            let folder = root.join(section.name());
            // Private, because it holds answers and students' work.
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            tempfile::tempfile_in(&folder)?;
        }
        fs::canonicalize(root)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_temporary(&self) -> bool {
        self.substitute.is_some()
    }

    /// The key of whatever is made from `ingredients` by this version of the grader.
    pub fn key(ingredients: &impl Serialize) -> Digest {
        Digest::of_value(&(GRADER_VERSION, ingredients))
    }

    pub fn path(&self, section: Section, key: Digest) -> PathBuf {
        self.root.join(section.name()).join(key.to_string())
    }

    /// The path of an entry that is being used, which puts off its eviction.
    pub fn used(&self, section: Section, key: Digest) -> PathBuf {
        let path = self.path(section, key);
        File::open(&path).and_then(|entry| entry.set_modified(std::time::SystemTime::now())).ok();
        path
    }

    pub fn journal<T: Serialize + DeserializeOwned>(&self, key: Digest, reuse: Reuse) -> Journal<T> {
        Journal::open(self.used(Section::Results, key), reuse, Arc::clone(&self.grew))
    }

    /// A small stored value. A damaged one is a miss.
    pub fn load<T: DeserializeOwned>(&self, section: Section, key: Digest) -> Option<T> {
        super::journal::unseal(&fs::read(self.path(section, key)).ok()?)
    }

    /// Stores a small value. Failing to is only a later miss.
    pub fn store(&self, section: Section, key: Digest, value: &impl Serialize) {
        atomic::write(&self.path(section, key), &super::journal::seal(value)).ok();
    }

    /// A folder to make an entry in. It is removed unless it is published.
    pub fn draft(&self) -> Result<TempDir> {
        self.grew.store(true, Ordering::Relaxed);
        let drafts = self.root.join(Section::Drafts.name());
        TempDir::with_prefix_in("draft-", &drafts).cannot("write to the cache", &drafts)
    }

    /// Moves a draft into place, unless another grader has already put one there.
    pub fn publish(&self, draft: TempDir, section: Section, key: Digest) -> Result<PathBuf> {
        let entry = self.path(section, key);
        match fs::rename(draft.path(), &entry) {
            Err(error) if !entry.is_dir() => Err(error).cannot("write to the cache", &entry),
            _ => Ok(entry),
        }
    }

    /// Removes a folder entry in one step, so that nobody meets half of it.
    pub fn discard(&self, entry: &Path) {
        if let Ok(bin) = self.draft() {
            fs::rename(entry, bin.path().join("discarded")).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_holds_the_version_of_the_grader() {
        let version = format!("{}+{}", env!("CARGO_PKG_VERSION"), env!("OJGRADE_SOURCE_HASH"));
        assert_eq!(Cache::key(&"case"), Digest::of_value(&(version, "case")));
        assert_ne!(Cache::key(&"case"), Digest::of_value(&("0.0.0+0", "case")));
    }
}
