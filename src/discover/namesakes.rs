//! Folders of several solutions, each with cases under its own name: `a.cpp` with `a.in` or `a1.in`, `b.cpp` with `b.in`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::layout::NAMESAKES;
use super::naming::{self, Side};
use super::tree::{self, Found};
use crate::files::paths;

/// A problem for each name, if there are several and no input is left over. `files` lie directly in the folder.
pub fn split(folder: &Path, files: &[PathBuf]) -> Vec<Found> {
    let mut by_name: BTreeMap<String, Found> = BTreeMap::new();
    for source in files.iter().filter(|file| naming::is_solution(file)) {
        let new = || Found {
            name: String::new(),
            folder: folder.to_owned(),
            layout: &NAMESAKES,
            files: Vec::new(),
            sources: Vec::new(),
        };
        by_name.entry(paths::stem(source)).or_insert_with(new).sources.push(source.clone());
    }
    // Among a problem's cases, a source under an input's name is what made that input.
    if by_name.len() < 2 || tree::is_part(folder) {
        return Vec::new();
    }
    let cases = naming::case_files(folder, files);
    let is_answered = |name: &str| cases.iter().any(|(_, other)| other.side == Side::Answer && other.name == name);
    for (file, case) in cases.iter().filter(|(_, case)| !case.is_scratch()) {
        let owner = owners(&case.name).find(|name| by_name.contains_key(*name));
        match owner.and_then(|name| by_name.get_mut(name)) {
            Some(found) => found.files.push(file.to_path_buf()),
            None if case.side == Side::Input && is_answered(&case.name) => return Vec::new(),
            None => {}
        }
    }
    let has_input =
        |found: &Found| naming::case_files(folder, &found.files).iter().any(|(_, case)| case.side == Side::Input);
    Some(Vec::from_iter(by_name.into_values().filter(has_input))).filter(|all| all.len() > 1).unwrap_or_default()
}

/// The names of the sources that a case may belong to, likeliest first. `p12` is no case of `p1`, but `p1_2` is.
fn owners(case: &str) -> impl Iterator<Item = &str> {
    let unnumbered = case.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let shorter = unnumbered.strip_suffix(['_', '-', '.']).unwrap_or(unnumbered);
    [case].into_iter().chain((unnumbered != case).then_some(shorter))
}
