//! A build as it is kept in the cache: a folder of files, and a manifest that vouches for them.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::outside::{Headers, Outside};
use crate::files::cache::{Cache, Section};
use crate::files::{journal, paths, text};
use crate::model::{Content, Coverage, Digest, Error, IoContext, NamedFile, Result, Warning};
use crate::sandbox::Outcome;

const FILES: &str = "files";
const MANIFEST: &str = "manifest";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Link {
    #[default]
    Usual,
    /// By a shortcut, so that its passes count and its failures do not.
    Quick,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    pub main_class: Option<String>,
    pub compile_error: Option<String>,
    pub warnings: Vec<Warning>,
    pub coverage: Coverage,
    pub link: Link,
    pub headers: Headers,
}

/// Each file's hash, so that a damaged entry is rebuilt instead of being judged.
type Hashes = BTreeMap<PathBuf, Digest>;

#[derive(Clone)]
pub struct Entry {
    /// The folder that runs see.
    pub folder: PathBuf,
    /// Of the files in it.
    pub names: Vec<PathBuf>,
    pub notes: Notes,
    key: Digest,
}

impl Entry {
    /// The entry that was made from the outside headers as they are now, or else the key to publish one under.
    ///
    /// An outdated entry stays, since another grader may be running it, and leads to the key of the next.
    pub fn find(cache: &Cache, mut key: Digest, outside: &Outside<'_>) -> Result<Self, Digest> {
        loop {
            let entry = Self::load(cache, key).ok_or(key)?;
            let now = outside.headers(entry.notes.headers.paths.clone()).hash;
            if now == entry.notes.headers.hash {
                return Ok(entry);
            }
            key = Digest::of_value(&(key, now));
        }
    }

    pub fn files(&self) -> impl Iterator<Item = NamedFile> {
        self.names.iter().map(|name| NamedFile { name: name.clone(), path: self.folder.join(name) })
    }

    /// Removes it from the cache, and gives the key that is now free.
    pub fn discard(self, cache: &Cache) -> Digest {
        cache.discard(&cache.path(Section::Builds, self.key));
        self.key
    }

    fn load(cache: &Cache, key: Digest) -> Option<Self> {
        let entry = Some(cache.used(Section::Builds, key)).filter(|entry| entry.exists())?;
        let folder = entry.join(FILES);
        let manifest = fs::read(entry.join(MANIFEST)).ok().and_then(|bytes| journal::unseal::<(Hashes, Notes)>(&bytes));
        let intact = |(name, hash): (&PathBuf, &Digest)| {
            text::hash_of(&folder.join(name), Content::Bytes).is_ok_and(|found| found == *hash)
        };
        let found = manifest.filter(|(hashes, _)| hashes.iter().all(intact));
        if found.is_none() {
            cache.discard(&entry);
        }
        found.map(|(hashes, notes)| Self { folder, names: hashes.into_keys().collect(), notes, key })
    }
}

pub struct Draft {
    folder: TempDir,
    hashes: Hashes,
    pub notes: Notes,
}

impl Draft {
    pub fn new(cache: &Cache) -> Result<Self> {
        Ok(Self { folder: cache.draft()?, hashes: Hashes::new(), notes: Notes::default() })
    }

    pub fn of_error(cache: &Cache, complaint: String, headers: Headers) -> Result<Self> {
        Ok(Self { notes: Notes { compile_error: Some(complaint), headers, ..Notes::default() }, ..Self::new(cache)? })
    }

    /// Everything is readable and executable by all, because a run may have another user id.
    pub fn add(&mut self, name: &Path, mut content: impl Read) -> Result<()> {
        let path = self.folder.path().join(FILES).join(name);
        let mut write = || {
            fs::create_dir_all(paths::folder_of(&path))?;
            io::copy(&mut content, &mut File::create(&path)?)?;
            let mut parts = path.ancestors().take_while(|part| *part != self.folder.path());
            parts.try_for_each(|part| fs::set_permissions(part, Permissions::from_mode(0o755)))
        };
        write().cannot("write to the cache", &path)?;
        self.hashes.insert(name.to_owned(), text::hash_of(&path, Content::Bytes)?);
        Ok(())
    }

    /// Adds the `wanted` files that a build left.
    pub fn take(&mut self, outcome: &Outcome, wanted: impl Fn(&Path) -> bool) -> Result<()> {
        let Some(scratch) = &outcome.scratch else { return Ok(()) };
        for name in scratch.files().iter().filter(|name| name.to_str().is_some() && wanted(name)) {
            self.add(name, scratch.take(name).ok_or_else(|| Error::at(name, "cannot take it from the build"))?)?;
        }
        Ok(())
    }

    pub fn files(&self) -> Vec<NamedFile> {
        self.hashes
            .keys()
            .map(|name| NamedFile { name: name.clone(), path: self.folder.path().join(FILES).join(name) })
            .collect()
    }

    /// An entry that lasts as long as the folder beside it.
    pub fn unpublished(self, key: Digest) -> (Entry, TempDir) {
        let (folder, names) = (self.folder.path().join(FILES), self.hashes.into_keys().collect());
        (Entry { folder, names, notes: self.notes, key }, self.folder)
    }

    pub fn publish(self, cache: &Cache, key: Digest) -> Result<Entry> {
        let manifest = self.folder.path().join(MANIFEST);
        fs::write(&manifest, journal::seal(&(&self.hashes, &self.notes))).cannot("write to the cache", &manifest)?;
        Ok(Entry {
            folder: cache.publish(self.folder, Section::Builds, key)?.join(FILES),
            names: self.hashes.into_keys().collect(),
            notes: self.notes,
            key,
        })
    }
}
