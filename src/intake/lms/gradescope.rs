//! Gradescope: a folder for each submission, and one file that says whose each is.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::files::{paths, text};
use crate::intake::dates;
use crate::intake::item::{Content, Item, Reading};
use crate::intake::upload::IdKind;
use crate::model::{Error, Result, listed};

const METADATA: &str = "submission_metadata.yml";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(rename = ":submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

impl Submitter {
    fn ids(&self) -> impl Iterator<Item = &String> {
        self.sid.iter().chain(&self.email).filter(|id| !id.is_empty())
    }
}

pub(super) fn read(entries: &[PathBuf]) -> Result<Reading> {
    let Some(metadata) = entries.iter().find(|entry| entry.ends_with(METADATA)) else { return Ok(Reading::default()) };
    let (mut records, whole) = (HashMap::<String, Record>::new(), text::read(metadata)?);
    let times = times(&whole);
    for part in submitters_only(&whole) {
        let unreadable = |error| Error::at(metadata, error).fix("export the submissions again");
        records.extend(serde_saphyr::from_str::<HashMap<String, Record>>(&part).map_err(unreadable)?);
    }
    // Students type their own numbers, so two may have the same one.
    let mut owners: HashMap<&String, Vec<&Option<String>>> = HashMap::new();
    for submitter in records.values().flat_map(|record| &record.submitters) {
        submitter.sid.iter().for_each(|sid| owners.entry(sid).or_default().push(&submitter.email));
    }
    let is_own = |id: &&String| owners.get(*id).is_none_or(|emails| emails.iter().all(|email| *email == emails[0]));

    let mut reading = Reading { items: Vec::new(), records: vec![metadata.clone()] };
    for entry in entries {
        let name = paths::file_name(entry);
        let group = records.get(&name).map_or(&[][..], |record| &record.submitters);
        for submitter in group {
            let mut ids = submitter.ids().filter(is_own).cloned();
            let (id, kind) = ids.next().map_or((name.clone(), IdKind::Opaque), |id| (id, IdKind::Known));
            let content = if entry.is_dir() { Content::Folder } else { Content::File(name.clone()) };
            let mut item = Item::new(entry, id, kind, content);
            (item.author.name, item.other_ids) = (submitter.name.clone(), ids.collect());
            let stated = times.get(name.as_str());
            item.author.submitted = stated.and_then(|stated| dates::read(stated));
            item.author.unreadable.submitted = stated.filter(|_| item.author.submitted.is_none()).cloned();
            if group.len() > 1 {
                let members = listed(group.iter().filter_map(|member| member.ids().next()), 10);
                item.author.notes.push(format!("group work of {members}"));
            }
            reading.items.push(item);
        }
    }
    Ok(reading)
}

/// A small document for each submission. The whole file holds every result of every attempt, which in a large class
/// is more than a YAML reader takes.
fn submitters_only(metadata: &str) -> Vec<String> {
    let (mut parts, mut key, mut wanted) = (Vec::<String>::new(), "", false);
    for line in metadata.lines().filter(|line| !line.trim().is_empty()) {
        if !line.starts_with(' ') {
            (key, wanted) = (line, false);
        } else if line.starts_with("  :") {
            wanted = line.starts_with("  :submitters:");
            parts.extend(wanted.then(|| key.to_owned()));
        }
        if let Some(part) = parts.last_mut().filter(|_| wanted) {
            part.extend(["\n", line]);
        }
    }
    parts
}

/// When each submission was made. Ruby writes a time on its key's line, or as an object with `utc` below it.
fn times(metadata: &str) -> HashMap<&str, String> {
    let (mut times, mut key, mut wanted) = (HashMap::new(), "", false);
    for line in metadata.lines() {
        if !line.starts_with(' ') {
            (key, wanted) = (line.trim_end().trim_end_matches(':'), false);
        } else if line.starts_with("  :") {
            wanted = line.starts_with("  :created_at:");
        }
        let stated =
            wanted.then(|| text::pattern!(r#"^(?:  :created_at|    utc): (?:&\w+ )?['"]?([^'"]+)"#).captures(line));
        times.extend(stated.flatten().map(|stated| (key, stated[1].to_owned())));
    }
    times
}
