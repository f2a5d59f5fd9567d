//! The manual says what the product does: its transcripts, its recipes, its reference, its TOML and its links.

mod links;
mod recipes;
mod reference;
mod transcripts;

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::lab::CHECKOUT;

/// The files of these folders and files of the checkout, by their paths in it.
fn files(tops: &[&str]) -> Vec<PathBuf> {
    let entries = tops.iter().flat_map(|top| walkdir::WalkDir::new(Path::new(CHECKOUT).join(top)).sort_by_file_name());
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(CHECKOUT).unwrap().to_owned()).collect()
}

fn read(file: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&std::fs::read(Path::new(CHECKOUT).join(file)).unwrap()).into_owned()
}

fn pages() -> impl Iterator<Item = PathBuf> {
    files(&["README.md", "docs"]).into_iter().filter(|file| file.extension() == Some("md".as_ref()))
}

/// Matches a fenced block. Its groups are the language, the rest of the first line, and the content.
fn fence() -> Regex {
    Regex::new(r"(?ms)^```(\w*) ?([^\n]*)\n(.*?)^```\n").unwrap()
}
