//! `[[case]]`: cases that the settings declare, and what they say of stored ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::file::SettingsFile;
use super::values::{Amount, Arguments, Status};
use crate::discover::globs::globs;
use crate::discover::plain;
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Case, Error, NamedFile, Points, Problem, Result, TestNote, closest};
use crate::value::Value;

#[derive(Clone, Debug, Deserialize, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// The name of a new case, or the name, the folder or a glob of other cases. A later table outranks an earlier one.
    pub name: Name,
    /// What a student is told that the case is about, even if the case is hidden.
    pub label: Option<String>,
    /// The command-line arguments, one text for each.
    pub args: Option<Arguments>,
    /// The text on standard input. Default: `NAME.in`, else nothing.
    pub input: Option<String>,
    /// The answer. Default: `NAME.out`, else the reference's output.
    pub output: Option<String>,
    /// Files and folders that are copied into the working folder, without the folders above them. They are copied byte
    /// for byte, so a byte-order mark or CRLF stays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// The exit status that is wanted, or `"any"`. Default: 0.
    pub status: Option<Status>,
    /// Text that standard error has to contain, in this letter case. The empty text demands silence.
    pub stderr: Option<String>,
    /// With `dialogue`, the program has to ask again after the last line. Default: `false`.
    pub waits: Option<bool>,
    /// With `call`, the value that is wanted, as a Python or JSON literal. Default: the reference's.
    pub returns: Option<String>,
    /// Files that the program has to write, each with the file that holds its answer, as in `{ "out.txt" =
    /// "expected/out.txt" }`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expect_files: BTreeMap<PathBuf, PathBuf>,
    /// What each case that this table names is worth. Default: a share of what is left.
    pub points: Option<Amount>,
}

/// A number needs no quotes.
#[derive(Clone, Debug, Deserialize, Default, Serialize)]
#[serde(from = "toml::Value")]
pub struct Name(pub String);

impl From<toml::Value> for Name {
    fn from(value: toml::Value) -> Self {
        Self(paths::readable(super::values::word(&value).trim_end_matches('/')))
    }
}

