//! Decides which folders of a tree are problems, and names them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::layout::{LIBRARY_CHECKER, Layout, MARKED, PLAIN, Sources, TESTCASE_AC};
use super::naming::{self, Naming, Side};
use super::{library_checker, testcase_ac};
use crate::files::archive::Unpacker;
use crate::files::{paths, walk};

/// Folders that are a part of a problem, not a problem.
const PARTS: [&str; 11] =
    ["sample", "samples", "example", "examples", "secret", "hidden", "test", "tests", "data", "in", "input"];

pub struct Found {
    pub name: String,
    pub folder: PathBuf,
    pub layout: &'static Layout,
    pub files: Vec<PathBuf>,
    /// Those that the cases are for, where that is not every source in the folder.
    pub sources: Vec<PathBuf>,
}

/// The folder of solvers for the problem in `folder`, under the `reference` that lies beside `cases`.
pub fn reference_for(folder: &Path, name: &str) -> Option<PathBuf> {
    let absolute = paths::absolute(folder);
    let (depth, cases) = absolute.ancestors().enumerate().find(|(_, folder)| folder.ends_with("cases"))?;
    let reference = paths::tidy(&(0..=depth).fold(folder.to_owned(), |folder, _| folder.join("..")).join("reference"));
    let (by_path, by_name) = (reference.join(paths::below(&absolute, cases)), reference.join(name));
    if depth == 0 { [by_name, by_path] } else { [by_path, by_name] }.into_iter().find(|folder| folder.is_dir())
}

/// A problem may itself be called `hidden` or `data`. That shows where it has a folder of solvers, as a neighbour has;
/// one such folder alone could be a solver of the problem above.
pub fn is_part(folder: &Path) -> bool {
    let has_solvers = |folder: &Path| folder.is_dir() && reference_for(folder, &paths::file_name(folder)).is_some();
    let is_one_of_several = || {
        let neighbours = walk::children(paths::folder_of(&paths::absolute(folder))).unwrap_or_default();
        neighbours.iter().filter(|folder| has_solvers(folder)).nth(1).is_some()
    };
    PARTS.contains(&paths::file_name(folder).to_lowercase().as_str()) && !(has_solvers(folder) && is_one_of_several())
}

/// The folder whose name a problem goes by, which is the parent of `tests` and the like.
pub fn home(folder: &Path, unpacker: &Unpacker) -> PathBuf {
    let absolute = paths::absolute(folder);
    let is_generic = |folder: &&Path| (is_part(folder) || folder.ends_with("cases")) && !unpacker.is_root(folder);
    let generic = absolute.ancestors().take_while(is_generic).count();
    paths::tidy(&std::iter::repeat_n("..", generic.min(2)).fold(folder.to_owned(), |folder, up| folder.join(up)))
}

/// The problems below `root`, yet to be named, and the files that belong to none.
pub fn find(root: &Path, files: Vec<PathBuf>) -> (Vec<Found>, Vec<PathBuf>) {
    let mut found: Vec<Found> = folders(root, &files)
        .into_iter()
        .map(|(folder, layout)| Found { name: String::new(), folder, layout, files: Vec::new(), sources: Vec::new() })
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
    (found, leftovers)
}

/// Names the problems that were found below `root`, and puts them in that order.
pub fn name(root: &Path, found: &mut [Found], unpacker: &Unpacker) {
    let names: Vec<String> = found.iter().map(|found| own_name(found, unpacker)).collect();
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
    let shown_root = PathBuf::from(unpacker.shown(root));
    for (problem, name) in found.iter_mut().zip(&names) {
        problem.name = if uses[name.as_str()] > 1 {
            let own = problem.sources.first().unwrap_or(&problem.folder);
            let place = unpacker.in_archive(own).map(PathBuf::from);
            paths::readable(place.as_ref().map_or(paths::below(own, root), |place| paths::below(place, &shown_root)))
        } else {
            name.clone()
        };
        if problem.name.is_empty() {
            problem.name = "problem".to_owned();
        }
    }
    found.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
}

/// Polygon adds the revision to the name of an export, and the system to that of a full one: `short-name-7$linux`.
fn own_name(found: &Found, unpacker: &Unpacker) -> String {
    if let Some(source) = found.sources.first().filter(|_| found.layout.sources != Sources::Paired) {
        return paths::stem(source);
    }
    let name = paths::file_name(&paths::absolute(&home(&found.folder, unpacker)));
    let full = name.strip_suffix("$linux").or_else(|| name.strip_suffix("$windows"));
    let Some(export) = full.or(unpacker.is_root(&found.folder).then_some(name.as_str())) else { return name };
    match export.rsplit_once('-') {
        Some((short, revision)) if found.layout.markers.contains(&"problem.xml") && revision.parse::<u32>().is_ok() => {
            short.to_owned()
        }
        _ => export.to_owned(),
    }
}

