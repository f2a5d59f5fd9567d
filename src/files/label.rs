//! A note about a file, for formats that have no room for one. It is an extended attribute, so a copy may lack it.

use std::path::{Path, PathBuf};

use rustix::fs::{XattrFlags, getxattr, setxattr};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{paths, text};
use crate::model::{Content, Digest};

const NAME: &str = "user.ojgrade";
/// The most that Linux allows an attribute.
const LARGEST: usize = 1 << 16;

/// Does nothing where the file system keeps no such attributes.
pub fn put(path: &Path, label: &impl Serialize) {
    write(path, path, NAME, label);
}

/// There is none for a file that has changed since it got its label.
pub fn of<T: DeserializeOwned>(path: &Path) -> Option<T> {
    read(path, NAME).filter(|(written, _)| hash(path) == Some(*written)).map(|(_, label)| label)
}

/// Notes a file's hash on its folder too, since most editors save a new file without the label.
pub fn watch_for_edits(path: &Path) {
    let (folder, name) = in_folder(path);
    write(path, &folder, &name, &());
}

pub fn is_edited(path: &Path) -> bool {
    let (folder, name) = in_folder(path);
    let noted = read::<IgnoredAny>(path, NAME).or_else(|| read(&folder, &name));
    noted.is_some_and(|(written, _)| hash(path) != Some(written))
}

fn in_folder(path: &Path) -> (PathBuf, String) {
    let real = paths::resolved(path);
    (paths::folder_of(&real).to_owned(), format!("{NAME}.{}", paths::file_name(&real)))
}

fn hash(path: &Path) -> Option<Digest> {
    path.is_file().then(|| text::hash_of(path, Content::Bytes).ok())?
}

fn write(path: &Path, holder: &Path, name: &str, label: &impl Serialize) {
    if let Some(value) = hash(path).and_then(|hash| serde_json::to_vec(&(hash, label)).ok()) {
        setxattr(holder, name, &value, XattrFlags::empty()).ok();
    }
}

fn read<T: DeserializeOwned>(holder: &Path, name: &str) -> Option<(Digest, T)> {
    let mut value = vec![0; LARGEST];
    let length = getxattr(holder, name, &mut value[..]).ok()?;
    serde_json::from_slice(&value[..length]).ok()
}
