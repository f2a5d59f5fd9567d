//! ojgrade.toml: defaults for every problem, languages, and the teacher's choices of file.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::exclude::Exclusions;
use super::extend::{self, Extended};
use super::late::LateTable;
use super::settings::{Settings, SettingsFile};
use crate::files::{paths, settings, walk};
use crate::language::Languages;
use crate::model::{Error, LanguageId, LanguageTable, LatePolicy, Result};

const NAME: &str = "ojgrade.toml";

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(super) struct File {
    /// Another ojgrade.toml, such as the course's, whose settings lie under these. The path is relative to this file's folder.
    extend: Option<PathBuf>,
    /// Globs of files and folders that are never a problem, a solver or a submission. They are relative to this file's
    /// folder.
    exclude: Vec<String>,
    /// A clone of testcase.ac's repository, whose problems judge the Baekjoon solutions of the same numbers. The path is
    /// relative to this file's folder.
    testcase_ac: Option<PathBuf>,
    /// Settings for every problem. Any key of problem.toml can stand here, and a problem's own outranks it.
    defaults: Settings,
    /// Adds a language, or changes a built-in one, by its name, such as `c`, `cpp`, `java` or `python`.
    language: BTreeMap<LanguageId, LanguageTable>,
    /// Says which of a student's files is the solution.
    r#override: Vec<Override>,
    /// What the assignment is called, its roster and marks, and which of a student's versions counts.
    class: ClassTable,
    /// The deadline, and what late work costs.
    late: Option<LateTable>,
}

/// `[class]`.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct ClassTable {
    /// What the pages call the assignment.
    pub name: Option<String>,
    /// Which of a student's several files or attempts counts: `"review"`, `"last"`, `"on-time"` or `"best"`. Default: `"review"` for
    /// files, `"last"` for attempts.
    pub choose: Option<Choose>,
    /// The class list, as for `--roster`. The path is relative to this file's folder.
    pub roster: Option<PathBuf>,
    /// Your own marks, as for `--marks`: a file, or a folder of them. The path is relative to this file's folder.
    pub marks: Option<PathBuf>,
    /// The folder, archive or file that students started from. Unchanged, it is no work, and the desk dims its lines. The path is relative to this file's folder.
    pub starter: Option<PathBuf>,
}

/// What counts, of a student's several candidates or attempts.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Choose {
    Review,
    Last,
    #[serde(rename = "on-time")]
    OnTime,
    Best,
}

/// Says which of a student's files is the solution.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// The id that the class table shows.
    pub student: String,
    /// The problem's name.
    pub problem: String,
    /// The file to judge, by its path in the student's upload.
    pub file: PathBuf,
}

pub struct Config {
    pub file: Option<PathBuf>,
    /// Those that it extends.
    pub extended: Vec<PathBuf>,
    /// What `[late]` lacks to be a policy. A course's file may leave that to its labs.
    late_lacks: Option<&'static str>,
    pub(super) defaults: Settings,
    pub languages: Languages,
    /// What the file changes in them.
    pub language_rows: Vec<(LanguageId, LanguageTable)>,
    pub overrides: Vec<Override>,
    pub class: ClassTable,
    pub late: Option<LatePolicy>,
    pub exclude: Exclusions,
    pub(super) testcase_ac: Option<PathBuf>,
}

impl Config {
    /// The file that came in an archive: at its top or in its wrapper folder, or in `cases` there.
    pub fn packed_in(unpacked: &Path) -> Option<PathBuf> {
        let wrapper = walk::children(unpacked).ok().filter(|children| children.len() == 1).unwrap_or_default();
        let tops = wrapper.into_iter().chain([unpacked.to_owned()]);
        tops.flat_map(|top| [top.join("cases").join(NAME), top.join(NAME)]).find(|file| file.is_file())
    }

