//! What is built for a program, where and why.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::own_files::{OwnFile, OwnFiles};
use super::row::{Language, Linking};
use crate::files::paths;
use crate::model::{Digest, Driver, NamedFile, Profile, ProgramKind, Project, SourceFile};

/// Holds ojgrade's own files among the program's.
pub const SUPPORT: &str = ".ojgrade";
/// The name of a compiler's output.
pub const PROGRAM: &str = "program";

#[rustfmt::skip]
const BUILD_FILES: [&str; 9] = [
    "makefile", "gnumakefile", "cmakelists.txt", "meson.build", "cargo.toml", "go.mod", "package.json", "pom.xml", "build.xml",
];

#[derive(Clone)]
pub struct Staging {
    /// As the problem has it, with its flags in its commands.
    pub language: Language,
    /// The same, as a project, a manifest or a driver changes it for these files.
    pub commands: Language,
    /// By their names in the build.
    pub files: BTreeMap<PathBuf, Staged>,
    /// The file that the program starts in.
    pub main: PathBuf,
    /// The class that it starts in, where that is prescribed.
    pub entry: Option<String>,
    pub kind: ProgramKind,
    pub profile: Profile,
    pub project: Option<Project>,
    pub driver: Option<Driver>,
    /// Its problem has suites, which fail too if this build does.
    pub has_suites: bool,
    /// The text of its own manifest.
    pub manifest: Option<String>,
    /// A build to try if the usual one fails.
    pub second_build: Option<Vec<String>>,
    /// Its home judge turns off the buffering of standard output.
    pub unbuffered: bool,
    /// Each run starts in a copy of all that the build left.
    pub runs_in_copy: bool,
    /// What else every run finds in its working folder.
    pub working_files: Vec<NamedFile>,
    /// Of the program alone, before the teacher's files and the driver had a say.
    pub source_hash: Digest,
    pub provided_hash: Option<Digest>,
}

#[derive(Clone)]
pub struct Staged {
    pub bytes: Vec<u8>,
    pub owner: Owner,
    pub reason: Reason,
    /// It lies among the others, and the compiler is not given it.
    pub is_passive: bool,
    /// Every run finds it in its working folder.
    pub is_placed: bool,
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    /// The program's author, who knows it as this.
    Author(SourceFile),
    Teacher,
    /// The package of the problem, which adds it to every program.
    Package,
    Ojgrade,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// It is the file that is judged.
    Chosen,
    InFolder,
    /// This file includes, imports or names it.
    NeededBy(PathBuf),
    /// It defines this, which the others use and lack.
    Defines(String),
    Manifest,
    Project,
    Provided,
    /// It stands where the student has a copy of a provided file, and leads to that.
    Forwarding,
    Support,
}

pub fn is_build_file(name: &Path) -> bool {
    BUILD_FILES.contains(&paths::file_name(name).to_lowercase().as_str())
}

impl Staged {
    pub fn new(bytes: impl Into<Vec<u8>>, owner: Owner, reason: Reason) -> Self {
        Self { bytes: bytes.into(), owner, reason, is_passive: false, is_placed: false }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

impl Staging {
    pub fn empty(language: &Language) -> Self {
        Self {
            language: language.clone(),
            commands: language.clone(),
            files: BTreeMap::new(),
            main: PathBuf::new(),
            entry: None,
            kind: ProgramKind::Standalone,
            profile: Profile::Release,
            project: None,
            driver: None,
            has_suites: false,
            manifest: None,
            second_build: None,
            unbuffered: false,
            runs_in_copy: false,
            working_files: Vec::new(),
            source_hash: Digest::of(b""),
            provided_hash: None,
        }
    }

    /// A program of ojgrade's own, in one file.
    pub fn of_text(language: &Language, text: &str) -> Option<Self> {
        let mut staging =
            Self { main: format!("Main.{}", language.extensions.first()?).into(), ..Self::empty(language) };
        staging.add_source(staging.main.clone(), text);
        Some(staging)
    }

    /// Adds a file of ojgrade's own that is compiled with the others.
    pub fn add_source(&mut self, name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), Staged::new(text, Owner::Ojgrade, Reason::Support));
    }

    /// Adds one that is not, and gives the word by which a run's command names it.
    pub fn add_support(&mut self, name: &str, text: impl Into<Vec<u8>>) -> String {
        let file = Staged { is_passive: true, ..Staged::new(text, Owner::Ojgrade, Reason::Support) };
        self.files.insert(Path::new(SUPPORT).join(name), file);
        format!("{{folder}}/{SUPPORT}/{name}")
    }

    /// Has a run start with these words in place of the main file or class.
    pub fn start_with(&mut self, words: impl IntoIterator<Item = String>) {
        let run = &mut self.commands.run;
        if let Some(place) = run.iter().position(|word| word.starts_with("{main")) {
            run.splice(place..=place, words);
        }
    }

