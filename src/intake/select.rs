//! Picks, out of one student's files, the program for each problem. Where that takes a guess, it is `REVIEW`.

use std::path::{Path, PathBuf};

use super::{Class, Upload};
use crate::discover::{Config, Discovery, Match, entry_files};
use crate::files::paths;
use crate::model::{NamedFile, Neighbours, Program, Submission, Unmatched, Verdict, Work, listed};

pub struct Selection<'a> {
    upload: &'a Upload,
    /// The class folder's own name, which may tell the problem too.
    class_name: PathBuf,
    discovery: &'a Discovery,
    config: &'a Config,
    /// The files that start a program.
    entries: Vec<&'a NamedFile>,
}

impl<'a> Selection<'a> {
    pub fn new(upload: &'a Upload, class: &Path, discovery: &'a Discovery, config: &'a Config) -> Self {
        let class_name = NamedFile::plain(&paths::absolute(class)).name;
        Self { upload, class_name, discovery, config, entries: entry_files(&upload.files, &config.languages).0 }
    }

    pub fn add_to(&self, class: &mut Class) {
        let author = &self.upload.author.id;
        for (index, problem) in self.discovery.problems.iter().enumerate() {
            let (name, work) = match self.choose(index) {
                Ok(file) => {
                    let neighbours = Neighbours::Only(self.upload.files.clone());
                    let program = Program { name: Some(file.name.clone()), neighbours, ..Program::at(&file.path) };
                    (self.shown(&file.name), Work::Program(program))
                }
                Err(None) => (format!("{author}/{}", problem.name), Work::Settled(Verdict::Missing, None)),
                Err(reason) => (format!("{author}/{}", problem.name), Work::Settled(Verdict::Review, reason)),
            };
            class.submissions.push(Submission {
                name,
                author: Some(author.clone()),
                problem: index,
                work,
                expectation: None,
            });
        }
        let unmatched = self.unmatched().into_iter().map(|file| (&file.name, "its name matches no problem".to_owned()));
        for (name, reason) in unmatched.chain(self.upload.broken.iter().map(|(name, reason)| (name, reason.clone()))) {
            class.unmatched.push(Unmatched { author: Some(author.clone()), file: self.shown(name), reason });
        }
    }

    fn shown(&self, name: &Path) -> String {
        paths::readable(self.upload.base.join(name))
    }

    fn problem_of(&self, name: &Path) -> Match {
        self.discovery.matcher.find(&self.class_name.join(&self.upload.base).join(name))
    }

    /// Programs that belong to no problem, by their name or by the teacher's word.
    fn unmatched(&self) -> Vec<&NamedFile> {
        let chosen = |file: &NamedFile| {
            self.config
                .overrides
                .iter()
                .any(|choice| self.upload.goes_by(&choice.student) && paths::tidy(&choice.file) == file.name)
        };
        self.entries
            .iter()
            .copied()
            .filter(|file| matches!(self.problem_of(&file.name), Match::Nothing | Match::Ambiguous) && !chosen(file))
            .collect()
    }

    /// The file to judge, else why the teacher has to look, else nothing: nothing was handed in.
    fn choose(&self, problem: usize) -> Result<&NamedFile, Option<String>> {
        let upload = self.upload;
        let for_problem = |name: &str| self.discovery.matcher.named(name).is_ok_and(|named| named == Some(problem));
        if let Some(choice) =
            self.config.overrides.iter().rfind(|choice| upload.goes_by(&choice.student) && for_problem(&choice.problem))
        {
            let absent = || Some(format!("the [[override]] names {}, which was not handed in", choice.file.display()));
            return upload.files.iter().find(|file| file.name == paths::tidy(&choice.file)).ok_or_else(absent);
        }
        let matching = |name: &Path| self.problem_of(name) == Match::Problem(problem);
        let mut candidates: Vec<&NamedFile> =
            self.entries.iter().copied().filter(|file| matching(&file.name)).collect();
        let by_name = |file: &&NamedFile| self.discovery.matcher.by_name(&file.name) == Match::Problem(problem);
        if candidates.is_empty() {
            // A source that lacks its entry point is still this problem's, and the compiler says what is wrong.
            candidates.extend(
                upload
                    .files
                    .iter()
                    .filter(by_name)
                    .filter(|file| self.config.languages.by_extension(&file.name).is_some()),
            );
        }
        let same = |a: &NamedFile, b: &NamedFile| {
            std::fs::read(&a.path).is_ok_and(|bytes| std::fs::read(&b.path).is_ok_and(|other| other == bytes))
        };
        let names = |files: &[&NamedFile]| listed(files.iter().map(|file| file.name.display()), 6);
        match candidates.as_slice() {
            [first, others @ ..] if others.iter().all(|other| same(first, other)) => return Ok(first),
            [first, ..] => {
                return Err(Some(self.ask(
                    problem,
                    first,
                    format!("several files could be the solution: {}", names(&candidates)),
                )));
            }
            [] => {}
        }
        if let Some((name, reason)) =
            upload.broken.iter().find(|(name, _)| matching(name) || self.problem_of(name) == Match::Nothing)
        {
            return Err(Some(format!("{} {reason}", self.shown(name))));
        }
        let unmatched = self.unmatched();
        if let Some(first) = unmatched.first() {
            return Err(Some(self.ask(
                problem,
                first,
                format!("no file is named after the problem, but there is {}", names(&unmatched)),
            )));
        }
        let others: Vec<&NamedFile> =
            upload.files.iter().filter(|file| by_name(file) || self.entries.is_empty()).collect();
        Err((!others.is_empty())
            .then(|| format!("no source in a known language was handed in, only {}", names(&others))))
    }

    /// `reason`, and the override that would settle it.
    fn ask(&self, problem: usize, file: &NamedFile, reason: String) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let (student, problem) = (quoted(&self.upload.author.id), quoted(&self.discovery.problems[problem].name));
        let file = quoted(&paths::readable(&file.name));
        format!(
            "{reason}\nTo choose one, add to ojgrade.toml:\n[[override]]\nstudent = {student}\nproblem = {problem}\nfile = {file}"
        )
    }
}
