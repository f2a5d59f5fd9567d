//! Moodle: `Full Name_N_assignsubmission_file`, as a folder or in front of each file's name.

use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::files::text::pattern;
use crate::intake::item::{Content, Item, Reading};
use crate::intake::upload::IdKind;
use crate::model::{MoodleNumber, Result};

pub(super) fn read(entries: &[PathBuf]) -> Result<Reading> {
    Ok(entries.iter().filter_map(|entry| item(entry)).collect())
}

fn item(path: &Path) -> Option<Item> {
    let name = paths::file_name(path);
    let found = pattern!(r"^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$").captures(&name)?;
    let content = Content::of(path, found.get(3).map(|file| file.as_str()))?;
    // Students in no group share a folder without a number.
    let (id, kind) = found.get(2).map_or((&found[1], IdKind::Opaque), |number| (number.as_str(), IdKind::Moodle));
    let mut item = Item::new(path, id.to_owned(), kind, content);
    item.author.name = Some(found[1].to_owned());
    item.author.moodle_number =
        found.get(2).and_then(|number| number.as_str().parse().ok()).map(MoodleNumber::Download);
    Some(item)
}
