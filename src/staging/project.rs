//! A program as a whole folder, for a problem's own `build` or `run`.

use std::path::{Path, PathBuf};

use super::folders::{files_below, project_around, without_stale};
use super::gathering::Gathering;
use crate::files::{paths, text};
use crate::language::{Languages, Owner, Reason, is_build_file};
use crate::model::{Assembly, BuildError, Error, NamedFile, Neighbours, Program};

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

impl Gathering {
    /// Adds the rest of the folder, which the language's own build leaves alone.
    pub fn add_project(&mut self, assembly: &Assembly) -> Result<(), BuildError> {
        let rest =
            if let Neighbours::Only(files) = &self.program.neighbours { without_stale(files) } else { Vec::new() };
        for file in rest {
            if file.path != self.program.path && !self.has(&file) && self.provided.original_of(&file.name).is_none() {
                let name = self.add_own(&file, Reason::Project)?;
                self.staging.files.entry(name).and_modify(|file| file.is_passive = !assembly.has_own_build());
            }
        }
        let staging = &mut self.staging;
        let is_source = |name: &PathBuf| staging.language.is_source(name) && !staging.is_teachers(name);
        let is_name = |name: &PathBuf| {
            paths::stays_inside(name) && !name.to_string_lossy().contains(['*', '%', '$', '?', '{', '['])
        };
        let named = words(assembly).into_iter().map(|word| paths::tidy(Path::new(&word)));
        let wanted: std::collections::BTreeSet<PathBuf> =
            named.filter(|name| is_source(name) && is_name(name)).collect();
        let is_alone = wanted.len() == 1 && staging.files.keys().filter(|name| is_source(name)).eq([&staging.main]);
        // A lone source, such as `s01.c`, takes the name by which the problem's commands know it. So does one that differs
        // only in letter case, which the student's own system may not mind.
        for name in wanted {
            let is_meant = |own: &PathBuf| {
                (is_alone && *own == staging.main)
                    || (assembly.has_own_build() && own.as_os_str().eq_ignore_ascii_case(&name))
            };
            let meant = staging
                .files
                .iter()
                .find(|(own, file)| file.owner != Owner::Teacher && is_meant(own))
                .map(|(own, _)| own.clone());
            if let Some(own) = meant.filter(|_| !staging.has_own_build_file() && !staging.files.contains_key(&name)) {
                staging.rename(&own, name);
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
