//! Gathers the files of one program, cleaned up and under the names to build them by.

mod language;
mod neighbours;
mod start;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use self::language::{language_of, unknown_language};
use super::family::Family;
use super::{BuildError, Language, Languages, java};
use crate::files::{paths, text, walk};
use crate::model::{
    Digest, Error, Include, IoContext, NamedFile, Neighbours, Program, Size, SourceFile, with_constants,
};

const MOST_BYTES: Size = Size::mib(256);
const MOST_FILES: usize = 2000;
const RUN_SCRIPT: &str = "run";
const UNBUFFERED_C: &str =
    "#include <stdio.h>\n__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

pub struct Sources<'a> {
    pub language: &'a Language,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The file that the program starts in.
    pub main: PathBuf,
    /// The class that it starts in, where that is prescribed.
    pub entry: Option<String>,
    /// Where the program's own files came from.
    pub origins: Vec<SourceFile>,
    pub defines: Vec<String>,
    pub unbuffered: bool,
}

impl<'a> Sources<'a> {
    /// `includes` are the problem's graders and headers, for a program that solves it.
    pub fn gather(program: &Program, includes: &[Include], languages: &'a Languages) -> Result<Self, BuildError> {
        let is_folder = fs::metadata(&program.path).cannot("read it", &program.path)?.is_dir();
        let given = NamedFile {
            name: program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name),
            path: program.path.clone(),
        };
        let own = if is_folder { folder_files(program)? } else { vec![given] };
        let language = match &program.language {
            Some(id) => languages.get(id).map_err(BuildError::Unavailable)?,
            None => {
                language_of(&own, languages).ok_or_else(|| unknown_language(&program.path, is_folder, languages))?
            }
        };
        let mut sources = Self {
            language,
            files: BTreeMap::new(),
            main: PathBuf::new(),
            entry: program.entry.clone(),
            origins: Vec::new(),
            defines: program.defines.clone(),
            unbuffered: program.unbuffered,
        };
        for file in
            own.iter().filter(|file| !is_folder || language.uses(&file.name) || language.family == Family::Executable)
        {
            sources.add(file, program)?;
        }
        sources.main = if is_folder { sources.find_main(program)? } else { sources.name_for(&own[0].name) };
        if !is_folder {
            sources.add_neighbours(program, sources.main.clone())?;
            sources.add_definitions(program)?;
        }
        let own_files = sources.origins.len();
        for file in &program.extra_files {
            sources.add(file, program)?;
        }
        let own = includes.iter().filter(|include| include.languages.contains(&language.id));
        let general = includes.iter().filter(|include| include.languages.is_empty() && own.clone().next().is_none());
        own.clone().chain(general).try_for_each(|include| sources.include(include))?;
        sources.origins.truncate(own_files);
        sources.settle_names();
        if let Some(ending) = language.extensions.first().filter(|_| sources.unbuffered && language.family == Family::C)
        {
            sources.files.insert(format!("ojgrade_unbuffered.{ending}").into(), UNBUFFERED_C.into());
        }
        Ok(sources)
    }

    /// A program of our own, in one file.
    pub(super) fn of_text(language: &'a Language, text: &str) -> Option<Self> {
        let main = PathBuf::from(format!("Main.{}", language.extensions.first()?));
        let (files, (entry, origins, defines, unbuffered)) = ([(main.clone(), text.into())].into(), Default::default());
        Some(Self { language, files, main, entry, origins, defines, unbuffered })
    }

    fn include(&mut self, include: &Include) -> Result<(), BuildError> {
        if let Some((stem, bytes)) =
            include.submission_stem.as_ref().and_then(|stem| Some((stem, self.files.remove(&self.main)?)))
        {
            self.main = PathBuf::from(format!("{stem}.{}", paths::extension(&self.main)));
            self.files.insert(self.main.clone(), bytes);
        }
        self.unbuffered |= include.unbuffered;
        let owner = Program { constants: include.constants.clone(), ..Program::default() };
        include.files.iter().try_for_each(|file| self.add(file, &owner))?;
        if let Some(entry) = &include.entry {
            (self.main, self.entry) = (self.name_for(entry), Some(paths::stem(entry)));
        }
        Ok(())
    }

    /// Kattis's way to give any program: a `run` script, perhaps made by a `build` script.
    pub fn is_scripted(&self) -> bool {
        self.language.family == Family::Executable && self.entry.as_deref() == Some(RUN_SCRIPT)
    }

    /// Identifies the program by its content alone.
    pub fn digest(&self) -> Digest {
        let files: Vec<_> = self.files.iter().map(|(name, bytes)| (name.as_os_str(), Digest::of(bytes))).collect();
        Digest::of_value(&(files, self.main.as_os_str(), &self.entry))
    }

    /// The files that the compiler is given. One that another source includes is not compiled again.
    pub fn compiled(&self) -> Vec<&Path> {
        let included =
            if self.language.family == Family::C && self.files.len() > 1 { self.referenced() } else { Vec::new() };
        let names = self
            .files
            .keys()
            .filter(|name| **name == self.main || (self.language.is_source(name) && !included.contains(name)));
        names.map(PathBuf::as_path).collect()
    }

    pub fn text(&self, name: &Path) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.files.get(name).map_or(&[], Vec::as_slice))
    }

    fn referenced(&self) -> Vec<PathBuf> {
        self.files.keys().flat_map(|name| self.language.family.references(name, &self.text(name))).collect()
    }

    /// Compilers go by the extension, in lower case, and would take a leading dash for an option.
    fn name_for(&self, name: &Path) -> PathBuf {
        let mut name = PathBuf::from(paths::readable(name));
        if self.language.is_source(&name) {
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

    fn add(&mut self, file: &NamedFile, program: &Program) -> Result<(), BuildError> {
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
        });
        if self.is_text(&file.name, &bytes) {
            let mut source = text::decode(&bytes).replace("\r\n", "\n");
            if !source.contains('\n') {
                source = source.replace('\r', "\n");
            }
            bytes = with_constants(source, &program.constants).into_bytes();
        }
        self.files.insert(self.name_for(&file.name), bytes);
        Ok(())
    }

    /// Whether a file should be turned into UTF-8. A Python source that declares its encoding is left to Python.
    fn is_text(&self, name: &Path, bytes: &[u8]) -> bool {
        let declares = |line: &[u8]| {
            line.starts_with(b"#")
                && ["coding:", "coding="].iter().any(|word| String::from_utf8_lossy(line).contains(word))
        };
        match self.language.family {
            Family::Executable => bytes.starts_with(b"#!") && std::str::from_utf8(bytes).is_ok(),
            Family::Python if bytes.split(|&byte| byte == b'\n').take(2).any(declares) => false,
            _ => self.language.uses(name) || paths::extension(name) == "c",
        }
    }

    /// Names Java files after their public class, and moves everything down far enough that no name starts with `..`.
    fn settle_names(&mut self) {
        let depth =
            self.files.keys().map(|name| name.iter().take_while(|part| *part == "..").count()).max().unwrap_or(0);
        let base: PathBuf = std::iter::repeat_n("source", depth).collect();
        let (old, old_main) = (std::mem::take(&mut self.files), self.main.clone());
        for (name, bytes) in &old {
            let mut new = paths::tidy(&base.join(name));
            if self.language.family == Family::Java {
                let source = String::from_utf8_lossy(bytes);
                let public = java::declared_types(&source)
                    .into_iter()
                    .find(|(class, public)| *public && class.chars().any(char::is_alphabetic));
                let proper = public.map(|(class, _)| new.with_file_name(format!("{class}.java")));
                new = proper
                    .filter(|proper| !old.contains_key(proper) && !self.files.contains_key(proper))
                    .unwrap_or(new);
            }
            if *name == old_main {
                self.main.clone_from(&new);
            }
            self.files.insert(new, bytes.clone());
        }
    }
}

/// The files of a folder, without those that a link leads out of it to.
fn folder_files(program: &Program) -> Result<Vec<NamedFile>, Error> {
    let folder = &program.path;
    if let Neighbours::Only(files) = &program.neighbours {
        return Ok(files.clone());
    }
    let real = folder.canonicalize().cannot("read it", folder)?;
    let inside = walk::files(folder, None)?
        .into_iter()
        .filter(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&real)));
    Ok(inside.map(|path| NamedFile { name: paths::below(&path, folder).to_owned(), path }).collect())
}
