//! Picks, out of one student's files, the program for each problem. Where that takes a guess, it is `REVIEW`.

use std::path::Path;

use super::assigned::{self, Candidates};
use super::file_kind::FileKind;
use super::gather::is_archive;
use super::student_files::StudentFiles;
use crate::discover::{Choose, Match, Override};
use crate::files::paths;
use crate::model::{NamedFile, ProgramKind, listed};
use crate::staging::is_declared_main;

/// The files that `choose` has to pick from, the last one last. Else why the teacher has to look, else nothing: nothing
/// was handed in.
pub type Choice = Result<Vec<NamedFile>, Option<String>>;

impl StudentFiles<'_> {
    pub fn override_for(&self, problem: usize) -> Option<&Override> {
        let matcher = &self.request.discovery.matcher;
        self.overrides().rfind(|choice| matcher.named(&choice.problem).is_ok_and(|named| named == Some(problem)))
    }

    fn candidates(&self, problem: usize) -> Result<Candidates, Option<String>> {
        let problems = &self.request.discovery.problems;
        let assembly = &problems[problem].assembly;
        if assembly.is_plain() && assembly.languages.iter().all(|(_, row)| row.extensions.is_none()) {
            return Ok(Candidates { files: self.solutions(problem), asked_for: Vec::new() });
        }
        let files: Vec<_> = self.files.iter().map(|(kind, file)| (*kind, self.problem_of(&file.name), *file)).collect();
        let found = assigned::candidates(problem, problems, &files, &self.request.config.languages);
        found.map_err(|reason| Some(self.ask_among(problem, &self.entries, reason)))
    }

    pub fn choose(&self, problem: usize) -> Choice {
        let matcher = &self.request.discovery.matcher;
        if self.request.discovery.problems[problem].assembly.kind == ProgramKind::Answers {
            // One file stands for them all.
            return self.answers(problem).map(|files| files.into_iter().take(1).collect());
        }
        if let Some(choice) = self.override_for(problem) {
            let absent = || {
                let all: Vec<NamedFile> = self.files.iter().map(|(_, file)| (*file).clone()).collect();
                let wanted = choice.file.display();
                Some(format!(
                    "the [[override]] names {wanted}, which was not handed in\nCorrect its `file`; there is {}.",
                    names(&all)
                ))
            };
            return self
                .upload
                .files
                .iter()
                .find(|file| is_named(choice, file) && file.path.is_file())
                .map(|file| vec![file.clone()])
                .ok_or_else(absent);
        }

        let is_nobodys = |name: &Path| matches!(self.problem_of(name), Match::Nothing | Match::Ambiguous);
        let is_source = |name: &Path| self.request.config.languages.by_extension(name).is_some();
        let by_name = |file: &&NamedFile| matcher.by_name(&file.name) == Match::Problem(problem);

        let is_last_resort = |file: &NamedFile| self.request.config.languages.is_last_resort(file);
        if self.is_all_starter() {
            return Err(None);
        }
        let Candidates { files: mut solutions, asked_for } = self.candidates(problem)?;
        solutions.retain(|file| !self.is_untouched(problem, file));
        let is_its =
            |file: &NamedFile| asked_for.contains(file) || self.problem_of(&file.name) == Match::Problem(problem);
        let (last, usual): (Vec<NamedFile>, Vec<_>) = solutions.into_iter().partition(is_last_resort);
        let its_last = Vec::from_iter(last.iter().filter(|file| is_its(file)).cloned());
        let own = Vec::from_iter(self.of_kind(FileKind::Own).filter(|_| !its_last.is_empty()).cloned());
        let stands =
            |file: &NamedFile| !self.request.config.languages.gives_way(file, &its_last, &own, |file| by_name(&file));
        let (mut candidates, mut strays): (Vec<NamedFile>, Vec<_>) = usual.into_iter().filter(stands).partition(is_its);
        let all: Vec<NamedFile> = self.of_kind(FileKind::Own).filter(|_| candidates.len() > 1).cloned().collect();
        if candidates.iter().any(|file| is_declared_main(&file.name, &all)) {
            candidates.retain(|file| is_declared_main(&file.name, &all));
        }
        strays.retain(|file| {
            is_nobodys(&file.name)
                && !self.is_as_provided(file)
                && !self.overrides().any(|choice| is_named(choice, file))
        });
        if candidates.is_empty() {
            // A source that lacks its entry point is still this problem's, and the compiler says what is wrong.
            candidates.extend(
                self.of_kind(FileKind::Own)
                    .filter(by_name)
                    .filter(|file| is_source(&file.name) && !is_last_resort(file) && stands(file))
                    .filter(|file| !self.is_untouched(problem, file))
                    .cloned(),
            );
        }
        if candidates.is_empty() && strays.is_empty() {
            (candidates, strays) = self
                .request
                .config
                .languages
                .preferred(self.programs(FileKind::Output))
                .into_iter()
                .filter(|file| last.is_empty() || !is_last_resort(file))
                .partition(is_its);
            strays.retain(|file| {
                self.entries.iter().all(is_last_resort)
                    && is_nobodys(&file.name)
                    && !self.overrides().any(|choice| is_named(choice, file))
            });
            if candidates.iter().any(|file| is_source(&file.name)) {
                candidates.retain(|file| is_source(&file.name));
            }
        }
        if candidates.is_empty() {
            let (its, others): (Vec<NamedFile>, Vec<_>) = last.into_iter().partition(is_its);
            if strays.is_empty() && self.entries.iter().all(is_last_resort) {
                strays.extend(others.into_iter().filter(|file| is_nobodys(&file.name)));
            }
            candidates = its;
        }
        let latest = candidates.iter().map(|file| self.attempt(file)).max().flatten();
        candidates.retain(|file| self.attempt(file) == latest);
        strays.retain(|file| candidates.is_empty() || self.attempt(file) > latest);

        sort(&mut candidates);
        sort(&mut strays);
        // What could not be read may be the solution, or a later one.
        let hides_it = |name: &Path| {
            (is_nobodys(name) || self.problem_of(name) == Match::Problem(problem))
                && (candidates.is_empty() || is_archive(name) || is_source(name))
        };
        let broken = self.upload.broken.iter().find(|(name, _)| hides_it(name));
        let broken = broken.map(|(name, reason)| format!("{} {reason}", self.shown(name)));
        let doubt = match (broken.or_else(|| self.upload.left_out.clone()), candidates.as_slice()) {
            (Some(broken), _) => broken,
            (None, []) if strays.is_empty() => return Err(self.without_program(problem).or(self.upload.doubt.clone())),
            (None, []) => format!("no file is named after this problem alone, but there is {}", names(&strays)),
            (None, [first, ..]) if !strays.is_empty() => {
                format!("a later attempt than {} has {}", first.name.display(), names(&strays))
            }
            (None, [first, others @ ..]) if others.iter().all(|other| self.is_copy(first, other)) => {
                return Ok(vec![first.clone()]);
            }
            (None, _) if matches!(self.request.config.class.choose, Some(Choose::Last | Choose::Best)) => {
                return Ok(candidates);
            }
            (None, _) => format!(
                "several files could be the solution: {}\nFor the whole class, `choose = \"last\"` or `\"best\"` under [class] settles this.",
                names(&candidates)
            ),
        };
        Err(Some(self.ask_among(problem, if strays.is_empty() { &candidates } else { &strays }, doubt)))
    }

    /// Why there is work to look at, if there is any, though none of it is a program for the problem.
    fn without_program(&self, problem: usize) -> Option<String> {
        let matcher = &self.request.discovery.matcher;
        let nothing_runs =
            self.entries.is_empty() && self.programs(FileKind::Output).is_empty() && self.overrides().next().is_none();
        let concerns = |file: &NamedFile| match matcher.by_name(&file.name) {
            _ if self.upload.untouched.contains(&file.name) => false,
            Match::Problem(its) => its == problem,
            Match::FilteredOut => false,
            Match::Nothing | Match::Ambiguous => nothing_runs,
        };
        let tests: Vec<NamedFile> = self.programs(FileKind::Test).into_iter().filter(concerns).collect();
        if !tests.is_empty() {
            return Some(self.ask_among(
                problem,
                &tests,
                format!("there is only what looks like a test: {}", names(&tests)),
            ));
        }
        let others: Vec<NamedFile> =
            self.files.iter().map(|(_, file)| *file).filter(|file| concerns(file)).cloned().collect();
        (!others.is_empty()).then(|| format!("no source in a known language was handed in, only {}", names(&others)))
    }

    fn is_copy(&self, a: &NamedFile, b: &NamedFile) -> bool {
        self.hashes(a).is_some_and(|first| Some(first) == self.hashes(b))
    }
}

fn is_named(choice: &Override, file: &NamedFile) -> bool {
    Path::new(&paths::readable(paths::tidy(&choice.file))) == file.name
}

fn names(files: &[NamedFile]) -> String {
    listed(files.iter().map(|file| file.name.display()), 6)
}

/// The natural order of names, in which `sum.c` comes before `sum (1).c`, and `sum_v2.c` before `sum_v10.c`.
fn sort(files: &mut [NamedFile]) {
    let bare = |file: &NamedFile| paths::readable(file.name.with_extension(""));
    files.sort_by(|a, b| paths::natural_order(&bare(a), &bare(b)).then_with(|| a.name.cmp(&b.name)));
}
