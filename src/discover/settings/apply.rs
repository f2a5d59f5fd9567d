//! Lays one layer of settings over a problem.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::cases::Layers;
use super::compare::{self, Compare};
use super::file::SettingsFile;
use super::keys::{Overrides, Settings};
use super::languages;
use super::values::{Charset, Written};
use crate::discover::tools::{self, ProtocolName};
use crate::files::paths;
use crate::language::Languages;
use crate::model::{
    Checking, Comparison, Content, Error, IoContext, Origin, Problem, Program, Result, Spacing, Validator,
    ValidatorKind,
};

/// Has the same origin as `compare` for as long as no mode, built-in checker or package has said how to compare.
const RULES_WITHOUT_MODE: &str = "rules without a mode";

impl Overrides {
    /// `programs` are those that the command names.
    pub fn apply(&self, problem: &mut Problem, programs: &[PathBuf], languages: &Languages) -> Result<()> {
        const ORIGIN: &str = "the command line";
        let checker = self.checker.iter().filter(|name| tools::built_in(name, &[]).is_none());
        for tool in checker.chain(&self.generator).chain(&self.validator).chain(&self.interactor) {
            tool.metadata().cannot("read it", tool)?;
        }
        let (checker, interactor) = (self.checker.clone(), self.interactor.clone());
        let compare = Compare { tolerance: self.tolerance, checker, interactor, ..Compare::default() };
        let testlib = tools::testlib_in(&self.flags);
        // A flag that only finds testlib.h means nothing to a program in another language.
        let is_for_tools = testlib.is_some() && self.flags.iter().filter(|flag| *flag != "-I").count() == 1;
        let settings = Settings {
            time_limit: self.time_limit.map(Written),
            memory_limit: self.memory_limit.map(Written),
            compare,
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            input_file: self.input_file.clone(),
            language: languages::with_flags(&self.flags, if is_for_tools { &[] } else { programs }, languages),
            file: SettingsFile(ORIGIN.into()),
            ..Settings::default()
        };
        settings.apply_tools(problem)?;
        settings.apply_plain(problem, ORIGIN);
        if self.input_file.is_some() {
            settings.apply_working_files(problem)?;
        }
        testlib.iter().for_each(|header| tools::lend(header, problem));
        settings.apply_languages(problem, languages)
    }
}

impl Settings {
    /// Applies all but what needs the cases, which [`Layers::arrange_cases`] does.
    pub fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        self.apply_tools(problem)?;
        self.apply_plain(problem, &paths::file_name(self.file.path()));
        if let Some(path) = self.path("reference", &self.reference)? {
            problem.reference = Some(Program::at(path));
        }
        self.apply_working_files(problem)?;
        self.apply_languages(problem, languages)?;
        let languages = languages.of_problem(&problem.assembly)?;
        for (id, factor) in self.language.iter().filter_map(|(id, table)| Some((id, table.time_factor?))) {
            languages.get(id).map_err(|error| error.within(self.file.path().display()))?;
            if !(0.01..=1000.0).contains(&factor) {
                return Err(Error::at(self.file.path(), format!("the `time_factor` of {id} is {factor}"))
                    .fix("use a number from 0.01 to 1000"));
            }
            problem.limits.time_factors.insert(id.clone(), factor);
            problem.origin.settings.insert("time_factor", paths::file_name(self.file.path()));
        }
        Ok(())
    }

    fn apply_working_files(&self, problem: &mut Problem) -> Result<()> {
        for (key, name) in [("input_file", &self.input_file), ("output_file", &self.output_file)] {
            if name.as_ref().is_some_and(|name| !paths::stays_inside(name)) {
                return Err(Error::at(self.file.path(), format!("`{key}` is not a name inside the working folder"))
                    .fix("use a plain name such as \"input.txt\""));
            }
            problem.origin.settings.extend(name.as_ref().map(|_| (key, paths::file_name(self.file.path()))));
        }
        let files = problem.working_files().clone();
        problem.set_working_files(self.input_file.clone().or(files.input), self.output_file.clone().or(files.output))
    }

    fn apply_tools(&self, problem: &mut Problem) -> Result<()> {
        let (compare, origin) = (&self.compare, paths::file_name(self.file.path()));
        let (protocol, arguments) =
            (compare.protocol.unwrap_or_default(), compare.checker_args.as_deref().unwrap_or_default());
        let tool = |path| protocol.tool(path, compare.checker_points.unwrap_or_default(), arguments);
        if let Some(path) = self.path("interactor", &compare.interactor)? {
            if protocol == ProtocolName::Cms {
                return Err(Error::at(self.file.path(), "CMS communication tasks are not supported")
                    .fix("use an interactor in the testlib or the kattis protocol"));
            }
            problem.set_interactor(Some(tool(path)))?;
            problem.origin.settings.insert("interactor", origin.clone());
        }
        if let Some(rules) = compare.checker.as_deref().and_then(|name| tools::built_in(name, arguments)) {
            problem.comparison = rules.map_err(|error| error.within(self.file.path().display()))?;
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
    pub(super) fn path(&self, key: &str, value: &Option<PathBuf>) -> Result<Option<PathBuf>> {
        let path = value.as_ref().map(|value| self.file.existing(key, value));
        path.transpose().map_err(|error| error.within(self.file.path().display()))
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

        // Inherited rules for text do not loosen a comparison of bytes, unless they come with a mode.
        let has_mode = self.compare.mode.is_some() || origins.get("compare") != origins.get(RULES_WITHOUT_MODE);
        let reads_text = Compare { ignore_case: None, ..self.compare.clone() }.has_rules();
        if self.binary == Some(true) && !has_mode && !reads_text {
            *comparison = Comparison { spacing: Spacing::Exact, ..Comparison::default() };
        }
        if self.compare.has_rules() {
            if !has_mode {
                origins.insert(RULES_WITHOUT_MODE, origin.to_owned());
            }
            self.compare.apply(comparison);
            origins.insert("compare", origin.to_owned());
            // What the user says outranks what a package says of single cases.
            for own in problem.cases.iter_mut().filter_map(|case| case.particulars.as_mut()) {
                own.comparison.take_if(|_| self.compare.mode.is_some());
                own.comparison.iter_mut().for_each(|rules| self.compare.apply(rules));
            }
        }

        let content = |binary| if binary { Content::Bytes } else { Content::Text };
        set!("binary", problem.contents.inputs, self.binary.map(content));
        if self.binary.is_some() || self.compare.mode.is_some() {
            let binary = origins.contains_key("binary") && problem.contents.inputs == Content::Bytes;
            let untouched = content(binary || comparison.spacing == Spacing::Exact);
            (problem.contents.inputs, problem.contents.answers) = (untouched, untouched);
            comparison.binary = untouched == Content::Bytes;
        }
    }
}

/// Reads the problem's text in the encoding that the nearest of `layers` states.
pub fn apply_encoding(problem: &mut Problem, layers: Layers<'_>) {
    let Some((layer, Written(Charset(encoding)))) =
        layers.iter().rev().find_map(|layer| Some((layer, layer.encoding?)))
    else {
        return;
    };
    for content in [&mut problem.contents.inputs, &mut problem.contents.answers] {
        if *content == Content::Text {
            *content = Content::Encoded(encoding);
        }
    }
    problem.origin.settings.insert("encoding", paths::file_name(layer.file.path()));
}

/// Refuses settings that contradict each other.
pub fn check(problem: &Problem, layers: Layers<'_>) -> Result<()> {
    compare::check(problem, &layers.own.compare)
}
