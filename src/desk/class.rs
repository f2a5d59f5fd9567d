//! The students at the desk, and the only files that it may read for them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::disguise::Disguise;
use crate::files::archive::Unpacker;
use crate::files::{paths, text};
use crate::grade::Grade;
use crate::model::{Digest, LanguageId, Result, Results, Size, SubmissionResult};

const LARGEST_FILE: Size = Size::mib(64);

pub struct Class<'a> {
    pub results: Results,
    /// The page knows a student only by their place here.
    pub students: Vec<Student>,
    pub anonymous: bool,
    pub starter: StarterLines,
    unpacker: &'a Unpacker,
    /// Where the class's work is, with every link resolved.
    root: Option<PathBuf>,
}

pub struct Student {
    author: usize,
    works: Range<usize>,
    pub files: Vec<HandedIn>,
    /// The entries of the class that their work lies in.
    folders: Vec<String>,
}

pub struct HandedIn {
    pub name: String,
    path: PathBuf,
    /// Of a file that was judged: its problem and its hash.
    pub judged: Option<(String, Digest)>,
    pub language: Option<LanguageId>,
}

/// The lines that students were given to start from, without their indentation.
pub struct StarterLines(HashMap<String, HashSet<String>>);

impl StarterLines {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut by_name: HashMap<String, HashSet<String>> = HashMap::new();
        for file in files {
            let whole = text::read(file)?;
            let code = super::notebook::code_of(file, &whole).unwrap_or(whole);
            let lines = by_name.entry(paths::file_name(file).to_lowercase()).or_default();
            lines.extend(code.lines().map(|line| line.trim().to_owned()));
        }
        Ok(Self(by_name))
    }

    /// Those of the starter's file of this name or, where the student renamed it, of its only file of that kind.
    pub fn lines_of(&self, name: &Path) -> Option<&HashSet<String>> {
        self.0.get(&paths::file_name(name).to_lowercase()).or_else(|| {
            let mut alike = self.0.iter().filter(|(own, _)| paths::extension(Path::new(own)) == paths::extension(name));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, lines)| lines)
        })
    }
}

impl<'a> Class<'a> {
    /// `unpacker` has to look from the results' folder.
    pub fn new(results: Results, anonymous: bool, starter: StarterLines, unpacker: &'a Unpacker) -> Self {
        let authors: HashMap<&str, usize> = results.authors.iter().map(|author| author.id.as_str()).zip(0..).collect();
        let mut others: HashMap<&str, Vec<HandedIn>> = HashMap::new();
        let mut unmatched: HashMap<&str, Vec<&str>> = HashMap::new();
        for file in &results.unmatched {
            if let (Some(id), Some(path)) = (&file.author, &file.path) {
                unmatched.entry(id).or_default().push(&file.file);
                let name = file.file.strip_prefix(&format!("{id}/")).unwrap_or(&file.file).to_owned();
                others.entry(id).or_default().push(HandedIn { name, path: path.into(), judged: None, language: None });
            }
        }
        let (mut students, mut end) = (Vec::new(), 0);
        for works in results.submissions.chunk_by(|a, b| a.author == b.author) {
            end += works.len();
            let Some((id, &author)) = works[0].author.as_deref().and_then(|id| authors.get_key_value(id)) else {
                continue;
            };
            let files = works.iter().flat_map(judged_files).chain(others.remove(id).unwrap_or_default()).collect();
            let names = works.iter().map(|work| work.name.as_str()).chain(unmatched.remove(id).unwrap_or_default());
            let folders = BTreeSet::from_iter(names.filter_map(|name| Some(name.split_once('/')?.0.to_owned())));
            students.push(Student { author, works: end - works.len()..end, files, folders: Vec::from_iter(folders) });
        }
        if anonymous {
            // The same order at every start and for every marker, but not the roster's.
            let problems = Vec::from_iter(results.problems.iter().map(|problem| &problem.name));
            students.sort_by_cached_key(|student| Digest::of_value(&(&results.authors[student.author].id, &problems)));
        }
        let root = results.class.as_ref().and_then(|class| unpacker.locate(Path::new(class)).canonicalize().ok());
        Self { results, students, anonymous, starter, unpacker, root }
    }

    pub fn grade(&self, student: usize) -> Grade<'_> {
        let Student { author, works, .. } = &self.students[student];
        Grade::of(&self.results, &self.results.authors[*author], &self.results.submissions[works.clone()])
    }

    pub fn disguise(&self, student: usize) -> Disguise {
        let grade = self.grade(student);
        if self.anonymous {
            Disguise::of(grade.id, grade.name(), &self.students[student].folders)
        } else {
            Disguise::default()
        }
    }

    /// Its bytes, or why they are not shown.
    pub fn read(&self, file: &HandedIn) -> Result<Vec<u8>, &'static str> {
        const GONE: &str = "it has changed or gone since it was graded";
        let path = self.unpacker.locate(&file.path).canonicalize().map_err(|_| GONE)?;
        let is_unpacked = || {
            self.unpacker
                .folders()
                .iter()
                .any(|folder| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
        };
        // A link may lead anywhere. A file that was judged is known by its hash.
        if file.judged.is_none() && !self.root.as_ref().is_some_and(|root| path.starts_with(root)) && !is_unpacked() {
            return Err("it is a link to something outside the class's work");
        }
        let size = fs::metadata(&path).ok().filter(fs::Metadata::is_file).ok_or(GONE)?.len();
        if Size(size) > LARGEST_FILE {
            return Err("it is too large");
        }
        let is_as_graded = |bytes: &Vec<u8>| file.judged.as_ref().is_none_or(|(_, hash)| Digest::of(bytes) == *hash);
        fs::read(path).ok().filter(is_as_graded).ok_or(GONE)
    }
}

fn judged_files(work: &SubmissionResult) -> impl Iterator<Item = HandedIn> {
    let is_in_program = |path: &str| work.path.as_ref().is_some_and(|program| Path::new(path).starts_with(program));
    work.sources.iter().filter(move |file| file.own || is_in_program(&file.path)).map(|file| HandedIn {
        name: file.name.clone(),
        path: PathBuf::from(&file.path),
        judged: Some((work.problem.clone(), file.hash)),
        language: work.language.clone(),
    })
}
