//! The keys of problem.toml, and the flags that override them.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The problem's name as people read it.
    pub title: Option<String>,
    /// Further names for the problem, by which a program's file or folder may be called.
    pub aliases: Option<Words>,
    /// The CPU time that a program may use on one case, such as `"2s"` or `"500ms"`. `"3x"` is three times the
    /// reference's slowest case, rounded up to whole seconds. Default: `"5s"`.
    pub time_limit: Option<Written<TimeLimit>>,
    /// The resident memory that a program may use, such as `"256MiB"`. The stack may use all of it. `MB` means `MiB`.
    /// Default: `"1GiB"`.
    pub memory_limit: Option<Written<Size>>,
    /// The most that a program may write to standard output, and to each file. Default: 64 MiB, or twice the answer if
    /// that is more.
    pub output_limit: Option<Written<Size>>,
    /// How many processes a program may have at once. Threads are always allowed. Default: 1 for sources, 64 for
    /// scripts and executables.
    pub processes: Option<NonZeroU32>,
    /// After this many cases are `TLE`, counted in case order, a program's remaining cases are `SKIP`. Default: no
    /// limit.
    pub max_timeouts: Option<NonZeroUsize>,
    /// What the problem's cases are worth together. They share it equally, unless a group or a case has points of its
    /// own. Default: 100.
    pub points: Option<Amount>,
    /// Globs of the cases whose inputs and answers students may see. Default: names that start with `sample` or
    /// `example`.
    pub public: Option<Words>,
    /// Treat inputs and answers as bytes, and compare them exactly unless `mode` says otherwise. Default: `false`.
    pub binary: Option<bool>,
    /// The encoding of the inputs and answers that are not Unicode, such as `"gbk"`, `"cp949"`, `"cp1251"` or
    /// `"shift_jis"`.
    pub encoding: Option<Written<Charset>>,
    /// The solver that gives missing answers, and the times that programs are compared with. Default: the first correct
    /// solver by name whose toolchain is installed.
    pub reference: Option<PathBuf>,
    /// A file in the working folder that holds the input too, such as `"input.txt"`.
    pub input_file: Option<PathBuf>,
    /// A file that the program writes, which is judged in place of its standard output.
    pub output_file: Option<PathBuf>,
    /// A `.ctd` file that describes a valid input. `verify` checks the cases against it, and `stress` makes inputs from
    /// it. Default: inferred from the cases.
    pub grammar: Option<PathBuf>,
    /// A program that reads an input and says whether it is valid.
    pub validator: Option<PathBuf>,
    /// A program that `stress` calls with `SEED SIZE`, and that prints one input.
    pub generator: Option<PathBuf>,
    /// The command-line arguments of every case.
    pub args: Option<Arguments>,
    /// The exit status that every case wants, or `"any"`. Default: 0.
    pub status: Option<Status>,
    /// Your own files and folders, which are put beside the student's for the build and for every run.
    pub provide: Option<Words>,
    /// Jars, or folders of modules, which are on the path of every build, run and suite.
    pub libraries: Option<Words>,
    /// Globs of the student's files that count. All others are left out. Default: all files.
    pub submit: Option<Words>,
    /// The command that builds a submission, such as `["make"]`. Default: the language's own.
    pub build: Option<Arguments>,
    /// The command that runs it, such as `["./wc"]`. Default: the language's own.
    pub run: Option<Arguments>,
    /// Treat each input as calls of the student's functions. Default: `false`.
    pub call: Option<bool>,
    /// With `call`, a file of code that runs in the submission's namespace before each input.
    pub setup: Option<PathBuf>,
    /// Type each line of the input at a terminal, when the program waits for it. Prompts are not compared. Default:
    /// `false`.
    pub dialogue: Option<bool>,
    /// A case that is written here, or further settings for stored cases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub case: Vec<CaseTable>,
    /// A set of unit tests, each of which is a case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suite: Vec<SuiteTable>,
    /// An item of the rubric, whose points are added to those of the cases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub check: Vec<CheckTable>,
    /// How an output is compared with the answer.
    #[serde(default)]
    pub compare: Compare,
    /// A subfolder of the cases that has points of its own.
    #[serde(skip_serializing)]
    #[cfg_attr(test, schemars(!skip_serializing))]
    pub group: Option<Vec<GroupTable>>,
    /// Changes to a language for this problem, by its name, such as `c`, `cpp`, `java` or `python`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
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
    pub validator: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub input_file: Option<PathBuf>,
    /// The command makes or is given its inputs, so a generator can stand in for a problem's cases.
    pub brings_inputs: bool,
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
            .chain(self.libraries.iter().flat_map(|words| &words.0).map(PathBuf::from))
            .map(|path| paths::absolute(&self.file.resolve(&path)))
    }

    pub(super) fn provided_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.provide.iter().flat_map(|words| &words.0).map(PathBuf::from)
    }
}
