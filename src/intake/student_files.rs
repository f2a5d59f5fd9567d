//! One student's files: which are programs, what each program is made of, and which problem a name tells.

use std::path::{Path, PathBuf};

use super::file_kind::FileKind;
use super::request::Request;
use super::starter::likeness;
use super::upload::{IdKind, Upload};
use crate::discover::{Match, Override, entry_files};
use crate::files::{archive, paths, text};
use crate::model::{Assembly, Digest, Include, NamedFile, Neighbours, Program};
use crate::staging::{is_submitted, stage};

pub struct StudentFiles<'a> {
    pub upload: &'a Upload,
    pub request: &'a Request<'a>,

    /// The names of the class and of the student's folder, which may tell the problem too.
    context: PathBuf,
    /// All that is not superseded, the student's own first.
    pub files: Vec<(FileKind, &'a NamedFile)>,
    /// Those of the student's own files that start a program.
    pub entries: Vec<NamedFile>,
}

impl<'a> StudentFiles<'a> {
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
        let mut student = Self { upload, request, context, files, entries: Vec::new() };
        student.entries = student.programs(FileKind::Own);
        student
    }

    pub fn program(&self, file: &NamedFile) -> Program {
        let usable = self.files.iter().filter(|(kind, _)| *kind != FileKind::Generated);
        let neighbours = Neighbours::Only(usable.map(|(_, file)| (*file).clone()).collect());
        Program { name: Some(file.name.clone()), neighbours, ..Program::at(&file.path) }
    }

    /// The names of the files that a program will be built from.
    pub fn parts(&self, program: &Program, assembly: &Assembly) -> impl Iterator<Item = PathBuf> + use<> {
        let sources = (self.files.len() > 1).then(|| stage(program, assembly, &self.request.config.languages));
        let origins = sources.and_then(Result::ok).map(|sources| sources.origins()).unwrap_or_default();
        origins.into_iter().map(|origin| origin.name.into())
    }

    pub fn is_all_starter(&self) -> bool {
        let Upload { files, untouched, broken, left_out, .. } = self.upload;
        !untouched.is_empty() && files.len() == untouched.len() && broken.is_empty() && left_out.is_none()
    }

    /// Whether a program is built only from the starter's files, for the cases and for each suite.
    pub fn is_untouched(&self, problem: usize, file: &NamedFile) -> bool {
        let (problem, untouched) = (&self.request.discovery.problems[problem], &self.upload.untouched);
        let is_changed =
            |name: PathBuf| !untouched.contains(&name) && self.files.iter().any(|(_, own)| own.name == name);
        let of_suites = problem.suites.iter().map(|suite| problem.assembly.with_suite(suite));
        let mut assemblies = std::iter::once_with(|| problem.assembly.clone()).chain(of_suites);
        untouched.contains(&file.name)
            && !assemblies.any(|assembly| self.parts(&self.program(file), &assembly).any(is_changed))
    }

    /// Whether it is an unchanged copy of a file that some problem provides, such as its driver.
    pub fn is_as_provided(&self, file: &NamedFile) -> bool {
        let content = |file: &NamedFile| std::fs::read(&file.path).ok().map(|content| likeness(&content));
        let mut provided = self.request.discovery.problems.iter().flat_map(|problem| &problem.assembly.provided);
        provided.any(|given| {
            given.name.file_name() == file.name.file_name()
                && (self.upload.untouched.contains(&file.name) || content(given) == content(file))
        })
    }

    /// What to say of a file if it is not judged. Nothing, if its problem is not selected or it is the starter's paperwork.
    pub fn why_not(&self, kind: FileKind, file: &NamedFile) -> Option<&'static str> {
        let is_program = self.entries.contains(file);
        let mut provided = self.request.discovery.problems.iter().flat_map(|problem| &problem.assembly.provided);
        if provided.any(|given| paths::file_name(&given.name).eq_ignore_ascii_case(&paths::file_name(&file.name))) {
            return Some("is replaced by the provided file");
        }
        let is_code = self.request.config.languages.all().any(|language| language.uses(&file.name));
        let own = match self.problem_of(&file.name) {
            Match::FilteredOut => return None,
            _ if self.upload.untouched.contains(&file.name) => is_code.then_some("is as the starter has it")?,
            Match::Nothing if is_program => "its name matches no problem",
            Match::Ambiguous if is_program => "its name matches more than one problem",
            _ if is_program => "is not the file chosen for its problem",
            _ if is_code => "no judged program uses it",
            _ => "is not a source in a known language",
        };
        kind.reason().or(Some(own))
    }

    pub fn shown(&self, name: &Path) -> String {
        paths::readable(self.upload.base.join(name))
    }

    pub fn problem_of(&self, name: &Path) -> Match {
        match self.request.discovery.matcher.find(&self.context.join(name)) {
            Match::Nothing => self.only_problem_of_programs(name).map_or(Match::Nothing, Match::Problem),
            found => found,
        }
    }

    /// Where all other problems are marked by hand, a source under any name is this one's, as if it stood alone.
    fn only_problem_of_programs(&self, name: &Path) -> Option<usize> {
        let Request { discovery, config, .. } = self.request;
        let (by_hand, judged): (Vec<_>, Vec<_>) =
            discovery.problems.iter().enumerate().partition(|(_, problem)| problem.is_marked_by_hand());
        let ([(only, _)], false) = (&judged[..], by_hand.is_empty()) else { return None };
        let is_free = !by_hand.iter().any(|(_, problem)| is_submitted(&problem.assembly.submit, name));
        (is_free && config.languages.by_extension(name).is_some() && discovery.matcher.left_out().is_empty())
            .then_some(*only)
    }

    pub fn attempt(&self, file: &NamedFile) -> Option<&'a String> {
        self.upload.history.attempts.get(&file.path)
    }

    pub fn of_kind(&self, wanted: FileKind) -> impl Iterator<Item = &'a NamedFile> {
        self.files.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, file)| *file)
    }

    pub fn programs(&self, kind: FileKind) -> Vec<NamedFile> {
        let files: Vec<NamedFile> = self.of_kind(kind).cloned().collect();
        entry_files(&files, &self.request.config.languages).0.into_iter().cloned().collect()
    }

    pub fn overrides(&self) -> impl DoubleEndedIterator<Item = &'a Override> {
        self.request.config.overrides.iter().filter(|choice| self.upload.goes_by(&choice.student))
    }

    pub fn starts(&self, file: &NamedFile) -> Option<bool> {
        self.request.config.languages.by_extension(&file.name)?.starts(&text::read(&file.path).ok()?)
    }

    /// The student's files that could be a whole solution. Under a problem's own grader, those have no entry point.
    pub fn solutions(&self, problem: usize) -> Vec<NamedFile> {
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

    /// Of a program, with all that it brings along.
    pub fn hashes(&self, file: &NamedFile) -> Option<Vec<Digest>> {
        let sources = stage(&self.program(file), &Assembly::default(), &self.request.config.languages).ok()?;
        Some(sources.origins().into_iter().map(|origin| origin.hash).collect())
    }
}
