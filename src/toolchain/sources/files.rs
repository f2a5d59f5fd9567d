//! The files of one program, cleaned up and under the names to build them by.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::folders::is_build_file;
use super::provided::Provided;
use crate::files::{paths, text};
use crate::model::{
    Digest, IoContext, NamedFile, Profile, Program, ProgramKind, Project, Size, SourceFile, with_constants,
};
use crate::toolchain::drivers::Installed;
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, Language, OwnFiles, notebook};

const MOST_BYTES: Size = Size::mib(256);
const MOST_FILES: usize = 2000;
pub(super) const RUN_SCRIPT: &str = "run";

/// Holds ojgrade's own files among the program's.
pub const DRIVER_FOLDER: &str = ".ojgrade";

/// How a program's own manifest changes its build.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Manifest {
    /// It needs its library or a dependency, so Cargo builds it.
    Cargo,
    /// The edition of Rust to try if the usual one fails.
    Edition(String),
    GoModule,
    /// Its `.js` files are modules.
    EsModule,
}

pub struct Sources<'a> {
    /// As the problem has it, with its flags in its commands.
    pub language: Cow<'a, Language>,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The file that the program starts in.
    pub main: PathBuf,
    /// The class that it starts in, where that is prescribed.
    pub entry: Option<String>,
    /// Where the program's own files came from.
    pub origins: Vec<SourceFile>,

    pub unbuffered: bool,
    pub kind: ProgramKind,
    pub(in crate::toolchain) profile: Profile,
    pub(in crate::toolchain) driver: Installed,
    pub(in crate::toolchain) project: Option<Project>,
    pub(in crate::toolchain) manifest: Option<Manifest>,
    pub(in crate::toolchain) provided: Provided,
    /// What every run finds in its working folder.
    pub(in crate::toolchain) working_files: Vec<NamedFile>,
    /// Those of `files` that it finds there too.
    pub(super) placed: BTreeSet<PathBuf>,
    pub(in crate::toolchain) provided_hash: Option<Digest>,
    /// The names that the provided files have among `files`.
    pub(super) teachers: BTreeSet<PathBuf>,
    /// Files that lie among the others, and that the compiler is not given.
    pub(super) passive: BTreeSet<PathBuf>,
    /// The student's copies of provided headers, each with its original.
    pub(super) forwarded: BTreeMap<PathBuf, PathBuf>,
    /// The names that the teacher's code or commands know the program's files by, by what they were.
    pub(super) asked_for: BTreeMap<PathBuf, PathBuf>,
    /// The names that changed last of all, by what they were.
    pub(super) renamed: BTreeMap<PathBuf, PathBuf>,
    /// Taken before the provided files and the driver had a say.
    pub(super) own_digest: Option<Digest>,
}

impl<'a> Sources<'a> {
    /// A program of our own, in one file.
    pub(in crate::toolchain) fn of_text(language: &'a Language, text: &str) -> Option<Self> {
        let main = PathBuf::from(format!("Main.{}", language.extensions.first()?));
        Some(Self { files: [(main.clone(), text.into())].into(), main, ..Self::empty(Cow::Borrowed(language)) })
    }

    pub(super) fn empty(language: Cow<'a, Language>) -> Self {
        let (files, main, entry, origins, unbuffered, kind, driver) = Default::default();
        let (project, manifest, provided, working_files, placed, provided_hash) = Default::default();
        let (teachers, passive, forwarded, renamed, own_digest) = Default::default();
        Self {
            language,
            files,
            main,
            entry,
            origins,
            unbuffered,
            kind,
            profile: Profile::Release,
            driver,
            project,
            manifest,
            provided,
            working_files,
            placed,
            provided_hash,
            teachers,
            passive,
            forwarded,
            asked_for: BTreeMap::new(),
            renamed,
            own_digest,
        }
    }

    pub fn own_files(&self) -> OwnFiles {
        let named = self
            .origins
            .iter()
            .map(|origin| (self.as_built(&self.name_for(Path::new(&origin.name))), origin.name.clone()));
        let own: Vec<_> =
            named.filter(|(name, _)| self.files.contains_key(name) && !self.teachers.contains(name)).collect();
        let lines = own
            .iter()
            .map(|(name, known)| (known.clone(), self.files[name].split(|&byte| byte == b'\n').count()))
            .collect();
        OwnFiles(own, lines)
    }

    /// Gives a file another name in the build. Its author still knows it by the old one.
    pub(super) fn rename(&mut self, old: &Path, new: PathBuf) {
        let Some(bytes) = self.files.remove(old) else { return };
        let known = self.origins.iter().map(|origin| self.name_for(Path::new(&origin.name)));
        let first = known.into_iter().find(|name| self.as_built(name) == old).unwrap_or_else(|| old.to_owned());
        if self.main == old {
            self.main.clone_from(&new);
        }
        self.files.insert(new.clone(), bytes);
        self.asked_for.insert(first, new);
    }

    fn as_built(&self, name: &Path) -> PathBuf {
        self.settled(self.asked_for.get(name).map_or(name, PathBuf::as_path))
    }

    pub(super) fn settled(&self, name: &Path) -> PathBuf {
        self.renamed.get(name).map_or(name, PathBuf::as_path).to_owned()
    }

