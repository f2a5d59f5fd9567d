//! The keys of problem.toml, and the flags that override them.

mod cases;
mod values;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::cases::{arrange_cases, globs};
pub use self::values::Amount;
use self::values::{Charset, Words, Written};
use super::scoring::GroupTable;
use super::tools::{self, ProtocolName};
use crate::files::{paths, settings};
use crate::model::{
    Checking, Comparison, Content, Error, LanguageId, LetterCase, Numbers, Order, Origin, PointScale, Problem, Program,
    Result, Size, Spacing, TimeLimit, Tolerance, Validator, ValidatorKind,
};
use crate::toolchain::Languages;

/// One layer of settings: a problem.toml, or the `[defaults]` of ojgrade.toml.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    title: Option<String>,
    aliases: Option<Words>,
    time_limit: Option<Written<TimeLimit>>,
    memory_limit: Option<Written<Size>>,
    output_limit: Option<Written<Size>>,
    processes: Option<NonZeroU32>,
    max_timeouts: Option<NonZeroUsize>,
    points: Option<Amount>,
    public: Option<Words>,
    binary: Option<bool>,
    encoding: Option<Written<Charset>>,
    reference: Option<PathBuf>,
    input_file: Option<PathBuf>,
    output_file: Option<PathBuf>,
    grammar: Option<PathBuf>,
    validator: Option<PathBuf>,
    generator: Option<PathBuf>,
    #[serde(default)]
    compare: Compare,
    group: Option<Vec<GroupTable>>,
    #[serde(default)]
    pub language: BTreeMap<LanguageId, PerLanguage>,
    /// Paths are relative to this file.
    #[serde(skip)]
    pub file: PathBuf,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Compare {
    mode: Option<Mode>,
    ignore_case: Option<bool>,
    tolerance: Option<Amount>,
    abs_tolerance: Option<Amount>,
    rel_tolerance: Option<Amount>,
    checker: Option<PathBuf>,
    interactor: Option<PathBuf>,
    protocol: Option<ProtocolName>,
    checker_args: Option<Vec<String>>,
    checker_points: Option<PointScale>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Tokens,
    Lines,
    Exact,
    Unordered,
    UnorderedTokens,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerLanguage {
    pub time_factor: Option<f64>,
}

/// What the command line says about every problem.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<Size>,
    pub tolerance: Option<Amount>,
    pub public: Vec<String>,
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem) {
        let compare = Compare { tolerance: self.tolerance, ..Compare::default() };
        let (time_limit, memory_limit) = (self.time_limit.map(Written), self.memory_limit.map(Written));
        Settings { time_limit, memory_limit, compare, ..Settings::default() }.apply_plain(problem, "the command line");
    }
}

impl Settings {
    pub fn of_problem(folder: &Path) -> Result<Self> {
        let file = folder.join("problem.toml");
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Ok(Self { file: file.clone(), ..settings::read_toml(&file)? })
    }

