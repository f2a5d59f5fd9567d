//! Append-only files of small records, each with a checksum, so that damage is only ever a miss.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::Digest;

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
    writer: OnceLock<Option<File>>,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    pub fn open(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap_or_default();
        let records = bytes.split(|&byte| byte == b'\n').filter_map(unseal).collect();
        Self { records, ..Self::unread(path) }
    }

    /// A journal that is added to but offers none of what it holds.
    pub fn unread(path: &Path) -> Self {
        Self { path: path.to_owned(), records: HashMap::new(), writer: OnceLock::new() }
    }

    /// A record that was there when the journal was opened.
    pub fn get(&self, key: Digest) -> Option<&T> {
        self.records.get(&key)
    }

    /// Adds a record in a single write, which other graders' writes cannot split. Failing to is only a later miss.
    pub fn append(&self, key: Digest, value: &T) {
        let open = || OpenOptions::new().append(true).create(true).open(&self.path).ok();
        if let Some(mut file) = self.writer.get_or_init(open).as_ref() {
            file.write_all(&seal(&(key, value))).ok();
        }
    }
}
