//! The `data` folder: its cases, and the settings that they inherit from its folders.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::metadata::Version;
use super::node::Node;
use super::package::Package;
use crate::discover::standard;
use crate::files::paths;
use crate::files::settings::{parse_yaml, read_bounded};
use crate::model::{Case, Error, Particulars, Problem, Result, listed};

/// The settings of one folder or case.
pub struct Sheet {
    pub path: PathBuf,
    pub keys: Node,
}

impl Sheet {
    fn read(package: &Package<'_>, path: &Path) -> Result<Self> {
        let keys: Node = parse_yaml(path, &package.metadata.expand(&read_bounded(path)?))?;
        if keys.entries().is_empty() && !keys.words().is_empty() {
            return Err(Error::at(path, "does not hold settings").fix("write each as `key: value`"));
        }
        Ok(Self { path: path.to_owned(), keys })
    }
}

/// A key's value, and the file that gives it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a Node,
    pub path: &'a Path,
}

impl Setting<'_> {
    pub fn error(self, cause: impl Display) -> Error {
        Error::at(self.path, format!("`{}` {cause}", self.key))
    }

    pub fn points(self) -> Result<f64> {
        let number = self.value.text().and_then(|text| text.trim().parse::<f64>().ok());
        number
            .filter(|number| number.is_finite() && *number >= 0.0)
            .ok_or_else(|| self.error("has to be a number from 0 up"))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| self.value.text() == Some(name)).map(|(_, value)| *value);
        chosen
            .ok_or_else(|| self.error(format!("has to be one of {}", listed(choices.iter().map(|(name, _)| name), 9))))
    }
}

pub struct Data {
    /// By folder name below `data`, which itself has the empty name.
    pub sheets: BTreeMap<String, Sheet>,
    /// Each input with its case's name, in the format's order.
    inputs: Vec<(String, PathBuf)>,
}

/// The folder that holds a case or a folder. `data` has none.
pub fn parent(name: &str) -> Option<&str> {
    (!name.is_empty()).then(|| name.rsplit_once('/').map_or("", |(parent, _)| parent))
}

/// `name` and the folders around it, innermost first.
pub fn outwards(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| parent(name))
}

impl Data {
    pub fn read(package: &Package<'_>, warnings: &mut Vec<String>) -> Result<Self> {
        let (mut data, mut unused) = (Self { sheets: BTreeMap::new(), inputs: Vec::new() }, Vec::new());
        let (current, mut orphans) = (package.metadata.version == Version::Current, Vec::new());
        let is_legal =
            |part: &str| !part.starts_with('-') && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        let root = package.folder.join("data");
        for (name, path) in package.below(&root) {
            let name = paths::readable(name);
            let (folder, file) = name.rsplit_once('/').unwrap_or(("", &name));
            let top = folder.split('/').next().unwrap_or_default();
            if top.contains("valid_") || top == "bad" || folder.split('/').any(|part| part.ends_with(".files")) {
                continue;
            }
            if file == "testdata.yaml" || (current && file == "test_group.yaml") {
                if let Some(other) = data.sheets.insert(folder.to_owned(), Sheet::read(package, path)?) {
                    return Err(Error::at(path, format!("competes with {}", other.path.display())).fix("remove one"));
                }
            } else if file == "test_group.yaml" {
                let fix = "put `problem_format_version: 2025-09` in problem.yaml";
                return Err(Error::at(path, "is not part of the legacy format").fix(fix));
            } else if let Some(case) = name.strip_suffix(".in") {
                if ["sample", "secret"].contains(&top) && (!current || name.split('/').all(is_legal)) {
                    data.inputs.push((case.to_owned(), path.clone()));
                } else {
                    unused.push(paths::readable(path));
                }
            } else if top == "secret" && file.ends_with(".ans") && !path.with_extension("in").exists() {
                orphans.push(paths::readable(path));
            }
        }
        if !unused.is_empty() {
            let inputs = listed(unused, 3);
            warnings.push(format!("{inputs}: not used, as a case needs a plain name in data/sample or data/secret"));
        }
        if !orphans.is_empty() {
            warnings.push(format!("{}: an answer with no input, and so not used", listed(orphans, 3)));
        }
        if data.inputs.is_empty() {
            let fix = "put inputs in data/secret as NAME.in, with answers as NAME.ans";
            return Err(Error::at(package.folder, "this package has no cases").fix(fix));
        }
        data.inputs.sort_by(|a, b| a.0.split('/').cmp(b.0.split('/')));
        Ok(data)
    }