    /// Applies all but what needs the cases, which [`arrange_cases`] does.
    pub fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        self.apply_tools(problem)?;
        self.apply_plain(problem, &paths::file_name(&self.file));
        if let Some(path) = self.path("reference", &self.reference)? {
            problem.reference = Some(Program::at(path));
        }
        for (key, name) in [("input_file", &self.input_file), ("output_file", &self.output_file)] {
            if name.as_ref().is_some_and(|name| !paths::stays_inside(name)) {
                return Err(Error::at(&self.file, format!("`{key}` is not a name inside the working folder"))
                    .fix("use a plain name such as \"input.txt\""));
            }
            problem.origin.settings.extend(name.as_ref().map(|_| (key, paths::file_name(&self.file))));
        }
        let files = problem.working_files().clone();
        problem
            .set_working_files(self.input_file.clone().or(files.input), self.output_file.clone().or(files.output))?;
        for (id, factor) in self.language.iter().filter_map(|(id, table)| Some((id, table.time_factor?))) {
            languages.get(id).map_err(|error| error.within(self.file.display()))?;
            if !(0.01..=1000.0).contains(&factor) {
                return Err(Error::at(&self.file, format!("the `time_factor` of {id} is {factor}"))
                    .fix("use a number from 0.01 to 1000"));
            }
            problem.limits.time_factors.insert(id.clone(), factor);
            problem.origin.settings.insert("time_factor", paths::file_name(&self.file));
        }
        Ok(())
    }

    fn apply_tools(&self, problem: &mut Problem) -> Result<()> {
        let (compare, origin) = (&self.compare, paths::file_name(&self.file));
        let (protocol, arguments) =
            (compare.protocol.unwrap_or_default(), compare.checker_args.as_deref().unwrap_or_default());
        let tool = |path| protocol.tool(path, compare.checker_points.unwrap_or_default(), arguments);
        if let Some(path) = self.path("interactor", &compare.interactor)? {
            if protocol == ProtocolName::Cms {
                return Err(Error::at(&self.file, "CMS communication tasks are not supported")
                    .fix("use an interactor in the testlib or the kattis protocol"));
            }
            problem.set_interactor(Some(tool(path)))?;
            problem.origin.settings.insert("interactor", origin.clone());
        }
        if let Some(rules) = compare.checker.as_deref().and_then(|name| tools::built_in(name, arguments)) {
            problem.comparison = rules.map_err(|error| error.within(self.file.display()))?;
            problem.tools.checking = Checking::Comparison;
            problem.origin.settings.insert("compare", origin.clone());
        } else if let Some(path) = self.path("checker", &compare.checker)? {
            problem.tools.checking = Checking::by([tool(path)]);
            problem.origin.settings.insert("checker", origin.clone());
        } else if compare.mode.is_some() && !problem.checkers().is_empty() {
            problem.tools.checking = Checking::Usual;
        }
        let grammar = self.path("grammar", &self.grammar)?.map(|path| Validator {
            name: paths::file_name(&path),
            kind: ValidatorKind::Grammar(path, BTreeMap::new()),
        });
        let program = |path: PathBuf| Validator {
            name: paths::file_name(&path),
            kind: ValidatorKind::EitherStatus(tools::with_testlib(path)),
        };
        for validator in grammar.into_iter().chain(self.path("validator", &self.validator)?.map(program)) {
            problem.tools.validators.push(validator);
            problem.origin.settings.insert("validator", origin.clone());
        }
        if let Some(path) = self.path("generator", &self.generator)? {
            problem.tools.generator = Some(tools::with_testlib(path));
            problem.origin.settings.insert("generator", origin);
        }
        Ok(())
    }

    /// A path that has to exist.
    fn path(&self, key: &str, value: &Option<PathBuf>) -> Result<Option<PathBuf>> {
        let Some(value) = value else { return Ok(None) };
        let path = paths::folder_of(&self.file).join(value);
        // A link above the file makes `..` mean something else than it reads.
        let tidy = Some(paths::tidy(&path))
            .filter(|tidy| tidy.canonicalize().ok() == path.canonicalize().ok())
            .unwrap_or(path);
        let absent = || {
            Error::at(&self.file, format!("`{key}` names {}, which does not exist", tidy.display()))
                .fix("give its path from this file's folder")
        };
        if tidy.exists() { Ok(Some(tidy)) } else { Err(absent()) }
    }

    fn apply_plain(&self, problem: &mut Problem, origin: &str) {
        let Problem { origin: Origin { settings: origins, .. }, limits, comparison, .. } = problem;
        macro_rules! set {
            ($key:literal, $field:expr, $value:expr) => {
                if let Some(value) = $value {
                    $field = value;
                    origins.insert($key, origin.to_owned());
                }
            };
        }
        set!("title", problem.names.title, self.title.clone().map(Some));
        set!("aliases", problem.names.aliases, self.aliases.clone().map(|words| words.0));
        set!("time_limit", limits.time, self.time_limit.map(|time| time.0));
        set!("memory_limit", limits.memory, self.memory_limit.map(|size| size.0));
        set!("output_limit", limits.output, self.output_limit.map(|size| Some(size.0)));
        set!("processes", limits.processes, self.processes.map(|count| Some(count.get())));
        set!("max_timeouts", limits.max_timeouts, self.max_timeouts.map(|count| Some(count.get())));

        let compare = &self.compare;
        let (spacing, order) = compare.mode.map(Mode::rules).unzip();
        set!("compare", comparison.spacing, spacing);
        set!("compare", comparison.order, order);
        set!(
            "compare",
            comparison.case,
            compare.ignore_case.map(|ignore| if ignore { LetterCase::Ignored } else { LetterCase::Matters })
        );
        let bound = |own: Option<Amount>| own.or(compare.tolerance).map(Amount::get);
        let (absolute, relative) = (bound(compare.abs_tolerance), bound(compare.rel_tolerance));
        let numbers = comparison.tolerance.map_or(Numbers::ExactIntegers, |tolerance| tolerance.numbers);
        set!(
            "compare",
            comparison.tolerance,
            absolute.or(relative).map(|_| Some(Tolerance { absolute, relative, numbers }))
        );

        if compare.mode.is_some() || compare.ignore_case.is_some() || absolute.or(relative).is_some() {
            // What the user says outranks what a package says of single cases.
            for own in problem.cases.iter_mut().filter_map(|case| case.particulars.as_mut()) {
                own.comparison = own.comparison.filter(|_| compare.mode.is_none()).map(|own| Comparison {
                    case: if compare.ignore_case.is_some() { comparison.case } else { own.case },
                    tolerance: if absolute.or(relative).is_some() { comparison.tolerance } else { own.tolerance },
                    ..own
                });
            }
        }

        if self.binary == Some(true) && !origins.contains_key("compare") {
            comparison.spacing = Spacing::Exact;
        }
        let content = |binary| if binary { Content::Bytes } else { Content::Text };
        set!("binary", problem.contents.inputs, self.binary.map(content));
        if self.binary.is_some() || spacing.is_some() {
            let binary = origins.contains_key("binary") && problem.contents.inputs == Content::Bytes;
            let untouched = content(binary || comparison.spacing == Spacing::Exact);
            (problem.contents.inputs, problem.contents.answers) = (untouched, untouched);
            comparison.binary = untouched == Content::Bytes;
        }
    }
}