    pub fn text(&self, name: &Path) -> Cow<'_, str> {
        self.files.get(name).map(Staged::text).unwrap_or_default()
    }

    pub fn set_text(&mut self, name: &Path, text: String) {
        self.files.get_mut(name).into_iter().for_each(|file| file.bytes = text.clone().into_bytes());
    }

    /// Whether any file but ojgrade's own has one of these texts in it.
    pub fn mentions(&self, texts: &[&str]) -> bool {
        let has = |file: &Staged| texts.iter().any(|text| memchr::memmem::find(&file.bytes, text.as_bytes()).is_some());
        self.files.values().any(|file| file.owner != Owner::Ojgrade && has(file))
    }

    pub fn is_teachers(&self, name: &Path) -> bool {
        self.files.get(name).is_some_and(|file| file.owner == Owner::Teacher)
    }

    /// The teacher's sources, each with its text.
    pub fn teachers_sources(&self) -> impl Iterator<Item = (&PathBuf, Cow<'_, str>)> {
        let files = self.files.iter().filter(|(name, file)| file.owner == Owner::Teacher && self.language.uses(name));
        files.map(|(name, file)| (name, file.text()))
    }

    /// The author's files, each by its name in the build.
    pub fn own(&self) -> impl Iterator<Item = (&PathBuf, &SourceFile)> {
        self.files.iter().filter_map(|(name, file)| match &file.owner {
            Owner::Author(origin) => Some((name, origin)),
            _ => None,
        })
    }

    /// Where the author's files came from. The one that is judged comes first.
    pub fn origins(&self) -> Vec<SourceFile> {
        let mut own = Vec::from_iter(self.own());
        own.sort_by_key(|(name, _)| self.files[*name].reason != Reason::Chosen);
        own.into_iter().map(|(_, origin)| origin.clone()).collect()
    }

    pub fn own_files(&self) -> OwnFiles {
        let own = |(name, origin): (&PathBuf, &SourceFile)| OwnFile {
            name: name.clone(),
            known: origin.name.clone(),
            lines: self.files[name].bytes.split(|&byte| byte == b'\n').count(),
            cells: self.language.rules().cells(&self.files[name]),
        };
        OwnFiles(self.own().map(own).collect())
    }

    /// The name in the build of a file that its author knows as `known`.
    pub fn own_name(&self, known: &str) -> Option<PathBuf> {
        self.own().find(|(_, origin)| origin.name == known).map(|(name, _)| name.clone())
    }

    pub fn own_text(&self, known: &str) -> Cow<'_, str> {
        self.own_name(known).map(|name| self.text(&name)).unwrap_or_default()
    }

    pub fn replace_own_text(&mut self, known: &str, text: String) {
        self.set_text(&self.own_name(known).unwrap_or_default(), text);
    }

    /// Whether a file is a source or a header.
    pub fn is_code(&self, name: &Path) -> bool {
        self.language.is_source(name) || (self.language.linking() == Linking::ByHeader && self.language.uses(name))
    }

    /// Gives a file another name in the build. Its author still knows it by the old one.
    pub fn rename(&mut self, old: &Path, new: PathBuf) {
        let Some(file) = self.files.remove(old) else { return };
        if self.main == old {
            self.main.clone_from(&new);
        }
        self.files.insert(new, file);
    }

    pub fn digest_of(&self, counts: impl Fn(&Staged) -> bool) -> Digest {
        let files = self.files.iter().filter(|(_, file)| counts(file));
        let files: Vec<_> = files.map(|(name, file)| (name.as_os_str(), Digest::of(&file.bytes))).collect();
        Digest::of_value(&(files, self.main.as_os_str(), &self.entry))
    }

    pub fn referenced(&self) -> Vec<PathBuf> {
        self.files.iter().flat_map(|(name, file)| self.language.references(name, &file.text())).collect()
    }

    /// The files that the compiler is given. One that another source includes is not compiled again.
    pub fn compiled(&self) -> Vec<&Path> {
        let includes = self.language.linking() == Linking::ByHeader && self.files.len() > 1;
        let included = if includes { self.referenced() } else { Vec::new() };
        let is_given =
            |name: &PathBuf| *name == self.main || (self.language.is_source(name) && !included.contains(name));
        self.files.iter().filter(|(name, file)| is_given(name) && !file.is_passive).map(|(name, _)| &**name).collect()
    }

    /// Whether its problem's own command builds it, which takes no compiler's flags.
    pub fn has_own_build(&self) -> bool {
        self.project.as_ref().is_some_and(|project| project.build.is_some())
    }

    /// Whether its author handed in a Makefile or the like, which the build may follow.
    pub fn has_own_build_file(&self) -> bool {
        self.own().any(|(name, _)| is_build_file(name))
    }

    /// A command with its placeholders filled in. `folder` is empty for a build, which runs among the files.
    pub fn fill(&self, command: &[String], folder: &Path, source: Option<&Path>, class: Option<&str>) -> Vec<String> {
        let path = |name: &Path| paths::tidy(&folder.join(name)).to_string_lossy().into_owned();
        let is_copied = self.runs_in_copy && self.project.is_none();
        let values = [
            ("{program}", path(Path::new(PROGRAM))),
            ("{folder}", path(Path::new(""))),
            ("{main_class}", class.unwrap_or_default().to_owned()),
            ("{source}", source.map(path).unwrap_or_default()),
            ("{main}", if is_copied { paths::readable(&self.main) } else { path(&self.main) }),
        ];
        let fill = |word: &String| match word.as_str() {
            "{sources}" => self.compiled().into_iter().map(path).collect(),
            word => vec![values.iter().fold(word.to_owned(), |word, (name, value)| word.replace(name, value))],
        };
        command.iter().flat_map(fill).collect()
    }
}