impl CaseTable {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(self.expect_files.values())
    }

    /// Where the answer to a case of this name may be stored.
    pub fn answer_places(&self, folder: &Path) -> [PathBuf; 2] {
        ["out", "ans"].map(|ending| folder.join(format!("{}.{ending}", self.name.0)))
    }

    fn place(&self, file: &SettingsFile) -> String {
        format!("{}: [[case]] `{}`", file.path().display(), self.name.0)
    }

    /// Whether it says anything of how a case is run.
    fn runs(&self) -> bool {
        let texts = [&self.input, &self.output, &self.stderr, &self.returns];
        self.args.is_some()
            || self.status.is_some()
            || self.waits.is_some()
            || self.paths().next().is_some()
            || texts.iter().any(|text| text.is_some())
    }

    pub fn is_of_suite(&self, suite: &str) -> bool {
        Path::new(&self.name.0).starts_with(suite)
    }

    /// What it says of a suite's tests.
    pub fn note(&self) -> Result<TestNote> {
        if self.runs() {
            let cause =
                format!("[[case]] `{}` names tests of this suite, which take only `label` and `points`", self.name.0);
            return Err(Error::new(cause).fix("remove its other keys, or rename it"));
        }
        Ok(TestNote {
            glob: self.name.0.clone(),
            label: self.label.clone(),
            points: self.points.map(|points| Points(points.get())),
        })
    }

    /// Adds its case, unless it speaks of some that are there.
    fn declare(&self, problem: &mut Problem, file: &SettingsFile, unpacker: &Unpacker) -> Result<()> {
        let (name, matcher) = (self.name.0.as_str(), globs(std::slice::from_ref(&self.name.0))?);
        if problem.cases.iter().any(|case| matcher.is_match(case.name.as_str())) {
            return Ok(());
        }
        let places = self.answer_places(&problem.origin.folder);
        let answer = places.iter().find(|place| place.is_file()).cloned();
        if name.contains(['*', '?', '[', '{']) || !(self.runs() || answer.is_some()) {
            let meant = closest(name, problem.cases.iter().map(|case| case.name.as_str()));
            let meant = meant.map(|meant| format!("did you mean `{meant}`? ")).unwrap_or_default();
            return Err(Error::new("it matches no case")
                .fix(format!("{meant}a new case needs a plain name, and its `args`, `input` or `output`")));
        }
        if !paths::stays_inside(Path::new(name)) {
            return Err(
                Error::new("that is not a name inside the problem's folder").fix("use one such as \"errors/no-file\"")
            );
        }
        let input = unpacker.spill(file.path(), &format!("{name}.in"), "")?;
        let mut case = Case { name: name.into(), input, answer, public: plain::is_sample(name), ..Case::default() };
        case.particulars_mut().answer_place = places.into_iter().next();
        problem.cases.push(case);
        Ok(())
    }

    fn apply(&self, problem: &mut Problem, file: &SettingsFile, unpacker: &Unpacker) -> Result<()> {
        let files = file.placed("files", &self.files)?;
        if let Some(Err(error)) = self.returns.as_deref().map(str::parse::<Value>) {
            let fix = "write it as Python or JSON does, with a text in quotes of its own: returns = '\"yes\"'";
            return Err(error.within("`returns` is no literal").fix(fix));
        }
        let written = self.expect_files.iter().map(|(name, expected)| {
            if !paths::stays_inside(name) {
                let cause =
                    format!("`expect_files` has {}, which is not a name inside the working folder", name.display());
                return Err(Error::new(cause).fix("use a plain name such as \"out.txt\""));
            }
            Ok(NamedFile { name: paths::tidy(name), path: file.existing_file("expect_files", expected)? })
        });
        let written: Vec<NamedFile> = written.collect::<Result<_>>()?;
        let matcher = globs(std::slice::from_ref(&self.name.0))?;
        for case in problem.cases.iter_mut().filter(|case| matcher.is_match(case.name.as_str())) {
            let spill =
                |ending: &str, text: &String| unpacker.spill(file.path(), &format!("{}.{ending}", case.name), text);
            let (input, answer) = (
                self.input.as_ref().map(|text| spill("in", text)),
                self.output.as_ref().map(|text| spill("out", text)),
            );
            if let Some(input) = input {
                let stored = std::mem::replace(&mut case.input, input?);
                case.particulars_mut().answer_place.get_or_insert(stored.with_extension("out"));
            }
            case.answer = answer.transpose()?.or(case.answer.take());
            let own = case.particulars_mut();
            own.label = self.label.clone().or(own.label.take());
            own.points = self.points.map(|points| Points(points.get())).or(own.points);
            own.stderr = self.stderr.clone().or(own.stderr.take());
            own.waits = self.waits.unwrap_or(own.waits);
            own.returns = self.returns.clone().or(own.returns.take());
            own.status = self.status.map_or(own.status, |status| status.0);
            self.args.iter().for_each(|arguments| own.arguments.clone_from(&arguments.0));
            for (list, more) in [(&mut own.files, &files), (&mut own.written, &written)] {
                list.retain(|file| more.iter().all(|other| other.name != file.name));
                list.extend(more.iter().cloned());
            }
        }
        Ok(())
    }
}

/// Adds the new cases. A glob may then speak of one that is declared after it.
pub fn declare(tables: &[&CaseTable], problem: &mut Problem, file: &SettingsFile, unpacker: &Unpacker) -> Result<()> {
    let holds_others =
        |table: &CaseTable| tables.iter().any(|other| other.name.0.starts_with(&format!("{}/", table.name.0)));
    let mut tables = tables.to_vec();
    tables.sort_by_cached_key(|table| table.name.0.contains(['*', '?', '[', '{']) || holds_others(table));
    tables
        .iter()
        .try_for_each(|table| table.declare(problem, file, unpacker).map_err(|error| error.within(table.place(file))))
}

/// A later table outranks an earlier one.
pub fn apply(tables: &[&CaseTable], problem: &mut Problem, file: &SettingsFile, unpacker: &Unpacker) -> Result<()> {
    tables
        .iter()
        .try_for_each(|table| table.apply(problem, file, unpacker).map_err(|error| error.within(table.place(file))))
}
