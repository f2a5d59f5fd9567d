//! Puts a driver among a program's files, and has the language's commands start it.

use std::path::{Path, PathBuf};

use super::frameworks::{Installed, TestFramework};
use crate::files::{paths, text};
use crate::model::{Assembly, Driver, Framework};
use crate::toolchain::family::Family;
use crate::toolchain::probe::Toolchain;
use crate::toolchain::sources::files::{DRIVER_FOLDER, Sources};
use crate::toolchain::{BuildError, Language, java, suite};

/// Lets the driver reach what a JavaScript module does not export.
const SCOPE_HOOK: &str = "\n;globalThis[Symbol.for(\"ojgrade.scope\")] = (__input) => eval(__input);\n";

/// Each one's name and text.
type DriverFiles = Vec<(&'static str, String)>;

macro_rules! driver {
    ($($name:literal),*) => { vec![$(($name, include_str!($name).to_owned())),*] };
}

pub fn install(sources: &mut Sources<'_>, assembly: &Assembly) -> Result<Installed, BuildError> {
    let Some(driver) = &assembly.driver else { return Ok(Installed::default()) };
    let script = |name: &str| vec![format!("{{folder}}/{DRIVER_FOLDER}/{name}"), "{main}".to_owned()];
    // Calls are in the language of their `setup`.
    let set_up_in = match driver {
        Driver::Calls { setup: Some(setup) } => match paths::extension(setup).as_str() {
            "py" => Some((Family::Python, "Python")),
            "js" | "cjs" | "mjs" => Some((Family::Javascript, "JavaScript")),
            _ => None,
        },
        _ => None,
    };
    let unwanted = |wanted: &str| {
        BuildError::Compile(format!("this problem is solved in {wanted}, not in {}", sources.language.id))
    };
    if let Some((_, wanted)) = set_up_in.filter(|(family, _)| *family != sources.language.family) {
        return Err(unwanted(wanted));
    }
    let (mut files, installed) = match (driver, sources.language.family) {
        (Driver::Calls { .. }, Family::Python) => {
            (driver!("call.py"), Installed { start: script("call.py"), framework: None })
        }
        (Driver::Calls { .. }, Family::Javascript) => {
            sources.files.entry(sources.main.clone()).or_default().extend(SCOPE_HOOK.bytes());
            (driver!("call.cjs"), Installed { start: script("call.cjs"), framework: None })
        }
        (Driver::Tests { framework: Framework::Pytest, files }, Family::Python) => {
            let is_teachers = |name: &Path| assembly.provided.iter().any(|file| file.name == name);
            sources.files.retain(|name, _| !name.ends_with("conftest.py") || is_teachers(name));
            let tests = files.iter().filter(|name| paths::extension(name) == "py" && !name.ends_with("conftest.py"));
            let start = script("run_pytest.py").into_iter().chain(tests.map(paths::readable)).collect();
            (driver!("run_pytest.py"), Installed { start, framework: Some(TestFramework::Pytest) })
        }
        (Driver::Tests { framework: Framework::Junit, files }, Family::Java) => junit(assembly, files)?,
        (Driver::Tests { framework: Framework::Command { run, .. }, .. }, _) => {
            sources.project.get_or_insert_default().run = Some(suite::through_shell(run));
            return Ok(Installed::default());
        }
        (driver, _) => {
            let wanted = match driver {
                Driver::Calls { .. } => "Python or JavaScript",
                Driver::Tests { framework: Framework::Pytest, .. } => "Python",
                Driver::Tests { .. } => "Java",
            };
            return Err(unwanted(wanted));
        }
    };
    if let Driver::Calls { setup: Some(setup) } = driver {
        files.push(("setup", text::read(setup)?));
    }
    sources
        .files
        .extend(files.into_iter().map(|(name, text)| (Path::new(DRIVER_FOLDER).join(name), text.into_bytes())));
    Ok(installed)
}

/// The tests' imports tell the version.
fn junit(assembly: &Assembly, names: &[PathBuf]) -> Result<(DriverFiles, Installed), BuildError> {
    let files =
        assembly.provided.iter().filter(|file| names.contains(&file.name) && paths::extension(&file.name) == "java");
    let texts = files.map(|file| text::read(&file.path)).collect::<Result<Vec<_>, _>>()?;
    let is_five = |text: &String| text.contains("org.junit.jupiter");
    let (framework, files, start) = if texts.iter().any(is_five) {
        let has_older = texts.iter().any(|text| text.contains("junit.") && !is_five(text));
        let framework = if has_older { TestFramework::Junit5And4 } else { TestFramework::Junit5 };
        (framework, driver!("OjgradeJunit5.java", "OjgradeReport.java"), "OjgradeJunit5")
    } else {
        (TestFramework::Junit4, driver!("OjgradeJunit4.java", "OjgradeReport.java"), "OjgradeJunit4")
    };
    let classes = texts.iter().flat_map(|text| java::qualified_types(text));
    Ok((
        files,
        Installed {
            start: ["-ea", start].map(String::from).into_iter().chain(classes).collect(),
            framework: Some(framework),
        },
    ))
}

pub fn adapt(language: &mut Language, installed: &Installed, toolchain: &Toolchain) -> Result<(), BuildError> {
    if let Some(place) =
        language.run.iter().position(|word| word.starts_with("{main")).filter(|_| !installed.start.is_empty())
    {
        language.run.splice(place..=place, installed.start.iter().cloned());
    }
    let Some(framework) = installed.framework else { return Ok(()) };
    let found = framework.find(language, toolchain).map_err(BuildError::Unavailable)?;
    if framework != TestFramework::Pytest {
        // The framework comes first, so that no class of the student's can pass for one of its own.
        let jars = found.iter().map(paths::readable).collect::<Vec<_>>().join(":");
        for command in [&mut language.build, &mut language.run].into_iter().filter(|command| !command.is_empty()) {
            let given = command.iter().rposition(|word| ["-cp", "-classpath", "--class-path"].contains(&word.as_str()));
            match given.and_then(|flag| command.get_mut(flag + 1)) {
                Some(path) => *path = format!("{jars}:{path}"),
                None => drop(command.splice(1..1, ["-cp".to_owned(), format!("{jars}:.")])),
            }
        }
    }
    Ok(())
}
