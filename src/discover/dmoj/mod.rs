//! DMOJ problems: an init.yml, with the data beside it or in a zip.

mod checkers;
mod entry;
mod guess;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use self::checkers::Checker;
use self::entry::Entry;
use super::folder::ProblemFolder;
use super::package::Manifest;
use crate::files::archive::Allowance;
use crate::files::{paths, settings};
use crate::model::{
    Case, Checking, Content, Group, Include, Particulars, Points, Problem, Result, Scoring, Size, Worth,
};

/// Keys that change the judging in a way that is not reproduced here.
const REFUSED: [&str; 6] = ["custom_judge", "signature_grader", "communication", "output_only", "file_io", "symlinks"];

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let manifest = Manifest::new(source, "init.yml");
    let init = Value::Object(settings::read_yaml::<Map<String, Value>>(&manifest.path)?);
    refuse_keys(&manifest, &init)?;
    let archive =
        init["archive"].as_str().map(|name| source.unpacker.unpack(&manifest.file(name)?, &Allowance::large()));
    let archive = archive.transpose()?;
    let entries = |key: &str| {
        let entries = Option::<Vec<Entry>>::deserialize(&init[key]);
        entries.map(Option::unwrap_or_default).map_err(|error| manifest.error(format!("{key}: {error}")))
    };
    let pretests = entries("pretest_test_cases")?;
    let top = Entry::deserialize(&init).map_err(|error| manifest.error(error))?;
    let tests = match &init["test_cases"] {
        Value::Array(_) => entries("test_cases")?,
        hints => guess::entries(&manifest, hints, archive.as_deref().unwrap_or(source.folder))?,
    };

    problem.set_interactor(checkers::interactor(&manifest, &init["interactive"])?)?;
    if init["unbuffered"] == true {
        problem.assembly.includes.push(Include { unbuffered: true, ..Include::default() });
    }
    manifest.states(problem, &["compare", "points", "output_limit"]);
    if !problem.origin.settings.contains_key("time_limit") && !source.folder.join("problem.toml").is_file() {
        source.warnings.push(format!(
            "{}: DMOJ keeps time and memory limits on its site; state them in a problem.toml beside it, or with flags",
            manifest.path.display()
        ));
    }
    (problem.limits.output, problem.max_score) = (None, Points(0.0));
    let mut reader = Reader { manifest, archive, problem, names: HashSet::new(), batches: Vec::new(), gate: None };
    for pretest in pretests {
        reader.add(Entry { points: Some(0.0), ..pretest }.below(&top))?;
    }
    reader.batches.clear();
    tests.into_iter().try_for_each(|entry| reader.add(entry.below(&top)))
}

fn refuse_keys(manifest: &Manifest, value: &Value) -> Result<()> {
    for (key, inner) in value.as_object().into_iter().flatten() {
        if key.ends_with('+') {
            return Err(manifest.unsupported(format!("Python code in the key `{key}`")));
        }
        if REFUSED.contains(&key.as_str()) && !matches!(inner, Value::Null | Value::Bool(false)) {
            return Err(manifest.unsupported(format!("`{key}`")));
        }
        refuse_keys(manifest, inner)?;
    }
    value.as_array().into_iter().flatten().try_for_each(|inner| refuse_keys(manifest, inner))
}

struct Reader<'a> {
    manifest: Manifest,
    /// Where the data zip was unpacked.
    archive: Option<PathBuf>,
    problem: &'a mut Problem,
    names: HashSet<String>,
    /// The groups that `dependencies` count.
    batches: Vec<String>,
    /// The latest group that is worth nothing. When such a one fails, DMOJ skips all that follows.
    gate: Option<String>,
}

