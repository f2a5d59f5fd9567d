//! A program as a whole folder, for a problem's own `build` or `run`.

use std::path::{Path, PathBuf};

use super::Sources;
use super::folders::{files_below, is_build_file, project_around, without_stale};
use crate::files::{paths, text};
use crate::model::{Assembly, Error, NamedFile, Neighbours, Program};
use crate::toolchain::{BuildError, Languages};

/// The file `program` with the rest of its project as its neighbours, all named from the project's top.
pub(super) fn as_project(program: &Program, assembly: &Assembly, languages: &Languages) -> Result<Program, Error> {
    let found = match (project_around(program, &assembly.private, is_build_file)?, &program.neighbours, &program.name) {
        (None, Neighbours::Only(files), Some(name)) => {
            let sources = || files.iter().filter(|file| languages.all().any(|language| language.uses(&file.name)));
            let holds_all =
                |folder: &&Path| !assembly.has_own_build() || sources().all(|file| file.name.starts_with(folder));
            let root = name.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
            let root = root
                .parent()
                .filter(|_| root.ends_with("src") && words(assembly).iter().any(|word| word.contains("src")))
                .unwrap_or(root);
            Some((paths::below(name, root).to_owned(), files_below(files, root)))
        }
        (found, ..) => found,
    };
    Ok(found.map_or_else(
        || program.clone(),
        |(name, files)| Program { name: Some(name), neighbours: Neighbours::Only(files), ..program.clone() },
    ))
}

/// The words of the problem's commands and of its build files.
fn words(assembly: &Assembly) -> Vec<String> {
    let commands =
        assembly.project.iter().flat_map(|project| project.build.iter().chain(&project.run)).flatten().cloned();
    let scripts = assembly
        .provided
        .iter()
        .filter(|file| is_build_file(&file.name))
        .filter_map(|file| text::read(&file.path).ok());
    let texts = assembly.submit.iter().cloned().chain(commands).chain(scripts);
    texts
        .flat_map(|text| text.split([' ', '\t', '\n', '(', ')', '=', ':']).map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

impl Sources<'_> {
    /// Adds the rest of the folder, which the language's own build leaves alone.
    pub(super) fn add_folder(&mut self, program: &Program, assembly: &Assembly) -> Result<(), BuildError> {
        if let Neighbours::Only(files) = &program.neighbours {
            for file in without_stale(files) {
                let name = self.name_for(&file.name);
                let is_there =
                    file.path == program.path || self.files.contains_key(&name) || self.settled(&name) != name;
                if !is_there && self.provided.original_of(&file.name).is_none() {
                    self.add(&file, program)?;
                    self.passive.extend((!assembly.has_own_build()).then_some(name));
                }
            }
        }
        // A lone source, such as `s01.c`, takes the name by which the problem's commands know it.
        let own = self.files.keys().filter(|name| self.language.is_source(name) && !self.teachers.contains(*name));
        let is_source = |name: &PathBuf| {
            self.language.is_source(name)
                && paths::stays_inside(name)
                && !name.to_string_lossy().contains(['*', '%', '$', '?', '{', '['])
        };
        let mut wanted: Vec<PathBuf> =
            words(assembly).into_iter().map(|word| paths::tidy(Path::new(&word))).filter(is_source).collect();
        wanted.retain(|name| !self.teachers.contains(name));
        wanted.sort();
        wanted.dedup();
        let has_own_build_file = self.files.keys().any(|name| is_build_file(name) && !self.teachers.contains(name));
        if let ([name], 1, false) = (
            wanted.as_slice(),
            own.count(),
            has_own_build_file || self.teachers.contains(&self.main) || !self.language.is_source(&self.main),
        ) {
            self.rename(&self.main.clone(), name.clone());
        }
        // So does one that differs only in letter case, which the student's own system may not mind.
        for name in wanted.into_iter().filter(|_| !has_own_build_file) {
            let alike = self
                .files
                .keys()
                .find(|own| own.as_os_str().eq_ignore_ascii_case(&name) && !self.teachers.contains(*own));
            let alike = alike.filter(|_| !self.files.contains_key(&name) && assembly.has_own_build()).cloned();
            if let Some(own) = alike {
                self.rename(&own, name);
            }
        }
        Ok(())
    }
}

/// The file that stands for a folder which the problem's own command builds.
pub fn project_file<'f>(files: &'f [NamedFile], languages: &Languages) -> Option<&'f NamedFile> {
    let known = files
        .iter()
        .filter(|file| is_build_file(&file.name) || languages.all().any(|language| language.uses(&file.name)));
    known.min_by_key(|file| {
        (!is_build_file(&file.name), languages.by_extension(&file.name).is_none(), file.name.iter().count())
    })
}
