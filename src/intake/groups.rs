//! Gives a group's one upload to each of its members.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::headings;
use super::roster::{Roster, RosterKind};
use super::upload::{IdKind, Upload};
use crate::model::listed;

/// A group's name as it would stand in a download's names.
fn as_downloaded(name: &str, kind: IdKind) -> String {
    let name = name.to_lowercase();
    match kind {
        IdKind::Moodle | IdKind::Opaque => {
            let name = name.replace("amp;", "").replace('_', " ").replace(|c| "&<>\"`|':\\/*?".contains(c), "");
            name.trim().to_owned()
        }
        _ => name.replace(|c: char| !c.is_alphanumeric(), ""),
    }
}

/// The students of each name that a column holds.
fn groups_in(roster: &Roster, column: usize) -> BTreeMap<String, Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (place, student) in roster.students.iter().enumerate() {
        groups.entry(roster.cell(student.row, column)).or_default().push(place);
    }
    groups.retain(|name, _| name.contains(char::is_alphanumeric));
    groups
}

/// The groups that the roster names.
pub struct Groups(Vec<(String, Vec<usize>)>);

impl Groups {
    /// In a worksheet whose headings are unknown, the groups' column is the one that has the download's names.
    pub fn of(roster: &Roster, uploads: &[Upload]) -> Self {
        let in_column = |column| Self(groups_in(roster, column).into_iter().collect());
        let by_names = || {
            let RosterKind::Moodle { grade, .. } = roster.kind else { return None };
            let mut columns = (2..grade).rev().filter(|column| !roster.name_columns.contains(column)).map(in_column);
            columns.find(|groups| uploads.iter().any(|upload| !groups.named_by(upload).is_empty()))
        };
        roster.group_column.map(in_column).or_else(by_names).unwrap_or(Self(Vec::new()))
    }

    /// The members of each group whose name an upload bears.
    pub fn named_by(&self, upload: &Upload) -> Vec<&[usize]> {
        let name = if upload.id_kind == IdKind::Chosen { Some(&upload.author.id) } else { upload.author.name.as_ref() };
        let bearing = |name: &String| {
            let name = as_downloaded(name, upload.id_kind);
            let named = self.0.iter().filter(|(group, _)| as_downloaded(group, upload.id_kind) == name);
            named.map(|(_, members)| members.as_slice()).collect::<Vec<_>>()
        };
        name.into_iter().chain(&upload.group_names).map(bearing).find(|groups| !groups.is_empty()).unwrap_or_default()
    }

    /// The groups whose name none of the uploads bears.
    pub fn without(&self, uploads: &[Upload]) -> Self {
        let named: Vec<&[usize]> = uploads.iter().flat_map(|upload| self.named_by(upload)).collect();
        Self(self.0.iter().filter(|(_, members)| !named.contains(&members.as_slice())).cloned().collect())
    }

    /// Where one member handed in for all, gives the others that work. `enrolled` is in the roster's order.
    pub fn share(&self, enrolled: &mut [Upload], warnings: &mut Vec<String>) {
        let uploaders = |members: &[usize]| -> Vec<usize> {
            members.iter().copied().filter(|&place| !enrolled[place].is_empty()).collect()
        };
        let groups: Vec<_> = self.0.iter().map(|(name, members)| (name, members, uploaders(members))).collect();
        let having = |least| groups.iter().filter(|(.., uploaders)| uploaders.len() >= least).count();
        // Many rosters call a class's sections groups.
        let are_sections = having(2) * 2 > having(1);
        let mut unshared = Vec::new();
        for (name, members, uploaders) in &groups {
            let others: Vec<usize> = members.iter().copied().filter(|place| !uploaders.contains(place)).collect();
            match uploaders[..] {
                [] => {}
                _ if others.is_empty() => {}
                _ if are_sections => unshared.extend(others.iter().map(|&place| enrolled[place].author.id.clone())),
                [uploader] => {
                    let work = enrolled[uploader].clone();
                    others.iter().for_each(|&place| enrolled[place].take_over_shared(work.clone()));
                    join(enrolled, members);
                }
                _ => {
                    let ids = listed(uploaders.iter().map(|&place| &enrolled[place].author.id), 6);
                    let doubt =
                        format!("has work from each of {ids}, and the roster does not tell which is this student's");
                    others.iter().for_each(|&place| enrolled[place].broken.push((PathBuf::from(name), doubt.clone())));
                }
            }
        }
        if !unshared.is_empty() {
            warnings.push(format!(
                "most of the roster's groups handed in several uploads, so they are not taken for teams; nothing is from {}",
                listed(unshared, 10)
            ));
        }
    }
}

/// Notes who worked together. A time or a commit that the roster gives for one of them is the group's.
pub fn join(enrolled: &mut [Upload], members: &[usize]) {
    let note = format!("group work of {}", listed(members.iter().map(|&place| &enrolled[place].author.id), 10));
    let submitted = members.iter().filter_map(|&place| enrolled[place].author.submitted).max_by_key(|time| time.clock);
    let unreadable = members.iter().find_map(|&place| enrolled[place].author.unreadable.submitted.clone());
    let pin = members.iter().find_map(|&place| enrolled[place].pin.clone());
    for &place in members {
        let Upload { author, pin: own, .. } = &mut enrolled[place];
        *own = own.take().or(pin.clone());
        author.unreadable.submitted.clone_from(&unreadable);
        author.submitted = author.submitted.or(submitted);
        author.notes.extend((members.len() > 1).then(|| note.clone()));
    }
}

/// Whether an upload seems to bear a group's name. `listed_as` is the roster's name for the id that it carries.
pub fn seems_a_groups(upload: &Upload, listed_as: Option<&str>) -> bool {
    let name = match upload.id_kind {
        IdKind::Canvas | IdKind::Moodle => upload.author.name.as_ref(),
        IdKind::Known | IdKind::Opaque if listed_as.is_none() => {
            let names_a_group = |name: &String| headings::GROUP.iter().any(|word| headings::plain(name).contains(word));
            return upload.group_names.iter().any(names_a_group);
        }
        _ => None,
    };
    let Some(name) = name.map(|name| headings::plain(name)) else { return false };
    let Some(listed_as) = listed_as.filter(|_| upload.id_kind == IdKind::Canvas) else {
        return headings::GROUP.iter().any(|word| name.contains(word));
    };
    // Canvas runs the names together, and some versions drop the letters beyond ASCII.
    let words: HashSet<String> = listed_as
        .split([' ', ',', '-'])
        .map(headings::plain)
        .flat_map(|word| [word.replace(|c: char| !c.is_ascii(), ""), word])
        .collect();
    let frames = |word: &String| (word.len() > 1 && (name.starts_with(word) || name.ends_with(word))) || *word == name;
    !words.iter().any(frames)
}

/// Keeps students without work from passing for absent, where some `uploads` are from groups whose members are unknown.
pub fn doubt_absences(enrolled: &mut [Upload], uploads: &[String], warnings: &mut Vec<String>) {
    let fix = "give the roster a `group` column, left empty for those who work alone";
    let mut doubted = Vec::new();
    for upload in enrolled.iter_mut().filter(|upload| upload.is_empty() && !uploads.is_empty()) {
        upload.doubt = Some(format!("this student may be in a group that handed in; {fix}"));
        doubted.push(upload.author.id.clone());
    }
    if !doubted.is_empty() {
        warnings.push(format!(
            "the download seems to hold group work ({}), so these students without an upload get no grade: {}; {fix}",
            listed(uploads, 3),
            listed(doubted, 10)
        ));
    }
}
