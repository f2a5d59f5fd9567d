//! Append-only files of small records, each with a checksum, so that damage is only ever a miss.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::model::Digest;

/// Whether stored runs may stand in for new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    Stored,
    /// New runs replace them.
    Nothing,
}

/// One record: a line end, a checksum, a space and JSON. The line end comes first, so that a torn record cannot take
/// the next one with it.
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).unwrap_or_default();
    [format!("\n{} ", Digest::of(&json)).into_bytes(), json].concat()
}

pub fn unseal<T: DeserializeOwned>(record: &[u8]) -> Option<T> {
    let record = record.trim_ascii();
    let (checksum, json) = record.split_at(memchr::memchr(b' ', record)?);
    (Digest::of(&json[1..]).to_string().as_bytes() == checksum).then(|| serde_json::from_slice(json).ok())?
}

/// Records by key. A later record replaces an earlier one.
pub struct Journal<T> {
    path: PathBuf,
    records: HashMap<Digest, T>,
    reuse: Reuse,
    writer: OnceLock<Option<File>>,
    grew: Arc<AtomicBool>,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    /// `grew` is set when a record is added.
    pub(super) fn open(path: PathBuf, reuse: Reuse, grew: Arc<AtomicBool>) -> Self {
        let bytes = (reuse == Reuse::Stored).then(|| fs::read(&path).ok()).flatten().unwrap_or_default();
        let records = bytes.split(|&byte| byte == b'\n').filter_map(unseal).collect();
        Self { path, records, reuse, writer: OnceLock::new(), grew }
    }

    /// A record that was there when the journal was opened.
    pub fn get(&self, key: Digest) -> Option<&T> {
        self.records.get(&key)
    }

    /// Adds a record in a single write, which other graders' writes cannot split. Failing to is only a later miss.
    pub fn append(&self, key: Digest, value: &T) {
        self.grew.store(true, Ordering::Relaxed);
        let open = || OpenOptions::new().append(true).create(true).open(&self.path).ok();
        if let Some(mut file) = self.writer.get_or_init(open).as_ref() {
            file.write_all(&seal(&(key, value))).ok();
        }
    }
}

impl<T> Drop for Journal<T> {
    /// Removes the records that fresh runs have replaced. What another grader adds meanwhile is only a later miss.
    fn drop(&mut self) {
        if self.reuse == Reuse::Nothing && self.writer.get().is_some() {
            let bytes = fs::read(&self.path).unwrap_or_default();
            let keyed = |record| unseal::<(Digest, IgnoredAny)>(record).map(|(key, _)| (key, [b"\n", record].concat()));
            let latest: HashMap<Digest, Vec<u8>> = bytes.split(|&byte| byte == b'\n').filter_map(keyed).collect();
            super::atomic::write(&self.path, &latest.into_values().flatten().collect::<Vec<u8>>()).ok();
        }
    }
}
