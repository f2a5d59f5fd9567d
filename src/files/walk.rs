//! Walking folders, past the litter that tools leave in them.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Error, IoContext, Result};

/// Hidden files, editors' backups, and what archivers, package managers and build tools leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    is_never_work(name) || name == "target"
}

/// Litter under a name that no student would give their work.
pub fn is_never_work(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || matches!(&*name, "__MACOSX" | "__pycache__" | "node_modules" | "Thumbs.db" | "desktop.ini")
}

/// Every file below `root` that is neither litter nor below `excluded`, in a fixed order. Links are followed.
pub fn files(root: &Path, excluded: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let wanted = |entry: &walkdir::DirEntry| !is_litter(entry.file_name()) && Some(entry.path()) != excluded;
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || wanted(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.depth() > 0 && error.path().and_then(Path::file_name).is_some_and(is_litter) => {}
            // A dangling link is an error only to whoever needs that file.
            Err(error)
                if error.depth() > 0 && error.io_error().is_some_and(|e| e.kind() == io::ErrorKind::NotFound) =>
            {
                files.extend(error.path().map(Path::to_owned));
            }
            Err(error) => return Err(explain(root, error)),
        }
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

/// What lies directly in `folder` and is not litter, in a fixed order.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    children_but(folder, is_litter)
}

/// As [`children`], for a folder of students' work.
pub fn handed_in(folder: &Path) -> Result<Vec<PathBuf>> {
    children_but(folder, is_never_work)
}

fn children_but(folder: &Path, unwanted: fn(&OsStr) -> bool) -> Result<Vec<PathBuf>> {
    let mut children = Vec::new();
    for entry in std::fs::read_dir(folder).cannot("read the folder", folder)? {
        let entry = entry.cannot("read the folder", folder)?;
        if !unwanted(&entry.file_name()) {
            children.push(entry.path());
        }
    }
    children.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(children)
}

pub fn explain(root: &Path, error: walkdir::Error) -> Error {
    let place = error.path().unwrap_or(root);
    match (error.loop_ancestor(), error.io_error()) {
        (None, Some(cause)) => Error::io(place, "read it", cause),
        (ancestor, _) => {
            let cause = format!("this symbolic link loops back to {}", ancestor.unwrap_or(root).display());
            Error::at(place, cause).fix("remove the link")
        }
    }
}
