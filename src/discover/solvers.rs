//! Finds a problem's own solvers, correct and known-bad.

use std::path::{Path, PathBuf};

use super::matching::{Match, Matcher};
use super::search::{Beside, Search};
use super::{naming, tree};
use crate::files::{paths, text, walk};
use crate::language::{Languages, is_build_file};
use crate::model::{
    Error, Expectation, IoContext, NamedFile, Neighbours, Pacing, Problem, Program, Result, Rule, Solver, Verdict,
};
use crate::staging::{Callers, Fit};

const KNOWN_BAD: [(&str, &[Verdict]); 7] = [
    ("wrong_answer", &[Verdict::Wa]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("run_time_error", &[Verdict::Re]),
    ("memory_limit_exceeded", &[Verdict::Mle]),
    ("output_limit_exceeded", &[Verdict::Ole]),
    ("partially_accepted", &[Verdict::Pc]),
    ("rejected", &Verdict::FAILURES),
];
const TOOL_NAMES: [&str; 9] =
    ["check", "checker", "validate", "validator", "gen", "generate", "generator", "interactor", "interact"];

/// Adds the solvers in `reference/<problem>/`, else perhaps those beside the cases.
pub fn find(problem: &mut Problem, beside: Beside, search: &Search<'_>) -> Result<()> {
    let (languages, named) = (&*search.config.languages.of_problem(&problem.assembly)?, &problem.origin.named);
    if let Some(folder) = reference_folder(problem, search) {
        let found = in_folder(&folder, named, search, Some(problem), languages)?;
        problem.solvers.extend(found);
    }
    if problem.solvers.is_empty() && beside == Beside::Solvers {
        let tools: Vec<PathBuf> = problem.tool_programs().map(|tool| paths::absolute(&tool.path)).collect();
        let is_solver = |path: &Path| {
            let is_source = path.is_dir() || languages.by_extension(path).is_some();
            is_source
                && !tools.contains(&paths::absolute(path))
                && !TOOL_NAMES.contains(&paths::stem(path).to_lowercase().as_str())
        };
        let home = match &problem.origin.folder {
            folder if naming::is_test_folder(folder) => paths::tidy(&folder.join("..")),
            folder => tree::home(folder, search.unpacker),
        };
        problem.solvers = in_folder(&problem.origin.folder, named, search, Some(problem), languages)?;
        if problem.solvers.is_empty() && home != paths::tidy(&problem.origin.folder) {
            problem.solvers = in_folder(&home, named, search, Some(problem), languages)?
                .into_iter()
                .filter(|solver| solver.program.path.is_file())
                .collect();
        }
        problem.solvers.retain(|solver| is_solver(&solver.program.path));
    }

    if let Some(named) = &mut problem.reference {
        match problem
            .solvers
            .iter()
            .find(|solver| paths::absolute(&solver.program.path) == paths::absolute(&named.path))
        {
            Some(solver) => named.clone_from(&solver.program),
            None => problem.solvers.insert(0, correct(&named.path)),
        }
    }
    Ok(())
}

fn reference_folder(problem: &Problem, search: &Search<'_>) -> Option<PathBuf> {
    let beside_archive =
        || tree::reference_for(Path::new(&search.unpacker.in_archive(&problem.origin.folder)?), &problem.name);
    tree::reference_for(&problem.origin.folder, &problem.name).or_else(beside_archive)
}

/// Gives the problems the solver at `reference`, or the tree of solvers there, in place of their own.
pub fn assign(reference: &Path, problems: &mut [Problem], matcher: &Matcher, search: &Search<'_>) -> Result<()> {
    let languages = &search.config.languages;
    let named: &Vec<PathBuf> = &problems.iter().flat_map(|problem| problem.origin.named.clone()).collect();
    let is_folder = reference.metadata().cannot("read it", reference)?.is_dir();
    let mut given: Vec<Vec<Solver>> = vec![Vec::new(); problems.len()];
    let only = problems.first().filter(|_| problems.len() == 1);
    let mut loose =
        if is_folder { in_folder(reference, named, search, only, languages)? } else { vec![correct(reference)] };
    for folder in if is_folder { walk::children(reference)? } else { Vec::new() } {
        if let (true, Ok(problem)) = (folder.is_dir(), matcher.named(&paths::file_name(&folder))) {
            loose.retain(|solver| solver.program.path != folder);
            if let Some(problem) = problem {
                given[problem].extend(in_folder(&folder, named, search, Some(&problems[problem]), languages)?);
            }
        }
    }
    for solver in loose {
        match matcher.find(&paths::absolute(&solver.program.path)) {
            // Only the problem of that one program is judged, whichever it turns out to be.
            _ if !is_folder && search.programs.len() == 1 => given.iter_mut().for_each(|own| own.push(solver.clone())),
            Match::Problem(problem) => given[problem].push(solver),
            _ if !is_folder && problems.len() == 1 => given[0].push(solver),
            _ => {}
        }
    }
    if given.iter().all(Vec::is_empty) {
        let fix = "name the solver, or its folder, after its problem; or choose one problem with -p";
        return Err(Error::at(reference, "has no solver for any of the problems").fix(fix));
    }
    for (problem, solvers) in problems.iter_mut().zip(given) {
        let named = problem.reference.as_ref().map(|named| paths::absolute(&named.path));
        if solvers.is_empty() {
            find(problem, Beside::Ignored, search)?;
        } else {
            problem.reference = solvers
                .iter()
                .map(|solver| &solver.program)
                .find(|program| Some(paths::absolute(&program.path)) == named)
                .cloned();
            problem.solvers = solvers;
        }
    }
    Ok(())
}

pub fn correct(path: &Path) -> Solver {
    Solver { program: Program::at(path), expectation: Expectation::correct(), sets_pace: Pacing::Never }
}

/// The correct solvers first, by name. What a setting has `named` or excluded is none.
fn in_folder(
    folder: &Path,
    named: &[PathBuf],
    search: &Search<'_>,
    problem: Option<&Problem>,
    languages: &Languages,
) -> Result<Vec<Solver>> {
    let named = &[named, &search.config.exclude.within(folder, search.unpacker)].concat();
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    // A folder that is one project may also hold other solvers, or the cases.
    let solver = |path: &Path| {
        let mut solver = correct(path);
        if path == folder {
            let is_apart = |name: &Path| {
                name.starts_with("accepted") || KNOWN_BAD.iter().any(|(label, _)| name.starts_with(label))
            };
            let is_case = |path: &PathBuf| {
                problem.is_some_and(|problem| {
                    problem.cases.iter().any(|case| case.input == *path || case.answer.as_ref() == Some(path))
                })
            };
            let files = walk::files(folder, None)
                .unwrap_or_default()
                .into_iter()
                .filter(|path| !is_case(path) && !named.iter().any(|named| paths::absolute(path).starts_with(named)));
            let files = files.map(|path| NamedFile { name: paths::below(&path, folder).to_owned(), path });
            solver.program.neighbours = Neighbours::Only(files.filter(|file| !is_apart(&file.name)).collect());
        }
        solver
    };
    for path in programs(folder, named, problem, languages)? {
        match KNOWN_BAD.iter().find(|(name, _)| path.ends_with(name) && path.is_dir()) {
            Some((label, verdicts)) => {
                let expectation = Expectation::new(label, vec![Rule::Some(None, verdicts.to_vec())]);
                bad.extend(
                    programs(&path, named, problem, languages)?
                        .iter()
                        .map(|path| Solver { expectation: expectation.clone(), ..solver(path) }),
                );
            }
            None if path.ends_with("accepted") && path.is_dir() => {
                good.extend(programs(&path, named, problem, languages)?.iter().map(|path| solver(path)))
            }
            None => good.push(solver(&path)),
        }
    }
    let is_last_resort = |solver: &Solver| {
        let path = &solver.program.path;
        let files = if path.is_dir() { walk::files(path, None).unwrap_or_default() } else { vec![path.clone()] };
        let files = languages.preferred(files.iter().map(|path| NamedFile::plain(path)).collect());
        files.iter().any(|file| languages.is_last_resort(file))
    };
    if !good.iter().all(is_last_resort) {
        good.retain(|solver| !is_last_resort(solver));
        bad.retain(|solver| !is_last_resort(solver));
    }
    Ok([good, bad].concat())
}

/// The files in a folder that start a program, and its subfolders that hold one.
fn programs(
    folder: &Path,
    named: &[PathBuf],
    problem: Option<&Problem>,
    languages: &Languages,
) -> Result<Vec<PathBuf>> {
    let is_named = |path: &PathBuf| named.iter().any(|named| paths::absolute(path).starts_with(named));
    let (folders, files): (Vec<_>, Vec<_>) =
        walk::children(folder)?.into_iter().filter(|path| !is_named(path)).partition(|path| path.is_dir());
    let files: Vec<NamedFile> = files.iter().map(|path| NamedFile::plain(path)).collect();
    let (entries, used) = entry_files(&files, languages);
    let mut programs: Vec<PathBuf> = entries.into_iter().map(|file| file.path.clone()).collect();
    if let Some(problem) = problem.filter(|problem| !problem.assembly.is_plain()) {
        let callers = Callers::of(problem, languages);
        if let Some(found) = callers.solutions(&files) {
            let is_related = found.first().is_some_and(|(fit, _)| *fit < Fit::Unrelated);
            programs = found
                .into_iter()
                .filter(|(fit, _)| !is_related || *fit < Fit::Unrelated)
                .map(|(_, file)| file.path)
                .collect();
        }
        programs.retain(|path| !callers.replace(path));
        let has_build_file = files.iter().any(|file| is_build_file(&file.name));
        let is_labelled =
            |inner: &PathBuf| inner.ends_with("accepted") || KNOWN_BAD.iter().any(|(name, _)| inner.ends_with(name));
        let is_project = has_build_file
            || (programs.len() == 1 && files.len() > 1)
            || folders.iter().any(|inner| inner.ends_with("src"));
        if problem.assembly.has_own_build() && is_project && !is_labelled(&folder.to_owned()) {
            return Ok([folder.to_owned()].into_iter().chain(folders.into_iter().filter(is_labelled)).collect());
        }
    }
    let found = Vec::from_iter(programs.iter().map(|path| NamedFile::plain(path)));
    let is_titled = |file: &NamedFile| paths::stem(&file.name) == paths::file_name(folder);
    programs.retain(|path| !languages.gives_way(&NamedFile::plain(path), &found, &files, is_titled));
    for inner in folders.into_iter().filter(|inner| !used.iter().any(|name| folder.join(name).starts_with(inner))) {
        let is_known_bad = KNOWN_BAD.iter().any(|(name, _)| inner.ends_with(name));
        if is_known_bad
            || walk::files(&inner, None)?.iter().any(|file| languages.by_extension(file).is_some() && !is_named(file))
        {
            programs.push(inner);
        }
    }
    programs.sort();
    Ok(programs)
}

/// Those of `files` that start a program, and the names that any of them include or import. If there are sources and
/// none looks like a start, all count: the compiler will say what is wrong with them.
pub fn entry_files<'a>(files: &'a [NamedFile], languages: &Languages) -> (Vec<&'a NamedFile>, Vec<PathBuf>) {
    // Files of last resort have no say in what the others are taken for.
    let (last, usual): (Vec<_>, Vec<_>) = files.iter().partition(|file| languages.is_last_resort(file));
    let [(usual, used), (last, used_by_last)] = [usual, last].map(|files| entries_among(&files, languages));
    ([usual, last].concat(), [used, used_by_last].concat())
}

