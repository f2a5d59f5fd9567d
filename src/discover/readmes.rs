//! Finds the solutions that have their statement beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::layout::{STATEMENT, Sources};
use super::naming;
use super::search::Search;
use super::settings::Settings;
use super::statements::{self, FILE, Undecided};
use super::tree::Found;
use crate::files::paths;
use crate::model::{counted, listed};

/// Whether a problem.toml beside a statement only adjusts its examples, and brings no cases of its own.
pub fn has_only_settings(found: &Found) -> bool {
    let lacks_tests = |own: Settings| own.case.is_empty() && own.suite.is_empty() && own.check.is_empty();
    found.layout.markers == ["problem.toml"]
        && statements::has_examples(&found.folder.join(FILE))
        && naming::case_files(&found.folder, &found.files).is_empty()
        && Settings::of_problem(&found.folder).is_ok_and(|own| own.generator.is_none() && lacks_tests(own))
}

/// Takes the statements that have examples out of `files`, with the solutions beside them.
pub fn take(files: &mut Vec<PathBuf>) -> Vec<Found> {
    let readmes = files.iter().filter(|file| file.ends_with(FILE) && statements::has_examples(file));
    let readmes: BTreeMap<PathBuf, PathBuf> =
        readmes.map(|file| (paths::folder_of(file).to_owned(), file.clone())).collect();
    let is_taken = |file: &mut PathBuf| readmes.contains_key(paths::folder_of(file)) && naming::is_solution(file);
    let found = |source: PathBuf| Found {
        name: String::new(),
        folder: paths::folder_of(&source).to_owned(),
        layout: &STATEMENT,
        files: vec![readmes[paths::folder_of(&source)].clone(), source.clone()],
        sources: vec![source],
    };
    files.extract_if(.., is_taken).map(found).collect()
}

/// Leaves out the solutions that cannot be decided. Returns a sentence for each reason, about those that are asked for.
pub fn sift(found: &mut Vec<Found>, search: &Search<'_>) -> Vec<String> {
    let is_asked_for = |source: &Path| match search.programs {
        [] => search.selected.is_empty() || search.selected.contains(&paths::stem(source)),
        programs => programs.iter().any(|program| paths::absolute(program) == paths::absolute(source)),
    };
    let mut left_out: BTreeMap<Undecided, Vec<String>> = BTreeMap::new();
    found.retain(|found| {
        let ([statement, source], Sources::Stated) = (&found.files[..], found.layout.sources) else {
            return true;
        };
        let Some(reason) = statements::obstacle(statement, source, &search.config.languages) else { return true };
        if is_asked_for(source) {
            left_out.entry(reason).or_default().push(paths::file_name(source));
        }
        false
    });
    let sentence = |(reason, sources): (Undecided, Vec<String>)| {
        format!("{} cannot be decided, since {reason}: {}", counted(sources.len(), "solution"), listed(&sources, 20))
    };
    left_out.into_iter().map(sentence).collect()
}
