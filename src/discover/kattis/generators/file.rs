//! The shape of generators.yaml: a tree of groups and cases.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::discover::kattis::node::Node;

/// What is only shown to people.
const DISPLAYED: [&str; 6] = ["in.statement", "ans.statement", "in.download", "ans.download", "interaction", "out"];
/// Keys that have no say in judging.
const IDLE: [&str; 6] = ["version", "type", "visualizer", "gitignore_generated", "parallel", "match"];

/// A group or a case. One that is only named has no keys at all, and is a case.
#[derive(Default)]
pub struct Entry {
    /// It has a key that only a group may have.
    pub has_group_keys: bool,
    pub has_case_keys: bool,
    pub unknown_keys: Vec<String>,

    /// The inner `None` takes back the solution of the groups around it.
    pub solution: Option<Option<String>>,
    pub random_salt: Option<String>,
    pub retries: Option<u32>,

    pub generators: Node,
    pub members: Members,
    pub include: Vec<String>,
    /// With the name of the file that they stand for.
    pub group_settings: Option<(String, Node)>,

    pub generate: Option<String>,
    pub copy: Option<String>,
    pub count: Option<Node>,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub case_settings: Option<Node>,
    pub is_displayed: bool,
}

impl Entry {
    pub fn is_group(&self) -> bool {
        self.has_group_keys && !self.has_case_keys
    }
}

/// A group's `data`.
#[derive(Default)]
pub struct Members {
    /// They came as a list, and so get numbers before their names.
    pub are_numbered: bool,
    pub entries: Vec<(String, Entry)>,
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryShape)
    }
}

struct EntryShape;

impl<'de> Visitor<'de> for EntryShape {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a generator's command, or the keys of a case or a group")
    }

    fn visit_unit<E: Error>(self) -> Result<Entry, E> {
        Ok(Entry::default())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Entry, E> {
        let copy = text.strip_suffix(".in").map(str::to_owned);
        let generate = copy.is_none().then(|| text.to_owned());
        Ok(Entry { has_case_keys: true, generate, copy, ..Entry::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        let (mut entry, mut keys) = (Entry::default(), Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "solution" => entry.solution = Some(map.next_value()?),
                "random_salt" => entry.random_salt = map.next_value()?,
                "retries" => entry.retries = map.next_value()?,
                "generators" => entry.generators = map.next_value()?,
                "data" => entry.members = map.next_value()?,
                "include" => entry.include = map.next_value::<Node>()?.words(),
                "test_group.yaml" | "testdata.yaml" => entry.group_settings = Some((key.clone(), map.next_value()?)),
                // `input` is the older name.
                "generate" | "input" => entry.generate = map.next_value()?,
                "copy" => entry.copy = map.next_value()?,
                "count" => entry.count = map.next_value()?,
                "in" => entry.input = map.next_value()?,
                "ans" => entry.answer = map.next_value()?,
                "yaml" => entry.case_settings = map.next_value()?,
                other => {
                    map.next_value::<IgnoredAny>()?;
                    entry.is_displayed |= DISPLAYED.contains(&other);
                    if !DISPLAYED.contains(&other) && !IDLE.contains(&other) && !["hint", "desc"].contains(&other) {
                        entry.unknown_keys.push(key.clone());
                    }
                }
            }
            keys.push(key);
        }
        let has_any = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
        entry.has_group_keys =
            keys.is_empty() || has_any(&["data", "include", "test_group.yaml", "testdata.yaml", "type"]);
        entry.has_case_keys =
            entry.is_displayed || has_any(&["generate", "input", "copy", "count", "in", "ans", "yaml"]);
        Ok(entry)
    }
}

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MembersShape)
    }
}

struct MembersShape;

/// A key may be null, which leaves a numbered case with no name but its number.
type Named = std::collections::BTreeMap<Option<String>, Entry>;

fn in_order(named: Named) -> impl Iterator<Item = (String, Entry)> {
    named.into_iter().map(|(key, entry)| (key.unwrap_or_default(), entry))
}

impl<'de> Visitor<'de> for MembersShape {
    type Value = Members;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map or a list of cases and groups")
    }

    fn visit_unit<E: Error>(self) -> Result<Members, E> {
        Ok(Members::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Members, A::Error> {
        let named = Named::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Members { are_numbered: false, entries: in_order(named).collect() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Members, A::Error> {
        let items = Vec::<Named>::deserialize(SeqAccessDeserializer::new(items))?;
        if let Some(index) = items.iter().position(|item| item.len() != 1) {
            let cause =
                format!("item {} of this list has to have one name, with its keys indented below that", index + 1);
            return Err(A::Error::custom(cause));
        }
        Ok(Members { are_numbered: true, entries: items.into_iter().flat_map(in_order).collect() })
    }
}
