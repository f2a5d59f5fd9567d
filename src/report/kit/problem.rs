//! One problem of a kit: its files, and the problem.toml that names them.

use std::path::{Path, PathBuf};

use super::contents::Kit;
use super::rules::{self, amount, words};
use crate::discover::keys::{
    Arguments, CaseTable, Charset, Compare, FrameworkName, Name, ProtocolName, Settings, Status, SuiteTable, Written,
};
use crate::files::{paths, walk};
use crate::model::{
    Case, Content, Driver, Error, Framework, LanguageTable, NamedFile, PointScale, Points, Protocol, Result, Spacing,
    Suite, TimeLimit, WantedStatus,
};
use crate::report::view::{JudgeView, ProblemView, PublicCase};

const OTHER_ANSWERS: &str = "other answers may be right too";

impl Kit {
    /// Every key is named here, so a new one does not compile until the kit has a value for it.
    pub fn add(&mut self, problem: &ProblemView<'_>) -> Result<()> {
        let (home, assembly, limits) = (&Path::new("cases").join(problem.name), &problem.assembly, problem.limits);
        let flags = assembly
            .flags
            .iter()
            .map(|(id, flags)| (id.clone(), LanguageTable { flags: Some(flags.clone()), ..LanguageTable::default() }));
        let factors = limits
            .time_factors
            .iter()
            .map(|(id, factor)| (id.clone(), LanguageTable { time_factor: Some(*factor), ..LanguageTable::default() }));
        let rows = Vec::from_iter(flags.chain(assembly.languages.iter().cloned()).chain(factors));
        let setup = if let Some(Driver::Calls { setup, .. }) = &assembly.driver {
            Some(setup.as_deref().map(NamedFile::plain))
        } else {
            None
        };
        let mut libraries = Vec::new();
        for library in &assembly.libraries {
            let named =
                |path: PathBuf| NamedFile { name: paths::below(&path, paths::folder_of(library)).to_owned(), path };
            libraries.extend(walk::files(library, None)?.into_iter().map(named));
        }
        let cases = problem
            .cases
            .iter()
            .zip(1..)
            .filter_map(|(public, number)| self.case(home, public, number, problem.lacks_checker))
            .collect();
        let suites = problem
            .suites
            .iter()
            .enumerate()
            .map(|(index, (suite, tests))| self.suite(home, (index, suite), tests))
            .collect();
        let (project, is_binary) = (
            assembly.project.clone().unwrap_or_default(),
            problem.comparison.binary && problem.comparison.spacing != Spacing::Exact,
        );
        let settings = Settings {
            title: problem.names.title.clone(),
            aliases: words(problem.names.aliases.clone()),
            time_limit: Some(Written(TimeLimit::Fixed(problem.time_limit))),
            memory_limit: Some(Written(limits.memory)),
            output_limit: limits.output.map(Written),
            processes: limits.processes.and_then(|count| count.try_into().ok()),
            max_timeouts: limits.max_timeouts.and_then(|count| count.try_into().ok()),
            points: amount(problem.cases.iter().map(|public| public.case.worth.points).sum::<Points>().0),
            public: words(vec!["*".to_owned()]),
            binary: (problem.contents.inputs == Content::Bytes && is_binary).then_some(true),
            encoding: if let Content::Encoded(encoding) = problem.contents.inputs {
                Some(Written(Charset(encoding)))
            } else {
                None
            },
            input_file: problem.working_files.input.clone(),
            output_file: problem.working_files.output.clone(),
            provide: words(self.place(home, "provided", &assembly.provided)),
            libraries: words(self.place(home, "libraries", &libraries)),
            submit: words(assembly.submit.clone()),
            build: project.build.map(Arguments),
            run: project.run.map(Arguments),
            call: setup.is_some().then_some(true),
            setup: self.place(home, "setup", setup.flatten().as_slice()).pop().map(PathBuf::from),
            dialogue: problem.dialogue.map(|_| true),
            case: cases,
            suite: suites,
            check: problem.rubric.iter().map(rules::check).collect(),
            compare: self.compare(home, problem),
            language: self.languages(home, &rows)?.try_into().map_err(Error::new)?,
            // These are the teacher's alone, or stand with each case.
            reference: None,
            grammar: None,
            validator: None,
            generator: None,
            group: None,
            args: None,
            status: None,
            file: Default::default(),
        };
        self.write_settings(home.join("problem.toml"), &toml::Table::try_from(settings).map_err(Error::new)?);
        Ok(())
    }

