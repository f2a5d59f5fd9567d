//! Which of a folder's files stand for a solution, where a problem provides code, calls functions or has `submit`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::provided::{Provided, defined_names, is_unit_test};
use crate::files::{paths, text};
use crate::language::{Language, Languages, holds_tests};
use crate::model::{Assembly, Driver, NamedFile, Problem, ProgramKind};

/// How many inputs are read for the names that they call.
const CALLS_READ: usize = 3;

/// How well a file answers to the code that calls it, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It has the name that is asked for.
    Named,
    /// It defines something that is asked for.
    Defines,
    /// No other file uses it.
    Unused,
    /// It starts a program or a test of its own.
    Unrelated,
}

/// Whether a glob of `submit` matches the name, below any folders and in any letter case.
pub fn is_submitted(submit: &[String], name: &Path) -> bool {
    let matches = |glob: &String| {
        let bare = glob.trim_start_matches("./").trim_end_matches('/');
        [format!("**/{bare}"), format!("**/{bare}/**")].iter().any(|glob| {
            let glob = GlobBuilder::new(glob).case_insensitive(true).literal_separator(true).build();
            glob.is_ok_and(|glob| glob.compile_matcher().is_match(name))
        })
    };
    submit.iter().any(matches)
}

/// The code that calls a solution.
pub struct Callers<'a> {
    assembly: Assembly,
    inputs: String,
    languages: &'a Languages,
}

struct Candidate<'f> {
    file: &'f NamedFile,
    fit: Fit,
    used: HashSet<String>,
    /// What it would take from another file.
    needs: HashSet<String>,
    defined: HashSet<String>,
    references: Vec<PathBuf>,
}

impl<'a> Callers<'a> {
    pub fn of_assembly(assembly: &Assembly, languages: &'a Languages) -> Self {
        Self { assembly: assembly.clone(), inputs: String::new(), languages }
    }

    pub fn of(problem: &Problem, languages: &'a Languages) -> Self {
        let mut callers = Self::of_assembly(&problem.assembly, languages);
        // Where other cases run the program, they decide which file it is, and a suite finds its module from there.
        if problem.assembly.kind == ProgramKind::Library {
            callers.assembly.provided.extend(problem.suites.iter().flat_map(|suite| suite.files.clone()));
        }
        if matches!(problem.assembly.driver, Some(Driver::Calls { .. })) {
            let cases = problem.cases.iter().filter(|case| case.suite().is_none()).take(CALLS_READ);
            callers.inputs = cases.filter_map(|case| text::read(&case.input).ok()).collect::<Vec<_>>().join("\n");
        }
        let taken = problem.suites.iter().flat_map(|suite| &suite.files).filter(|file| holds_tests(&file.name));
        callers.inputs.extend(taken.filter_map(|file| text::read(&file.path).ok()));
        callers
    }

    /// Whether the file is a student's copy of one that the problem brings.
    pub fn replace(&self, name: &Path) -> bool {
        let names = self.assembly.provided.iter().map(|file| file.name.clone()).collect();
        Provided { names, ..Provided::default() }.original_of(name).is_some()
    }

    /// One file for each solution among `files`, the best first. Nothing where a solution has to start by itself.
    pub fn solutions(&self, files: &[NamedFile]) -> Option<Vec<(Fit, NamedFile)>> {
        let mut found: Option<Vec<_>> = None;
        let of_provided = || self.assembly.provided.iter().filter_map(|file| self.languages.by_extension(&file.name));
        for language in self.languages.all() {
            let has_code = of_provided().any(|given| given.id == language.id);
            let is_own = |file: &&NamedFile| match self.languages.by_extension(&file.name) {
                Some(own) => own.id == language.id,
                None => has_code && language.uses(&file.name) && paths::extension(&file.name) != "json",
            };
            let own: Vec<&NamedFile> = files.iter().filter(is_own).filter(|file| !self.replace(&file.name)).collect();
            if own.is_empty() {
                continue;
            }
            let mut provided = Provided::read(&self.assembly, language);
            if provided.calls {
                provided.words.extend(self.inputs.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned));
                found.get_or_insert_default().extend(among(&own, &provided, language));
            }
        }
        found.iter_mut().for_each(|found| found.sort_by_key(|(fit, _)| *fit));
        found
    }
}

fn among(files: &[&NamedFile], provided: &Provided, language: &Language) -> Vec<(Fit, NamedFile)> {
    let has_sources =
        files.iter().any(|file| language.is_source(&file.name) && provided.asks_for(&file.name, language));
    let read = |&file: &&'_ NamedFile| {
        let source = text::read(&file.path).unwrap_or_default();
        let extracted = language.rules().extract(&file.name, source.as_bytes()).and_then(Result::ok);
        let source = extracted.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or(source);
        let (defined, is_source) = (defined_names(language, &source), language.is_source(&file.name));
        let used: HashSet<String> = defined.iter().filter(|name| provided.words.contains(*name)).cloned().collect();
        let needs_framework = language.rules().needs_framework(&file.name, &source);
        let is_test = is_unit_test(&file.name) || needs_framework;
        let fit = match provided.asks_for(&file.name, language) {
            // A header is the solution only where it holds the code.
            _ if !is_source && (has_sources || (used.is_empty() && files.len() > 1)) => return None,
            true if !needs_framework => Fit::Named,
            _ if is_test => Fit::Unrelated,
            _ if !used.is_empty() => Fit::Defines,
            _ if language.starts(&source) == Some(true) => Fit::Unrelated,
            _ => Fit::Unused,
        };
        let words = if language.linking().is_by_name() { language.parse(&source).words() } else { Vec::new() };
        let needs = words.into_iter().filter(|word| !defined.contains(*word)).map(str::to_owned).collect();
        Some((fit, used, needs, defined, language.references(&file.name, &source)))
    };
    let mut all: Vec<Candidate<'_>> = files
        .iter()
        .filter_map(|file| {
            read(file).map(|(fit, used, needs, defined, references)| Candidate {
                file,
                fit,
                used,
                needs,
                defined,
                references,
            })
        })
        .collect();
    let uses = |user: &Candidate<'_>, part: &Candidate<'_>| {
        user.file != part.file && (user.references.contains(&part.file.name) || !user.needs.is_disjoint(&part.defined))
    };
    all.sort_by_key(|one| (one.fit, Reverse(one.used.len())));
    let is_part = |one: &Candidate<'_>| {
        one.fit != Fit::Named
            && all.iter().any(|user| {
                user.fit <= one.fit && uses(user, one) && !uses(one, user) && user.used.is_disjoint(&one.used)
            })
    };
    let mut roots = all.iter().filter(|one| !is_part(one));
    let Some(first) = roots.next() else { return Vec::new() };
    // What answers to other names than the first does completes it.
    let is_apart = |one: &&Candidate<'_>| {
        one.fit > Fit::Defines
            || !one.used.is_disjoint(&first.used)
            || one.file.name.file_name() == first.file.name.file_name()
    };
    [first].into_iter().chain(roots.filter(is_apart)).map(|one| (one.fit, one.file.clone())).collect()
}
