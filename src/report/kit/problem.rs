//! One problem of a kit: its files, and the problem.toml that names them.

use std::path::Path;

use toml::{Table, Value};

use super::contents::Kit;
use super::rules::{self, set};
use crate::files::paths;
use crate::model::{
    Case, Content, Driver, Error, Framework, LanguageTable, NamedFile, PointScale, Points, Protocol, Result, Spacing,
    Suite, WantedStatus,
};
use crate::report::view::{JudgeView, ProblemView, PublicCase};

const OTHER_ANSWERS: &str = "other answers may be right too";

impl Kit {
    pub fn add(&mut self, problem: &ProblemView<'_>) -> Result<()> {
        let cases = &problem.cases;
        let home = Path::new("cases").join(problem.name);
        let mut settings = general(problem);
        set(&mut settings, "points", Some(cases.iter().map(|public| public.case.worth.points).sum::<Points>().0));

        let assembly = &problem.assembly;
        set(&mut settings, "provide", Some(self.place(&home, "provided", &assembly.provided)));
        if let Some(Driver::Calls { setup }) = &assembly.driver {
            set(&mut settings, "call", Some(true));
            set(
                &mut settings,
                "setup",
                self.place(&home, "setup", &Vec::from_iter(setup.as_deref().map(NamedFile::plain))).pop(),
            );
        }
        let flags = assembly.flags.iter();
        let flags = flags
            .map(|(id, flags)| (id.clone(), LanguageTable { flags: Some(flags.clone()), ..LanguageTable::default() }));
        let factors = problem.limits.time_factors.iter();
        let factors = factors
            .map(|(id, factor)| (id.clone(), LanguageTable { time_factor: Some(*factor), ..LanguageTable::default() }));
        set(
            &mut settings,
            "language",
            Some(self.languages(
                &home,
                &flags.chain(assembly.languages.iter().cloned()).chain(factors).collect::<Vec<_>>(),
            )?),
        );

        let mut compare = rules::comparison(problem.comparison);
        for (key, judge) in [("interactor", &problem.interactor), ("checker", &problem.checker)] {
            let Some(judge) = judge else { continue };
            compare.retain(|_, _| problem.is_compared || key == "checker" && problem.interactor.is_some());
            compare.extend(self.tool(&home, key, judge));
        }
        set(&mut settings, "compare", Some(compare));

        let mut tables: Vec<Table> = cases
            .iter()
            .zip(1..)
            .map(|(public, number)| self.case(&home, public, number, problem.lacks_checker))
            .collect();
        tables.retain(|table| table.len() > 1);
        set(&mut settings, "case", Some(tables));
        let suites =
            problem.suites.iter().enumerate().map(|(index, (suite, tests))| self.suite(&home, (index, suite), tests));
        set(&mut settings, "suite", Some(suites.collect::<Result<Vec<_>>>()?));
        set(&mut settings, "check", Some(problem.rubric.iter().map(rules::check).collect::<Vec<_>>()));
        self.write_settings(home.join("problem.toml"), &settings);
        Ok(())
    }

    fn case(
        &mut self,
        home: &Path,
        PublicCase { case, input, answer }: &PublicCase<'_>,
        number: usize,
        is_unchecked: bool,
    ) -> Table {
        let (own, mut table) = (case.particulars(), Table::new());
        set(&mut table, "name", Some(case.name.as_str()));
        let labels: Vec<&str> = own
            .label
            .as_deref()
            .into_iter()
            .chain((is_unchecked && case.suite().is_none()).then_some(OTHER_ANSWERS))
            .collect();
        set(&mut table, "label", (!labels.is_empty()).then(|| labels.join("; ")));
        if case.suite().is_some() {
            set(&mut table, "points", own.points.map(|points| points.0));
            return table;
        }
        self.copy(home.join(format!("{}.in", case.name)), input);
        self.copy(home.join(format!("{}.out", case.name)), answer);
        set(&mut table, "points", Some(case.worth.points.0));
        set(&mut table, "args", Some(own.arguments.clone()));
        set(&mut table, "files", Some(self.place(home, &format!("case-files/{number}"), &own.files)));
        set(&mut table, "stderr", own.stderr.clone());
        match own.status {
            WantedStatus::Success => {}
            WantedStatus::Failure(status) => set(&mut table, "status", Some(status)),
            WantedStatus::Any => set(&mut table, "status", Some("any")),
        }
        let folder = format!("expected-files/{number}");
        self.place(home, &folder, &own.written);
        let written = own
            .written
            .iter()
            .map(|file| paths::readable(&file.name))
            .map(|name| (name.clone(), format!("{folder}/{name}").into()));
        set(&mut table, "expect_files", Some(written.collect::<Table>()));
        table
    }