    /// Reads `given`, else the nearest file at or above the cases folder, if there is one. `judged` is the work that
    /// the command names.
    pub fn load(given: Option<&Path>, cases: &Path, judged: &[&Path]) -> Result<Self> {
        let path = match given {
            Some(given) => Some(given.to_owned()),
            None => near(cases)?.or_else(|| further_up(cases, judged)),
        };
        let own: File = path.as_deref().map(settings::read_toml).transpose()?.unwrap_or_default();
        let (file, Extended { files: extended, excluding }) = match &path {
            Some(path) if own.extend.is_some() => extend::merged(path)?,
            _ => (own, Extended::default()),
        };
        let late = file.late.map(LatePolicy::try_from).transpose();
        let (mut defaults, mut languages) = (file.defaults, Languages::built_in());
        defaults.file = SettingsFile(path.clone().unwrap_or_default());
        let mut language_rows = Vec::new();
        for (id, mut row) in file.language {
            let factor = &mut defaults.language.entry(id.clone()).or_default().time_factor;
            *factor = factor.or(row.time_factor);
            for folder in row.paths.iter_mut().flatten().filter(|folder| !folder.starts_with('/')) {
                *folder = paths::absolute(&defaults.file.resolve(Path::new(folder))).to_string_lossy().into_owned();
            }
            let changed = defaults.file.resolve_flags(&id, &mut row).and_then(|()| languages.change(&id, row.clone()));
            language_rows.push((id, row));
            changed.map_err(|error| error.within(defaults.file.path().display()))?;
        }
        let mut class = file.class;
        for named in [&mut class.roster, &mut class.marks, &mut class.starter].into_iter().flatten() {
            *named = defaults.file.resolve(named);
        }
        Ok(Self {
            exclude: Exclusions::new(&file.exclude, excluding.as_deref().unwrap_or(defaults.file.path()))?,
            testcase_ac: file.testcase_ac.map(|copy| defaults.file.resolve(&copy)),
            file: path,
            defaults,
            languages,
            language_rows,
            overrides: file.r#override,
            class,
            extended,
            late_lacks: late.as_ref().err().copied(),
            late: late.unwrap_or_default(),
        })
    }

    /// Refuses settings under which lateness cannot be told.
    pub fn check_deadline(&self) -> Result<()> {
        let is_needed = self.class.choose == Some(Choose::OnTime) && self.late.is_none();
        match (self.late_lacks.or(is_needed.then_some("due")), &self.file) {
            (Some(key), Some(file)) => Err(Error::at(file, format!("[late] has no `{key}`")).fix(match key {
                "due" => "add it there; or, if this is a course's file, run the command in the lab's folder",
                _ => "add it there: `penalty = 10` takes 10% from late work",
            })),
            _ => Ok(()),
        }
    }

    /// An ojgrade.toml in a folder above, which the teacher may believe to count.
    pub fn unread_above(&self) -> Option<PathBuf> {
        let folder = paths::absolute(paths::folder_of(self.file.as_deref().filter(|_| self.extended.is_empty())?));
        folder.ancestors().skip(1).take(3).map(|folder| folder.join(NAME)).find(|file| file.is_file())
    }
}

fn near(cases: &Path) -> Result<Option<PathBuf>> {
    for folder in [cases.to_owned(), paths::tidy(&cases.join(".."))] {
        let file = folder.join(NAME);
        if file.symlink_metadata().is_ok() {
            return Ok(Some(paths::tidy(&file)));
        }
        settings::refuse_misnamed(&file, &walk::children(&folder).unwrap_or_default())?;
    }
    Ok(None)
}

/// Above those two places, the file counts only inside a repository, and only if both are the user's own: it names
/// commands to run.
fn further_up(cases: &Path, judged: &[&Path]) -> Option<PathBuf> {
    let cases = cases.canonicalize().ok()?;
    let top = cases.ancestors().find(|folder| folder.join(".git").exists())?;
    let folders = cases.ancestors().take_while(|folder| folder.starts_with(top));
    let is_judged =
        |file: &PathBuf| judged.iter().any(|work| work.canonicalize().is_ok_and(|work| file.starts_with(work)));
    let file = folders.map(|folder| folder.join(NAME)).find(|file| file.is_file() && !is_judged(file))?;
    let is_own = |path: &Path| path.metadata().is_ok_and(|about| about.uid() == rustix::process::geteuid().as_raw());
    let shown = pathdiff::diff_paths(&file, paths::absolute(Path::new(".")));
    (is_own(top) && is_own(&top.join(".git")) && is_own(&file)).then(|| shown.unwrap_or(file))
}
