//! Which language a program is in, where nothing prescribes it.

use std::fs;
use std::path::Path;

use crate::files::text;
use crate::model::{Error, NamedFile, listed};
use crate::toolchain::{Language, Languages};

/// The language with the most files. An executable counts only where there is no source.
pub(super) fn language_of<'a>(files: &[NamedFile], languages: &'a Languages) -> Option<&'a Language> {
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

pub(super) fn unknown_language(path: &Path, is_folder: bool, languages: &Languages) -> Error {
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
