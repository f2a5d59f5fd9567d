//! Brightspace: `USER-ASSIGNMENT - Full Name - Sep 24, 2024 926 PM`, as a folder or in front of each file's name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Reading;
use crate::files::paths;
use crate::files::text::pattern;
use crate::intake::IdKind;
use crate::intake::item::{Content, Item};
use crate::model::Result;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub(super) fn read(entries: &[PathBuf]) -> Result<Reading> {
    let found: Vec<(Item, String)> = entries.iter().filter_map(|entry| item(entry)).collect();
    // The order of the two numbers is not documented. The assignment's is the one that different students share.
    let firsts: HashSet<_> = found.iter().map(|(item, _)| &item.author.id).collect();
    let names: HashSet<_> = found.iter().map(|(item, _)| &item.author.name).collect();
    let swapped = firsts.len() == 1 && names.len() > 1;
    let items = found.into_iter().map(|(mut item, second)| {
        if swapped {
            item.author.id = second;
        }
        item
    });
    let records = entries.iter().filter(|entry| entry.ends_with("index.html")).cloned().collect();
    Ok(Reading { items: items.collect(), records })
}

/// With the second number.
fn item(path: &Path) -> Option<(Item, String)> {
    let name = paths::file_name(path).replace(['\u{202f}', '\u{a0}'], " ");
    let found =
        pattern!(r"^(\d+)-(\d+) - (.+?) - (\w+\.? \w+),? (\d{4}) (\d{1,2})[:_]?(\d\d)(?: ([AP])M)?(?: - (.+))?$")
            .captures(&name)?;
    let day = found[4].split(' ').find_map(|word| word.parse::<u8>().ok())?;
    let month = MONTHS.iter().position(|month| found[4].contains(month))? + 1;
    let hour: u8 = found[6].parse().ok()?;
    let hour = found.get(8).map_or(hour, |half| hour % 12 + if half.as_str() == "P" { 12 } else { 0 });

    let content = Content::of(path, found.get(9).map(|file| file.as_str()))?;
    let mut item = Item::new(path, found[1].to_owned(), IdKind::Opaque, content);
    let (numbers, words): (Vec<&str>, Vec<&str>) =
        found[3].split(" - ").partition(|field| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit()));
    item.author.name = Some(words.join(" - ")).filter(|name| !name.is_empty());
    item.other_ids = numbers.into_iter().map(str::to_owned).collect();
    item.attempt = Some(format!("{}-{month:02}-{day:02} {hour:02}:{}", &found[5], &found[7]));
    Some((item, found[2].to_owned()))
}
