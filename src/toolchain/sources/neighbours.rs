//! The files beside a program's main file that belong to it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::Sources;
use crate::files::{paths, text};
use crate::model::{NamedFile, Neighbours, Program};
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, java, lexer};

impl Sources<'_> {
    /// Adds what the sources include or import, and what that does, as far as the program may reach.
    pub(super) fn add_neighbours(&mut self, program: &Program, start: PathBuf) -> Result<(), BuildError> {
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
    pub(super) fn add_definitions(&mut self, program: &Program) -> Result<(), BuildError> {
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