    fn suite(&mut self, home: &Path, (index, suite): (usize, &Suite), tests: &[&Case]) -> Result<Table> {
        let mut table = Table::new();
        set(&mut table, "name", Some(suite.name.as_str()));
        match &suite.framework {
            Framework::Pytest => set(&mut table, "framework", Some("pytest")),
            Framework::Junit => set(&mut table, "framework", Some("junit")),
            Framework::Command { build, run } => {
                set(&mut table, "build", build.clone());
                set(&mut table, "command", Some(run.clone()));
            }
        }
        set(&mut table, "files", Some(self.place(home, &format!("suite-files/{index}"), &suite.files)));
        set(&mut table, "points", Some(tests.iter().map(|case| case.worth.points).sum::<Points>().0));
        let names: Vec<_> = tests.iter().filter_map(|case| Some(&case.particulars().test.as_ref()?.name)).collect();
        set(&mut table, "tests", Some(Value::try_from(names).map_err(Error::new)?));
        Ok(table)
    }

    fn tool(&mut self, home: &Path, key: &str, JudgeView { tool, files }: &JudgeView<'_>) -> Table {
        let (protocol, scale) = match tool.protocol {
            Protocol::Testlib(PointScale::Share) | Protocol::Status => ("testlib", None),
            Protocol::Testlib(PointScale::Percent) => ("testlib", Some("percent")),
            Protocol::Testlib(PointScale::Absolute) => ("testlib", Some("absolute")),
            Protocol::Kattis(_) => ("kattis", None),
            Protocol::Cms | Protocol::CmsManager(_) => ("cms", None),
        };
        let (program, mut files) = (&tool.program, files.clone());
        // In the kit it is a plain source, which finds at its side what its build had at the top.
        if let Some(main) = &program.name {
            files
                .iter_mut()
                .filter(|file| file.name.iter().count() == 1)
                .for_each(|file| file.name = main.with_file_name(&file.name));
        }
        self.place(home, key, &files);
        let mut table = Table::new();
        set(
            &mut table,
            key,
            Some(if program.path.is_dir() {
                key.to_owned()
            } else {
                format!(
                    "{key}/{}",
                    paths::readable(program.name.as_ref().unwrap_or(&NamedFile::plain(&program.path).name))
                )
            }),
        );
        set(&mut table, "protocol", Some(protocol));
        set(&mut table, "checker_points", scale);
        set(&mut table, "checker_args", Some(tool.arguments.clone()));
        table
    }
}

/// The keys that name no file.
fn general(problem: &ProblemView<'_>) -> Table {
    let (limits, files, mut table) = (problem.limits, problem.working_files, Table::new());
    set(&mut table, "title", problem.names.title.clone());
    set(&mut table, "aliases", Some(problem.names.aliases.clone()));
    set(&mut table, "public", Some(vec!["*"]));
    set(&mut table, "time_limit", Some(format!("{}s", problem.time_limit.0 / 1e3)));
    let size = |bytes: u64| format!("{}MiB", bytes as f64 / f64::from(1 << 20));
    set(&mut table, "memory_limit", Some(size(limits.memory.0)));
    set(&mut table, "output_limit", limits.output.map(|limit| size(limit.0)));
    set(&mut table, "processes", limits.processes);
    set(&mut table, "max_timeouts", limits.max_timeouts.and_then(|count| u32::try_from(count).ok()));
    match problem.contents.inputs {
        Content::Bytes if problem.comparison.binary && problem.comparison.spacing != Spacing::Exact => {
            set(&mut table, "binary", Some(true))
        }
        Content::Encoded(encoding) => set(&mut table, "encoding", Some(encoding.name())),
        Content::Bytes | Content::Text => {}
    }
    set(&mut table, "input_file", files.input.as_ref().map(paths::readable));
    set(&mut table, "output_file", files.output.as_ref().map(paths::readable));
    set(&mut table, "submit", Some(problem.assembly.submit.clone()));
    if let Some(project) = &problem.assembly.project {
        set(&mut table, "build", project.build.clone());
        set(&mut table, "run", project.run.clone());
    }
    table
}
