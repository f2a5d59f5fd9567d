//! JUnit 4 and 5: their drivers, and their jars on this machine.

use std::path::{Path, PathBuf};

use super::classes;
use crate::files::{paths, walk};
use crate::language::row::Language;
use crate::language::staged::{SUPPORT, Staging};
use crate::model::{Driver, Error, Framework, Result};

/// A class's name and its source.
type Source = (&'static str, &'static str);

const DRIVER4: Source = ("OjgradeJunit4", include_str!("OjgradeJunit4.java"));
pub const DRIVER5: Source = ("OjgradeJunit5", include_str!("OjgradeJunit5.java"));
pub const REPORT: Source = ("OjgradeReport", include_str!("OjgradeReport.java"));

/// Where Debian and Ubuntu keep their jars, under names without a version.
const SYSTEM_JARS: &str = "/usr/share/java";
const JUNIT4_JARS: [&str; 3] = ["junit4", "hamcrest", "hamcrest-core"];
#[rustfmt::skip]
const JUNIT5_JARS: [&str; 9] = [
    "junit-platform-launcher", "junit-platform-engine", "junit-platform-commons", "junit-jupiter-api", "junit-jupiter-engine",
    "junit-jupiter-params", "opentest4j", "apiguardian-api", "univocity-parsers",
];

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Four,
    Five,
    /// JUnit 5, with some tests written for JUnit 4.
    Both,
}

/// The texts of the suite's sources, if there is a suite.
fn tests(staging: &Staging) -> Option<Vec<String>> {
    let Some(Driver::Tests { framework: Framework::Junit, files }) = &staging.driver else { return None };
    let named = |name: &Path| {
        files.iter().any(|file| paths::stem(file) == paths::stem(name) || !staging.files.contains_key(file))
    };
    Some(staging.teachers_sources().filter(|(name, _)| named(name)).map(|(_, text)| text.into_owned()).collect())
}

pub fn drive(staging: &mut Staging) {
    let tests = tests(staging).unwrap_or_default();
    let driver = if Version::of(&tests) == Version::Four { DRIVER4 } else { DRIVER5 };
    [driver, REPORT].into_iter().for_each(|source| add_driver(staging, source));
    let classes = tests.iter().flat_map(|text| classes::qualified_types(text));
    staging.start_with(["-ea".to_owned(), format!("ojgrade.{}", driver.0)].into_iter().chain(classes));
}

pub fn add_driver(staging: &mut Staging, (class, text): Source) {
    staging.add_source(format!("{SUPPORT}/{class}.java"), text);
}

/// The language that makes an archive of JUnit 5's classes. JUnit 4 is small enough to do without.
pub fn archiver(staging: &Staging, commands: &Language) -> Option<Language> {
    let version = Version::of(&tests(staging)?);
    // An archive that the teacher's own flags name stays in use.
    let is_usual = |run: &[String]| {
        run.first().is_some_and(|tool| tool == "java")
            && !run.iter().any(|word| word.starts_with("-Xshare") || word.contains("SharedArchive"))
    };
    if version == Version::Four || !is_usual(&commands.run) || !is_usual(&staging.language.run) {
        return None;
    }
    let mut language = Language { libraries: version.jars(commands).ok()?, ..staging.language.clone() };
    let jars = language.libraries.clone();
    classes::extend_class_path(&mut language, &jars);
    Some(language)
}

pub fn equip(commands: &mut Language, staging: &Staging) -> Result<()> {
    if let Some(tests) = tests(staging) {
        classes::extend_class_path(commands, &Version::of(&tests).jars(commands)?);
    }
    Ok(())
}

pub fn versions(language: &Language) -> Vec<(&'static str, Result<Vec<PathBuf>>)> {
    [Version::Four, Version::Five].map(|version| (version.name(), version.jars(language))).into()
}

impl Version {
    /// The tests' imports tell it.
    fn of(tests: &[String]) -> Self {
        let (newer, others): (Vec<_>, Vec<_>) = tests.iter().partition(|text| text.contains("org.junit.jupiter"));
        match (newer.is_empty(), others.iter().any(|text| text.contains("junit."))) {
            (true, _) => Self::Four,
            (false, false) => Self::Five,
            (false, true) => Self::Both,
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Four { "junit4" } else { "junit5" }
    }

    /// Those in the language's `paths` come before the system's.
    fn jars(self, language: &Language) -> Result<Vec<PathBuf>> {
        let mut own = Vec::from_iter(
            language.paths.iter().flat_map(|path| walk::files(Path::new(path), None).unwrap_or_default()),
        );
        own.retain(|file| paths::extension(file) == "jar");
        let core = if self == Self::Four { "junit-4" } else { "junit-platform-launcher" };
        if own.iter().any(|jar| {
            [core, "junit-platform-console-standalone"].iter().any(|name| paths::stem(jar).starts_with(name))
        }) {
            return Ok(own);
        }
        let names = match self {
            Self::Four => JUNIT4_JARS.to_vec(),
            Self::Five => JUNIT5_JARS.to_vec(),
            Self::Both => [&JUNIT5_JARS[..], &JUNIT4_JARS, &["junit-vintage-engine"]].concat(),
        };
        let jars = Vec::from_iter(names.iter().map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar"))));
        if !jars[0].is_file() {
            let fix = format!("run `apt install {}`, or name its jars in `libraries`", self.name());
            return Err(Error::new(format!("{} is not installed", self.name())).fix(fix));
        }
        Ok(jars.into_iter().filter(|jar| jar.is_file()).collect())
    }
}
