//! Opens a class, gets past its wrapper folders, and tells whose each entry is.

use std::path::{Path, PathBuf};

use super::item::Item;
use super::request::Request;
use super::{folder, lms};
use crate::discover::Match;
use crate::files::archive::{self, Allowance};
use crate::files::{paths, walk};
use crate::model::{Error, IoContext, Result};

pub struct Download {
    /// The folder that holds the items.
    pub top: PathBuf,
    pub items: Vec<Item>,
    /// What lies in an LMS's download without being named as that LMS names things.
    pub strays: Vec<PathBuf>,
}

pub fn open(request: &Request) -> Result<Download> {
    let class = request.class;
    let packed = !std::fs::metadata(class).cannot("read it", class)?.is_dir();
    if packed && archive::stem(class).is_none() {
        return Err(Error::at(class, "is neither a folder nor a zip or tar archive")
            .fix("give the whole class, or judge one program with `ojgrade run`"));
    }
    let root =
        if packed { request.unpacker.unpack(class, &Allowance::large().for_students())? } else { class.to_owned() };
    let own = teachers_own(request, &root.canonicalize().cannot("read it", class)?);

    let (mut top, mut plain, mut wrapped) = (root, None, true);
    loop {
        let real = top.canonicalize().cannot("read it", &top)?;
        let mut entries = walk::handed_in(&top)?;
        entries
            .retain(|entry| !own.iter().any(|own| own.starts_with(real.join(entry.file_name().unwrap_or_default()))));
        entries.retain(|entry| !request.config.exclude.cover(entry, request.unpacker));
        if let Some((items, strays)) = lms::read(&entries)? {
            return Ok(Download { top, items, strays });
        }
        let only = match entries.as_slice() {
            [only] if only.is_dir() && !only.is_symlink() && !folder::is_clone(only) => Some(only.clone()),
            _ => None,
        };
        // An LMS's names are known at any depth. Otherwise a lone folder may well be a class of one.
        let name = paths::file_name(&real);
        let is_wrapper = |only: &PathBuf| {
            (packed || paths::file_name(only) == name || holds_clones(only)) && !is_one_students(only, request)
        };
        if wrapped {
            wrapped = only.as_ref().is_some_and(is_wrapper);
            plain = Some((top, entries));
        }
        let Some(only) = only else { break };
        top = only;
    }
    let (top, entries) = plain.unwrap_or_default();
    Ok(Download { top, items: folder::items(&entries, request.discovery), strays: Vec::new() })
}

/// GitHub Classroom's tool puts a class into a folder that is named after the assignment.
fn holds_clones(folder: &Path) -> bool {
    walk::handed_in(folder).unwrap_or_default().iter().filter(|entry| folder::is_clone(entry)).count() > 1
}

/// Whether a folder's entries are named after problems or parts of a project, and not after students.
fn is_one_students(folder: &Path, request: &Request) -> bool {
    let matcher = &request.discovery.matcher;
    walk::handed_in(folder).unwrap_or_default().iter().any(|entry| {
        let stem = paths::stem(entry);
        let is_problem = matcher.by_name(Path::new(&stem)) != Match::Nothing && matcher.named(&stem).is_ok();
        is_problem || matches!(stem.to_lowercase().as_str(), "main" | "src")
    })
}

/// The teacher's files that share the class's folder.
fn teachers_own(request: &Request, class: &Path) -> Vec<PathBuf> {
    let problems = &request.discovery.problems;
    let solvers = problems.iter().flat_map(|problem| &problem.solvers).map(|solver| &solver.program.path);
    let own = problems
        .iter()
        .map(|problem| &problem.origin.folder)
        .chain(solvers)
        .chain(&request.config.file)
        .chain(&request.config.class.starter);
    let own = own.map(PathBuf::as_path).chain(request.own_files.iter().copied());
    own.filter_map(|path| path.canonicalize().ok()).filter(|path| path.starts_with(class)).collect()
}
