//! The folder that a project takes up, and the files in it that are its own.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files::{paths, text, walk};
use crate::language::FAMILIES;
use crate::model::{Error, IoContext, NamedFile, Neighbours, Program};

const BUILT_ENDINGS: [&str; 9] = ["o", "obj", "gch", "pch", "class", "exe", "dll", "pyc", "stamp"];
/// How programs, objects and libraries start on Linux and macOS.
const BUILT_STARTS: [&[u8; 4]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<ar"];

/// Leaves out what an earlier build made, which `make` would take as up to date.
pub fn without_stale(files: &[NamedFile]) -> Vec<NamedFile> {
    let folder = |file: &NamedFile| file.name.with_file_name("");
    let configured: Vec<PathBuf> =
        files.iter().filter(|file| file.name.ends_with("CMakeCache.txt")).map(folder).collect();
    let holds_sources = |place: &PathBuf| {
        files.iter().any(|file| file.name.ends_with("CMakeLists.txt") && file.name.starts_with(place))
    };
    let is_stale = |file: &NamedFile| {
        let mut start = [0; 4];
        let is_read = File::open(&file.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        let is_dependency_list = || {
            paths::extension(&file.name) == "d"
                && std::fs::read_to_string(&file.path).is_ok_and(|text| text.contains(".o:"))
        };
        (is_read && BUILT_STARTS.contains(&&start))
            || BUILT_ENDINGS.contains(&paths::extension(&file.name).as_str())
            || is_dependency_list()
            || file.name.iter().any(|part| part == "CMakeFiles" || part == "CMakeCache.txt")
            || configured.iter().any(|place| file.name.starts_with(place) && !holds_sources(place))
    };
    files.iter().filter(|file| file.path.is_file() && !is_stale(file)).cloned().collect()
}

/// The files of a folder, without those that a link leads out of it to, and those of `private` folders inside it.
pub(super) fn files_in(folder: &Path, private: &[PathBuf]) -> Result<Vec<NamedFile>, Error> {
    let (real, top) = (folder.canonicalize().cannot("read it", folder)?, paths::absolute(folder));
    let is_private = |path: &Path| {
        private.iter().any(|private| !top.starts_with(private) && paths::absolute(path).starts_with(private))
    };
    let inside = walk::files(folder, None)?
        .into_iter()
        .filter(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&real)) && !is_private(path));
    Ok(inside.map(|path| NamedFile { name: paths::below(&path, folder).to_owned(), path }).collect())
}

/// The file `program` and all of the nearest folder around it that has a `wanted` file, named from that folder.
pub(super) fn project_around(
    program: &Program,
    private: &[PathBuf],
    wanted: impl Fn(&Path) -> bool,
) -> Result<Option<(PathBuf, Vec<NamedFile>)>, Error> {
    if let Neighbours::Only(files) = &program.neighbours {
        let name = program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name);
        let has_it = |folder: &&Path| files.iter().any(|file| file.name.parent() == Some(folder) && wanted(&file.name));
        return Ok(name
            .ancestors()
            .skip(1)
            .find(has_it)
            .map(|root| (paths::below(&name, root).to_owned(), files_below(files, root))));
    }
    let path = paths::absolute(&program.path);
    // Above any other folder lies unrelated work.
    let is_inner = |folder: &Path| {
        ["src", "cmd"].iter().any(|name| folder.ends_with(name) || paths::folder_of(folder).ends_with(name))
    };
    let levels = 1 + path.ancestors().skip(1).take(2).take_while(|folder| is_inner(folder)).count();
    let has_it =
        |folder: &&Path| walk::children(folder).is_ok_and(|children| children.iter().any(|child| wanted(child)));
    let root = path.ancestors().skip(1).take(levels).find(has_it);
    root.map(|root| Ok((paths::below(&path, root).to_owned(), files_in(root, private)?))).transpose()
}

pub(super) fn files_below(files: &[NamedFile], root: &Path) -> Vec<NamedFile> {
    let inside = |file: &NamedFile| {
        Some(NamedFile { name: file.name.strip_prefix(root).ok()?.to_owned(), path: file.path.clone() })
    };
    files.iter().filter_map(inside).collect()
}

/// Whether a manifest among `files` says that the program starts in the file `name`.
pub fn is_declared_main(name: &Path, files: &[NamedFile]) -> bool {
    let declared = |manifest: &NamedFile| {
        let rules =
            FAMILIES.iter().find(|rules| rules.manifest_name().is_some_and(|own| manifest.name.ends_with(own)))?;
        Some(paths::tidy(&manifest.name.with_file_name(rules.declared_main(&text::read(&manifest.path).ok()?)?)))
    };
    files.iter().any(|manifest| declared(manifest).is_some_and(|main| main == name))
}

/// The folder that a staging's names have to start from so that none starts with `..`.
pub(super) fn floor<'a>(names: impl Iterator<Item = &'a PathBuf>) -> PathBuf {
    let climbs = names.map(|name| name.iter().take_while(|part| *part == "..").count());
    std::iter::repeat_n("source", climbs.max().unwrap_or(0)).collect()
}
