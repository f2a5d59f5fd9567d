//! How a program that solves a problem is put together and started.

use std::path::PathBuf;

use super::{Framework, Include, LanguageId, LanguageTable, NamedFile, Suite};

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// A package's graders and headers.
    pub includes: Vec<Include>,
    /// The teacher's files, for the build and the run. They win over the program's own.
    pub provided: Vec<NamedFile>,
    /// What the problem changes in the table of languages, the lowest layer first.
    pub languages: Vec<(LanguageId, LanguageTable)>,
    pub kind: ProgramKind,
    pub driver: Option<Driver>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProgramKind {
    /// It starts at an entry point: a provided one, else the program's own.
    #[default]
    Standalone,
    /// Other code calls it, so it needs no entry point, and its build only has to show that it compiles.
    Library,
}

/// Code of ojgrade's own that is started in the program's place.
#[derive(Clone, Debug)]
pub enum Driver {
    /// It loads the program, runs `setup`, and then the input as code.
    Calls { setup: Option<PathBuf> },
    /// It runs the tests in these provided files.
    Tests { framework: Framework, files: Vec<PathBuf> },
}

impl Assembly {
    /// For the build that a suite's tests run.
    pub fn with_suite(&self, suite: &Suite) -> Self {
        let mut provided = self.provided.clone();
        provided.retain(|file| suite.files.iter().all(|own| own.name != file.name));
        provided.extend(suite.files.iter().cloned());
        let files = suite.files.iter().map(|file| file.name.clone()).collect();
        let kind = if matches!(suite.framework, Framework::Command { .. }) {
            ProgramKind::Standalone
        } else {
            ProgramKind::Library
        };
        Self {
            provided,
            kind,
            driver: Some(Driver::Tests { framework: suite.framework.clone(), files }),
            ..self.clone()
        }
    }
}
