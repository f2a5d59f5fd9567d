//! Picks, out of one student's files, the program for each problem. Where that takes a guess, it is `REVIEW`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::assigned::{self, Candidates};
use super::file_kind::FileKind;
use super::gather::is_archive;
use super::request::{Class, Request};
use super::upload::{IdKind, Upload};
use crate::discover::{Match, Override, entry_files};
use crate::files::{archive, paths, text};
use crate::model::{Assembly, Include, NamedFile, Neighbours, Program, Submission, Unmatched, Verdict, Work, listed};
use crate::toolchain::{Sources, is_build_file, is_declared_main};

pub struct Selection<'a> {
    upload: &'a Upload,
    request: &'a Request<'a>,

    /// The names of the class and of the student's folder, which may tell the problem too.
    context: PathBuf,
    /// All that is not superseded, the student's own first.
    files: Vec<(FileKind, &'a NamedFile)>,
    /// Those of the student's own files that start a program.
    entries: Vec<NamedFile>,
}

/// The file to judge, else why the teacher has to look, else nothing: nothing was handed in.
type Choice = Result<NamedFile, Option<String>>;

impl<'a> Selection<'a> {
    pub fn new(upload: &'a Upload, request: &'a Request<'a>) -> Self {
        let class = paths::absolute(request.class);
        let class = archive::stem(&class).unwrap_or_else(|| paths::file_name(&class));
        let context = match upload.id_kind {
            IdKind::Chosen => Path::new(&class).join(&upload.base),
            // The numbers and dates in an LMS's names are not problems' numbers.
            _ if class.contains(|c: char| c.is_ascii_digit()) => PathBuf::new(),
            _ => class.into(),
        };
        let current = upload.files.iter().filter(|file| !upload.history.superseded.contains_key(&file.path));
        let mut files: Vec<_> = current.map(|file| (FileKind::of(file, &request.discovery.matcher), file)).collect();
        files.sort_by_key(|(kind, _)| *kind);
        let mut selection = Self { upload, request, context, files, entries: Vec::new() };
        selection.entries = selection.programs(FileKind::Own);
        selection
    }

    pub fn add_to(&self, class: &mut Class) {
        let mut author = self.upload.author.clone();
        let latest = self.files.iter().filter_map(|(_, file)| self.attempt(file)).max();
        let mut judged = HashSet::new();
        for (index, problem) in self.request.discovery.problems.iter().enumerate() {
            let (name, work) = match self.choose(index) {
                Ok(file) => {
                    if let Some(attempt) = self.attempt(&file).filter(|attempt| Some(*attempt) < latest) {
                        author.notes.push(format!("{} is from the attempt of {attempt}", file.name.display()));
                    }
                    let mut program = self.program(&file);
                    if let (Neighbours::Only(files), true) =
                        (&mut program.neighbours, problem.assembly.project.is_some() && !is_build_file(&file.name))
                    {
                        // Without a build file to mark it off, a project is all that is not another problem's.
                        files.retain(
                            |file| !matches!(self.problem_of(&file.name), Match::Problem(other) if other != index),
                        );
                    }
                    for suite in &problem.suites {
                        judged.extend(self.parts(&program, &problem.assembly.with_suite(suite)));
                    }
                    judged.extend(self.parts(&program, &problem.assembly).chain([file.name.clone()]));
                    (self.shown(&file.name), Work::Program(program))
                }
                Err(reason) => {
                    let verdict = if reason.is_some() { Verdict::Review } else { Verdict::Missing };
                    (format!("{}/{}", author.id, problem.name), Work::Settled(verdict, reason))
                }
            };
            let author = Some(author.id.clone());
            class.submissions.push(Submission { name, author, problem: index, work, expectation: None });
        }
        let current =
            self.files.iter().filter_map(|(kind, file)| Some((&file.name, self.why_not(*kind, file)?.to_owned())));
        let superseded = self.upload.files.iter().filter_map(|file| {
            Some((
                &file.name,
                format!("is superseded by a later {}", self.upload.history.superseded.get(&file.path)?.display()),
            ))
        });
        let broken = self.upload.broken.iter().map(|(name, reason)| (name, reason.clone()));
        for (name, reason) in broken.chain(current).chain(superseded).filter(|(name, _)| !judged.contains(*name)) {
            class.unmatched.push(Unmatched { author: Some(author.id.clone()), file: self.shown(name), reason });
        }
        class.authors.push(author);
    }

    fn program(&self, file: &NamedFile) -> Program {
        let usable = self.files.iter().filter(|(kind, _)| *kind != FileKind::Generated);
        let neighbours = Neighbours::Only(usable.map(|(_, file)| (*file).clone()).collect());
        Program { name: Some(file.name.clone()), neighbours, ..Program::at(&file.path) }
    }