/// The folder that `TASK.yaml` describes, in CMS's older form.
fn cms_task(file: &Path) -> Option<PathBuf> {
    file.extension().filter(|ending| *ending == "yaml")?;
    Some(file.with_extension("")).filter(|task| task.join("input/input0.txt").exists())
}

fn folders(root: &Path, files: &[PathBuf]) -> Vec<(PathBuf, &'static Layout)> {
    let mut ranks: BTreeMap<PathBuf, usize> = BTreeMap::new();
    let rank_of =
        |name: &std::ffi::OsStr| MARKED.iter().position(|layout| layout.markers.iter().any(|marker| name == *marker));
    let beside_root = Some(paths::absolute(root).with_added_extension("yaml")).filter(|file| file.is_file());
    if beside_root.as_deref().and_then(cms_task).is_some() {
        ranks.extend(rank_of("task.yaml".as_ref()).map(|rank| (root.to_owned(), rank)));
    }
    for file in files {
        // A marker may lie in a folder of the problem's.
        let mut homes = file.ancestors().skip(1).take(2);
        let own =
            homes.find_map(|folder| Some((folder.to_owned(), rank_of(file.strip_prefix(folder).ok()?.as_os_str())?)));
        if let Some((folder, rank)) = own.or_else(|| cms_task(file).zip(rank_of("task.yaml".as_ref()))) {
            ranks.entry(folder).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
        }
    }
    let mut all: BTreeMap<&Path, &Layout> =
        ranks.iter().map(|(folder, &rank)| (folder.as_path(), &MARKED[rank])).collect();
    let infos = files.iter().filter(|file| library_checker::is_marker(file));
    all.extend(infos.filter_map(|file| Some((file.parent()?, &LIBRARY_CHECKER))));
    let metadata = files.iter().filter(|file| testcase_ac::is_marker(file));
    all.extend(metadata.filter_map(|file| Some((file.parent()?, &TESTCASE_AC))));

    let case_files = naming::case_files(root, files);
    // A pair such as input.txt and output.txt may be mere scratch, so it never swallows the problems below it.
    for scratch in [false, true] {
        let inputs = case_files
            .iter()
            .filter(|(_, case_file)| case_file.side == Side::Input && (case_file.naming == Naming::Swea) == scratch);
        let mut with_cases: Vec<&Path> = inputs.map(|(_, case_file)| case_file.folder).collect();
        with_cases.dedup();
        let taken: BTreeSet<&Path> = all.keys().flat_map(|folder| folder.ancestors()).collect();
        let parents =
            with_cases.iter().filter(|folder| **folder != root && is_part(folder)).filter_map(|folder| folder.parent());
        let plain = with_cases.iter().copied().chain(parents).filter(|folder| !taken.contains(folder));
        all.extend(plain.map(|folder| (folder, &PLAIN)));
        if !scratch {
            let solved = with_solutions(root, files, &all);
            all.extend(solved.into_iter().map(|folder| (folder, &PLAIN)));
        }
    }
    let topmost = all.iter().filter(|(folder, _)| !folder.ancestors().skip(1).any(|above| all.contains_key(above)));
    topmost.map(|(&folder, &layout)| (folder.to_owned(), layout)).collect()
}

/// The folders below `root` that hold a solution and its cases, however other folders name theirs. `found` are the
/// problems so far, and none is swallowed but a folder of the solution's tests.
fn with_solutions<'a>(root: &Path, files: &'a [PathBuf], found: &BTreeMap<&Path, &Layout>) -> Vec<&'a Path> {
    let solutions = files.iter().filter(|file| naming::is_solution(file)).filter_map(|file| file.parent());
    let is_new = |folder: &&Path| *folder != root && !folder.ancestors().any(|above| found.contains_key(above));
    let mut own: BTreeMap<&Path, Vec<PathBuf>> = solutions.filter(is_new).map(|folder| (folder, Vec::new())).collect();
    let is_for_tests = |folder: &Path| naming::is_test_folder(folder) || is_part(folder);
    for file in files {
        let folder = paths::folder_of(file);
        let above = folder.parent().filter(|above| own.contains_key(above) && is_for_tests(folder));
        own.get_mut(above.unwrap_or(folder)).into_iter().for_each(|own| own.push(file.clone()));
    }
    let is_problem = |folder: &Path, files: &[PathBuf]| {
        let is_its_tests = |(inner, layout): (&&Path, &&Layout)| {
            inner.parent() == Some(folder) && is_for_tests(inner) && std::ptr::eq(*layout, &PLAIN)
        };
        let cases = naming::case_files(folder, files);
        cases.iter().any(|(_, case)| case.side == Side::Input && case.naming != Naming::Swea)
            && found.iter().filter(|(inner, _)| inner.starts_with(folder)).all(is_its_tests)
    };
    own.into_iter().filter(|(folder, files)| is_problem(folder, files)).map(|(folder, _)| folder).collect()
}