fn entries_among<'a>(files: &[&'a NamedFile], languages: &Languages) -> (Vec<&'a NamedFile>, Vec<PathBuf>) {
    let (mut programs, mut used) = (Vec::new(), Vec::new());
    for &file in files {
        let Some(language) = languages.by_extension(&file.name).or_else(|| languages.of_file(&file.path)) else {
            continue;
        };
        let is_source = language.is_source(&file.name);
        let source = (is_source && files.len() > 1).then(|| text::read(&file.path).ok()).flatten();
        let references = source.iter().flat_map(|source| language.references(&file.name, source));
        used.extend(references.filter(|name| *name != file.name));
        programs.push((file, is_source, source.and_then(|source| language.starts(&source))));
    }
    // What lies beside a source under the same name, or as `a.out`, was built from it.
    let built = |file: &NamedFile| {
        let from =
            |source: &NamedFile| file.name.ends_with("a.out") || paths::stem(&source.name) == paths::stem(&file.name);
        programs.iter().any(|(source, is_source, _)| *is_source && from(source))
    };
    let own: Vec<_> = programs
        .iter()
        .filter(|(file, is_source, _)| (*is_source || !built(file)) && !used.contains(&file.name))
        .collect();
    let any_starts = own.iter().any(|(.., starts)| *starts != Some(false));
    (
        own.into_iter().filter(|(.., starts)| !any_starts || *starts != Some(false)).map(|(file, ..)| *file).collect(),
        used,
    )
}
