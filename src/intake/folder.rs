//! A plain class: one subfolder, archive, file or git clone for each student.

use std::path::{Path, PathBuf};

use super::item::{Content, Item, shared_prefix};
use super::upload::IdKind;
use crate::discover::Discovery;
use crate::files::{archive, paths};

pub fn is_clone(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

pub fn items(entries: &[PathBuf], discovery: &Discovery) -> Vec<Item> {
    // GitHub Classroom names a repository `ASSIGNMENT-USER`. One name alone does not tell where the user's starts.
    let clones: Vec<String> =
        entries.iter().filter(|entry| is_clone(entry)).map(|clone| paths::file_name(clone)).collect();
    let assignment = if clones.len() > 1 { shared_prefix(clones.iter().map(String::as_str), '-') } else { "" };
    let item = |entry: &PathBuf| {
        let name = paths::file_name(entry);
        if !entry.is_dir() {
            let stem = archive::stem(entry).unwrap_or_else(|| paths::stem(entry));
            let id = discovery.matcher.without_problem(&stem).unwrap_or(stem);
            return Item::new(entry, id, IdKind::Chosen, Content::File(name));
        }
        let prefix = if is_clone(entry) { assignment } else { "" };
        let mut item = Item::new(entry, name[prefix.len()..].to_owned(), IdKind::Chosen, Content::Folder);
        // The users' own names may all start alike, too.
        item.other_ids = prefix.rmatch_indices('-').skip(1).map(|(at, _)| name[at + 1..].to_owned()).collect();
        item.other_ids.extend((!prefix.is_empty()).then_some(name));
        item
    };
    entries.iter().map(item).collect()
}
