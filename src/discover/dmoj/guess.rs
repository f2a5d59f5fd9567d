//! Finds a DMOJ problem's cases by their file names, where init.yml does not list them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use crate::discover::package::{self, Manifest};
use crate::files::{paths, walk};
use crate::model::Result;

/// The last number is the case. The one before it is the batch, if it starts a word.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

#[derive(Default, Deserialize)]
struct Hints {
    input_format: Option<String>,
    output_format: Option<String>,
    case_points: Option<Vec<f64>>,
}

/// What a pattern captures for a batch or a case. Numbers come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Number(u64),
    Word(String),
}

impl Label {
    fn of(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

pub fn entries(manifest: &Manifest, hints: &Value, folder: &Path) -> Result<Vec<Entry>> {
    let hints = Option::<Hints>::deserialize(hints).map_err(|error| manifest.error(format!("test_cases: {error}")))?;
    let hints = hints.unwrap_or_default();
    let names: Vec<String> =
        walk::files(folder, None)?.iter().map(|file| paths::readable(paths::below(file, folder))).collect();
    // By batch, or by case where there is none, and then by case within a batch.
    let mut found: BTreeMap<Label, BTreeMap<Option<Label>, Entry>> = BTreeMap::new();
    for (word, format) in [("in", &hints.input_format), ("out", &hints.output_format)] {
        let pattern = package::pattern(manifest, &format!("(?i){}", format.as_deref().unwrap_or(NUMBERS)))?;
        let has_word = |name: &str| name.starts_with(word) || name.contains(&format!(".{word}"));
        for name in names.iter().filter(|name| format.is_some() || has_word(&name.to_lowercase())) {
            let Some(parts) = pattern.captures(name) else { continue };
            let number = |part: &str| parts.name(part).map(|found| Label::of(found.as_str()));
            let case = number("case").ok_or_else(|| manifest.error(format!("finds no case number in `{name}`")))?;
            let (outer, inner) = number("batch").map_or((case.clone(), None), |batch| (batch, Some(case)));
            let entry = found.entry(outer).or_default().entry(inner).or_default();
            let side = if word == "in" { &mut entry.input } else { &mut entry.out };
            if let Some(twin) = side.replace(name.clone()) {
                return Err(manifest
                    .error(format!("`{twin}` and `{name}` have the same number"))
                    .fix("list the cases"));
            }
        }
    }
    if hints.case_points.as_ref().is_some_and(|points| points.len() < found.len()) {
        return Err(manifest.error(format!("case_points needs {} numbers", found.len())));
    }
    let entry = |(index, mut cases): (usize, BTreeMap<Option<Label>, Entry>)| {
        let points = hints.case_points.as_ref().map(|points| points[index]);
        match cases.remove(&None) {
            Some(case) if cases.is_empty() => Ok(Entry { points, ..case }),
            Some(case) => {
                let name = case.input.or(case.out).unwrap_or_default();
                Err(manifest.error(format!("`{name}` has the number of a batch")).fix("list the cases"))
            }
            None => Ok(Entry { points, batched: Some(cases.into_values().collect()), ..Entry::default() }),
        }
    };
    found.into_values().enumerate().map(entry).collect()
}