    /// What every run finds in its working folder, where the build is kept in `folder`.
    pub(in crate::toolchain) fn files_for_runs(&self, folder: &Path) -> Vec<NamedFile> {
        let placed = self.placed.iter().map(|name| self.settled(name));
        let placed = placed.map(|name| NamedFile { path: folder.join(&name), name });
        placed.chain(self.working_files.iter().cloned()).collect()
    }

    /// Kattis's way to give any program: a `run` script, perhaps made by a `build` script.
    pub fn is_scripted(&self) -> bool {
        self.language.family == Family::Executable && self.entry.as_deref() == Some(RUN_SCRIPT)
    }

    /// Identifies the program by its own content alone.
    pub fn digest(&self) -> Digest {
        self.own_digest.unwrap_or_else(|| self.digest_of(|_| true))
    }

    pub(in crate::toolchain) fn digest_of(&self, counts: impl Fn(&PathBuf) -> bool) -> Digest {
        let files = self.files.iter().filter(|(name, _)| counts(name));
        let files: Vec<_> = files.map(|(name, bytes)| (name.as_os_str(), Digest::of(bytes))).collect();
        Digest::of_value(&(files, self.main.as_os_str(), &self.entry))
    }

    /// The files that the compiler is given. One that another source includes is not compiled again.
    pub fn compiled(&self) -> Vec<&Path> {
        let included =
            if self.language.family == Family::C && self.files.len() > 1 { self.referenced() } else { Vec::new() };
        let names = self
            .files
            .keys()
            .filter(|name| **name == self.main || (self.language.is_source(name) && !included.contains(name)))
            .filter(|name| !self.passive.contains(*name));
        // A driver that is a script needs no check.
        names
            .filter(|name| self.language.family == Family::Java || !name.starts_with(DRIVER_FOLDER))
            .map(PathBuf::as_path)
            .collect()
    }

    pub fn text(&self, name: &Path) -> Cow<'_, str> {
        String::from_utf8_lossy(self.files.get(name).map_or(&[], Vec::as_slice))
    }

    pub(in crate::toolchain) fn referenced(&self) -> Vec<PathBuf> {
        self.files.keys().flat_map(|name| self.language.family.references(name, &self.text(name))).collect()
    }

    /// Compilers go by the extension, in lower case, and would take a leading dash for an option.
    pub(super) fn name_for(&self, name: &Path) -> PathBuf {
        let mut name = PathBuf::from(paths::readable(name));
        if self.project.as_ref().is_some_and(|project| project.build.is_some()) {
            return name;
        }
        if self.is_notebook(&name) {
            name.set_extension("py");
        } else if self.language.is_source(&name) {
            name.set_extension(paths::extension(&name));
        } else if let Some(extension) = self.language.extensions.first().filter(|_| paths::extension(&name) == "c") {
            name.set_extension(extension);
        }
        let text = name.to_string_lossy();
        if text.starts_with(['-', '@']) || (self.language.family == Family::Go && text.starts_with('_')) {
            format!("a{text}").into()
        } else {
            name
        }
    }

    pub(super) fn add(&mut self, file: &NamedFile, program: &Program) -> Result<(), BuildError> {
        let size = fs::metadata(&file.path).cannot("read it", &file.path)?.len();
        if self.files.len() >= MOST_FILES
            || size + self.files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > MOST_BYTES.0
        {
            return Err(BuildError::Compile(format!("a program may have at most {MOST_FILES} files and {MOST_BYTES}")));
        }
        let mut bytes = fs::read(&file.path).cannot("read it", &file.path)?;
        self.origins.push(SourceFile {
            name: paths::readable(&file.name),
            path: paths::relative(&file.path),
            hash: Digest::of(&bytes),
            own: true,
        });
        if self.is_notebook(&file.name) {
            let code = notebook::notebook_code(&text::decode(&bytes));
            bytes = code.map_err(|fault| BuildError::Compile(format!("{} {fault}", file.name.display())))?.into_bytes();
        } else if self.is_text(&file.name, &bytes) {
            let mut source = text::decode(&bytes).replace("\r\n", "\n");
            if !source.contains('\n') {
                source = source.replace('\r', "\n");
            }
            bytes = with_constants(source, &program.constants).into_bytes();
        } else if let Some(text) = std::str::from_utf8(&bytes).ok().filter(|_| !program.constants.is_empty()) {
            bytes = with_constants(text.to_owned(), &program.constants).into_bytes();
        }
        self.files.insert(self.name_for(&file.name), bytes);
        Ok(())
    }

    fn is_notebook(&self, name: &Path) -> bool {
        self.language.family == Family::Python && notebook::is_notebook(name)
    }

    /// Whether a file should be turned into UTF-8. A Python source that declares its encoding is left to Python.
    fn is_text(&self, name: &Path, bytes: &[u8]) -> bool {
        let declares = |line: &[u8]| {
            line.starts_with(b"#")
                && ["coding:", "coding="].iter().any(|word| String::from_utf8_lossy(line).contains(word))
        };
        match self.language.family {
            _ if is_build_file(name) || (self.project.is_some() && paths::extension(name) == "sh") => true,
            Family::Executable => bytes.starts_with(b"#!") && std::str::from_utf8(bytes).is_ok(),
            Family::Python if bytes.split(|&byte| byte == b'\n').take(2).any(declares) => false,
            _ => self.language.uses(name) || paths::extension(name) == "c",
        }
    }
}