    /// Nothing for a test of which there is nothing to say.
    fn case(
        &mut self,
        home: &Path,
        PublicCase { case, needs_end_of_input, input, answer, returns }: &PublicCase<'_>,
        number: usize,
        is_unchecked: bool,
    ) -> Option<CaseTable> {
        let own = case.particulars();
        let named = CaseTable { name: Name(case.name.to_string()), label: own.label.clone(), ..CaseTable::default() };
        if case.suite().is_some() {
            return (own.label.is_some() || own.points.is_some())
                .then(|| CaseTable { points: own.points.and_then(|points| amount(points.0)), ..named });
        }
        self.copy(home.join(format!("{}.in", case.name)), input);
        if *needs_end_of_input && let Ok(typed) = crate::files::text::read(input) {
            let lines = typed.lines().chain(["\u{4}"]).map(|line| format!("{line}\n"));
            self.write(home.join(format!("{}.in", case.name)), lines.collect());
        }
        self.copy(home.join(format!("{}.out", case.name)), answer);
        let labels = Vec::from_iter(own.label.as_deref().into_iter().chain(is_unchecked.then_some(OTHER_ANSWERS)));
        let folder = format!("expected-files/{number}");
        self.place(home, &folder, &own.written);
        Some(CaseTable {
            label: (!labels.is_empty()).then(|| labels.join("; ")),
            args: (!own.arguments.is_empty()).then(|| Arguments(own.arguments.clone())),
            files: self
                .place(home, &format!("case-files/{number}"), &own.files)
                .into_iter()
                .map(PathBuf::from)
                .collect(),
            status: (own.status != WantedStatus::Success).then_some(Status(own.status)),
            waits: own.waits.then_some(true),
            stderr: own.stderr.clone(),
            returns: returns.clone(),
            expect_files: own
                .written
                .iter()
                .map(|file| (file.name.clone(), Path::new(&folder).join(&file.name)))
                .collect(),
            points: amount(case.worth.points.0),
            ..named
        })
    }

    fn suite(&mut self, home: &Path, (index, suite): (usize, &Suite), tests: &[&Case]) -> SuiteTable {
        let (framework, command, build) = match suite.framework.clone() {
            Framework::Pytest => (Some(FrameworkName::Pytest), None, None),
            Framework::Junit => (Some(FrameworkName::Junit), None, None),
            Framework::GoogleTest => (Some(FrameworkName::Googletest), None, None),
            Framework::Catch2 => (Some(FrameworkName::Catch2), None, None),
            Framework::Doctest => (Some(FrameworkName::Doctest), None, None),
            Framework::Nbgrader => (Some(FrameworkName::Nbgrader), None, None),
            Framework::Command { build, run } => (None, Some(Arguments(run)), build.map(Arguments)),
        };
        let own = || tests.iter().filter_map(|case| case.particulars().test.as_ref());
        let plan = own().next().map(|test| &test.plan);
        let mut files = suite.files.clone();
        files.retain(|file| !plan.is_some_and(|plan| plan.hides(&file.name)));
        SuiteTable {
            name: suite.name.clone(),
            framework,
            command,
            build,
            files: self.place(home, &format!("suite-files/{index}"), &files).into_iter().map(PathBuf::from).collect(),
            points: amount(tests.iter().map(|case| case.worth.points).sum::<Points>().0),
            submitted: Vec::new(),
            public: false,
            isolated: plan.is_some_and(|plan| plan.is_isolated),
            tests: Some(own().map(|test| test.listed().name.clone()).collect()),
        }
    }

    fn compare(&mut self, home: &Path, problem: &ProblemView<'_>) -> Compare {
        let is_judged = problem.interactor.is_some() || problem.checker.is_some();
        let mut compare =
            if problem.is_compared || !is_judged { rules::comparison(problem.comparison) } else { Compare::default() };
        compare.prompts = (problem.dialogue == Some(crate::model::Prompts::Compared)).then_some(true);
        for (key, judge, program) in [
            ("interactor", &problem.interactor, &mut compare.interactor),
            ("checker", &problem.checker, &mut compare.checker),
        ] {
            let Some(judge) = judge else { continue };
            let tool = judge.tool;
            (*program, compare.checker_args) =
                (Some(self.tool(home, key, judge)), (!tool.arguments.is_empty()).then(|| tool.arguments.clone()));
            (compare.protocol, compare.checker_points) = match tool.protocol {
                Protocol::Testlib(scale) => {
                    (Some(ProtocolName::Testlib), Some(scale).filter(|scale| *scale != PointScale::Share))
                }
                Protocol::Status | Protocol::TestlibTrimmed => (Some(ProtocolName::Testlib), None),
                Protocol::Kattis(_) => (Some(ProtocolName::Kattis), None),
                Protocol::Cms | Protocol::CmsManager(_) => (Some(ProtocolName::Cms), None),
            };
        }
        compare
    }

    /// Copies a checker or an interactor, and gives its path.
    fn tool(&mut self, home: &Path, key: &str, JudgeView { tool, files }: &JudgeView<'_>) -> PathBuf {
        let (program, mut files) = (&tool.program, files.clone());
        // In the kit it is a plain source, which finds at its side what its build had at the top.
        if let Some(main) = &program.name {
            files
                .iter_mut()
                .filter(|file| file.name.iter().count() == 1)
                .for_each(|file| file.name = main.with_file_name(&file.name));
        }
        self.place(home, key, &files);
        let main = program.name.clone().unwrap_or_else(|| NamedFile::plain(&program.path).name);
        if program.path.is_dir() { key.into() } else { Path::new(key).join(main) }
    }
}
