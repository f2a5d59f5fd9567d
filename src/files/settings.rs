//! Reads a TOML or YAML file into a typed value, with errors that name the line and the fix.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{paths, text, toml_slips};
use crate::model::{Error, Result, Size};

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = text::read(path)?;
    toml::from_str(&text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let number = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(number).unwrap_or_default().trim();
        let (cause, fix) = toml_slips::advise::<T>(path, error.message(), line);
        let quoted = text::clip(line.as_bytes(), 100);
        Error::at(path, format!("line {}: {cause}\n  {} | {quoted}", number + 1, number + 1)).fix(fix)
    })
}

/// Refuses a file among `files` that was meant to be `wanted`, but has capitals or an editor's `.txt` in its name.
/// Passing it over would grade under other settings than the teacher wrote.
pub fn refuse_misnamed(wanted: &Path, files: &[PathBuf]) -> Result<()> {
    let name = paths::file_name(wanted);
    let is_meant = |file: &&PathBuf| {
        file.file_name().is_some_and(|its| its.len() >= name.len())
            && paths::file_name(file).to_lowercase().trim_end_matches(".txt") == name
            && file.parent() == wanted.parent()
    };
    match files.iter().find(is_meant).filter(|_| wanted.symlink_metadata().is_err()) {
        Some(file) => Err(Error::at(file, "is not read under this name").fix(format!("rename it to {name}"))),
        None => Ok(()),
    }
}

/// The largest YAML or XML file that is read.
const LARGEST: Size = Size::mib(64);

/// The text of a package's YAML or XML file.
pub fn read_bounded(path: &Path) -> Result<String> {
    if path.metadata().is_ok_and(|file| file.len() > LARGEST.0) {
        return Err(Error::at(path, format!("is larger than the limit of {LARGEST} for settings")));
    }
    text::read(path)
}

/// An empty file is the default value. The parser's own budget refuses aliases that expand without bound.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse_yaml(path, &read_bounded(path)?)
}

/// The same, for the text of the file at `path`.
pub fn parse_yaml<T: DeserializeOwned + Default>(path: &Path, text: &str) -> Result<T> {
    let value: Result<Option<T>, _> = serde_saphyr::from_str(text);
    value.map(Option::unwrap_or_default).map_err(|error| Error::at(path, error).fix("correct the YAML there"))
}
