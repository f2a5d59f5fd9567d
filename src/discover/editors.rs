//! Folders in which each source is a problem of its own, with the tests that were saved for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::layout::{CP_EDITOR, CPH, Layout, MARKED, Sources};
use super::naming::{self, CaseFile, Side};
use super::search::{Beside, Search};
use super::tree::{self, Found};
use super::{cph, namesakes, scoring, solvers};
use crate::files::{paths, walk};
use crate::model::{Problem, listed};

/// Those of CP Editor's languages.
const SOURCES: [&str; 6] = ["cpp", "cc", "cxx", "c", "java", "py"];

/// One problem has a solution, a brute force and a generator, but hardly more sources with saved tests.
const MOST_OF_ONE_PROBLEM: usize = 3;

/// Takes the files of such folders out of `files`. Returns their problems, and their other files.
pub fn take(files: &mut Vec<PathBuf>) -> (Vec<Found>, Vec<PathBuf>) {
    let mut folders: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    files.iter().for_each(|file| folders.entry(paths::folder_of(file)).or_default().push(file.clone()));
    let markers = || MARKED.iter().flat_map(|layout| layout.markers);
    let is_marker = |file: &&PathBuf| file.file_name().is_some_and(|name| markers().any(|marker| name == *marker));
    let marked: BTreeSet<&Path> = files.iter().filter(is_marker).map(|file| paths::folder_of(file)).collect();
    let (mut found, mut rest, mut taken) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (folder, own) in folders {
        let saved = saved_in(folder, &own);
        let is_laid_out = || {
            folder.ancestors().any(|above| marked.contains(above))
                || paths::absolute(folder).iter().any(|name| name == "cases")
        };
        if saved.is_empty() || is_laid_out() || is_one_problem(folder, &saved, files) {
            continue;
        }
        let is_claimed =
            |file: &PathBuf| saved.iter().any(|its| its.sources.contains(file) || its.files.contains(file));
        rest.extend(own.into_iter().filter(|file| !is_claimed(file)));
        found.extend(saved);
        taken.insert(folder.to_owned());
    }
    files.retain(|file| taken.is_empty() || !taken.contains(paths::folder_of(file)));
    (found, rest)
}

/// `files` are those that lie directly in the folder.
fn saved_in(folder: &Path, files: &[PathBuf]) -> Vec<Found> {
    let found = |layout: &'static Layout, sources, files| Found {
        name: String::new(),
        folder: folder.to_owned(),
        layout,
        files,
        sources,
    };
    let mut all = Vec::new();
    for saved in cph::files_in(folder).chunk_by(|a, b| a.0 == b.0).filter(|saved| files.contains(&saved[0].0)) {
        let file = cph::in_use(&saved[0].0, saved.iter().map(|(_, file)| file));
        all.push(found(&CPH, vec![saved[0].0.clone()], file.into_iter().cloned().collect()));
    }
    let of_cph = all.len();
    let mut by_stem: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for (stem, file) in files.iter().filter_map(|file| Some((tested_stem(file)?, file))) {
        by_stem.entry(stem).or_default().push(file.clone());
    }
    for (stem, tests) in by_stem {
        let is_tested = |file: &&PathBuf| {
            is_source(file) && paths::stem(file) == stem && !all.iter().any(|its: &Found| its.sources.contains(file))
        };
        let sources: Vec<PathBuf> = files.iter().filter(is_tested).cloned().collect();
        // CP Editor writes no `.out`, so those are somebody's own cases.
        if !sources.is_empty() && !tests.iter().any(|file| files.contains(&file.with_extension("out"))) {
            all.push(found(&CP_EDITOR, sources, tests));
        }
    }
    let named = namesakes::split(folder, files);
    let is_editors = |file: &PathBuf| tested_stem(file).is_some() && !files.contains(&file.with_extension("out"));
    if !named.iter().flat_map(|found| &found.files).all(is_editors) {
        all.truncate(of_cph);
        // cph's tests outrank a file that may be mere scratch.
        let is_free = |its: &Found| !all.iter().any(|other| its.sources.contains(&other.sources[0]));
        all.extend(Vec::from_iter(named.into_iter().filter(is_free)));
    }
    all
}

