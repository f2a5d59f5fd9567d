//! The names that generators.yaml gives its cases: numbers, counts, and cases that other groups include.

use std::collections::{BTreeMap, BTreeSet};

use super::file::Entry;
use crate::discover::kattis::cases::is_legal;
use crate::discover::kattis::node::Node;
use crate::model::{Error, Result};

const JUDGED: [&str; 2] = ["sample", "secret"];
/// The most cases that one `count` may stand for.
const LARGEST_COUNT: usize = 100;

/// What a case takes from the groups around it, unless it says otherwise.
#[derive(Clone, Copy, Default)]
pub struct Inherited<'a> {
    pub solution: Option<&'a str>,
    pub random_salt: &'a str,
    pub retries: u32,
}

impl<'a> Inherited<'a> {
    fn under(self, entry: &'a Entry) -> Self {
        Self {
            solution: entry.solution.as_ref().map_or(self.solution, Option::as_deref),
            random_salt: entry.random_salt.as_deref().unwrap_or(self.random_salt),
            retries: entry.retries.unwrap_or(self.retries),
        }
    }
}

#[derive(Clone)]
pub struct Listed<'a> {
    /// The name of the case that the entry is for. An included case has another.
    pub original: String,
    pub entry: &'a Entry,
    pub inherited: Inherited<'a>,
    /// Which of the entry's `count` it is.
    pub count: Option<i64>,
}

#[derive(Default)]
pub struct Listing<'a> {
    pub cases: BTreeMap<String, Listed<'a>>,
    /// By folder name below `data`.
    pub groups: Vec<(String, &'a Entry)>,
    pub warnings: Vec<String>,
    /// The cases and groups so far, by the key that `include` knows them by.
    keys: BTreeMap<&'a str, Vec<String>>,
    /// Cases are numbered through the whole file, and groups within their parent.
    case_numbers: Numbers,
}

#[derive(Default)]
struct Numbers {
    last: usize,
    total: usize,
}

