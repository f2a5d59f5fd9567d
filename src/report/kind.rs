//! The kinds of report, and how a file that is already there is known for one.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{csv, json};
use crate::files::{label, text};
use crate::model::{Command, Content, Extent};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Results,
    Junit,
    Markdown,
    Csv,
    Gradescope,
    Gradebook,
    Pages,
    List,
    Stress,
    Strengthen,
    Answers,
    /// One of the two files of `stress --save`.
    Counterexample,
}

/// Every key that Gradescope's file has.
const GRADESCOPE_KEYS: [&str; 7] =
    ["output", "output_format", "score", "stdout_visibility", "test_name_format", "test_output_format", "tests"];

impl Kind {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Results | Self::List | Self::Stress | Self::Strengthen | Self::Answers => "--json",
            Self::Junit => "--junit",
            Self::Markdown => "--markdown",
            Self::Csv => "--csv",
            Self::Gradescope => "--gradescope",
            Self::Gradebook => "--gradebook",
            Self::Pages => "--html",
            Self::Counterexample => "--save",
        }
    }

    /// Whether a file is a report of this kind. Without its label, only the roster can tell a gradebook.
    pub fn is_in(self, path: &Path) -> bool {
        let mut head = Vec::new();
        text::open(path, Content::Text).map(|file| file.take(256).read_to_end(&mut head)).ok();
        let head = String::from_utf8_lossy(&head);
        let object = || head.trim_start().starts_with('{').then(|| text::read(path).ok())?;
        let keys = || serde_json::from_str::<HashMap<String, IgnoredAny>>(&object()?).ok();
        let is_from = |commands: &[&str]| {
            #[derive(Deserialize)]
            struct Signature {
                #[serde(rename = "schema")]
                _schema: u32,
                command: String,
            }
            let signature = object().and_then(|text| serde_json::from_str::<Signature>(&text).ok());
            signature.is_some_and(|signature| commands.contains(&signature.command.as_str()))
        };
        match self {
            Self::Results => is_from(&["run", "grade", "verify"]),
            Self::List => is_from(&["list"]),
            Self::Stress => is_from(&["stress"]),
            Self::Strengthen => is_from(&["strengthen"]),
            Self::Answers => keys().is_some_and(|keys| keys.contains_key("written") && keys.contains_key("agreeing")),
            Self::Gradescope => keys().is_some_and(|keys| {
                (keys.contains_key("output") || keys.contains_key("score"))
                    && keys.keys().all(|key| GRADESCOPE_KEYS.contains(&key.as_str()))
            }),
            Self::Junit => head.starts_with("<?xml") && head.contains("<testsuites name=\"ojgrade\""),
            Self::Markdown => {
                ["run", "grade", "verify"].iter().any(|name| head.starts_with(&format!("## ojgrade {name}: ")))
            }
            Self::Csv => csv::extent_of(path, Command::Grade).is_some(),
            Self::Gradebook => self.labelled_extent(path).is_some(),
            Self::Pages => false,
            Self::Counterexample => true,
        }
    }

    /// Notes what a report that was just written covers. Results say that themselves.
    pub fn label(self, path: &Path, extent: &Extent) {
        if self != Self::Results && !super::is_stdout(path) {
            label::put(path, &(self, extent));
            if matches!(self, Self::Csv | Self::Gradebook) {
                label::watch_for_edits(path);
            }
        }
    }

    fn labelled_extent(self, path: &Path) -> Option<Extent> {
        label::of::<(Self, Extent)>(path).filter(|(kind, _)| *kind == self).map(|(_, extent)| extent)
    }

    /// What a report of this kind covers. One that does not tell is taken for a whole run of `command`.
    pub fn extent_in(self, path: &Path, command: Command) -> Option<Extent> {
        let extent = match self {
            Self::Results => return json::read(path).ok().as_ref().map(Extent::of),
            Self::Csv => self.labelled_extent(path).or_else(|| csv::extent_of(path, command))?,
            _ => self.labelled_extent(path).unwrap_or_else(|| Extent::new(command, [])),
        };
        // A CI job's page has to show the latest run, however far that came.
        (extent.command == Command::Grade || !matches!(self, Self::Junit | Self::Markdown)).then_some(extent)
    }
}
