//! Brightspace: `USER-ASSIGNMENT - Full Name - Sep 24, 2024 926 PM`, as a folder or in front of each file's name.
//! Some sites have `USER-ASSIGNMENT - NUMBER_Full Name_Sep 24, 2024 926 PM_ORIGINAL`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;

use crate::files::paths;
use crate::files::text::pattern;
use crate::intake::dates;
use crate::intake::item::{Content, Item, Reading};
use crate::intake::upload::IdKind;
use crate::model::Result;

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
    let given = paths::file_name(path).replace(['\u{202f}', '\u{a0}'], " ");
    let found =
        pattern!(r"^(\d+)[\p{Pd}−](\d+) ?[\p{Pd}−] ?(.+?) ?[\p{Pd}−_] ?([^\W_]+\.? (?:de )?[^\W_]+)(?:,| de)? (\d{4}) (\d{1,2})[:_]?(\d\d)(?: ([AP]M))?(?: ?[\p{Pd}−_] ?(.+))?$")
            .captures(&given)?;
    let half = found.get(8).map_or("", |half| half.as_str());
    let time = time(&found[4], &format!("{}, {}:{} {half}", &found[5], &found[6], &found[7]))?;
    let content = Content::of(path, found.get(9).map(|file| file.as_str()))?;
    let mut item = Item::new(path, found[1].to_owned(), IdKind::Opaque, content);
    let has_underscores = given[found.get(3)?.end()..].starts_with('_');
    let fields: Vec<&str> = if has_underscores {
        found[3].split('_').collect()
    } else {
        pattern!(r" [\p{Pd}−] ").split(&found[3]).collect()
    };
    item.group_names = [&found[3]].iter().chain(&fields).map(|field| (*field).to_owned()).collect();
    let (numbers, words): (Vec<&str>, Vec<&str>) =
        fields.into_iter().partition(|field| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit()));
    item.author.name = Some(words.join(if has_underscores { " " } else { " - " })).filter(|name| !name.is_empty());
    item.other_ids = numbers.into_iter().map(str::to_owned).collect();
    item.author.submitted = Some(time.into());
    item.attempt = Some(time.strftime("%F %R").to_string());
    Some((item, found[2].to_owned()))
}

/// `rest` is the year and the clock. Only the English months are known when they are cut short.
fn time(month_and_day: &str, rest: &str) -> Option<DateTime> {
    let words = || month_and_day.split(' ');
    let short = || {
        let month = words().find_map(|word| word.get(..3).filter(|start| start.starts_with(char::is_alphabetic)))?;
        let day = words().find(|word| word.parse::<u8>().is_ok())?;
        let clock = if rest.ends_with('M') { "%I:%M %p" } else { "%H:%M" };
        DateTime::strptime(format!("%b %d %Y, {clock}"), format!("{month} {day} {}", rest.trim_end())).ok()
    };
    short().or_else(|| Some(dates::read(&format!("{month_and_day} {rest}"))?.clock))
}
