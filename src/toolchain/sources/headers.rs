//! Headers that a program keeps in another folder than the source that includes them, such as `include/`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Sources;
use crate::files::{paths, walk};
use crate::syntax::{Grammar, Import, imports};
use crate::toolchain::family::Family;

const HEADER_FOLDERS: [&str; 4] = ["include", "includes", "inc", "headers"];

impl Sources<'_> {
    /// The headers that the source `name` includes and that lie neither beside it nor at the top.
    pub(super) fn headers_elsewhere(&self, name: &Path, exists: impl Fn(&Path) -> bool) -> Vec<Import> {
        let mut headers = imports(Grammar::Cpp, &self.text(name));
        headers.retain(|header| {
            let is_beside =
                matches!(header, Import::File(_)) && exists(&paths::tidy(&name.with_file_name(header.name())));
            !is_beside && !exists(Path::new(header.name()))
        });
        headers
    }

    /// Whether a source asks in angle brackets for a file in `folder`, and means that file and not the system's.
    pub fn needs_angle_search(&self, folder: &Path) -> bool {
        let is_meant = |header: &str| {
            let file = folder.join(header);
            let is_the_systems = || folder.as_os_str().is_empty() && Path::new("/usr/include").join(header).is_file();
            self.files.contains_key(&file) && (self.teachers.contains(&file) || !is_the_systems())
        };
        let code = self.files.keys().filter(|name| self.files.len() > 1 && self.language.uses(name));
        code.flat_map(|name| imports(Grammar::Cpp, &self.text(name)))
            .any(|header| matches!(&header, Import::Header(name) if is_meant(name)))
    }

    /// The folders that a compiler has to search to find all of the program's own headers.
    pub fn header_folders(&self) -> BTreeSet<PathBuf> {
        let nested = || self.files.keys().filter(|name| !self.language.is_source(name) && name.iter().count() > 1);
        let has_any = self.language.family == Family::C && nested().next().is_some();
        let folders = self.files.keys().filter(|_| has_any).flat_map(|name| {
            let headers = self.headers_elsewhere(name, |header| self.files.contains_key(header));
            headers.into_iter().filter_map(move |header| Some(locate(&header, name, nested())?.0))
        });
        folders.collect()
    }
}

/// The folder to search and the file among `names` that `header` means: the nearest to its `includer`.
///
/// What may be the system's header, such as `<list.h>` or `"math.h"`, is the program's only in a folder for headers.
pub(super) fn locate<'n>(
    header: &Import,
    includer: &Path,
    names: impl Iterator<Item = &'n PathBuf>,
) -> Option<(PathBuf, &'n PathBuf)> {
    let wanted = Path::new(header.name());
    let found = names.filter(|name| name.ends_with(wanted)).filter_map(|name| {
        let folder = name.ancestors().nth(wanted.iter().count())?;
        let is_for_headers = HEADER_FOLDERS.contains(&paths::file_name(folder).to_lowercase().as_str());
        let is_system = matches!(header, Import::Header(_)) || Path::new("/usr/include").join(wanted).is_file();
        (is_for_headers || !is_system).then_some((shared_depth(name, includer), is_for_headers, folder, name))
    });
    let best = found.min_by_key(|&(depth, is_for_headers, folder, _)| (Reverse((depth, is_for_headers)), folder));
    best.map(|(.., folder, name)| (folder.to_owned(), name))
}

/// The files in the folders for headers beside a source or beside its `src`, named from the source's folder.
pub(super) fn headers_near(source: &Path) -> Vec<PathBuf> {
    let own = paths::folder_of(source);
    // Above any other folder there may be a whole installation's headers, as in a home folder.
    let is_in_project = ["src", "source", "sources"].iter().any(|name| paths::absolute(own).ends_with(name));
    let places = [""].into_iter().chain(is_in_project.then_some(".."));
    let folders = places.flat_map(|up| HEADER_FOLDERS.map(|name| own.join(up).join(name)));
    let files = folders.flat_map(|folder| walk::files(&folder, None).unwrap_or_default());
    files.map(|path| paths::below(&path, own).to_owned()).collect()
}

/// How many folders two names have in common.
pub(super) fn shared_depth(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
