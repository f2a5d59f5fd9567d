//! `extend`: a course's ojgrade.toml under a lab's.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::settings::SettingsFile;
use super::tools;
use crate::files::{paths, settings};
use crate::model::{Error, LanguageId, Result};

/// These belong to one lab.
const NEVER_TAKEN: [(&str, &str); 2] = [("class", "marks"), ("late", "due")];

/// The keys that hold paths. Any entry of an array, and with `*` any key, is on the way. A test holds them to the schema.
#[rustfmt::skip]
pub(super) const PATHS: [&str; 16] = [
    "testcase_ac", "language.*.paths",
    "class.roster", "class.starter", "defaults.reference", "defaults.grammar", "defaults.validator", "defaults.generator",
    "defaults.provide", "defaults.libraries", "defaults.setup", CHECKER, "defaults.compare.interactor",
    "defaults.case.files", "defaults.case.expect_files.*", "defaults.suite.files",
];
const CHECKER: &str = "defaults.compare.checker";
/// The tables of languages, whose `flags` hold paths among other words.
const LANGUAGES: [&str; 2] = ["language", "defaults.language"];

/// The files that a file takes settings from.
#[derive(Default)]
pub struct Extended {
    /// The nearest first.
    pub files: Vec<PathBuf>,
    /// The one whose `exclude` counts. Globs cannot be made to start from another folder, as paths can.
    pub excluding: Option<PathBuf>,
}

/// The settings of a file with all that it extends, as if they were written in it.
pub fn merged<T: DeserializeOwned>(file: &Path) -> Result<(T, Extended)> {
    let mut extended = Extended::default();
    let settings = table::<T>(file, &mut extended)?.try_into();
    Ok((settings.map_err(|error| Error::at(file, format!("with what it extends: {error}")))?, extended))
}

fn table<T: DeserializeOwned>(file: &Path, extended: &mut Extended) -> Result<Table> {
    let mut own: Table = settings::read_toml(file)?;
    if own.contains_key("exclude") {
        extended.excluding.get_or_insert_with(|| file.to_owned());
    }
    let Some(Value::String(named)) = own.remove("extend") else { return Ok(own) };
    let course = SettingsFile(file.to_owned()).existing_file("extend", Path::new(&named));
    let course = course.map_err(|error| error.within(file.display()))?;
    if extended.files.iter().any(|known| paths::resolved(known) == paths::resolved(&course)) {
        return Err(Error::at(file, "`extend` leads in a circle").fix("remove it from the course's file"));
    }
    extended.files.push(course.clone());
    // Only the typed reading can name the line of a mistake.
    settings::read_toml::<T>(&course)?;
    let mut below = table::<T>(&course, extended)?;
    below.remove("override");
    for (table, key) in NEVER_TAKEN {
        below.get_mut(table).and_then(Value::as_table_mut).map(|table| table.remove(key));
    }
    let mut below = Value::Table(below);
    rebase(&mut below, Path::new(&named).parent().unwrap_or(Path::new("")), &SettingsFile(course));
    let Value::Table(mut below) = below else { return Ok(own) };
    merge(&mut below, own);
    Ok(below)
}

fn merge(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Table(below)), Value::Table(above)) => merge(below, above),
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

/// Makes the paths start from the folder from which `way` leads to that of their `file`.
fn rebase(settings: &mut Value, way: &Path, file: &SettingsFile) {
    let moved = |path: &str| way.join(path).to_string_lossy().into_owned();
    for keys in PATHS {
        each(settings, keys, &mut |value| match value {
            Value::String(name) if keys == CHECKER && tools::built_in(Path::new(name), &[]).is_some() => {}
            Value::String(path) => *path = moved(path),
            Value::Integer(name) => *value = moved(&name.to_string()).into(),
            _ => {}
        });
    }
    for keys in LANGUAGES {
        each(settings, keys, &mut |languages| {
            for (id, row) in languages.as_table_mut().into_iter().flatten() {
                let family = LanguageId::from(row.get("family").and_then(Value::as_str).unwrap_or(id));
                let Some(flags) = row.get_mut("flags") else { continue };
                let words = flags.clone().try_into().unwrap_or_default();
                // What is wrong with them is reported if they still count after the merging.
                if let Ok(words) = file.with_paths(&family, words, |_, path| Ok(moved(path))) {
                    *flags = words.into();
                }
            }
        });
    }
}

fn each(value: &mut Value, keys: &str, change: &mut dyn FnMut(&mut Value)) {
    let (first, rest) = keys.split_once('.').unwrap_or((keys, ""));
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| each(entry, keys, change)),
        _ if keys.is_empty() => change(value),
        Value::Table(table) => {
            let inner = table.iter_mut().filter(|(key, _)| first == "*" || *key == first);
            inner.for_each(|(_, value)| each(value, rest, change));
        }
        _ => {}
    }
}
