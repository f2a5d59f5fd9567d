//! `extend`: a course's ojgrade.toml under a lab's.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::settings::{PATH_FLAGS, SettingsFile};
use crate::files::{paths, settings};
use crate::model::{Error, Result};

/// These belong to one lab.
const NEVER_TAKEN: [(&str, &str); 2] = [("class", "marks"), ("late", "due")];

/// The keys that hold paths. Any entry of an array, and with `*` any key, is on the way.
#[rustfmt::skip]
const PATHS: [&str; 15] = [
    "testcase_ac",
    "class.roster", "class.starter", "defaults.reference", "defaults.grammar", "defaults.validator", "defaults.generator",
    "defaults.provide", "defaults.libraries", "defaults.setup", "defaults.compare.checker", "defaults.compare.interactor",
    "defaults.case.files", "defaults.case.expect_files.*", "defaults.suite.files",
];
const FLAGS: [&str; 2] = ["language.*.flags", "defaults.language.*.flags"];

/// The settings of a file with all that it extends, as if they were written in it. `read` gains each of the files.
pub fn merged<T: DeserializeOwned>(file: &Path, read: &mut Vec<PathBuf>) -> Result<T> {
    let own = settings::read_toml(file)?;
    if !settings::read_toml::<Table>(file)?.contains_key("extend") {
        return Ok(own);
    }
    table::<T>(file, read)?.try_into().map_err(|error| Error::at(file, format!("with what it extends: {error}")))
}

fn table<T: DeserializeOwned>(file: &Path, read: &mut Vec<PathBuf>) -> Result<Table> {
    // Only the typed reading can name the line of a mistake.
    settings::read_toml::<T>(file)?;
    let mut own: Table = settings::read_toml(file)?;
    let Some(Value::String(named)) = own.remove("extend") else { return Ok(own) };
    let course = SettingsFile(file.to_owned()).existing_file("extend", Path::new(&named));
    let course = course.map_err(|error| error.within(file.display()))?;
    if read.iter().any(|known| paths::resolved(known) == paths::resolved(&course)) {
        return Err(Error::at(file, "`extend` leads in a circle").fix("remove it from the course's file"));
    }
    read.push(course.clone());
    let mut below = table::<T>(&course, read)?;
    below.remove("override");
    for (table, key) in NEVER_TAKEN {
        below.get_mut(table).and_then(Value::as_table_mut).map(|table| table.remove(key));
    }
    let mut below = Value::Table(below);
    rebase(&mut below, Path::new(&named).parent().unwrap_or(Path::new("")), paths::folder_of(&course));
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

/// Makes the paths start from the folder from which `way` leads to `home`, that of their file.
fn rebase(settings: &mut Value, way: &Path, home: &Path) {
    let moved = |path: &str| way.join(path).to_string_lossy().into_owned();
    for keys in PATHS {
        each_text(settings, keys, &mut |path| *path = moved(path.trim_start_matches("./")));
    }
    // Globs are matched against whole paths, where `..` does not lead back.
    each_text(settings, "exclude", &mut |glob| {
        *glob =
            format!("{}/{}", globset::escape(&paths::readable(paths::absolute(home))), glob.trim_start_matches("./"));
    });
    for keys in FLAGS {
        let mut is_path = false;
        each_text(settings, keys, &mut |word| {
            let split = PATH_FLAGS.iter().find_map(|flag| Some((*flag, word.strip_prefix(flag)?)));
            // What is not there, such as the header of `-include stdio.h`, is for the compiler to find.
            *word = match (std::mem::replace(&mut is_path, split.is_some_and(|(_, path)| path.is_empty())), split) {
                (true, _) if home.join(&word).exists() => moved(word),
                (false, Some((flag, path))) if !path.is_empty() && home.join(path).exists() => {
                    format!("{flag}{}", moved(path))
                }
                _ => return,
            };
        });
    }
}

fn each_text(value: &mut Value, keys: &str, change: &mut dyn FnMut(&mut String)) {
    let (first, rest) = keys.split_once('.').unwrap_or((keys, ""));
    match value {
        Value::String(text) if keys.is_empty() => change(text),
        Value::Array(entries) => entries.iter_mut().for_each(|entry| each_text(entry, keys, change)),
        Value::Table(table) => {
            let inner = table.iter_mut().filter(|(key, _)| first == "*" || *key == first);
            inner.for_each(|(_, value)| each_text(value, rest, change));
        }
        _ => {}
    }
}
