//! Canvas: `NAME[_LATE]_USERID_FILEID_ORIGINAL`, all in one folder, or for a quiz
//! `NAMEUSERID_question_QUESTIONID_FILEID_ORIGINAL`. A group's work has the group's name and one member's id.

use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::files::text::pattern;
use crate::intake::item::{Content, Item, Reading};
use crate::intake::upload::IdKind;
use crate::model::Result;

pub(super) fn read(entries: &[PathBuf]) -> Result<Reading> {
    Ok(entries.iter().filter(|entry| !entry.is_dir()).filter_map(|entry| item(entry)).collect())
}

fn item(path: &Path) -> Option<Item> {
    let name = paths::file_name(path);
    let anonymous = pattern!(r"^(?<late>LATE_|late_)?anon_(?<id>[[:alnum:]]{5})_(?<serial>\d+)_(?<file>.+)$");
    let named = pattern!(
        r"^(?<name>[^A-Z .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?:(?<serial>\d{3,})_(?<file>.+)|(?<page>(?:text|link)\.html))$"
    );
    let quiz = pattern!(r"^(?<name>[-_a-z0-9]*?)(?<id>\d+)_question_(?<question>\d+)_(?<serial>\d+)_(?<file>.+)$");
    // An assignment's file may be called `question_1_2_sum.c` too, after a file id that no name runs into.
    let in_quiz = quiz.captures(&name).filter(|found| !pattern!(r"_\d+_$").is_match(&found["name"]));
    let found = in_quiz.or_else(|| anonymous.captures(&name)).or_else(|| named.captures(&name))?;
    let part = |group| found.name(group).map(|part| part.as_str().to_owned());
    let kind = if part("name").is_some() { IdKind::Canvas } else { IdKind::Opaque };
    let file = part("file").or_else(|| part("page"))?;
    let mut item = Item::new(path, part("id")?, kind, Content::File(file.clone()));
    (item.author.name, item.author.late) =
        (part("name").filter(|name| !name.is_empty()), part("question").is_none().then(|| part("late").is_some()));
    item.question = part("question");
    item.serial = part("serial").and_then(|serial| serial.parse().ok()).unwrap_or_default();
    // Canvas numbers a name that is uploaded again, and a browser one that is downloaded again. The number goes in
    // front of all the endings, as in `my-1.add.h`, or of the last.
    let numbered = pattern!(
        r"^(.+?)(?: ?\(\d+\))?(?:-\d{1,2}|-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})?((?:\.[[:alpha:]][[:alnum:]]*)*\.[^.]+)?$"
    );
    item.probable_name = Some(numbered.replace(&file, "$1$2").into_owned());
    Some(item)
}
