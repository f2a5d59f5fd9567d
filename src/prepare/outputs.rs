//! Keeps what references and generators print, under its own hash.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::files::atomic;
use crate::files::cache::{Cache, Section};
use crate::files::text::hash_of;
use crate::judge::spec::Data;
use crate::model::{Content, Digest, IoContext, Result, Size};

pub fn keep(cache: &Cache, stream: &mut dyn Read) -> Result<Digest> {
    let draft = cache.draft()?;
    let file = draft.path().join("output");
    atomic::write_with(&file, |out| io::copy(stream, out).map(drop))?;
    let hash = hash_of(&file, Content::Bytes)?;
    std::fs::rename(&file, path(cache, hash)).cannot("write to the cache", cache.root())?;
    Ok(hash)
}

/// A file in the cache.
pub struct Kept {
    path: PathBuf,
    size: Size,
    hash: Digest,
}

impl Kept {
    pub fn new(cache: &Cache, hash: Digest) -> Result<Self> {
        let path = path(cache, hash);
        Ok(Self { size: Size(path.metadata().cannot("read it", &path)?.len()), path, hash })
    }

    pub fn data(&self) -> Data<'_> {
        Data { path: &self.path, content: Content::Bytes, size: self.size, hash: Some(self.hash) }
    }
}

pub fn keep_bytes(cache: &Cache, mut bytes: &[u8]) -> Result<Digest> {
    let hash = Digest::of(bytes);
    if is_intact(cache, hash) { Ok(hash) } else { keep(cache, &mut bytes) }
}

pub fn path(cache: &Cache, hash: Digest) -> PathBuf {
    cache.path(Section::Outputs, hash)
}

pub fn is_intact(cache: &Cache, hash: Digest) -> bool {
    hash_of(&cache.used(Section::Outputs, hash), Content::Bytes).is_ok_and(|found| found == hash)
}
