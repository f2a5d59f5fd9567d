//! Reads a TOML or YAML file into a typed value, with errors that name the line and the fix.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{paths, text};
use crate::model::{Error, Result, Size, closest};

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = text::read(path)?;
    toml::from_str(&text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let number = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(number).unwrap_or_default().trim();
        let (cause, fix) = advise(error.message(), line);
        let fix = right_place::<T>(error.message(), line).unwrap_or(fix);
        let quoted = text::clip(line.as_bytes(), 100);
        Error::at(path, format!("line {}: {cause}\n  {} | {quoted}", number + 1, number + 1)).fix(fix)
    })
}

/// Where a line belongs, if its key is unknown only in the table that it stands in.
fn right_place<T: DeserializeOwned>(message: &str, line: &str) -> Option<String> {
    let fits = |heading: &&str| toml::from_str::<T>(&format!("{heading}\n{line}")).is_ok();
    let is_unknown_key = message.starts_with("unknown field") && !line.starts_with('[');
    let heading =
        ["", "[compare]", "[defaults]", "[defaults.compare]"].into_iter().filter(|_| is_unknown_key).find(fits)?;
    Some(match heading {
        "" => "this key belongs at the top of the file; move it above the first [table]".to_owned(),
        _ => format!("this key belongs below a line that says {heading}"),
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

fn advise(message: &str, line: &str) -> (String, String) {
    // Serde lists the word that it met and then the words that it knows, each in backticks.
    let mut words = message.split('`').skip(1).step_by(2);
    for (prefix, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
        if message.starts_with(prefix) {
            let (word, known) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
            let fix = match closest(word, known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("use one of {}", known.join(", ")),
            };
            return (format!("unknown {noun} `{word}`"), fix);
        }
    }
    let fix = if line.contains(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones"
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}', '\u{feff}']) {
        "the line holds an invisible character, such as a no-break space; type it again"
    } else {
        "correct that line; text and amounts with a unit go in double quotes"
    };
    (message.trim().replace('\n', "; "), fix.to_owned())
}
