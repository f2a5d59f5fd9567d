//! `[[suite]]`: unit tests, each of which is a case.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::case_tables::CaseTable;
use super::file::SettingsFile;
use super::values::{Amount, Arguments};
use crate::discover::suites;
use crate::files::archive::Unpacker;
use crate::language::Languages;
use crate::model::{Driver, Error, Framework, Listing, Points, Problem, Result, Suite, TestName};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SuiteTable {
    /// The name of its group. Each test is the case `NAME/TEST`.
    pub name: String,
    /// `"pytest"`, which also runs `unittest` tests; `"junit"`, which is JUnit 4 or 5 by what the tests import;
    /// `"googletest"`; `"catch2"`; `"doctest"`; or `"nbgrader"`.
    pub framework: Option<FrameworkName>,
    /// In place of `framework`, a command that runs the tests and writes JUnit XML to `{report}`.
    pub command: Option<Arguments>,
    /// With `command`, the command that builds the tests. Default: the problem's, else the language's own.
    pub build: Option<Arguments>,
    /// The tests, and any helpers and data that only they need. For doctest and nbgrader, your own copy of what
    /// students hand in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// Globs for the student's own tests. They are scored by the problem's known-bad solvers that they catch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submitted: Vec<String>,
    /// What its tests are worth together. This is taken out of the problem's points. Default: its tests share the
    /// problem's points like other cases.
    pub points: Option<Amount>,
    /// Lets students see the names and messages of all its tests. Default: `false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// Gives each test a process of its own. Default: only if the reference needs that, or `command` has `{test}`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub isolated: bool,
    /// The list of its tests, for a problem that has no reference. Default: those that it has on the reference.
    pub tests: Option<Vec<TestName>>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FrameworkName {
    Pytest,
    Unittest,
    Junit,
    Googletest,
    Catch2,
    Doctest,
    Nbgrader,
}

impl SuiteTable {
    pub fn declare(
        &self,
        problem: &mut Problem,
        cases: &[&CaseTable],
        file: &SettingsFile,
        unpacker: &Unpacker,
    ) -> Result<()> {
        let mut declare = || {
            let notes = cases.iter().filter(|case| case.is_of_suite(&self.name)).map(|case| case.note());
            let mut suite = Suite { notes: notes.collect::<Result<_>>()?, ..self.suite(problem, file)? };
            suites::take_tests(problem, &mut suite, unpacker)?;
            let selects = self
                .command
                .iter()
                .flat_map(|run| &run.0)
                .any(|word| word.contains("{test}") || word.contains("{class}"));
            suites::add(problem, suite, self.public, self.isolated || selects, self.tests.clone())
        };
        declare().map_err(|error| error.within(format!("{}: [[suite]] `{}`", file.path().display(), self.name)))
    }

    fn suite(&self, problem: &Problem, file: &SettingsFile) -> Result<Suite> {
        let name = self.name.trim_matches('/');
        let is_taken = problem.cases.iter().any(|case| case.name.starts_with(&format!("{name}/")));
        if name.is_empty() || is_taken {
            return Err(Error::new("its name is empty, or that of another suite or a folder of cases")
                .fix("choose another `name`"));
        }
        let framework = match (self.framework, &self.command, &self.build) {
            (Some(FrameworkName::Pytest | FrameworkName::Unittest), None, None) => Framework::Pytest,
            (Some(FrameworkName::Junit), None, None) => Framework::Junit,
            (Some(FrameworkName::Googletest), None, None) => Framework::GoogleTest,
            (Some(FrameworkName::Catch2), None, None) => Framework::Catch2,
            (Some(FrameworkName::Doctest), None, None) => Framework::Doctest,
            (Some(FrameworkName::Nbgrader), None, None) => Framework::Nbgrader,
            (None, Some(run), build) if run.0.iter().any(|word| word.contains("{report}")) => {
                Framework::Command { build: build.clone().map(|build| build.0), run: run.0.clone() }
            }
            (None, Some(_), _) => {
                return Err(
                    Error::new("`command` has no {report}").fix("tell the command to write its JUnit XML to {report}")
                );
            }
            (Some(_), None, Some(_)) => return Err(Error::new("`build` goes only with `command`").fix("remove it")),
            _ => {
                let fix = "set `framework` to one such as \"pytest\" or \"junit\", or give a `command` that writes JUnit XML to {report}";
                return Err(Error::new("it needs either `framework` or `command`").fix(fix));
            }
        };
        let (files, submitted) = (file.placed("files", &self.files)?, self.submitted.clone());
        crate::discover::globs(&submitted)?;
        if !submitted.is_empty() && (!matches!(framework, Framework::Pytest | Framework::Junit) || self.tests.is_some())
        {
            return Err(Error::new("`submitted` goes only with pytest or junit, and not with `tests`")
                .fix("remove one of them"));
        }
        let driver = Driver::Tests { framework: framework.clone(), files: Vec::new() };
        let built_in = Languages::built_in();
        let has_sources = !framework.takes_only_tests() && submitted.is_empty();
        let able = built_in.all().filter(|language| has_sources && language.rules().serves(&driver));
        let able = able.max_by_key(|language| &language.id);
        if let Some(language) = able.filter(|language| !files.iter().any(|file| language.is_source(&file.name))) {
            return Err(Error::new(format!("`files` has no .{} file", language.extensions[0]))
                .fix("list the files that hold its tests"));
        }
        if self.tests.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::new("`tests` is empty").fix("remove it, and the reference will tell the tests"));
        }
        let points = self.points.map(|points| Points(points.get()));
        Ok(Suite {
            name: name.to_owned(),
            framework,
            files,
            points,
            listing: Listing::Pending,
            notes: Vec::new(),
            submitted,
            originals: Vec::new(),
            taken: Vec::new(),
        })
    }
}
