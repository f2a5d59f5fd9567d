//! The downloads of learning management systems. A new one is a file here and a row in [`READERS`].

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::HashSet;
use std::path::PathBuf;

use super::item::{Item, Reading};
use crate::model::Result;

/// Says what it can of the entries at the top of a download.
type Reader = fn(&[PathBuf]) -> Result<Reading>;

/// Canvas comes last, since its names are the least distinctive.
const READERS: [Reader; 5] = [gradescope::read, moodle::read, blackboard::read, brightspace::read, canvas::read];

/// The work, and the entries that are left over, if some LMS accounts for at least half of the entries.
pub fn read(entries: &[PathBuf]) -> Result<Option<(Vec<Item>, Vec<PathBuf>)>> {
    for reader in READERS {
        let Reading { items, records } = reader(entries)?;
        let known: HashSet<&PathBuf> = items.iter().map(|item| &item.path).chain(&records).collect();
        let rest: Vec<PathBuf> = entries.iter().filter(|entry| !known.contains(entry)).cloned().collect();
        if !items.is_empty() && rest.len() * 2 <= entries.len() {
            return Ok(Some((items, rest)));
        }
    }
    Ok(None)
}
