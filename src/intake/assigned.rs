//! A student's candidates for a problem that provides code, calls functions, builds a project or has `submit`.

use std::path::Path;

use super::file_kind::FileKind;
use crate::discover::{Match, entry_files};
use crate::files::paths;
use crate::language::{Languages, is_build_file};
use crate::model::{NamedFile, Problem};
use crate::staging::{Callers, Fit, is_submitted, project_file, without_stale};

#[derive(Default)]
pub struct Candidates {
    pub files: Vec<NamedFile>,
    /// Those that the problem's settings single out, and that so need not be named after it.
    pub asked_for: Vec<NamedFile>,
}

/// `files` are all of the student's, each with the problem that its name tells. An error is why none counts.
pub fn candidates(
    index: usize,
    problems: &[Problem],
    files: &[(FileKind, Match, &NamedFile)],
    languages: &Languages,
) -> Result<Candidates, String> {
    let (problem, assembly) = (&problems[index], &problems[index].assembly);
    let languages = &*languages.of_problem(assembly).map_err(|error| error.one_line())?;
    let callers = Callers::of(problem, languages);
    let is_others =
        |named: &Match| matches!(named, Match::Problem(_) | Match::FilteredOut) && *named != Match::Problem(index);
    let open = || files.iter().filter(|(kind, named, _)| *kind != FileKind::Generated && !is_others(named));
    let mut counted: Vec<NamedFile> = open()
        .filter(|(.., file)| is_submitted(&assembly.submit, &file.name))
        .map(|(.., file)| (*file).clone())
        .collect();
    let others = || problems.iter().filter(|other| other.name != problem.name);
    let mut are_asked_for = !counted.is_empty()
        && !counted.iter().any(|file| others().any(|other| is_submitted(&other.assembly.submit, &file.name)));
    if counted.is_empty() {
        let is_own =
            |kind: FileKind, name: &Path| kind == FileKind::Own || (kind == FileKind::Output && is_build_file(name));
        counted =
            open().filter(|(kind, _, file)| is_own(*kind, &file.name)).map(|(.., file)| (*file).clone()).collect();
        // A lone source may have been renamed on its way here.
        let sources: Vec<&NamedFile> = counted
            .iter()
            .filter(|file| languages.by_extension(&file.name).is_some() && !callers.replace(&file.name))
            .collect();
        let is_meant = |file: &NamedFile| {
            assembly.submit.iter().any(|glob| paths::extension(Path::new(glob)) == paths::extension(&file.name))
        };
        let is_named = open().any(|(_, named, _)| *named == Match::Problem(index));
        if !assembly.submit.is_empty() && !sources.is_empty() && !matches!(sources[..], [only] if is_meant(only)) {
            let reason = format!("no file matches `submit` ({})", assembly.submit.join(", "));
            // A program that is no other problem's may be this one's under a wrong name.
            let own: Vec<NamedFile> =
                files.iter().filter(|(kind, ..)| *kind == FileKind::Own).map(|(.., file)| (*file).clone()).collect();
            let is_stray = |file: &&NamedFile| {
                sources.contains(file)
                    && is_meant(file)
                    && !others().any(|other| is_submitted(&other.assembly.submit, &file.name))
            };
            return if is_named || entry_files(&own, languages).0.iter().any(is_stray) {
                Err(reason)
            } else {
                Ok(Candidates::default())
            };
        }
    }
    if assembly.has_own_build() {
        let all: Vec<NamedFile> = files.iter().map(|(.., file)| (*file).clone()).collect();
        let fresh = without_stale(&all);
        counted.retain(|file| fresh.contains(file));
        let holds_its = |top: &&NamedFile| {
            let is_inside =
                |file: &NamedFile| is_build_file(&top.name) && file.name.starts_with(top.name.with_file_name(""));
            are_asked_for || files.iter().any(|(_, named, file)| *named == Match::Problem(index) && is_inside(file))
        };
        let tops = projects(&counted, languages);
        return Ok(Candidates { asked_for: tops.iter().filter(holds_its).cloned().collect(), files: tops });
    }
    counted.retain(|file| !callers.replace(&file.name));
    // Their work may be in their copy of a provided file.
    let is_code = |file: &NamedFile| languages.all().any(|language| language.uses(&file.name));
    let copy =
        open().find(|(_, named, file)| *named == Match::Problem(index) && is_code(file) && callers.replace(&file.name));
    if let Some((.., copy)) = copy.filter(|_| {
        !open().any(|(.., file)| languages.of_file(&file.path).is_some() && !callers.replace(&file.name))
            && !counted.iter().any(is_code)
    }) {
        return Err(format!("there is only {}, which the provided file replaces", copy.name.display()));
    }
    let files: Vec<NamedFile> = match callers.solutions(&counted) {
        Some(found) => {
            let best = found.first().map(|(fit, _)| *fit);
            let is_named_for = |other: &Problem| {
                Callers::of(other, languages)
                    .solutions(&counted)
                    .is_some_and(|theirs| theirs.first().is_some_and(|first| found.first() == Some(first)))
            };
            are_asked_for |= best == Some(Fit::Named) && !others().any(is_named_for);
            // Files of tests all count, so any one stands for them.
            let most = if assembly.is_of_tests { 1 } else { usize::MAX };
            found.iter().filter(|(fit, _)| Some(*fit) == best).take(most).map(|(_, file)| file.clone()).collect()
        }
        None => entry_files(&counted, languages).0.into_iter().cloned().collect(),
    };
    Ok(Candidates { asked_for: if are_asked_for { files.clone() } else { Vec::new() }, files })
}

/// One file for each project: its outermost build file, or any source where the problem brings the build file.
fn projects(files: &[NamedFile], languages: &Languages) -> Vec<NamedFile> {
    let mut tops: Vec<&NamedFile> = files.iter().filter(|file| is_build_file(&file.name)).collect();
    tops.sort_by_key(|file| file.name.iter().count());
    let mut found: Vec<NamedFile> = Vec::new();
    for file in tops.into_iter().chain(project_file(files, languages)) {
        if !found.iter().any(|outer| file.name.starts_with(outer.name.with_file_name(""))) {
            found.push(file.clone());
        }
    }
    found
}
