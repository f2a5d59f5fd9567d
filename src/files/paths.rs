//! Paths as names for people.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::{temporary, text};

/// A file name or path as text: legacy encodings decoded, and what macOS decomposed composed again.
pub fn readable(name: impl AsRef<OsStr>) -> String {
    match name.as_ref().to_str() {
        Some(name) if name.is_ascii() => name.to_owned(),
        _ => text::decode(name.as_ref().as_bytes()).nfc().collect(),
    }
}

/// The reverse of [`readable`], for the last part of a path.
pub fn as_on_disk(path: PathBuf) -> PathBuf {
    let name = file_name(&path);
    if name.is_ascii() || path.symlink_metadata().is_ok() {
        return path;
    }
    let mut names = folder_of(&path).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.find(|own| readable(own) == name).map(|own| path.with_file_name(own)).unwrap_or(path)
}

/// The user's home folder. Without `HOME`, `std::env::home_dir` would have glibc load the machine's name service, which
/// a statically linked binary cannot safely do, so the machine's own `getent` is asked.
pub fn home() -> Option<PathBuf> {
    static RECORDED: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let user = rustix::process::getuid().as_raw().to_string();
        let record = Command::new("getent").args(["passwd", &user]).output().ok()?.stdout;
        record.split(|&byte| byte == b':').nth(5).map(|home| OsStr::from_bytes(home).into())
    });
    std::env::var_os("HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(|| RECORDED.clone())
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
    path_clean::clean(path)
}

pub fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Where `path` leads once every link is followed, also if nothing is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    fn follow(path: &Path, links_left: u8) -> PathBuf {
        if let Ok(real) = path.canonicalize() {
            return real;
        }
        let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else { return path.to_owned() };
        let place = tidy(&follow(parent, links_left).join(last));
        match place.read_link().ok().filter(|_| links_left > 0) {
            Some(target) => follow(&folder_of(&place).join(target), links_left - 1),
            None => place,
        }
    }
    follow(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), 8)
}

/// `path` as seen from the current folder. What was unpacked keeps its whole path, which its unpacker can rename.
pub fn relative(path: &Path) -> String {
    let path = absolute(path);
    let unpacked = path.iter().any(|part| part.to_string_lossy().starts_with(temporary::UNPACKED));
    let near = pathdiff::diff_paths(&path, absolute(Path::new("."))).filter(|_| !unpacked);
    readable(near.map_or(path, |near| tidy(&near)))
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

/// How many folders two names have in common.
pub fn shared_depth(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