    /// The names of the files that a program will be built from.
    fn parts(&self, program: &Program, assembly: &Assembly) -> impl Iterator<Item = PathBuf> + use<> {
        let sources =
            (self.files.len() > 1).then(|| Sources::gather(program, assembly, &self.request.config.languages));
        let origins = sources.and_then(Result::ok).map(|sources| sources.origins).unwrap_or_default();
        origins.into_iter().map(|origin| origin.name.into())
    }

    /// What to say of a file if it is not judged. One for a problem that is not selected is left out.
    fn why_not(&self, kind: FileKind, file: &NamedFile) -> Option<&'static str> {
        let is_program = self.entries.contains(file);
        let mut provided = self.request.discovery.problems.iter().flat_map(|problem| &problem.assembly.provided);
        if provided.any(|given| paths::file_name(&given.name).eq_ignore_ascii_case(&paths::file_name(&file.name))) {
            return Some("is replaced by the provided file");
        }
        let own = match self.problem_of(&file.name) {
            Match::FilteredOut => return None,
            Match::Nothing if is_program => "its name matches no problem",
            Match::Ambiguous if is_program => "its name matches more than one problem",
            _ if is_program => "is not the file chosen for its problem",
            _ if self.request.config.languages.all().any(|language| language.uses(&file.name)) => {
                "no judged program uses it"
            }
            _ => "is not a source in a known language",
        };
        kind.reason().or(Some(own))
    }

    fn shown(&self, name: &Path) -> String {
        paths::readable(self.upload.base.join(name))
    }

    fn problem_of(&self, name: &Path) -> Match {
        self.request.discovery.matcher.find(&self.context.join(name))
    }

    fn attempt(&self, file: &NamedFile) -> Option<&'a String> {
        self.upload.history.attempts.get(&file.path)
    }

    fn of_kind(&self, wanted: FileKind) -> impl Iterator<Item = &'a NamedFile> {
        self.files.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, file)| *file)
    }

    fn programs(&self, kind: FileKind) -> Vec<NamedFile> {
        let files: Vec<NamedFile> = self.of_kind(kind).cloned().collect();
        entry_files(&files, &self.request.config.languages).0.into_iter().cloned().collect()
    }

    fn overrides(&self) -> impl DoubleEndedIterator<Item = &'a Override> {
        self.request.config.overrides.iter().filter(|choice| self.upload.goes_by(&choice.student))
    }

    fn starts(&self, file: &NamedFile) -> Option<bool> {
        self.request.config.languages.by_extension(&file.name)?.starts(&text::read(&file.path).ok()?)
    }

    /// The student's files that could be a whole solution. Under a problem's own grader, those have no entry point.
    fn solutions(&self, problem: usize) -> Vec<NamedFile> {
        let includes = &self.request.discovery.problems[problem].assembly.includes;
        let is_grader = |include: &&Include| {
            include.entry.is_some() || include.files.iter().any(|file| self.starts(file) == Some(true))
        };
        let graders: Vec<&Include> = includes.iter().filter(is_grader).collect();
        if graders.is_empty() {
            return self.entries.clone();
        }
        let provided = || includes.iter().flat_map(|include| &include.files);
        let own = self
            .of_kind(FileKind::Own)
            .filter(|file| !provided().any(|given| given.name.file_name() == file.name.file_name()));
        let has_grader = |file: &NamedFile| {
            let serves = |id| graders.iter().any(|grader| grader.languages.is_empty() || grader.languages.contains(id));
            self.request.config.languages.by_extension(&file.name).is_some_and(|language| serves(&language.id))
        };
        let (called, others): (Vec<&NamedFile>, Vec<_>) =
            own.partition(|file| has_grader(file) && self.starts(file) != Some(true));
        let any_called = called.iter().any(|file| self.problem_of(&file.name) == Match::Problem(problem));
        let others = others.into_iter().filter(|file| self.entries.contains(file) && !(any_called && has_grader(file)));
        called.iter().copied().chain(others).cloned().collect()
    }

    fn candidates(&self, problem: usize) -> Result<Candidates, Option<String>> {
        let problems = &self.request.discovery.problems;
        let assembly = &problems[problem].assembly;
        if assembly.is_plain() && assembly.languages.iter().all(|(_, row)| row.extensions.is_none()) {
            return Ok(Candidates { files: self.solutions(problem), asked_for: Vec::new() });
        }
        let files: Vec<_> = self.files.iter().map(|(kind, file)| (*kind, self.problem_of(&file.name), *file)).collect();
        let found = assigned::candidates(problem, problems, &files, &self.request.config.languages);
        found.map_err(|reason| Some(self.ask(problem, self.entries.first(), reason)))
    }

    fn choose(&self, problem: usize) -> Choice {
        let matcher = &self.request.discovery.matcher;
        if let Some(choice) =
            self.overrides().rfind(|choice| matcher.named(&choice.problem).is_ok_and(|named| named == Some(problem)))
        {
            let absent = || Some(format!("the [[override]] names {}, which was not handed in", choice.file.display()));
            return self
                .upload
                .files
                .iter()
                .find(|file| is_named(choice, file) && file.path.is_file())
                .cloned()
                .ok_or_else(absent);
        }

        let is_nobodys = |name: &Path| matches!(self.problem_of(name), Match::Nothing | Match::Ambiguous);
        let is_source = |name: &Path| self.request.config.languages.by_extension(name).is_some();
        let by_name = |file: &&NamedFile| matcher.by_name(&file.name) == Match::Problem(problem);

        let is_last_resort = |file: &NamedFile| self.request.config.languages.is_last_resort(file);
        let Candidates { files: solutions, asked_for } = self.candidates(problem)?;
        let is_its =
            |file: &NamedFile| asked_for.contains(file) || self.problem_of(&file.name) == Match::Problem(problem);
        let (last, usual): (Vec<NamedFile>, Vec<_>) = solutions.into_iter().partition(is_last_resort);
        let (mut candidates, mut strays): (Vec<NamedFile>, Vec<_>) = usual.into_iter().partition(is_its);
        let all: Vec<NamedFile> = self.of_kind(FileKind::Own).filter(|_| candidates.len() > 1).cloned().collect();
        if candidates.iter().any(|file| is_declared_main(&file.name, &all)) {
            candidates.retain(|file| is_declared_main(&file.name, &all));
        }
        strays.retain(|file| is_nobodys(&file.name) && !self.overrides().any(|choice| is_named(choice, file)));
        if candidates.is_empty() {
            // A source that lacks its entry point is still this problem's, and the compiler says what is wrong.
            candidates.extend(
                self.of_kind(FileKind::Own)
                    .filter(by_name)
                    .filter(|file| is_source(&file.name) && !is_last_resort(file))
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
                return Ok(first.clone());
            }
            (None, _) => format!("several files could be the solution: {}", names(&candidates)),
        };
        Err(Some(self.ask(problem, strays.first().or(candidates.first()), doubt)))
    }

    /// Why there is work to look at, if there is any, though none of it is a program for the problem.
    fn without_program(&self, problem: usize) -> Option<String> {
        let matcher = &self.request.discovery.matcher;
        let nothing_runs =
            self.entries.is_empty() && self.programs(FileKind::Output).is_empty() && self.overrides().next().is_none();
        let concerns = |file: &NamedFile| match matcher.by_name(&file.name) {
            Match::Problem(its) => its == problem,
            Match::FilteredOut => false,
            Match::Nothing | Match::Ambiguous => nothing_runs,
        };
        let tests: Vec<NamedFile> = self.programs(FileKind::Test).into_iter().filter(concerns).collect();
        if !tests.is_empty() {
            return Some(self.ask(
                problem,
                tests.first(),
                format!("there is only what looks like a test: {}", names(&tests)),
            ));
        }
        let others: Vec<NamedFile> =
            self.files.iter().map(|(_, file)| *file).filter(|file| concerns(file)).cloned().collect();
        (!others.is_empty()).then(|| format!("no source in a known language was handed in, only {}", names(&others)))
    }

    /// Whether two programs are the same, with all that they bring along.
    fn is_copy(&self, a: &NamedFile, b: &NamedFile) -> bool {
        let hashes = |file| {
            let sources =
                Sources::gather(&self.program(file), &Assembly::default(), &self.request.config.languages).ok()?;
            Some(sources.origins.into_iter().map(|origin| origin.hash).collect::<Vec<_>>())
        };
        hashes(a).is_some_and(|first| Some(first) == hashes(b))
    }

    /// `reason`, and the override that would settle it if there is a file to choose.
    fn ask(&self, problem: usize, file: Option<&NamedFile>, reason: String) -> String {
        let Some(file) = file else { return reason };
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let (student, problem) =
            (quoted(&self.upload.author.id), quoted(&self.request.discovery.problems[problem].name));
        let file = quoted(&paths::readable(&file.name));
        format!(
            "{reason}\nTo choose one, add to ojgrade.toml:\n[[override]]\nstudent = {student}\nproblem = {problem}\nfile = {file}"
        )
    }
}

fn is_named(choice: &Override, file: &NamedFile) -> bool {
    Path::new(&paths::readable(paths::tidy(&choice.file))) == file.name
}

fn names(files: &[NamedFile]) -> String {
    listed(files.iter().map(|file| file.name.display()), 6)
}
