//! Paths as names for people.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use unicode_normalization::UnicodeNormalization;

use super::text;

/// A file name or path as text: legacy encodings decoded, and what macOS decomposed composed again.
pub fn readable(name: impl AsRef<OsStr>) -> String {
    match name.as_ref().to_str() {
        Some(name) if name.is_ascii() => name.to_owned(),
        _ => text::decode(name.as_ref().as_bytes()).nfc().collect(),
    }
}

pub fn file_name(path: &Path) -> String {
    readable(path.file_name().unwrap_or_default())
}

pub fn stem(path: &Path) -> String {
    readable(path.file_stem().unwrap_or_default())
}

/// The extension in lower case.
pub fn extension(path: &Path) -> String {
    readable(path.extension().unwrap_or_default()).to_lowercase()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with `.` and `..` worked out, without looking at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

pub fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Temporary folders and the archives that were unpacked into them, each way round.
struct StandIns {
    names: BTreeMap<PathBuf, PathBuf>,
    folders: BTreeMap<PathBuf, PathBuf>,
}

static STAND_INS: RwLock<StandIns> = RwLock::new(StandIns { names: BTreeMap::new(), folders: BTreeMap::new() });

fn stand_ins() -> RwLockReadGuard<'static, StandIns> {
    STAND_INS.read().unwrap_or_else(PoisonError::into_inner)
}

/// `path` with its longest start that is a key of `map` replaced.
fn translate(map: &BTreeMap<PathBuf, PathBuf>, path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|start| Some(tidy(&map.get(start)?.join(below(path, start)))))
}

/// From here on, users read `name` where the path is really `folder`.
pub fn show_as(folder: &Path, name: String) {
    let mut stand_ins = STAND_INS.write().unwrap_or_else(PoisonError::into_inner);
    stand_ins.names.insert(absolute(folder), name.clone().into());
    stand_ins.folders.insert(name.into(), absolute(folder));
}

/// A message with the archives' names in place of the folders that they were unpacked into.
pub fn with_archive_names(message: &str) -> String {
    let stand_ins = stand_ins();
    let names = message.contains(super::archive::FOLDER_PREFIX).then_some(&stand_ins.names).into_iter().flatten();
    names.rev().fold(message.to_owned(), |message, (folder, name)| {
        message.replace(&*folder.to_string_lossy(), &name.to_string_lossy())
    })
}

/// Whether an archive was unpacked into just this folder.
pub fn is_archive_root(path: &Path) -> bool {
    stand_ins().names.contains_key(&absolute(path))
}

/// The reverse of [`relative`]: where the file is that users know by this name, while its archive is unpacked.
pub fn real(shown: &str) -> PathBuf {
    translate(&stand_ins().folders, Path::new(shown)).unwrap_or_else(|| shown.into())
}

/// A path that was unpacked, as a path below its archive.
pub fn in_archive(path: &Path) -> Option<String> {
    translate(&stand_ins().names, &absolute(path)).map(readable)
}

/// `path` as seen from the current folder.
pub fn relative(path: &Path) -> String {
    if let Some(name) = in_archive(path) {
        return name;
    }
    let (here, path) = (absolute(Path::new(".")), absolute(path));
    let shared = here.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = here.components().skip(shared).map(|_| Component::ParentDir);
    readable(tidy(&up.chain(path.components().skip(shared)).collect::<PathBuf>()))
}

/// `path` below `base`, or all of it if it lies elsewhere.
pub fn below<'a>(path: &'a Path, base: &Path) -> &'a Path {
    path.strip_prefix(base).unwrap_or(path)
}

/// Whether a relative path stays below the folder that it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Orders `2` before `10`, folder by folder.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    let mut parts = a.split('/').zip(b.split('/')).filter(|(a, b)| a != b);
    parts.next().map_or_else(|| a.cmp(b), |(a, b)| alphanumeric_sort::compare_str(a, b).then(a.cmp(b)))
}