impl Numbers {
    fn next(&mut self, key: &str) -> String {
        self.last += 1;
        let number = format!("{:0width$}", self.last, width = self.total.to_string().len());
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

impl<'a> Listing<'a> {
    pub fn of(root: &'a Entry) -> Result<Self> {
        if root.has_case_keys || root.members.are_numbered {
            return Err(Error::new("its top is not a group with named members").fix("put cases under data.secret.data"));
        }
        let case_numbers = Numbers { last: 0, total: numbered_cases(root)? };
        let mut listing = Self { groups: vec![(String::new(), root)], case_numbers, ..Self::default() };
        for (key, entry) in &root.members.entries {
            if JUDGED.contains(&key.as_str()) {
                if entry.has_case_keys {
                    return Err(Error::new(format!("{key} has to be a group")).fix("put its cases under its `data`"));
                }
                listing.add_group(key, key.clone(), entry, Inherited::default().under(root))?;
            } else if !key.contains("valid_") && !["bad", "fuzz", "testing_tool_test"].contains(&key.as_str()) {
                listing.warnings.push(format!("{key} is not used, as a case has to be in sample or secret"));
            }
        }
        Ok(listing)
    }

    fn add_group(&mut self, key: &'a str, name: String, group: &'a Entry, inherited: Inherited<'a>) -> Result<()> {
        let included: Vec<_> = group
            .include
            .iter()
            .map(|key| self.included(key))
            .collect::<Result<_>>()
            .map_err(|error| error.within(&name))?;
        self.note(key, &name, group)?;
        self.groups.push((name.clone(), group));
        let (members, inherited) = (&group.members, inherited.under(group));
        let total = members.entries.iter().filter(|(_, entry)| entry.is_group()).count();
        let mut group_numbers = Numbers { last: 0, total };
        for (key, entry) in &members.entries {
            let named = |numbers: &mut Numbers| {
                format!("{name}/{}", if members.are_numbered { numbers.next(key) } else { key.clone() })
            };
            if key.contains('/') {
                return Err(illegal(&format!("{name}/{key}")));
            } else if entry.is_group() {
                self.add_group(key, named(&mut group_numbers), entry, inherited)?;
                continue;
            }
            for (count, suffix) in counts(entry).map_err(|error| error.within(format!("{name}/{key}")))? {
                let original = named(&mut self.case_numbers) + &suffix;
                self.note(key, &original, entry)?;
                self.add_case(original.clone(), Listed { original, entry, inherited: inherited.under(entry), count })?;
            }
        }
        for case in included.into_iter().flatten() {
            self.add_case(format!("{name}/{}", last_part(&case.original)), case)?;
        }
        Ok(())
    }

    fn note(&mut self, key: &'a str, name: &str, entry: &Entry) -> Result<()> {
        if !is_legal(last_part(name)) {
            return Err(illegal(name));
        }
        if entry.has_case_keys && !(entry.members.entries.is_empty() && entry.include.is_empty()) {
            return Err(
                Error::new(format!("{name} has the keys of both a case and a group")).fix("put the case under `data`")
            );
        }
        self.warnings.extend(entry.unknown_keys.iter().map(|key| format!("{name}: the key `{key}` is not known")));
        self.keys.entry(key).or_default().push(name.to_owned());
        Ok(())
    }

    /// A case may reach a group by several ways.
    fn add_case(&mut self, name: String, case: Listed<'a>) -> Result<()> {
        match self.cases.get(&name) {
            Some(other) if other.original != case.original || case.original == name => {
                let cause = format!("{name} is the name of both {} and {}", other.original, case.original);
                Err(Error::new(cause).fix("rename one"))
            }
            _ => {
                self.cases.insert(name, case);
                Ok(())
            }
        }
    }

    fn included(&self, key: &str) -> Result<Vec<Listed<'a>>> {
        let [target] = self.keys.get(key).map_or(&[][..], Vec::as_slice) else {
            let cause = format!("`include` has `{key}`, which is not the key of just one earlier case or group");
            return Err(Error::new(cause).fix("give its key alone, with no number or folder, and use that key once"));
        };
        let is_inside =
            |name: &str| name.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        Ok(self.cases.iter().filter(|(name, _)| is_inside(name)).map(|(_, case)| case.clone()).collect())
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn illegal(name: &str) -> Error {
    Error::new(format!("`{name}` is not a usable name"))
        .fix("use letters, digits, `_`, `.` and `-`, and start with neither of the last two")
}

/// Those that are never judged count too, since they widen the numbers.
fn numbered_cases(group: &Entry) -> Result<usize> {
    let inside = |(key, entry): &(String, Entry)| match (entry.is_group(), group.members.are_numbered) {
        (true, _) => numbered_cases(entry),
        (false, true) => counts(entry).map(|counts| counts.len()).map_err(|error| error.within(format!("`{key}`"))),
        (false, false) => Ok(0),
    };
    group.members.entries.iter().map(inside).sum()
}

/// One item for each case that an entry stands for: its count, and what that adds to its name.
fn counts(entry: &Entry) -> Result<Vec<(Option<i64>, String)>> {
    let Some(count) = &entry.count else { return Ok(vec![(None, String::new())]) };
    let values: Option<Vec<i64>> = match count {
        Node::List(items) => items.iter().map(|item| item.parse().ok()).collect(),
        Node::Text(text) => {
            let (first, last) = text.split_once("..=").unwrap_or(("1", text));
            let range = first.parse::<i64>().ok().zip(last.parse().ok());
            range.map(|(first, last)| (first..=last).take(LARGEST_COUNT + 1).collect())
        }
        Node::Map(_) => None,
    };
    let values = values.unwrap_or_default();
    let sorted = Vec::from_iter(BTreeSet::from_iter(&values));
    if !(1..=LARGEST_COUNT).contains(&values.len()) || sorted.len() < values.len() {
        let cause = format!("`count` has to give from 1 to {LARGEST_COUNT} different integers");
        return Err(Error::new(cause).fix("write it as 3, [2, 4, 8] or -1..=1"));
    }
    let is_run = sorted.windows(2).all(|pair| pair[0] + 1 == *pair[1]);
    let width = values.iter().filter(|_| is_run).map(|value| value.to_string().len()).max().unwrap_or(0);
    Ok(values.iter().map(|value| (Some(*value), format!("-{value:0width$}"))).collect())
}