impl Reader<'_> {
    fn add(&mut self, mut entry: Entry) -> Result<()> {
        let points = self.manifest.points(entry.points.unwrap_or(1.0))?;
        self.problem.max_score.0 += points.0;
        let batched = entry.batched.take();
        let mut requires: Vec<String> = self.gate.iter().cloned().collect();
        for &number in entry.dependencies.iter().flatten() {
            let batch = number.checked_sub(1).and_then(|index| self.batches.get(index));
            let cause = || self.manifest.error(format!("the dependency {number} is not an earlier batch"));
            requires.push(batch.ok_or_else(cause)?.clone());
        }
        let group = match &batched {
            Some(cases) if cases.is_empty() || cases.iter().any(|case| case.batched.is_some()) => {
                return Err(self.manifest.error("a batch has to hold cases, and no batches"));
            }
            Some(_) => {
                let earlier = self.problem.groups.iter().filter(|group| group.name.starts_with("batch")).count();
                self.batches.push(format!("batch{}", earlier + 1));
                self.batches.last().cloned()
            }
            None => (points.0 == 0.0 || !requires.is_empty()).then(|| format!("case{}", self.problem.cases.len() + 1)),
        };
        if let Some(name) = group.clone() {
            self.problem.groups.push(Group { name, points, scoring: Scoring::Min, requires, ..Group::default() });
        }
        if points.0 == 0.0 {
            self.gate.clone_from(&group);
        }
        let worth = Worth { group, points, reject_points: None };
        let cases = batched.unwrap_or_else(|| vec![Entry::default()]);
        cases.into_iter().try_for_each(|case| self.add_case(&case.below(&entry), worth.clone()))
    }

    fn add_case(&mut self, entry: &Entry, worth: Worth) -> Result<()> {
        if entry.generator.is_some() && (entry.input.is_none() || entry.out.is_none()) {
            return Err(self.manifest.unsupported("a case that comes from a `generator`"));
        }
        let (nothing, number) = (|| PathBuf::from("/dev/null"), self.problem.cases.len() + 1);
        let input = entry.input.as_deref().map(|name| self.data(name)).transpose()?.unwrap_or_else(nothing);
        let answer = entry.out.as_deref().map(|name| self.data(name)).transpose()?;
        let stem = entry.input.as_ref().map(|name| paths::readable(Path::new(name).with_extension("")));
        let mut name = stem.unwrap_or_else(|| number.to_string());
        while !self.names.insert(name.clone()) {
            name = format!("{name}@{number}");
        }

        let (manifest, problem) = (&self.manifest, &mut *self.problem);
        let content = if entry.binary_data == Some(true) { Content::Bytes } else { Content::Text };
        let (mut comparison, tool) = match checkers::read(manifest, entry.checker.as_ref())? {
            Checker::BuiltIn(comparison) => (comparison, None),
            Checker::Bridged(tool) => (Default::default(), Some(*tool)),
        };
        comparison.binary = content == Content::Bytes;
        let current = problem.checkers().first().map(|tool| (&tool.program, tool.protocol));
        if problem.cases.is_empty() {
            (problem.comparison, problem.contents.inputs, problem.contents.answers) =
                (comparison.clone(), content, content);
            // With an interactor, DMOJ runs no checker.
            problem.tools.checking = Checking::by(tool.filter(|_| problem.interactor().is_none()));
        } else if content != problem.contents.inputs {
            return Err(manifest.unsupported("`binary_data` for only some of the cases"));
        } else if problem.interactor().is_none() && tool.as_ref().map(|new| (&new.program, new.protocol)) != current {
            return Err(manifest.unsupported("a bridged checker for only some of the cases"));
        }
        let most = manifest.size("output limit", entry.output_limit_length.unwrap_or(24.0 * 1048576.0), Size(1))?;
        problem.limits.output = problem.limits.output.max(Some(most));

        let has_tool = problem.has_judges();
        let own = Some(comparison).filter(|own| *own != problem.comparison);
        problem.cases.push(Case {
            public: super::plain::is_sample(&name),
            name: name.into(),
            input,
            answer: answer.or_else(|| has_tool.then(nothing)),
            worth,
            particulars: own.map(|own| Box::new(Particulars { comparison: Some(own), ..Particulars::default() })),
        });
        Ok(())
    }

    /// A file beside init.yml wins over the one in the zip.
    fn data(&self, name: &str) -> Result<PathBuf> {
        let beside = self.manifest.place(name)?;
        let packed = self.archive.as_ref().map(|folder| folder.join(name));
        packed.filter(|packed| packed.is_file() && !beside.is_file()).map_or_else(|| self.manifest.file(name), Ok)
    }
}
