//! Which language a program is in, where nothing prescribes it.

use std::fs;
use std::path::Path;

use super::folders::without_stale;
use crate::files::text;
use crate::language::{Language, Languages};
use crate::model::{Assembly, BuildError, Error, NamedFile, Neighbours, Program, listed};

/// `own` is the program's one file, or the files of its folder.
pub fn of<'a>(
    program: &Program,
    own: &[NamedFile],
    assembly: &Assembly,
    all: &'a Languages,
) -> Result<&'a Language, BuildError> {
    let found = match (&program.language, &program.neighbours) {
        (Some(id), _) => return all.get(id).map_err(BuildError::Unavailable),
        (_, Neighbours::Only(files)) if assembly.has_own_build() => {
            language_of(&without_stale(files), all).or(Some(all.executable()))
        }
        _ if assembly.has_own_build() => language_of(own, all).or(Some(all.executable())),
        // It may be a header that the provided code includes.
        _ => language_of(own, all)
            .or_else(|| language_of(&assembly.provided, all).filter(|it| own.iter().any(|file| it.uses(&file.name)))),
    };
    Ok(found.ok_or_else(|| unknown_language(&program.path, program.path.is_dir(), all))?)
}

/// The language with the most files. An executable counts only where there is no source.
fn language_of<'a>(files: &[NamedFile], languages: &'a Languages) -> Option<&'a Language> {
    let of_sources: Vec<&Language> = files.iter().filter_map(|file| languages.by_extension(&file.name)).collect();
    let most = of_sources
        .iter()
        .rev()
        .max_by_key(|language| of_sources.iter().filter(|other| other.id == language.id).count());
    let language = most.copied().or_else(|| files.iter().find_map(|file| languages.of_file(&file.path)))?;
    let other =
        |file: &NamedFile| language.rules().other_language(&file.name, &|| text::read(&file.path).unwrap_or_default());
    files.iter().find_map(other).and_then(|id| languages.get(&id.into()).ok()).or(Some(language))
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
