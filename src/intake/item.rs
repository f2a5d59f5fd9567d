//! What a download's names tell of each entry at its top.

use std::path::{Path, PathBuf};

use super::upload::IdKind;
use crate::model::Author;

/// A file or folder at the top of a download, and whose it is.
pub struct Item {
    pub path: PathBuf,
    pub author: Author,
    pub id_kind: IdKind,
    pub other_ids: Vec<String>,
    /// The parts of its name that may be a group's name, the likeliest first.
    pub group_names: Vec<String>,
    pub content: Content,
    /// The file's name without a number that the LMS may have added.
    pub probable_name: Option<String>,
    /// When it was handed in, written so that later sorts after earlier.
    pub attempt: Option<String>,
    /// Orders the files of one attempt.
    pub serial: u64,
    /// In a quiz, whose questions' files never replace each other.
    pub question: Option<String>,
}

pub enum Content {
    /// With the name that the student gave it.
    File(String),
    Folder,
    /// The LMS's word that there was an attempt.
    Receipt,
}

impl Content {
    /// A folder, or a file that has a name after the LMS's prefix.
    pub fn of(path: &Path, name: Option<&str>) -> Option<Self> {
        if path.is_dir() {
            Some(Self::Folder)
        } else {
            name.filter(|name| !name.is_empty()).map(|name| Self::File(name.to_owned()))
        }
    }
}

impl Item {
    pub fn new(path: &Path, id: String, id_kind: IdKind, content: Content) -> Self {
        let (path, author) = (path.to_owned(), Author { id, ..Author::default() });
        Self {
            path,
            author,
            id_kind,
            other_ids: Vec::new(),
            group_names: Vec::new(),
            content,
            probable_name: None,
            attempt: None,
            serial: 0,
            question: None,
        }
    }
}

/// The longest start of all the names that ends in `separator` and leaves something of each.
pub fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str>, separator: char) -> &'a str {
    let shorten = |text: &'a str| text.trim_end_matches(separator).trim_end_matches(|c| c != separator);
    let first = shorten(names.next().unwrap_or_default());
    names.fold(first, |mut prefix, name| {
        while !prefix.is_empty() && (!name.starts_with(prefix) || name == prefix) {
            prefix = shorten(prefix);
        }
        prefix
    })
}

/// What one LMS makes of the entries at the top of a download.
#[derive(Default)]
pub struct Reading {
    pub items: Vec<Item>,
    /// What the LMS wrote itself, which is nobody's work.
    pub records: Vec<PathBuf>,
}

impl FromIterator<Item> for Reading {
    fn from_iter<T: IntoIterator<Item = Item>>(items: T) -> Self {
        Self { items: items.into_iter().collect(), records: Vec::new() }
    }
}
