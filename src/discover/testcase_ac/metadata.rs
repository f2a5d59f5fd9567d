//! What a problem's metadata.yaml says, and what each of its other files is.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::discover::naming;
use crate::files::{paths, settings};
use crate::model::Result;

pub const NAME: &str = "metadata.yaml";
const CHECKER: &str = "checker.cpp";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub title: Option<String>,
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
    is_special_judge: bool,
    /// The problem has no input.
    pub output_only: bool,
    /// The language of a file, such as `cpp14`, where it is not the newest.
    pub codes: BTreeMap<String, String>,
}

impl Metadata {
    pub fn of(folder: &Path) -> Result<Self> {
        settings::read_yaml(&folder.join(NAME))
    }

    /// Whether several outputs are right, and nothing tells which.
    pub fn lacks_checker(&self, folder: &Path) -> bool {
        self.is_special_judge && !folder.join(CHECKER).is_file()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Correct,
    Input,
    /// It takes a seed.
    Generator,
    /// It prints one input, which is too large to store.
    SingleGenerator,
    Validator,
    Checker,
}

impl Role {
    pub fn of(file: &Path) -> Option<Self> {
        let name = paths::file_name(file);
        if !naming::is_solution(file) {
            let is_input = name.starts_with("testcase") || name.contains(".in");
            return (is_input && !name.contains(".out")).then_some(Self::Input);
        }
        let starts = [
            ("correct", Self::Correct),
            ("generator", Self::Generator),
            ("singlegen", Self::SingleGenerator),
            ("validator.cpp", Self::Validator),
            (CHECKER, Self::Checker),
        ];
        starts.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, role)| role)
    }
}
