//! Puts the teacher's files with a program's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::gathering::Gathering;
use super::provided::Provided;
use crate::files::{paths, text};
use crate::language::{Language, Languages, Linking, Owner, Reason, Staged};
use crate::model::{Assembly, BuildError, NamedFile, Neighbours, Program, listed};

/// What is provided, and the program with its files named so that they lie beside that.
pub fn meet(
    mut program: Program,
    assembly: &Assembly,
    language: &Language,
    all: &Languages,
) -> Result<(Provided, Program), BuildError> {
    let mut provided = Provided::read(assembly, language);
    if provided.entry.is_none() && assembly.driver.is_none() {
        let has_source = |other: &&Language| assembly.provided.iter().any(|file| other.is_source(&file.name));
        let starting = all.all().filter(has_source).filter(|other| Provided::read(assembly, other).entry.is_some());
        let wanted = listed(starting.map(|other| &other.id), 9);
        if !wanted.is_empty() {
            return Err(BuildError::Compile(format!("this problem is solved in {wanted}, not in {}", language.id)));
        }
    }
    if provided.words.is_empty() {
        return Ok((provided, program));
    }
    if provided.calls {
        provided.claimed = provided.used_of(language, &text::read(&program.path).unwrap_or_default());
    }
    let name = program.name.clone().unwrap_or_default();
    let asked = provided.references.iter().filter(|asked| name.ends_with(asked)).map(|asked| asked.iter().count());
    let root = name.ancestors().nth(asked.max().unwrap_or(1)).filter(|_| language.linking() != Linking::ByClass);
    let rename = |name: &mut PathBuf| {
        *name = pathdiff::diff_paths(&*name, root.unwrap_or(Path::new(""))).unwrap_or(name.clone())
    };
    program.name.iter_mut().for_each(rename);
    if let Neighbours::Only(files) = &mut program.neighbours {
        files.iter_mut().for_each(|file| rename(&mut file.name));
    }
    Ok((provided, program))
}

impl Gathering {
    /// Adds the provided files, and those of the program's that they need.
    pub fn provide(&mut self, assembly: &Assembly) -> Result<(), BuildError> {
        // With no code among them they are data, which belongs beside the main file.
        let is_data = self.provided.words.is_empty() && assembly.project_in_force().is_none();
        let folder = self.staging.main.parent().filter(|_| is_data).unwrap_or(Path::new("")).to_owned();
        if let Some(name) = self.asked_name() {
            self.staging.rename(&self.staging.main.clone(), name);
        }
        if let Some(original) = self.provided.original_of(&self.staging.main) {
            self.staging.files.remove(&self.staging.main);
            self.staging.main = self.name_for(&folder.join(original));
        }
        let (language, mut code) = (self.staging.language.clone(), Vec::new());
        for NamedFile { name, path } in &assembly.provided {
            let is_code = language.rules().is_code(&language, name);
            let starts = || text::read(path).is_ok_and(|source| language.starts(&source) == Some(true));
            // The teacher's `main` in a kindred language stays out where there is one in this.
            if !(is_code && !language.uses(name) && self.provided.entry.as_ref() != Some(name) && starts()) {
                let placed = NamedFile { name: folder.join(name), path: path.clone() };
                let added = self.add(&placed, |_| Owner::Teacher, Reason::Provided, &BTreeMap::new());
                let added = added.map_err(|error| error.to_error().within("`provide`"))?;
                code.extend(is_code.then_some(added));
            }
        }
        // A lone file that does nothing of what is asked must not pass on the work of whatever lies beside it.
        let is_idle = self.program.neighbours == Neighbours::Nearby
            && self.provided.calls
            && self.provided.claimed.is_empty()
            && language.linking().is_by_name();
        if !code.is_empty() && !is_idle {
            code.into_iter().try_for_each(|name| self.add_wanted(name))?;
            self.add_parts()?;
        }
        self.forward_copies();
        Ok(())
    }

    /// The module that the provided code imports and nobody has, such as `stack.py` where `s01.py` was handed in.
    fn asked_name(&self) -> Option<PathBuf> {
        let (language, main) = (&self.staging.language, &self.staging.main);
        let has_own_header = language.linking() == Linking::ByHeader && self.provided.asks_for(main, language);
        let declares_it = || {
            self.provided
                .references
                .iter()
                .any(|header| header.file_stem() == main.file_stem() && !self.provided.modules.contains(header))
        };
        if !self.provided.calls || self.provided.references.contains(main) || (has_own_header && declares_it()) {
            return None;
        }
        let (own_references, stem) = (self.staging.referenced(), paths::stem(main).to_lowercase());
        let is_handed_in = |module: &Path| self.neighbour(module).is_some();
        let is_free = |module: &&PathBuf| {
            let is_its_header = !language.is_source(module) && language.is_source(main) && is_handed_in(module);
            !self.staging.files.contains_key(*module) && !own_references.contains(module) && !is_its_header
        };
        let free = self.provided.modules.iter().filter(is_free);
        free.min_by_key(|module| (!stem.contains(&paths::stem(module).to_lowercase()), is_handed_in(module))).cloned()
    }

    /// Where the student keeps their copy of a provided header, a line leads to the teacher's.
    fn forward_copies(&mut self) {
        let (Neighbours::Only(files), staging) = (&self.program.neighbours, &mut self.staging) else { return };
        let asked = staging.referenced();
        for NamedFile { name, .. } in files.iter().filter(|file| asked.contains(&file.name)) {
            let original = self.provided.original_of(name).filter(|_| !staging.language.is_source(name));
            let way = original.and_then(|original| {
                // Both will move down by as many folders as any name climbs.
                let floor = super::folders::floor(staging.files.keys().chain(&asked));
                let [from, to] = [name.with_file_name(""), original.clone()].map(|path| paths::tidy(&floor.join(path)));
                pathdiff::diff_paths(to, from)
            });
            if let Some(line) = way.and_then(|way| staging.language.rules().forwarding(&way)) {
                staging.files.entry(name.clone()).or_insert(Staged::new(line, Owner::Ojgrade, Reason::Forwarding));
            }
        }
    }
}
