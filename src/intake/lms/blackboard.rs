//! Blackboard: `ASSIGNMENT_USERNAME_attempt_TIMESTAMP_ORIGINAL`, with a receipt for each attempt.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::files::text::pattern;
use crate::files::{paths, settings};
use crate::intake::dates;
use crate::intake::item::{Content, Item, Reading, shared_prefix};
use crate::intake::upload::IdKind;
use crate::model::{Moment, Result};

struct Entry<'a> {
    path: &'a Path,
    /// The assignment and the user, either of which may hold underscores.
    head: String,
    time: String,
    /// A receipt has none.
    file: Option<String>,
}

/// What the receipts tell.
#[derive(Default)]
struct Receipts {
    /// The user name and the full name, by head.
    users: HashMap<String, (String, String)>,
    /// The name that a file was uploaded under, by its name in the download.
    originals: HashMap<String, String>,
    /// When each attempt was submitted, by head and time. A draft's name may have the time when it was begun.
    submitted: HashMap<(String, String), Moment>,
}

pub(super) fn read(entries: &[PathBuf]) -> Result<Reading> {
    let entries: Vec<Entry> = entries.iter().filter_map(|path| entry(path)).collect();
    let mut receipts = Receipts::default();
    entries.iter().filter(|entry| entry.file.is_none()).for_each(|entry| receipts.add(entry));
    let assignment = shared_prefix(entries.iter().map(|entry| entry.head.as_str()), '_');
    let item = |entry: &Entry| {
        let user = receipts.users.get(&entry.head);
        let id = user.map_or(&entry.head[assignment.len()..], |(id, _)| id);
        let original = receipts.originals.get(&paths::file_name(entry.path)).or(entry.file.as_ref());
        let content = original.cloned().map_or(Content::Receipt, Content::File);
        let mut item = Item::new(entry.path, id.to_owned(), IdKind::Known, content);
        (item.author.name, item.attempt) = (user.map(|(_, name)| name.clone()), Some(entry.time.clone()));
        // A group's work has the group's name in place of a user's, and nothing tells where that starts.
        item.group_names = entry.head.match_indices('_').map(|(at, _)| entry.head[at + 1..].to_owned()).collect();
        item.group_names.retain(|name| name.len() >= id.len());
        let stated = receipts.submitted.get(&(entry.head.clone(), entry.time.clone()));
        item.author.submitted = stated.copied().or_else(|| dates::read(&entry.time));
        item
    };
    Ok(entries.iter().map(item).collect())
}

fn entry(path: &Path) -> Option<Entry<'_>> {
    let name = paths::file_name(path);
    let found = pattern!(r"^(.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:\.txt|_(.+))$").captures(&name)?;
    let time = format!("{} {}", &found[2], found[3].replace('-', ":"));
    Some(Entry { path, head: found[1].to_owned(), time, file: found.get(4).map(|file| file.as_str().to_owned()) })
}

impl Receipts {
    /// A receipt also holds the student's own words, so it is believed only about that student's files.
    fn add(&mut self, receipt: &Entry) {
        let text = paths::readable(settings::read_bounded(receipt.path).unwrap_or_default());
        let user = pattern!(r"^Name: (.*) \((.+)\)").captures(&text);
        if let Some(user) = user.filter(|user| receipt.head.ends_with(&format!("_{}", &user[2]))) {
            self.users.insert(receipt.head.clone(), (user[2].to_owned(), user[1].to_owned()));
        }
        let stated =
            pattern!(r"^Name: .*\nAssignment: .*\nDate Submitted: (.*?)((?: [A-Z]{3,5})?)\s*(?:\n|$)").captures(&text);
        // The zone that it names is that of all the times in the download's names.
        let read = |stated: regex::Captures<'_>| {
            dates::read(&format!("{}{}", &stated[1], &stated[2])).or_else(|| dates::read(&stated[1]))
        };
        if let Some(time) = stated.and_then(read) {
            self.submitted.insert((receipt.head.clone(), receipt.time.clone()), time);
        }
        for pair in pattern!(r"\tOriginal filename: ([^/\r\n]+)\s+Filename: ([^\r\n]+)").captures_iter(&text) {
            if pair[2].starts_with(&paths::stem(receipt.path)) && paths::stays_inside(Path::new(&pair[1])) {
                self.originals.insert(pair[2].to_owned(), pair[1].to_owned());
            }
        }
    }
}
