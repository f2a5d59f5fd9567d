//! The tests that cph, the VS Code extension, saves for a source: `.cph/SOURCE_HASH.prob`, in JSON.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::folder::ProblemFolder;
use super::scoring;
use crate::files::{paths, settings};
use crate::model::{Case, Checking, Error, Millis, Problem, Program, Protocol, Result, Size, TimeLimit, Tool};

pub const FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    name: Option<String>,
    tests: Vec<Test>,
    #[serde(default)]
    interactive: bool,
    /// It was made by hand, and its name and limits are placeholders.
    #[serde(default)]
    local: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    src_path: Option<PathBuf>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
    /// When it was added.
    #[serde(default)]
    id: f64,
}

impl Saved {
    fn read(file: &Path) -> Result<Self> {
        serde_json::from_str(&settings::read_bounded(file)?).map_err(|error| {
            Error::at(file, format!("is not as cph saves its tests: {error}"))
                .fix("save them again, or remove the file")
        })
    }
}

/// The files in a folder's `.cph`, each with the source that it names. Older versions start the name with a dot.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let named = |file: PathBuf| {
        let (source, _hash) = file.file_name()?.to_str()?.strip_suffix(".prob")?.rsplit_once('_')?;
        Some((folder.join(source.strip_prefix('.').unwrap_or(source)), file))
    };
    let entries = fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(|entry| named(entry.path())).collect();
    files.sort();
    files
}

/// The hash is of the source's whole path, so a source that has moved has several files. The one in use is the one
/// that was saved for this place, else that with the newest test.
pub fn in_use<'a>(source: &Path, files: impl Iterator<Item = &'a PathBuf>) -> Option<&'a PathBuf> {
    let rank = |saved: Saved| {
        (saved.src_path == Some(paths::absolute(source)), saved.tests.iter().map(|test| test.id as u64).max())
    };
    files.max_by_key(|file| Saved::read(file).ok().map(rank))
}

/// Whether it has a test to judge by. One that cannot be read is left for [`load`] to tell of.
pub fn is_usable(file: &Path, has_reference: bool) -> bool {
    Saved::read(file).map_or(true, |saved| {
        let is_checked = has_reference || saved.checker().is_some();
        !saved.interactive && saved.tests.iter().any(|test| is_checked || !test.output.trim().is_empty())
    })
}

impl Saved {
    fn checker(&self) -> Option<&str> {
        self.custom_checker_path.as_deref().map(str::trim).filter(|path| !path.is_empty())
    }
}

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let Some(file) = source.files.first() else { return Ok(()) };
    let saved = Saved::read(file)?;
    let mut stated = Vec::new();
    if let Some(checker) = saved.checker() {
        // The path is of the author's machine, which may be another.
        let beside = source.folder.join(checker.rsplit(['/', '\\']).next().unwrap_or(checker));
        let path = [source.folder.join(checker), beside].into_iter().find(|path| path.is_file()).ok_or_else(|| {
            Error::at(file, format!("names the checker {checker}, which does not exist"))
                .fix("put it beside the source")
        })?;
        let tool = Tool { program: Program::at(path), protocol: Protocol::Status, arguments: Vec::new() };
        problem.tools.checking = Checking::by([tool]);
        stated.push("checker");
    }
    for (test, number) in saved.tests.iter().zip(1..) {
        let spill = |ending: &str, text: &str| source.unpacker.spill(file, &format!("{number}.{ending}"), text);
        let has_answer = !test.output.trim().is_empty() || saved.checker().is_some();
        problem.cases.push(Case {
            name: number.to_string().as_str().into(),
            input: spill("in", &test.input)?,
            answer: has_answer.then(|| spill("out", &test.output)).transpose()?,
            ..Case::default()
        });
    }
    scoring::share_equally(problem);
    if !saved.local {
        problem.names.title = saved.name;
        if let Some(time) = saved.time_limit.filter(|time| (1.0..=3.6e6).contains(time)) {
            problem.limits.time = TimeLimit::Fixed(Millis(time));
            stated.push("time_limit");
        }
        if let Some(memory) = saved.memory_limit.filter(|memory| (1.0..=1e6).contains(memory)) {
            problem.limits.memory = Size::mib(memory as u64);
            stated.push("memory_limit");
        }
    }
    problem.origin.settings.extend(stated.into_iter().map(|key| (key, FOLDER.to_owned())));
    Ok(())
}
