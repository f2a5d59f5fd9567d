//! Gathers the files of one program, cleaned up and under the names to build them by.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::family::Family;
use super::{BuildError, Language, Languages, java, lexer};
use crate::files::{paths, text, walk};
use crate::model::{Digest, Error, Include, IoContext, NamedFile, Neighbours, Program, Size, SourceFile, listed};

const MOST_BYTES: Size = Size::mib(256);
const MOST_FILES: usize = 2000;
const RUN_SCRIPT: &str = "run";

pub struct Sources<'a> {
    pub language: &'a Language,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The file that the program starts in.
    pub main: PathBuf,
    /// The class that it starts in, where that is prescribed.
    pub entry: Option<String>,
    /// Where the program's own files came from.
    pub origins: Vec<SourceFile>,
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
        Ok(sources)
    }

    /// A program of our own, in one file.
    pub(super) fn of_text(language: &'a Language, text: &str) -> Option<Self> {
        let main = PathBuf::from(format!("Main.{}", language.extensions.first()?));
        Some(Self { language, files: [(main.clone(), text.into())].into(), main, entry: None, origins: Vec::new() })
    }

    fn include(&mut self, include: &Include) -> Result<(), BuildError> {
        if let Some((stem, bytes)) =
            include.submission_stem.as_ref().and_then(|stem| Some((stem, self.files.remove(&self.main)?)))
        {
            self.main = PathBuf::from(format!("{stem}.{}", paths::extension(&self.main)));
            self.files.insert(self.main.clone(), bytes);
        }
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
            for (name, value) in &program.constants {
                source = source.replace(&format!("{{{{{name}}}}}"), value);
            }
            bytes = source.into_bytes();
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

    /// Adds what the sources include or import, and what that does, as far as the program may reach.
    fn add_neighbours(&mut self, program: &Program, start: PathBuf) -> Result<(), BuildError> {
        let mut waiting = vec![start];
        while let Some(name) = waiting.pop() {
            let mut wanted = self.language.family.references(&name, &self.text(&name));
            if self.language.family == Family::Java {
                // A class that the program declares itself is not the one in a neighbour of that name.
                let texts: Vec<_> = self.files.keys().map(|name| self.text(name)).collect();
                let declared: Vec<_> =
                    texts.iter().flat_map(|text| java::declared_types(text)).map(|(name, _)| name).collect();
                wanted.retain(|file| !declared.contains(&paths::stem(file).as_str()));
            }
            if self.language.family == Family::C {
                // A header's definitions are in the source of the same name, unless that is a program of its own.
                let twins = wanted
                    .iter()
                    .flat_map(|header| self.language.extensions.iter().map(|ending| header.with_extension(ending)));
                let is_part =
                    |twin: &PathBuf| self.neighbour(program, twin).is_some_and(|file| !self.starts(&file.path));
                wanted.extend(twins.filter(is_part).collect::<Vec<_>>());
            }
            for name in wanted {
                let Some(file) =
                    self.neighbour(program, &name).filter(|_| !self.files.contains_key(&self.name_for(&name)))
                else {
                    continue;
                };
                if self.language.family != Family::Java || !self.starts(&file.path) || paths::stem(&name) != "Main" {
                    self.add(&file, program)?;
                    waiting.push(self.name_for(&name));
                }
            }
        }
        Ok(())
    }

    /// Adds those of a student's other sources that define something which the program uses and lacks. The rest may be
    /// drafts that do not even compile.
    fn add_definitions(&mut self, program: &Program) -> Result<(), BuildError> {
        let (Neighbours::Only(files), true) = (&program.neighbours, self.language.family.links_by_name()) else {
            return Ok(());
        };
        let others = files.iter().filter(|file| {
            file.path != program.path && self.language.is_source(&file.name) && !self.starts(&file.path)
        });
        let mut parts: Vec<_> = others.filter_map(|file| Some((file, text::read(&file.path).ok()?))).collect();
        parts.sort_by_key(|(file, _)| Reverse(file.name.iter().zip(&self.main).take_while(|(a, b)| a == b).count()));
        while !parts.is_empty() {
            let all: String = self.files.keys().map(|name| self.text(name) + "\n").collect();
            let (used, defined) = (lexer::words(&all), lexer::definitions(&all));
            let needed = |source: &str| {
                lexer::definitions(source).iter().any(|name| used.contains(name) && !defined.contains(name))
            };
            let Some(index) = parts.iter().position(|(_, source)| needed(source)) else { break };
            let (file, _) = parts.remove(index);
            self.add(file, program)?;
            self.add_neighbours(program, self.name_for(&file.name))?;
        }
        Ok(())
    }

    fn starts(&self, path: &Path) -> bool {
        text::read(path).is_ok_and(|source| self.language.family.starts(&source) == Some(true))
    }

    fn neighbour(&self, program: &Program, name: &Path) -> Option<NamedFile> {
        if !self.language.uses(name) {
            return None;
        }
        match &program.neighbours {
            Neighbours::Only(files) => files.iter().find(|file| file.name == name).cloned(),
            Neighbours::Nearby => {
                let folder = paths::folder_of(&program.path);
                let path = folder.join(name);
                let inside = path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?);
                let header = name.is_relative()
                    && !self.language.is_source(name)
                    && self.language.uses(&path.canonicalize().ok()?);
                (path.is_file() && name.is_relative() && (inside || header))
                    .then(|| NamedFile { name: name.to_owned(), path })
            }
        }
    }

    fn find_main(&self, program: &Program) -> Result<PathBuf, BuildError> {
        let folder = &program.path;
        if self.is_scripted() {
            return Ok(RUN_SCRIPT.into());
        }
        let language = self.language;
        let all: Vec<&PathBuf> = self
            .files
            .keys()
            .filter(|name| language.is_source(name) || language.family == Family::Executable)
            .collect();
        let referenced = self.referenced();
        let starts =
            |name: &&PathBuf| language.family.starts(&self.text(name)).unwrap_or_else(|| !referenced.contains(name));
        let starting: Vec<&PathBuf> = all.iter().copied().filter(starts).collect();
        let choices = if starting.is_empty() { &all } else { &starting };
        let prescribed = all.iter().find(|name| self.entry.as_deref().is_some_and(|entry| name.as_os_str() == entry));
        let stems = ["__main__", "main", &paths::file_name(folder), "solution", "sol", "run", "index"];
        let usual =
            stems.iter().find_map(|stem| choices.iter().find(|name| paths::stem(name).eq_ignore_ascii_case(stem)));
        match (prescribed.or(usual), choices.as_slice()) {
            (Some(name), _) | (None, [name]) => Ok((*name).clone()),
            // A package, which names the language, goes by the first file.
            (None, [first, ..]) if program.language.is_some() => Ok((*first).clone()),
            // The compiler takes them all, and says what is wrong if anything is.
            (None, [first, ..])
                if language.build.iter().any(|word| word == "{sources}") && language.family != Family::Python =>
            {
                Ok((*first).clone())
            }
            _ => {
                let cause = format!(
                    "cannot tell which file starts the program ({})",
                    listed(choices.iter().map(|name| name.display()), 5)
                );
                Err(Error::at(folder, cause)
                    .fix("name that file `main`, or give its path instead of the folder's")
                    .into())
            }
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

/// The language with the most files. An executable counts only where there is no source.
fn language_of<'a>(files: &[NamedFile], languages: &'a Languages) -> Option<&'a Language> {
    let of_sources: Vec<&Language> = files.iter().filter_map(|file| languages.by_extension(&file.name)).collect();
    let most = of_sources
        .iter()
        .rev()
        .max_by_key(|language| of_sources.iter().filter(|other| other.id == language.id).count());
    let language = most.copied().or_else(|| files.iter().find_map(|file| languages.of_file(&file.path)))?;
    // `.C` is C++ by tradition, and C from a system that shouts. Only the text can tell.
    let is_cpp = |file: &NamedFile| {
        let marks = ["std::", "namespace ", "<iostream>", "<cstdio>", "<bits/"];
        file.name.extension().is_some_and(|ending| ending == "C")
            && text::read(&file.path).is_ok_and(|source| marks.iter().any(|mark| source.contains(mark)))
    };
    languages
        .get(&"cpp".into())
        .ok()
        .filter(|_| language.id.as_str() == "c" && files.iter().any(is_cpp))
        .or(Some(language))
}

fn unknown_language(path: &Path, is_folder: bool, languages: &Languages) -> Error {
    if let (false, Err(error)) = (is_folder, fs::File::open(path)) {
        return Error::io(path, "read it", &error);
    }
    let known = listed(languages.all().filter_map(|language| Some(format!(".{}", language.extensions.first()?))), 20);
    let cause = if is_folder {
        "holds no source of a known language"
    } else {
        "is not a source of a known language, an executable or a #! script"
    };
    Error::at(path, cause).fix(format!("use one of {known}, or add the language to ojgrade.toml"))
}
