//! The files beside a program's main file that belong to it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Sources;
use super::headers::{headers_near, locate, shared_depth};
use crate::files::{paths, text, walk};
use crate::model::{NamedFile, Neighbours, Program};
use crate::syntax::Definition;
use crate::toolchain::BuildError;
use crate::toolchain::family::Family;

/// The names in a program's sources so far.
#[derive(Default)]
struct Names {
    read: HashSet<PathBuf>,
    used: HashSet<String>,
    /// The words of its `extern` declarations.
    external: HashSet<String>,
    defined: HashSet<String>,
    globals: HashSet<String>,
}

impl Names {
    /// Takes in the files that were added since the last time.
    fn update(&mut self, sources: &Sources<'_>) {
        for name in sources.files.keys().filter(|name| self.read.insert((*name).clone())) {
            let text = sources.text(name);
            let source = sources.language.parse(&text);
            let words = source.words();
            let declarations = words.split(|word| *word == ";");
            let external = declarations.flat_map(|words| words.iter().skip_while(|word| **word != "extern"));
            self.external.extend(external.map(|&word| word.to_owned()));
            self.used.extend(words.into_iter().map(str::to_owned));
            for (name, kind) in source.definitions() {
                let known = if kind == Definition::Global { &mut self.globals } else { &mut self.defined };
                known.insert(name.to_owned());
            }
        }
    }

    fn lacks(&self, name: &str, kind: Definition) -> bool {
        match kind {
            Definition::Global => self.external.contains(name) && !self.globals.contains(name),
            _ => self.used.contains(name) && !self.defined.contains(name),
        }
    }
}

