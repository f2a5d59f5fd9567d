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
use crate::model::{AnswerSource, Case, Error, NamedFile, Particulars, Problem, Recipe, Result, Tool, listed};

const ARGUMENTS: &str = "args";
const FOR_INPUT: [&str; 2] = ["input_validator_args", "input_validator_flags"];
const FOR_OUTPUT: [&str; 2] = ["output_validator_args", "output_validator_flags"];
/// The keys of a case's settings that have a say in judging.
pub static CASE_KEYS: [&str; 5] = [ARGUMENTS, FOR_INPUT[0], FOR_INPUT[1], FOR_OUTPUT[0], FOR_OUTPUT[1]];

/// The settings of one folder or case.
#[derive(Clone)]
pub struct Sheet {
    pub path: PathBuf,
    pub keys: Node,
}

impl Sheet {
    pub fn read(package: &Package<'_>, path: &Path) -> Result<Self> {
        Self::of(path, parse_yaml(path, &package.metadata.expand(&read_bounded(path)?))?)
    }

    /// Settings that stand in the larger file at `path`, as keys or as the text of a file.
    pub fn within(package: &Package<'_>, path: &Path, keys: &Node) -> Result<Self> {
        let keys = keys.with_texts(&|text| package.metadata.expand(text));
        Self::of(path, if let Some(text) = keys.text() { parse_yaml(path, text)? } else { keys })
    }

