//! The keys of problem.toml, and the flags that override them.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::case_tables::CaseTable;
use super::check_tables::CheckTable;
use super::compare::Compare;
use super::file::SettingsFile;
use super::suite_tables::SuiteTable;
use super::values::{Amount, Arguments, Charset, Status, Words, Written};
use crate::discover::scoring::GroupTable;

use crate::files::{paths, settings};
use crate::model::{LanguageId, LanguageTable, Result, Size, TimeLimit};

/// One layer of settings: a problem.toml, or the `[defaults]` of ojgrade.toml.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub(super) title: Option<String>,
    pub(super) aliases: Option<Words>,
    pub(super) time_limit: Option<Written<TimeLimit>>,
    pub(super) memory_limit: Option<Written<Size>>,
    pub(super) output_limit: Option<Written<Size>>,
    pub(super) processes: Option<NonZeroU32>,
    pub(super) max_timeouts: Option<NonZeroUsize>,
    pub(super) points: Option<Amount>,
    pub(super) public: Option<Words>,
    pub(super) binary: Option<bool>,
    pub(super) encoding: Option<Written<Charset>>,
    pub(super) reference: Option<PathBuf>,
    pub(super) input_file: Option<PathBuf>,
    pub(super) output_file: Option<PathBuf>,
    pub(super) grammar: Option<PathBuf>,
    pub(super) validator: Option<PathBuf>,
    pub(super) generator: Option<PathBuf>,
    pub(super) args: Option<Arguments>,
    pub(super) status: Option<Status>,
    pub(super) provide: Option<Words>,
    pub(super) submit: Option<Words>,
    pub(super) build: Option<Arguments>,
    pub(super) run: Option<Arguments>,
    pub(super) call: Option<bool>,
    pub(super) setup: Option<PathBuf>,
    #[serde(default)]
    pub(super) case: Vec<CaseTable>,
    #[serde(default)]
    pub(super) suite: Vec<SuiteTable>,
    #[serde(default)]
    pub(super) check: Vec<CheckTable>,
    #[serde(default)]
    pub(super) compare: Compare,
    pub(super) group: Option<Vec<GroupTable>>,
    #[serde(default)]
    pub language: BTreeMap<LanguageId, LanguageTable>,
    /// Paths are relative to this file.
    #[serde(skip)]
    pub file: SettingsFile,
}

/// What the command line says about every problem.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<Size>,
    pub tolerance: Option<Amount>,
    pub public: Vec<String>,
    /// For the compiler.
    pub flags: Vec<String>,
    pub checker: Option<PathBuf>,
    pub generator: Option<PathBuf>,
}

impl Settings {
    pub fn of_problem(folder: &Path) -> Result<Self> {
        let file = folder.join("problem.toml");
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Ok(Self { file: SettingsFile(file.clone()), ..settings::read_toml(&file)? })
    }

    /// The files and folders that go with the cases, and so are neither cases nor solvers. The paths are absolute.
    pub fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let of_tables =
            self.case.iter().flat_map(CaseTable::paths).chain(self.suite.iter().flat_map(|suite| &suite.files));
        of_tables
            .chain(&self.setup)
            .cloned()
            .chain(self.provided_paths())
            .map(|path| paths::absolute(&self.file.resolve(&path)))
    }

    pub(super) fn provided_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.provide.iter().flat_map(|words| &words.0).map(PathBuf::from)
    }
}
