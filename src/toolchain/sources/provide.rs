//! Puts the teacher's files with a program's own.

use std::path::{Path, PathBuf};

use super::Sources;
use super::provided::{Provided, is_code};
use crate::files::{paths, text};
use crate::model::{Assembly, NamedFile, Neighbours, Program, ProgramKind, listed};
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, Languages};

/// The program with its files named from `root`.
pub(super) fn named_from(program: &Program, root: &Path) -> Program {
    let rename = |name: &Path| pathdiff::diff_paths(name, root).unwrap_or_else(|| name.to_owned());
    let mut program = Program { name: program.name.as_deref().map(rename), ..program.clone() };
    if let Neighbours::Only(files) = &mut program.neighbours {
        files.iter_mut().for_each(|file| file.name = rename(&file.name));
    }
    program
}

impl Sources<'_> {
    /// Reads what is provided, and names the program's files so that they lie beside that.
    pub(super) fn meet_provided(
        &mut self,
        program: &Program,
        assembly: &Assembly,
        languages: &Languages,
    ) -> Result<Program, BuildError> {
        self.provided = Provided::read(assembly, &self.language);
        if self.provided.entry.is_none() && assembly.driver.is_none() && !assembly.provided.is_empty() {
            let starting = languages.all().filter(|other| {
                assembly.provided.iter().any(|file| other.is_source(&file.name))
                    && Provided::read(assembly, other).entry.is_some()
            });
            let wanted = listed(starting.map(|other| &other.id), 9);
            if !wanted.is_empty() {
                return Err(BuildError::Compile(format!(
                    "this problem is solved in {wanted}, not in {}",
                    self.language.id
                )));
            }
        }
        if self.provided.words.is_empty() {
            return Ok(program.clone());
        }
        let name = program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name);
        if self.provided.calls {
            self.provided.claimed =
                self.provided.used_of(&self.language, &text::read(&program.path).unwrap_or_default());
        }
        let asked =
            self.provided.references.iter().filter(|asked| name.ends_with(asked)).map(|asked| asked.iter().count());
        let root = name.ancestors().nth(asked.max().unwrap_or(1)).filter(|_| self.language.family != Family::Java);
        Ok(named_from(program, root.unwrap_or(Path::new(""))))
    }

    /// Adds the provided files, and those of the program's that they need.
    pub(super) fn provide(&mut self, program: &Program, assembly: &Assembly) -> Result<(), BuildError> {
        // With no code among them they are data, which belongs beside the main file.
        let is_data = self.provided.words.is_empty() && assembly.project_in_force().is_none();
        let folder = self.main.parent().filter(|_| is_data).unwrap_or(Path::new("")).to_owned();
        if self.provided.calls && !self.is_reached() {
            self.rename_main(program);
        }
        if let Some(original) = self.provided.original_of(&self.main).cloned() {
            self.files.remove(&self.main);
            self.main = self.name_for(&folder.join(original));
        }
        let (own_files, mut code) = (self.origins.len(), Vec::new());
        for file in &assembly.provided {
            let placed = NamedFile { name: folder.join(&file.name), path: file.path.clone() };
            let is_c_twin = !self.language.uses(&file.name)
                && self.provided.entry.as_ref() != Some(&file.name)
                && is_code(&self.language, &file.name)
                && text::read(&file.path).is_ok_and(|source| self.language.starts(&source) == Some(true));
            if !is_c_twin {
                self.add(&placed, &Program::default()).map_err(|error| error.to_error().within("`provide`"))?;
                self.teachers.insert(self.name_for(&placed.name));
                code.extend(is_code(&self.language, &file.name).then(|| self.name_for(&placed.name)));
            }
        }
        self.origins.truncate(own_files);
        // A lone file that does nothing of what is asked must not pass on the work of whatever lies beside it.
        let is_idle = program.neighbours == Neighbours::Nearby
            && self.provided.calls
            && self.provided.claimed.is_empty()
            && (self.language.family.links_by_name() || self.language.family == Family::Csharp);
        if !code.is_empty() && !is_idle {
            code.into_iter().try_for_each(|name| self.add_neighbours(program, name))?;
            self.add_definitions(program)?;
            self.add_classes(program)?;
        }
        self.forward_headers(program);
        Ok(())
    }

    /// Whether the provided code asks for the main file by its name.
    fn is_reached(&self) -> bool {
        self.provided.references.contains(&self.main)
    }

    /// Gives the main file the name of the module that the provided code imports, such as `stack.py` to `s01.py`.
    fn rename_main(&mut self, program: &Program) {
        let (language, stem) = (&self.language, paths::stem(&self.main).to_lowercase());
        let own_references = self.referenced();
        let is_free = |module: &&PathBuf| !self.files.contains_key(*module) && !own_references.contains(module);
        let is_handed_in = |module: &Path| self.neighbour(program, module).is_some();
        let is_header = |module: &Path| !language.is_source(module);
        let modules = self.provided.modules.iter().filter(is_free);
        let modules =
            modules.filter(|module| !(is_header(module) && is_handed_in(module) && language.is_source(&self.main)));
        let best =
            modules.min_by_key(|module| (!stem.contains(&paths::stem(module).to_lowercase()), is_handed_in(module)));
        if let Some(name) = best.cloned() {
            self.rename(&self.main.clone(), name);
        }
    }

    /// Where the student keeps their copy of a provided header, a line leads to the teacher's.
    fn forward_headers(&mut self, program: &Program) {
        let Neighbours::Only(files) = &program.neighbours else { return };
        let headers =
            files.iter().filter(|file| self.language.family == Family::C && !self.language.is_source(&file.name));
        let asked = self.referenced();
        let copies: Vec<&NamedFile> =
            headers.filter(|file| asked.contains(&file.name) && !self.files.contains_key(&file.name)).collect();
        for copy in copies {
            if let Some(original) = self.provided.original_of(&copy.name) {
                self.forwarded.insert(copy.name.clone(), original.clone());
                self.files.insert(copy.name.clone(), Vec::new());
            }
        }
    }

    /// Makes the provided entry point the one that runs. The names are final by now.
    pub(super) fn hand_over(&mut self) {
        for (copy, original) in std::mem::take(&mut self.forwarded) {
            let (copy, original) = (self.settled(&copy), self.settled(&original));
            let way = pathdiff::diff_paths(&original, copy.parent().unwrap_or(Path::new(""))).unwrap_or(original);
            self.files.insert(copy, format!("#include \"{}\"\n", way.display()).into_bytes());
        }
        if let Some(entry) = &self.provided.entry {
            self.main = self.settled(&self.name_for(entry));
            self.entry = None;
        }
        if self.provided.calls && self.kind == ProgramKind::Standalone {
            self.disable_own_mains();
        }
    }
}