impl Mode {
    fn rules(self) -> (Spacing, Order) {
        match self {
            Self::Tokens => (Spacing::Tokens, Order::Matters),
            Self::Lines => (Spacing::Lines, Order::Matters),
            Self::Exact => (Spacing::Exact, Order::Matters),
            Self::Unordered => (Spacing::Tokens, Order::AnyOfLines),
            Self::UnorderedTokens => (Spacing::Tokens, Order::AnyOfTokens),
        }
    }
}

/// Reads the problem's text in the encoding that the nearest of `layers` states.
pub fn apply_encoding(problem: &mut Problem, layers: [&Settings; 2]) {
    let Some((layer, Written(Charset(encoding)))) = layers.into_iter().find_map(|layer| Some((layer, layer.encoding?)))
    else {
        return;
    };
    for content in [&mut problem.contents.inputs, &mut problem.contents.answers] {
        if *content == Content::Text {
            *content = Content::Encoded(encoding);
        }
    }
    problem.origin.settings.insert("encoding", paths::file_name(&layer.file));
}

/// Refuses settings that contradict each other.
pub fn check(problem: &Problem) -> Result<()> {
    if problem.comparison.order != Order::Matters && problem.comparison.tolerance.is_some() {
        return Err(Error::at(&problem.origin.folder, "an unordered comparison cannot have a tolerance")
            .fix("drop one of the two, or use a checker"));
    }
    Ok(())
}
