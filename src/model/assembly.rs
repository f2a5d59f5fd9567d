//! How a program that solves a problem is put together and started.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Framework, HomeFlags, Include, LanguageId, LanguageTable, NamedFile, Site, Suite};

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// A package's graders and headers.
    pub includes: Vec<Include>,
    /// The teacher's files, for the build and the run. They win over the program's own.
    pub provided: Vec<NamedFile>,
    /// Jars, or folders of modules, for the path of every build and run. Absolute.
    pub libraries: Vec<PathBuf>,
    /// For every program that solves the problem.
    pub flags: HomeFlags,
    /// What the problem changes in the table of languages, the lowest layer first.
    pub languages: Vec<(LanguageId, LanguageTable)>,
    /// Globs for those of a student's files that count. Without any, all do.
    pub submit: Vec<String>,
    pub project: Option<Project>,
    /// The names of its suites' files. With any, students are likely to hand in tests too.
    pub suite_files: Vec<PathBuf>,
    /// Students hand in only tests, which are built with the problem's solvers and not alone.
    pub is_of_tests: bool,
    /// The problem's folder and its solvers', which are never copied with a project that lies around them. Absolute.
    pub private: Vec<PathBuf>,
    pub kind: ProgramKind,
    pub driver: Option<Driver>,
    /// Programs get what this site puts around a solution.
    pub site: Option<Site>,
    pub profile: Profile,
}

/// What a build is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Verdicts and times come from this one alone.
    #[default]
    Release,
    /// The same, with the compiler's usual warnings on.
    Warnings,
    /// It stops at the first memory error or undefined behaviour, and says where.
    Diagnose,
    /// It runs under valgrind, which alone can tell a value that was never set.
    Valgrind,
}

/// How much of a program was compiled with its profile's flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Coverage {
    Whole,
    /// The program holds this source of its author's, and the build compiled it in a way that ojgrade did not see.
    Without(String),
    /// There was no build, or the problem's own called no compiler that ojgrade knows.
    #[default]
    Nothing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProgramKind {
    /// It starts at an entry point: a provided one, else the program's own.
    #[default]
    Standalone,
    /// Other code calls it, so it needs no entry point, and its build only has to show that it compiles.
    Library,
    /// It is a file of answers for each case, and nothing is run.
    Answers,
}

/// A problem's own commands, which run in a copy of the program's whole folder. One that is absent is the language's.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
}

/// Code of ojgrade's own that is started in the program's place.
#[derive(Clone, Debug)]
pub enum Driver {
    /// It loads the program, runs `setup`, and then the input as code.
    Calls { setup: Option<PathBuf>, inputs: Inputs },
    /// It runs the tests in these provided files.
    Tests { framework: Framework, files: Vec<PathBuf> },
}

/// How a problem's calls are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// Some or all are literal calls, which every language with a driver can make.
    Literal,
    Code,
}

impl Assembly {
    /// Its commands, unless a driver of ours loads the sources themselves.
    pub fn project_in_force(&self) -> Option<&Project> {
        let is_loaded = self.kind == ProgramKind::Library && self.driver.is_some();
        self.project.as_ref().filter(|_| !is_loaded)
    }

    /// Whether a command of the problem's takes the place of the language's build.
    pub fn has_own_build(&self) -> bool {
        self.project_in_force().is_some_and(|project| project.build.is_some())
    }

    /// Whether a program is built and run as it would be without any problem's settings.
    pub fn is_plain(&self) -> bool {
        self.provided.is_empty()
            && self.submit.is_empty()
            && self.project.is_none()
            && self.kind == ProgramKind::Standalone
    }

    pub fn in_profile(&self, profile: Profile) -> Self {
        Self { profile, ..self.clone() }
    }

    /// For the build that a suite's tests run.
    pub fn with_suite(&self, suite: &Suite) -> Self {
        let mut provided = self.provided.clone();
        provided.retain(|file| suite.files.iter().all(|own| own.name != file.name));
        provided.extend(suite.files.iter().cloned());
        let files = suite.files.iter().map(|file| file.name.clone()).collect();
        let (kind, project) = match &suite.framework {
            Framework::Command { build, run } => {
                let build = build.clone().or_else(|| self.project.as_ref()?.build.clone());
                (ProgramKind::Standalone, Some(Project { build, run: Some(run.clone()) }))
            }
            Framework::GoogleTest | Framework::Catch2 => (ProgramKind::Library, None),
            _ => (ProgramKind::Library, self.project.clone()),
        };
        Self {
            provided,
            kind,
            project,
            driver: Some(Driver::Tests { framework: suite.framework.clone(), files }),
            ..self.clone()
        }
    }
}