    fn of(path: &Path, keys: Node) -> Result<Self> {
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
    pub cases: BTreeMap<String, Parts>,
}

/// What a case is made of.
#[derive(Clone)]
pub struct Parts {
    pub input: PathBuf,
    pub recipe: Option<Recipe>,
    pub answer: Option<PathBuf>,
    /// Without one, the answer has to be stored.
    pub answer_source: Option<AnswerSource>,
    pub own: Option<Sheet>,
    files: Vec<NamedFile>,
}

impl Parts {
    /// What lies beside the place of an input in `data`.
    pub fn stored(package: &Package<'_>, input: PathBuf) -> Result<Self> {
        let beside =
            |ending| Some(input.with_extension(ending)).filter(|_| package.metadata.version == Version::Current);
        let own = beside("yaml").filter(|path| path.is_file()).map(|path| Sheet::read(package, &path)).transpose()?;
        let files = beside("files").filter(|path| path.is_dir()).map(|folder| package.named_below(&folder));
        let answer = Some(input.with_extension("ans")).filter(|path| path.is_file());
        Ok(Self { input, recipe: None, answer, answer_source: None, own, files: files.unwrap_or_default() })
    }
}

/// Whether the format allows a file or a folder this name.
pub fn is_legal(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['-', '.'])
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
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
        let (mut data, mut unused) = (Self { sheets: BTreeMap::new(), cases: BTreeMap::new() }, Vec::new());
        let (current, mut orphans) = (package.metadata.version == Version::Current, Vec::new());
        let root = package.folder.join("data");
        for (name, path) in package.below(&root) {
            let name = paths::readable(name);
            let (folder, file) = name.rsplit_once('/').unwrap_or(("", &name));
            let top = folder.split('/').next().unwrap_or_default();
            if top.contains("valid_") || top == "bad" || folder.split('/').any(|part| part.ends_with(".files")) {
                continue;
            }
            if ["testdata.yaml", "test_group.yaml"].contains(&file) {
                package.check_sheet_name(file).map_err(|error| error.within(paths::folder_of(path).display()))?;
                if let Some(other) = data.sheets.insert(folder.to_owned(), Sheet::read(package, path)?) {
                    return Err(Error::at(path, format!("competes with {}", other.path.display())).fix("remove one"));
                }
            } else if let Some(case) = name.strip_suffix(".in") {
                if ["sample", "secret"].contains(&top) && (!current || name.split('/').all(is_legal)) {
                    data.cases.insert(case.to_owned(), Parts::stored(package, path.clone())?);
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
        if self.cases.is_empty() {
            let fix = "put inputs in data/secret as NAME.in, with answers as NAME.ans";
            return Err(Error::at(package.folder, "this package has no cases").fix(fix));
        }
        let (built_in, mut cases) = (!problem.has_judges(), Vec::from_iter(&self.cases));
        cases.sort_by(|a, b| a.0.split('/').cmp(b.0.split('/')));
        for (name, parts) in cases {
            if parts.answer.is_none() && parts.answer_source.is_none() {
                let answer = paths::file_name(&parts.input.with_extension("ans"));
                return Err(Error::at(&parts.input, "has no answer").fix(format!("add {answer}")));
            }
            let mut particulars = self.particulars(package, name, parts, problem.checkers())?;
            if built_in {
                let flags = [package.metadata.validator_flags.clone(), std::mem::take(&mut particulars.tool_arguments)];
                let place = format!("{}: the case {name}", package.folder.display());
                let comparison = standard::kattis(&flags.concat()).map_err(|error| error.within(place))?;
                // The last case's rules stand for the problem's, since samples are the likeliest to differ.
                (problem.comparison, particulars.comparison) = (comparison.clone(), Some(comparison));
            }
            problem.cases.push(Case {
                name: name.as_str().into(),
                input: parts.input.clone(),
                answer: parts.answer.clone(),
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

    fn particulars(&self, package: &Package<'_>, name: &str, parts: &Parts, checkers: &[Tool]) -> Result<Particulars> {
        let sheets = parts.own.iter().chain(outwards(name).skip(1).filter_map(|folder| self.sheets.get(folder)));
        let sheets: Vec<&Sheet> = sheets.collect();
        let nearest = |keys: &[&'static str]| {
            sheets.iter().find_map(|sheet| {
                keys.iter().find_map(|key| Some(Setting { key, value: sheet.keys.get(key)?, path: &sheet.path }))
            })
        };
        let arguments = nearest(&[ARGUMENTS]).map(|setting| setting.value.words()).unwrap_or_default();
        let mut validator_arguments =
            nearest(&FOR_INPUT).map(|setting| by_validator(setting.value)).unwrap_or_default();
        if !arguments.is_empty() {
            validator_arguments.entry(None).or_default();
            validator_arguments.values_mut().for_each(|own| own.extend(arguments.iter().cloned()));
        }
        let for_output = nearest(&FOR_OUTPUT).map(|setting| for_checkers(package, setting, checkers)).transpose()?;
        let (only_checker, tool_arguments) = for_output.unwrap_or_default();
        Ok(Particulars {
            arguments,
            validator_arguments,
            only_checker,
            tool_arguments,
            files: parts.files.clone(),
            recipe: parts.recipe.clone(),
            answer_source: parts.answer_source.clone().unwrap_or_default(),
            ..Particulars::default()
        })
    }
}

/// Arguments for all input validators, for one as `{name, flags}`, or for each by its name.
fn by_validator(node: &Node) -> BTreeMap<Option<String>, Vec<String>> {
    let entry = |name: &str, flags: &Node| (Some(paths::stem(Path::new(name))), flags.words());
    match (node, node.get("name").and_then(Node::text).zip(node.get("flags"))) {
        (_, Some((name, flags))) => [entry(name, flags)].into(),
        (Node::Map(entries), None) => entries.iter().map(|(name, flags)| entry(name, flags)).collect(),
        (flags, None) => [(None, flags.words())].into(),
    }
}

/// The arguments for the output validators. As `{name, flags}`, they also choose one of several.
fn for_checkers(
    package: &Package<'_>,
    setting: Setting<'_>,
    checkers: &[Tool],
) -> Result<(Option<usize>, Vec<String>)> {
    let Node::Map(entries) = setting.value else { return Ok((None, setting.value.words())) };
    if let Some((key, _)) = entries.iter().find(|(key, _)| key != "name" && key != "flags") {
        return Err(setting
            .error(format!("has the unknown key `{key}`"))
            .fix("give the arguments alone, or `name` and `flags`"));
    }
    let root = package.folder.join("output_validators");
    let chosen = setting.value.get("name").and_then(Node::text).filter(|_| checkers.len() > 1).map(|name| {
        let is_named = |tool: &Tool| {
            let own = paths::below(&tool.program.path, &root).iter().next().map(Path::new);
            own.is_some_and(|own| own == Path::new(name) || paths::stem(own) == name)
        };
        let absent =
            || setting.error(format!("names `{name}`, which is not in output_validators")).fix("correct the name");
        checkers.iter().position(is_named).ok_or_else(absent)
    });
    Ok((chosen.transpose()?, setting.value.get("flags").map(Node::words).unwrap_or_default()))
}
