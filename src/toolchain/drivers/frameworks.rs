//! Finds the test frameworks on this machine.

use std::path::{Path, PathBuf};

use crate::files::{paths, walk};
use crate::model::{Error, LanguageId, Result};
use crate::toolchain::Language;
use crate::toolchain::probe::Toolchain;

/// Where Debian and Ubuntu keep their jars, under names without a version.
const SYSTEM_JARS: &str = "/usr/share/java";
const JUNIT4_JARS: [&str; 3] = ["junit4", "hamcrest", "hamcrest-core"];
#[rustfmt::skip]
const JUNIT5_JARS: [&str; 9] = [
    "junit-platform-launcher", "junit-platform-engine", "junit-platform-commons", "junit-jupiter-api", "junit-jupiter-engine",
    "junit-jupiter-params", "opentest4j", "apiguardian-api", "univocity-parsers",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestFramework {
    Pytest,
    Junit4,
    Junit5,
    /// JUnit 5, with some tests written for JUnit 4.
    Junit5And4,
}

impl TestFramework {
    pub const USUAL: [Self; 3] = [Self::Pytest, Self::Junit4, Self::Junit5];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Junit4 => "junit4",
            Self::Junit5 | Self::Junit5And4 => "junit5",
        }
    }

    pub fn language(self) -> LanguageId {
        if self == Self::Pytest { "python" } else { "java" }.into()
    }

    /// Its package, or its jars. Those in the language's `paths` come before the system's.
    pub fn find(self, language: &Language, toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
        let (found, fix) = if self == Self::Pytest {
            let installed = toolchain.tools.values().flat_map(|tool| &tool.packages).cloned();
            let mut packages =
                installed.chain(language.paths.iter().map(PathBuf::from)).map(|folder| folder.join("pytest"));
            (
                packages.find(|package| package.is_dir()).map(|package| vec![package]),
                "run `python3 -m pip install pytest`".to_owned(),
            )
        } else {
            let fix = format!(
                "run `apt install {}`, or put its jars in a folder of `paths` under [language.java]",
                self.name()
            );
            (self.own_jars(language).or_else(|| self.system_jars()), fix)
        };
        found.ok_or_else(|| Error::new(format!("{} is not installed", self.name())).fix(fix))
    }

    fn own_jars(self, language: &Language) -> Option<Vec<PathBuf>> {
        let files = language.paths.iter().flat_map(|folder| walk::children(Path::new(folder)).unwrap_or_default());
        let jars: Vec<PathBuf> = files.filter(|file| paths::extension(file) == "jar").collect();
        let core = if self == Self::Junit4 { "junit-4" } else { "junit-platform-launcher" };
        let has_it = |jar: &PathBuf| {
            [core, "junit-platform-console-standalone"].iter().any(|name| paths::stem(jar).starts_with(name))
        };
        jars.iter().any(has_it).then_some(jars)
    }

    fn system_jars(self) -> Option<Vec<PathBuf>> {
        let names = match self {
            Self::Junit5 => JUNIT5_JARS.to_vec(),
            Self::Junit5And4 => [&JUNIT5_JARS[..], &JUNIT4_JARS, &["junit-vintage-engine"]].concat(),
            Self::Junit4 | Self::Pytest => JUNIT4_JARS.to_vec(),
        };
        let jars = names.iter().map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")));
        jars.clone().next().filter(|core| core.is_file()).map(|_| jars.filter(|jar| jar.is_file()).collect())
    }
}

/// What a driver changes in the language's commands.
#[derive(Clone, Default)]
pub struct Installed {
    /// In place of the main file or class.
    pub(super) start: Vec<String>,
    pub(in crate::toolchain) framework: Option<TestFramework>,
}