    /// What a folder itself says.
    pub fn own<'a>(&'a self, folder: &str, key: &'a str) -> Option<Setting<'a>> {
        let sheet = self.sheets.get(folder)?;
        Some(Setting { key, value: sheet.keys.get(key)?, path: &sheet.path })
    }

    /// What the nearest folder that sets `key` says.
    pub fn inherited<'a>(&'a self, folder: &str, key: &'a str) -> Option<Setting<'a>> {
        outwards(folder).find_map(|folder| self.own(folder, key))
    }

    /// Packages in the drafts of 2025-09 may still be scored the legacy way.
    pub fn has_grader_settings(&self) -> bool {
        let keys = ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
        self.sheets.values().any(|sheet| keys.iter().any(|key| sheet.keys.get(key).is_some()))
    }

    pub fn add_cases(&self, package: &Package<'_>, problem: &mut Problem) -> Result<()> {
        let built_in = !problem.has_judges();
        for (name, input) in &self.inputs {
            let answer = input.with_extension("ans");
            if !answer.is_file() {
                return Err(Error::at(input, "has no answer").fix(format!("add {}", paths::file_name(&answer))));
            }
            let mut particulars = self.particulars(package, name, input)?;
            if built_in {
                let flags = [package.metadata.validator_flags.clone(), std::mem::take(&mut particulars.tool_arguments)];
                let place = format!("{}: the case {name}", package.folder.display());
                let comparison = standard::kattis(&flags.concat()).map_err(|error| error.within(place))?;
                // The last case's rules stand for the problem's, since samples are the likeliest to differ.
                (problem.comparison, particulars.comparison) = (comparison.clone(), Some(comparison));
            }
            problem.cases.push(Case {
                name: name.as_str().into(),
                input: input.clone(),
                answer: Some(answer),
                public: name.starts_with("sample/"),
                particulars: Some(Box::new(particulars)),
                ..Case::default()
            });
        }
        // What is the problem's own rule stays open to --tolerance and problem.toml.
        for particulars in problem.cases.iter_mut().filter_map(|case| case.particulars.as_mut()) {
            particulars.comparison.take_if(|comparison| *comparison == problem.comparison);
        }
        package.manifest.states(problem, &["compare"]);
        Ok(())
    }

    fn particulars(&self, package: &Package<'_>, name: &str, input: &Path) -> Result<Particulars> {
        let current = package.metadata.version == Version::Current;
        let own = Some(input.with_extension("yaml")).filter(|path| current && path.is_file());
        let own = own.map(|path| Sheet::read(package, &path)).transpose()?;
        let sheets = own.iter().chain(outwards(name).skip(1).filter_map(|folder| self.sheets.get(folder)));
        let sheets: Vec<&Sheet> = sheets.collect();
        let nearest = |keys: &[&str]| sheets.iter().find_map(|sheet| keys.iter().find_map(|key| sheet.keys.get(key)));
        let words = |keys: &[&str]| nearest(keys).map(Node::words).unwrap_or_default();
        let mut particulars = Particulars {
            tool_arguments: words(&["output_validator_args", "output_validator_flags"]),
            arguments: words(&["args"]),
            ..Particulars::default()
        };
        particulars.validator_arguments = match nearest(&["input_validator_args", "input_validator_flags"]) {
            None => BTreeMap::new(),
            Some(node @ Node::Map(entries)) => match node.get("name").and_then(Node::text).zip(node.get("flags")) {
                Some((name, flags)) => [(Some(paths::stem(Path::new(name))), flags.words())].into(),
                None => {
                    entries.iter().map(|(name, flags)| (Some(paths::stem(Path::new(name))), flags.words())).collect()
                }
            },
            Some(flags) => [(None, flags.words())].into(),
        };
        let folder = input.with_extension("files");
        if current && folder.is_dir() {
            particulars.files = package.named_below(&folder);
        }
        Ok(particulars)
    }
}
