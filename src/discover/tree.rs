//! Decides which folders of a tree are problems, and names them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::layout::{Layout, MARKED, PLAIN};
use super::naming;
use crate::files::paths;

/// Folders that are a part of a problem, not a problem.
const PARTS: [&str; 11] =
    ["sample", "samples", "example", "examples", "secret", "hidden", "test", "tests", "data", "in", "input"];

pub struct Found {
    pub name: String,
    pub folder: PathBuf,
    pub layout: &'static Layout,
    pub files: Vec<PathBuf>,
}

fn is_part(folder: &Path) -> bool {
    PARTS.contains(&paths::file_name(folder).to_lowercase().as_str())
}

/// The folder whose name a problem goes by, which is the parent of `tests` and the like.
pub fn home(folder: &Path) -> PathBuf {
    let absolute = paths::absolute(folder);
    let generic = absolute.ancestors().take_while(|folder| is_part(folder) || folder.ends_with("cases")).count();
    paths::tidy(&std::iter::repeat_n("..", generic.min(2)).fold(folder.to_owned(), |folder, up| folder.join(up)))
}

/// The problems below `root`, and the files that belong to none.
pub fn find(root: &Path, files: Vec<PathBuf>) -> (Vec<Found>, Vec<PathBuf>) {
    let mut found: Vec<Found> = folders(root, &files)
        .into_iter()
        .map(|(folder, layout)| Found { name: String::new(), folder, layout, files: Vec::new() })
        .collect();
    let by_folder: BTreeMap<PathBuf, usize> =
        found.iter().enumerate().map(|(index, found)| (found.folder.clone(), index)).collect();
    let mut leftovers = Vec::new();
    for file in files {
        match file.ancestors().skip(1).find_map(|folder| by_folder.get(folder)) {
            Some(&index) => found[index].files.push(file),
            None => leftovers.push(file),
        }
    }

    let names: Vec<String> =
        found.iter().map(|found| paths::file_name(&paths::absolute(&home(&found.folder)))).collect();
    for (problem, name) in found.iter_mut().zip(&names) {
        let clashes = names.iter().filter(|other| *other == name).count() > 1;
        problem.name = if clashes { paths::readable(paths::below(&problem.folder, root)) } else { name.clone() };
        if problem.name.is_empty() {
            problem.name = "problem".to_owned();
        }
    }
    found.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
    (found, leftovers)
}

fn folders(root: &Path, files: &[PathBuf]) -> Vec<(PathBuf, &'static Layout)> {
    let mut marked: BTreeMap<&Path, usize> = BTreeMap::new();
    let mut with_cases: BTreeSet<&Path> = BTreeSet::new();
    for file in files {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { continue };
        if let Some(rank) = MARKED.iter().position(|layout| layout.markers.iter().any(|marker| name == *marker)) {
            marked.entry(folder).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
        } else if !with_cases.contains(folder) && naming::is_input(file) {
            with_cases.insert(folder);
        }
    }
    let above_marked: BTreeSet<&Path> = marked.keys().flat_map(|folder| folder.ancestors()).collect();
    let parents =
        with_cases.iter().filter(|folder| **folder != root && is_part(folder)).filter_map(|folder| folder.parent());
    let plain = with_cases.iter().copied().chain(parents).filter(|folder| !above_marked.contains(folder));

    let mut all: BTreeMap<&Path, &Layout> = plain.map(|folder| (folder, &PLAIN)).collect();
    all.extend(marked.iter().map(|(&folder, &rank)| (folder, &MARKED[rank])));
    let topmost = all.iter().filter(|(folder, _)| !folder.ancestors().skip(1).any(|above| all.contains_key(above)));
    topmost.map(|(&folder, &layout)| (folder.to_owned(), layout)).collect()
}
