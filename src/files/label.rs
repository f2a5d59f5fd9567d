//! A note about a file, for formats that have no room for one. It is an extended attribute, so a copy may lack it.

use std::path::Path;

use rustix::fs::{XattrFlags, getxattr, setxattr};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text;
use crate::model::{Content, Digest};

const NAME: &str = "user.ojgrade";
/// The most that Linux allows an attribute.
const LARGEST: usize = 1 << 16;

/// Does nothing where the file system keeps no such attributes.
pub fn put(path: &Path, label: &impl Serialize) {
    let hash = path.is_file().then(|| text::hash_of(path, Content::Bytes).ok()).flatten();
    if let Some(value) = hash.and_then(|hash| serde_json::to_vec(&(hash, label)).ok()) {
        setxattr(path, NAME, &value, XattrFlags::empty()).ok();
    }
}

/// There is none for a file that has changed since it got its label.
pub fn of<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let mut value = vec![0; LARGEST];
    let length = getxattr(path, NAME, &mut value[..]).ok()?;
    let (hash, label): (Digest, T) = serde_json::from_slice(&value[..length]).ok()?;
    (text::hash_of(path, Content::Bytes).ok()? == hash).then_some(label)
}