/// `a`, for CP Editor's `a_1.in` and `a_1.ans`.
fn tested_stem(file: &Path) -> Option<String> {
    file.extension().filter(|ending| *ending == "in" || *ending == "ans")?;
    let stem = paths::stem(file);
    let (source, number) = stem.rsplit_once('_')?;
    number.parse::<u8>().ok().map(|_| source.to_owned())
}

fn is_source(file: &Path) -> bool {
    SOURCES.contains(&paths::extension(file).as_str())
}

/// Whether the folder is a plain problem in spite of its saved tests. It is if it has other cases with their answers,
/// but for loose ones among many sources, or if it has CP Editor's for one source, and is named after that one or has
/// no other.
fn is_one_problem(folder: &Path, saved: &[Found], files: &[PathBuf]) -> bool {
    let below: Vec<PathBuf> = files.iter().filter(|file| file.starts_with(folder)).cloned().collect();
    let is_its_own = |inner: &Path| inner == folder || (inner.parent() == Some(folder) && tree::is_part(inner));
    let direct: Vec<PathBuf> = below.iter().filter(|file| paths::folder_of(file) == folder).cloned().collect();
    let is_split = saved.len() > MOST_OF_ONE_PROBLEM || !namesakes::split(folder, &direct).is_empty();
    let mut cases = naming::case_files(folder, &below);
    cases.retain(|(file, case)| {
        !case.is_scratch()
            && (!is_split || paths::folder_of(file) != folder)
            && is_its_own(case.folder)
            && tested_stem(file).is_none_or(|_| case.folder != folder)
    });
    let is_answered = |input: &CaseFile<'_>| {
        cases.iter().any(|(_, other)| *other == CaseFile { side: Side::Answer, ..input.clone() })
    };
    if cases.iter().any(|(_, case)| case.side == Side::Input && is_answered(case)) {
        return true;
    }
    let [only] = saved else { return false };
    let stem = paths::stem(&only.sources[0]);
    let is_alone = below.iter().filter(|file| is_source(file)).all(|file| paths::stem(file) == stem);
    std::ptr::eq(only.layout, &CP_EDITOR)
        && (is_alone || paths::file_name(&paths::absolute(folder)).eq_ignore_ascii_case(&stem))
}

pub fn has_saved_tests(source: &Path) -> bool {
    let source = paths::absolute(source);
    let folder = paths::folder_of(&source);
    saved_in(folder, &walk::children(folder).unwrap_or_default()).iter().any(|found| found.sources.contains(&source))
}

/// Whether there is a test with an answer, or one that the reference can answer. Other problems always are.
pub fn is_usable(found: &Found, has_reference: bool) -> bool {
    if std::ptr::eq(found.layout, &CPH) {
        return found.files.iter().any(|file| cph::is_usable(file, has_reference));
    }
    if found.sources.is_empty() || found.layout.sources != Sources::Tested {
        return true;
    }
    let cases = naming::case_files(&found.folder, &found.files);
    let of_side = |side| cases.iter().map(|(_, case)| case).filter(move |case| case.side == side);
    of_side(Side::Input).any(|input| has_reference || of_side(Side::Answer).any(|answer| answer.name == input.name))
}

/// Its solvers are the sources that the tests were saved for, and so they cannot give the answers that are missing.
pub fn finish(problem: &mut Problem, sources: &[PathBuf], search: &Search<'_>, warnings: &mut Vec<String>) {
    problem.cases.iter_mut().for_each(|case| case.public = true);
    if search.reference.is_some() {
        return;
    }
    let unanswered: Vec<_> = problem.cases.extract_if(.., |case| case.answer.is_none()).collect();
    scoring::share_equally(problem);
    let is_asked_for =
        |source: &PathBuf| search.programs.iter().any(|program| paths::absolute(program) == paths::absolute(source));
    if !unanswered.is_empty() && (search.programs.is_empty() || sources.iter().any(is_asked_for)) {
        let names = listed(unanswered.iter().map(|case| &case.name), 5);
        warnings.push(format!("{}: left out for lack of an expected output: test {names}", problem.name));
    }
    if search.beside == Beside::Solvers {
        problem.solvers.extend(sources.iter().map(|source| solvers::correct(source)));
    }
}
