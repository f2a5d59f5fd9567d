//! problem.yaml: the version, the kind of problem and its limits.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;

use super::node::Node;
use crate::discover::package::Manifest;
use crate::files::settings::read_yaml;
use crate::model::{Millis, Problem, Result, Size, TimeLimit};

const USUAL_PASSES: NonZeroUsize = NonZeroUsize::new(2).unwrap();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// 2025-09 and its drafts.
    Current,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    problem_format_version: Option<String>,
    name: Node,
    r#type: Node,
    validation: Node,
    validator_flags: Node,
    #[serde(alias = "scoring")]
    grading: Node,
    limits: Option<Limits>,
    languages: Node,
    constants: Node,
}

#[derive(Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_passes: Option<NonZeroUsize>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

pub struct Metadata {
    pub version: Version,
    pub scored: bool,
    pub interactive: bool,
    /// How many runs its validator may ask for on one case.
    pub passes: NonZeroUsize,
    pub takes_answers: bool,
    /// Legacy: `validation: custom`.
    pub custom_validator: bool,
    /// Legacy: the validator gives each case its score.
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    pub constants: BTreeMap<String, String>,
    file: File,
}

impl Metadata {
    pub fn read(manifest: &Manifest) -> Result<Self> {
        let path = manifest.place("problem.yaml")?;
        let file: File = if path.symlink_metadata().is_ok() { read_yaml(&path)? } else { File::default() };
        let version = match file.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc" | "icpc-legacy") => Version::Legacy,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft") => Version::Current,
            Some(other) => return Err(manifest.unsupported(format!("the format version `{other}`"))),
        };
        let kinds = [file.r#type.words(), file.validation.words()].concat();
        let known =
            ["pass-fail", "scoring", "interactive", "default", "custom", "score", "multi-pass", "submit-answer"];
        if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
            return Err(manifest.unsupported(format!("a `{kind}` problem")));
        }
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        if is("scoring") && file.grading.get("objective").and_then(Node::text).is_some_and(|goal| goal != "max") {
            return Err(manifest.unsupported("an objective other than `max`"));
        }
        if is("submit-answer") && (is("interactive") || is("multi-pass")) {
            return Err(manifest
                .error("a `submit-answer` problem cannot be `interactive` or `multi-pass`")
                .fix("remove one from `type`"));
        }
        let stated = file.limits.as_ref().and_then(|limits| limits.validation_passes);
        let passes = if is("multi-pass") { stated.unwrap_or(USUAL_PASSES) } else { NonZeroUsize::MIN };
        Ok(Self {
            version,
            scored: is("scoring"),
            interactive: is("interactive"),
            passes,
            takes_answers: is("submit-answer"),
            custom_validator: is("custom"),
            validator_scores: is("score"),
            validator_flags: file.validator_flags.words(),
            constants: constants(&file.constants),
            file,
        })
    }

    /// Sets the title and the limits. The format's defaults yield to those of ojgrade.toml.
    pub fn apply(&self, manifest: &Manifest, problem: &mut Problem, warnings: &mut Vec<String>) -> Result<()> {
        let name = &self.file.name;
        let title = name.get("en").or(name.entries().first().map(|(_, title)| title)).unwrap_or(name);
        problem.names.title = title.text().filter(|title| !title.is_empty()).map(str::to_owned);
        if self.file.languages.words().iter().any(|code| code != "all") {
            warnings.push(format!("{}: `languages` is not enforced", manifest.path.display()));
        }

        let none = Limits::default();
        let limits = self.file.limits.as_ref().unwrap_or(&none);
        let positive = |what: &str, number: f64| {
            Some(number)
                .filter(|number| *number >= 1e-3 && number.is_finite())
                .ok_or_else(|| manifest.error(format!("{number} is not a usable {what}")))
        };
        if let Some(seconds) = limits.time_limit {
            manifest.set_time_limit(problem, seconds)?;
        } else if !problem.origin.settings.contains_key("time_limit") {
            let factor = match self.version {
                Version::Legacy => limits.time_multiplier.unwrap_or(5.0),
                Version::Current => limits.time_multipliers.as_ref().and_then(|by| by.ac_to_time_limit).unwrap_or(2.0),
            };
            let step = Millis::from_seconds(positive("time resolution", limits.time_resolution.unwrap_or(1.0))?);
            problem.limits.time = TimeLimit::Derived { factor: positive("time multiplier", factor)?, step };
            manifest.states(problem, &["time_limit"]);
        }
        if limits.memory.is_some() || !problem.origin.settings.contains_key("memory_limit") {
            problem.limits.memory = manifest.size("memory limit", limits.memory.unwrap_or(2048.0), Size::mib(1))?;
            manifest.states(problem, &["memory_limit"]);
        }
        if limits.output.is_some() || problem.limits.output.is_none() {
            // The usual 8 MiB is only typical, and must not shut out the package's own answers.
            let answers = problem.cases.iter().filter_map(|case| case.answer.as_ref()?.metadata().ok());
            let usual = answers.map(|answer| Size(answer.len().saturating_mul(2))).fold(Size::mib(8), Size::max);
            let stated = limits.output.map(|count| manifest.size("output limit", count, Size::mib(1))).transpose()?;
            problem.limits.output = stated.or(Some(usual));
            manifest.states(problem, &["output_limit"]);
        }
        problem.tools.time = Millis::from_seconds(positive("validation time", limits.validation_time.unwrap_or(60.0))?);
        if let Some(count) = limits.validation_memory {
            problem.tools.memory = manifest.size("validation memory", count, Size::mib(1))?;
        }
        Ok(())
    }

    pub fn states_time_limit(&self) -> bool {
        self.file.limits.as_ref().is_some_and(|limits| limits.time_limit.is_some())
    }

    /// `text` with the constants' values in place of `{{name}}`.
    pub fn expand(&self, text: &str) -> String {
        self.constants
            .iter()
            .fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }
}

fn constants(node: &Node) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, constant) in node.entries() {
        let value = constant.get("value").unwrap_or(constant);
        let variants = constant.entries().iter().map(|(variant, value)| (format!("{name}.{variant}"), value));
        let all = variants.chain([(name.clone(), value), (format!("{name}.value"), value)]);
        constants.extend(all.filter_map(|(name, value)| Some((name, value.text()?.to_owned()))));
    }
    constants
}