impl Sources<'_> {
    /// Adds what the sources include or import, and what that does, as far as the program may reach.
    pub(super) fn add_neighbours(&mut self, program: &Program, start: PathBuf) -> Result<(), BuildError> {
        if matches!(&program.neighbours, Neighbours::Only(files) if files.iter().all(|file| file.path == program.path))
        {
            return Ok(());
        }
        let (mut waiting, mut names) = (vec![start], Names::default());
        while let Some(name) = waiting.pop() {
            let wanted = match self.language.family {
                Family::Java => self.classes_for(program, &name, &mut names),
                Family::C => self.includes_for(program, &name),
                _ => self.language.references(&name, &self.text(&name)),
            };
            for name in wanted {
                let is_new = !self.files.contains_key(&self.name_for(&name));
                if let Some(file) = self.neighbour(program, &name).filter(|_| is_new) {
                    self.add(&file, program)?;
                    waiting.push(self.name_for(&name));
                }
            }
        }
        Ok(())
    }

    /// A class that the program declares itself is not the one in a neighbour of that name, and nor is another `Main`.
    fn classes_for(&self, program: &Program, name: &Path, names: &mut Names) -> Vec<PathBuf> {
        names.update(self);
        let text = self.text(name);
        let mut classes = self.language.parse(&text).words();
        classes.retain(|word| word.starts_with(char::is_uppercase) && !names.defined.contains(*word));
        classes.sort_unstable();
        classes.dedup();
        let is_other_main = |file: &PathBuf| file.ends_with("Main.java") && !self.is_part(program, file);
        let files = classes.into_iter().map(|class| name.with_file_name(format!("{class}.java")));
        files.filter(|file| !is_other_main(file)).collect()
    }

    /// A header's definitions are in the source of the same name, unless that is a program of its own.
    fn includes_for(&self, program: &Program, name: &Path) -> Vec<PathBuf> {
        let mut wanted = self.language.references(name, &self.text(name));
        // What is not beside its includer is looked for at the top, which the compiler searches.
        let folder = name.parent().filter(|folder| !folder.as_os_str().is_empty());
        let absent = wanted.iter().filter(|file| folder.is_some() && self.neighbour(program, file).is_none());
        let at_top: Vec<PathBuf> =
            absent.filter_map(|file| Some(file.strip_prefix(folder?).ok()?.to_owned())).collect();
        wanted.extend(at_top);
        let mut twins = wanted.clone();
        let known = match &program.neighbours {
            Neighbours::Only(files) => files.iter().map(|file| file.name.clone()).collect(),
            Neighbours::Nearby => headers_near(&program.path),
        };
        if known.iter().any(|file| !self.language.is_source(file) && self.language.uses(file)) {
            for header in self.headers_elsewhere(name, |header| self.neighbour(program, header).is_some()) {
                let Some((_, file)) = locate(&header, name, known.iter()) else { continue };
                wanted.push(file.clone());
                twins.extend(file.file_name().map(|twin| self.main.with_file_name(twin)));
            }
        }
        let endings = &self.language.extensions;
        let twins = twins.iter().flat_map(|header| endings.iter().map(|ending| header.with_extension(ending)));
        wanted.extend(twins.filter(|twin| self.is_part(program, twin)));
        wanted
    }

    /// Adds those other sources that define something which the program uses and lacks. The rest may be drafts that do
    /// not even compile. Beside the user's own program lies any other work, so there it takes an `extern` declaration.
    pub(super) fn add_definitions(&mut self, program: &Program) -> Result<(), BuildError> {
        let has_extern = || self.files.keys().any(|name| self.text(name).contains("extern "));
        let is_called = self.language.family.links_by_name() && !self.provided.claimed.is_empty();
        let mut others = match &program.neighbours {
            Neighbours::Only(files) if self.language.family.links_by_name() => files.clone(),
            Neighbours::Nearby if (self.language.family == Family::C && has_extern()) || is_called => {
                let beside = walk::children(paths::folder_of(&program.path)).unwrap_or_default();
                beside.iter().filter_map(|path| self.neighbour(program, &NamedFile::plain(path).name)).collect()
            }
            _ => return Ok(()),
        };
        others.retain(|file| file.path != program.path && self.language.is_source(&file.name));
        others.retain(|file| {
            !self.files.contains_key(&self.name_for(&file.name)) && !self.provided.bars(file, &self.language)
        });
        others.sort_by_key(|file| Reverse(shared_depth(&file.name, &self.main)));
        let texts = others.iter().filter_map(|file| Some((file, text::read(&file.path).ok()?)));
        // Where other code starts the program, a part may have kept a `main` of its own.
        let (starting, mut texts): (Vec<_>, Vec<_>) =
            texts.partition(|(_, text)| self.language.starts(text) == Some(true));
        texts.extend(starting.into_iter().filter(|_| self.provided.calls));
        let mut parts: Vec<_> =
            texts.iter().map(|(file, text)| (*file, self.language.parse(text).definitions())).collect();
        let mut names = Names::default();
        while !parts.is_empty() {
            names.update(self);
            let is_needed = |&(name, kind): &(&str, Definition)| {
                names.lacks(name, kind)
                    && (program.neighbours != Neighbours::Nearby || is_called || names.external.contains(name))
            };
            let Some(index) = parts.iter().position(|(_, defined)| defined.iter().any(is_needed)) else { break };
            let (file, _) = parts.remove(index);
            self.add(file, program)?;
            self.add_neighbours(program, self.name_for(&file.name))?;
        }
        Ok(())
    }

    /// Whether there is such a neighbour, and it is not a program of its own.
    fn is_part(&self, program: &Program, name: &Path) -> bool {
        let starts = |path: &Path| text::read(path).is_ok_and(|source| self.language.starts(&source) == Some(true));
        self.neighbour(program, name).is_some_and(|file| !starts(&file.path))
    }

    pub(super) fn neighbour(&self, program: &Program, name: &Path) -> Option<NamedFile> {
        self.file_named(program, name).filter(|file| {
            !self.provided.bars(file, &self.language) && (file.path != program.path || !self.provided.calls)
        })
    }

    fn file_named(&self, program: &Program, name: &Path) -> Option<NamedFile> {
        if !self.language.uses(name) {
            return None;
        }
        match &program.neighbours {
            Neighbours::Only(files) => files.iter().find(|file| file.name == name).cloned(),
            Neighbours::Nearby => {
                let folder = paths::folder_of(&program.path);
                let path = folder.join(name);
                let inside = path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?);
                // Headers are shared between folders. Other companions may be data, and somebody else's.
                let header = self.language.family == Family::C
                    && !self.language.is_source(name)
                    && self.language.uses(&path.canonicalize().ok()?);
                (path.is_file() && name.is_relative() && (inside || header))
                    .then(|| NamedFile { name: name.to_owned(), path })
            }
        }
    }
}
