//! Gives a repository's Baekjoon solutions the problems of the same numbers in a copy of testcase.ac.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::layout::{PLAIN, TESTCASE_AC};
use super::packed::Contents;
use super::search::{Beside, Search};
use super::testcase_ac::allowances;
use super::testcase_ac::metadata::{self, Metadata, Role};
use super::tree::Found;
use super::{naming, numbered, solvers};
use crate::files::text::pattern;
use crate::files::{paths, walk};
use crate::language::Languages;
use crate::model::{Error, Expectation, NamedFile, Problem, Result, Solver};

/// Other judges number their problems too, so a solution has to lie below a folder with one of these names.
const JUDGE_FOLDERS: [&str; 3] = ["백준", "boj", "baekjoon"];

/// Replaces what was found for each solution that has a problem in `copy`, but for a folder with settings of its own.
pub fn pair(copy: &Path, Contents { found, leftovers }: &mut Contents, languages: &Languages) -> Result<()> {
    let problems = copy.join("testcase/boj");
    if !problems.is_dir() {
        return Err(Error::at(copy, "has no folder testcase/boj")
            .fix("give `testcase_ac` the path of a clone of github.com/testcase-ac/testcase-ac"));
    }
    let whole_copy = paths::absolute(copy);
    found.retain(|found| !paths::absolute(&found.folder).starts_with(&whole_copy));
    leftovers.retain(|file| !paths::absolute(file).starts_with(&whole_copy));

    let is_plain = |found: &Found| std::ptr::eq(found.layout, &PLAIN);
    let files = found.iter().filter(|found| is_plain(found)).flat_map(|found| &found.files).chain(&*leftovers);
    let mut by_folder: BTreeMap<PathBuf, Vec<NamedFile>> = BTreeMap::new();
    for file in files.filter(|file| naming::is_solution(file) && is_of_the_judge(file)) {
        by_folder.entry(paths::folder_of(file).to_owned()).or_default().push(NamedFile::plain(file));
    }
    let programs = by_folder.values().flat_map(|files| solvers::entry_files(files, languages).0);
    let mut unpaired = BTreeSet::from_iter(programs.map(|file| file.path.clone()));
    let mut by_number: BTreeMap<u32, Vec<PathBuf>> = BTreeMap::new();
    for (number, file) in unpaired.iter().filter_map(|file| Some((number_of(file)?, file))) {
        by_number.entry(number).or_default().push(file.clone());
    }
    for (number, sources) in by_number {
        let folder = problems.join(number.to_string());
        let files = walk::children(&folder).unwrap_or_default();
        if !can_judge(&folder, &files) {
            continue;
        }
        unpaired.retain(|file| !sources.contains(file));
        // Samples stay for as long as another solution may need them.
        let is_done = |folder: &Path| {
            let is_in = |source: &PathBuf| source.parent() == Some(folder);
            sources.iter().any(is_in) && !unpaired.iter().any(is_in)
        };
        found.retain(|found| !(is_plain(found) && is_done(&found.folder)));
        leftovers.retain(|file| !sources.contains(file));
        found.push(Found { name: number.to_string(), folder, layout: &TESTCASE_AC, files, sources });
    }
    Ok(())
}

fn is_of_the_judge(file: &Path) -> bool {
    let is_named = |above: &Path| JUDGE_FOLDERS.contains(&paths::file_name(above).to_lowercase().as_str());
    paths::absolute(file).ancestors().skip(1).any(is_named)
}

/// From `1000. Title/Title.py`, `1000.py` or `1000/main.py`. A title may be a number too, so its folder comes first.
fn number_of(file: &Path) -> Option<u32> {
    let file = paths::absolute(file);
    let (folder, stem) = (paths::file_name(paths::folder_of(&file)), paths::stem(&file));
    let own = || pattern!(r"^[A-Za-z_]*([0-9]{4,5})$").captures(&stem)?[1].parse().ok();
    numbered::titled(&folder).or_else(own).or_else(|| numbered::leading(&folder))
}

/// Metadata that cannot be read is reported when the problem is loaded.
fn can_judge(folder: &Path, files: &[PathBuf]) -> bool {
    let has = |wanted: &[Role]| files.iter().filter_map(|file| Role::of(file)).any(|role| wanted.contains(&role));
    let has_inputs = has(&[Role::Input, Role::Generator, Role::SingleGenerator]);
    let is_whole = |metadata: Metadata| (has_inputs || metadata.output_only) && !metadata.lacks_checker(folder);
    has(&[Role::Correct]) && folder.join(metadata::NAME).is_file() && Metadata::of(folder).map_or(true, is_whole)
}

/// Where `sources` were paired with the problem, they are its solvers, and one of its own is only the reference.
pub fn finish(problem: &mut Problem, sources: &[PathBuf], search: &Search<'_>) {
    if !sources.is_empty() {
        problem.reference = std::mem::take(&mut problem.solvers).into_iter().next().map(|solver| solver.program);
        let expectation = Expectation { stops_early: true, ..Expectation::correct() };
        let solver = |source: &PathBuf| Solver { expectation: expectation.clone(), ..solvers::correct(source) };
        problem.solvers.extend(sources.iter().filter(|_| search.beside == Beside::Solvers).map(solver));
    }
    let own = problem.solvers.iter().map(|solver| &solver.program).chain(&problem.reference);
    let programs = own.map(|program| &program.path).chain(sources).chain(search.programs);
    let languages = programs.filter_map(|path| search.config.languages.by_extension(path));
    let languages = Vec::from_iter(languages.map(|language| &language.id));
    allowances::give_memory(problem, &languages);
}
