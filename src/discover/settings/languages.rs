//! `[language.NAME]` for one problem, and the paths in `flags`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::SettingsFile;
use super::keys::Settings;
use crate::files::{paths, walk};
use crate::language::{Language, Languages};
use crate::model::{Error, LanguageId, LanguageTable, Problem, Result};

const HEADER_ENDINGS: [&str; 8] = ["h", "hpp", "hh", "hxx", "inc", "tpp", "ipp", "def"];
const PATH_FLAGS: [&str; 3] = ["-I", "-L", "-include"];

impl Settings {
    pub(super) fn apply_languages(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        let within = |error: Error| error.within(self.file.path().display());
        for (id, row) in &self.language {
            let of_machine = [("version", &row.version), ("paths", &row.paths), ("needs", &row.needs)];
            if let Some((key, _)) = of_machine.iter().find(|(_, value)| value.is_some()) {
                let error = Error::new(format!("`{key}` of [language.{id}] cannot be set for a problem"));
                return Err(within(error.fix(format!("move it to [language.{id}] in ojgrade.toml"))));
            }
            if *row != (LanguageTable { time_factor: row.time_factor, ..LanguageTable::default() }) {
                let mut row = row.clone();
                self.file
                    .resolve_flags(id, &mut row)
                    .map_err(|error| within(error.within(format!("[language.{id}]"))))?;
                problem.assembly.languages.push((id.clone(), row));
                problem.origin.settings.insert("language", paths::file_name(self.file.path()));
            }
        }
        languages.of_problem(&problem.assembly).map(drop).map_err(within)
    }
}

/// The rows that give `--flag` to the languages of `programs`: to those that are compiled, if any is. Where no program
/// tells, they are C and C++.
pub(super) fn with_flags(
    flags: &[String],
    programs: &[PathBuf],
    languages: &Languages,
) -> BTreeMap<LanguageId, LanguageTable> {
    if flags.is_empty() {
        return BTreeMap::new();
    }
    let files = programs.iter().flat_map(|path| walk::files(path, None).unwrap_or_default());
    let mut meant: Vec<&Language> = files.filter_map(|file| languages.by_extension(&file)).collect();
    let is_compiled = |language: &&Language| !language.is_interpreted();
    if meant.iter().any(is_compiled) {
        meant.retain(is_compiled);
    }
    if meant.is_empty() {
        meant.extend(languages.flagged_by_default());
    }
    let ids = meant.iter().map(|language| language.id.clone());
    let row = LanguageTable { flags: Some(flags.to_vec()), ..LanguageTable::default() };
    ids.map(|id| (id, row.clone())).collect()
}

impl SettingsFile {
    /// The `written` flags, with what `change` makes of each flag's path that is relative to this file.
    pub fn with_paths(
        &self,
        family: &LanguageId,
        written: Vec<String>,
        mut change: impl FnMut(&str, &str) -> Result<String>,
    ) -> Result<Vec<String>> {
        if !crate::language::family(Some(family)).has_path_flags() {
            return Ok(written);
        }
        let (mut flags, mut words) = (Vec::new(), written.into_iter());
        while let Some(word) = words.next() {
            let Some((flag, joined)) = PATH_FLAGS.iter().find_map(|flag| Some((*flag, word.strip_prefix(flag)?)))
            else {
                flags.push(word);
                continue;
            };
            let value = if joined.is_empty() { words.next() } else { Some(joined.to_owned()) };
            let value = value.ok_or_else(|| Error::new(format!("`flags` ends with {flag}")).fix("add its path"))?;
            let is_absent = !self.resolve(Path::new(&value)).exists();
            // The compiler finds `-include stdio.h` by itself, and `-include-runtime` is Kotlin's.
            if is_absent && (flag == "-include" || value.starts_with('/') || value.contains('=')) {
                flags.extend([word.clone()].into_iter().chain(joined.is_empty().then_some(value)));
            } else {
                flags.extend([flag.to_owned(), change(flag, &value)?]);
            }
        }
        Ok(flags)
    }

    /// Makes the paths in the row's `flags` absolute, and notes what they let a build see.
    pub fn resolve_flags(&self, id: &LanguageId, row: &mut LanguageTable) -> Result<()> {
        let Some(written) = row.flags.take() else { return Ok(()) };
        let family = row.family.clone().unwrap_or_else(|| id.clone());
        let flags = self.with_paths(&family, written, |flag, value| {
            let path = paths::absolute(&self.existing("flags", Path::new(value))?);
            if flag != "-L" {
                row.headers.push(path.clone());
            } else if !path.starts_with("/usr") {
                let is_shared = |file: &PathBuf| paths::file_name(file).split('.').skip(1).any(|part| part == "so");
                let is_library =
                    |file: &PathBuf| is_shared(file) || ["a", "rlib"].contains(&paths::extension(file).as_str());
                let libraries: Vec<PathBuf> = walk::children(&path)?.into_iter().filter(is_library).collect();
                if libraries.iter().any(is_shared) {
                    let search = row.environment.get_or_insert_default().entry("LD_LIBRARY_PATH".to_owned());
                    let folder = path.to_string_lossy();
                    search.and_modify(|list| *list = format!("{list}:{folder}")).or_insert_with(|| folder.into_owned());
                }
                row.libraries.extend(libraries);
            }
            Ok(path.to_string_lossy().into_owned())
        })?;
        row.flags = Some(flags);
        Ok(())
    }
}

/// The sandbox hides a problem's folder. Of a folder in it that `flags` names, a build gets only the headers, and none
/// that is a case's, a suite's or a solver's.
pub fn narrow_headers(problem: &mut Problem) -> Result<()> {
    if problem.assembly.languages.is_empty() {
        return Ok(());
    }
    let of_cases = problem.cases.iter().flat_map(|case| {
        let named = case.particulars().files.iter().chain(&case.particulars().written);
        named.map(|file| &file.path).chain([&case.input]).chain(&case.answer)
    });
    let of_suites = problem.suites.iter().flat_map(|suite| &suite.files).map(|file| &file.path);
    let of_solvers = problem.solvers.iter().map(|solver| &solver.program.path);
    let private: Vec<PathBuf> = of_cases.chain(of_suites).chain(of_solvers).map(|path| paths::absolute(path)).collect();
    let is_public = |file: &PathBuf| {
        HEADER_ENDINGS.contains(&paths::extension(file).as_str()) && !private.iter().any(|path| file.starts_with(path))
    };
    let home = paths::absolute(&problem.origin.folder);
    for (_, row) in &mut problem.assembly.languages {
        let folders: Vec<PathBuf> =
            row.headers.extract_if(.., |path| path.starts_with(&home) && path.is_dir()).collect();
        for folder in folders {
            row.headers.extend(walk::files(&folder, None)?.into_iter().filter(is_public));
        }
    }
    Ok(())
}
