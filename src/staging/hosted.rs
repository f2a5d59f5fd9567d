//! A suite in one language whose tests start a program in another.

use crate::files::text;
use crate::language::{Language, Languages, Owner, PROGRAM, Staging};
use crate::model::{Assembly, Driver, Framework, ProgramKind, Project};

/// The language of the suite's tests, if they start processes.
fn host<'a>(assembly: &Assembly, languages: &'a Languages) -> Option<&'a Language> {
    let driver = assembly.driver.as_ref()?;
    let host = languages.all().filter(|host| host.rules().serves(driver)).max_by_key(|host| &host.id)?;
    let mut tests = assembly.provided.iter().filter(|file| host.is_source(&file.name));
    tests
        .any(|file| text::read(&file.path).is_ok_and(|source| host.rules().starts_programs(driver, &source)))
        .then_some(host)
}

/// How a program in `language` is put together, if the tests can start it but not load it: as a whole folder, which
/// only the problem's `build` or the tests themselves compile.
pub fn assembly_for(language: &Language, assembly: &Assembly, languages: &Languages) -> Option<Assembly> {
    let is_loaded = assembly.driver.as_ref().is_none_or(|driver| language.rules().serves(driver));
    if is_loaded || assembly.kind != ProgramKind::Library {
        return None;
    }
    let run = host(assembly, languages)?.run.clone();
    let build = assembly.project.as_ref().and_then(|project| project.build.clone());
    let project = Project { build: build.or(Some(vec!["true".to_owned()])), run: Some(run) };
    Some(Assembly { kind: ProgramKind::Standalone, project: Some(project), ..assembly.clone() })
}

/// The language of the tests, if `assembly` came from [`assembly_for`].
pub fn host_of<'a>(assembly: &Assembly, languages: &'a Languages) -> Option<&'a Language> {
    let is_command = matches!(assembly.driver, Some(Driver::Tests { framework: Framework::Command { .. }, .. }));
    (assembly.kind == ProgramKind::Standalone && !is_command).then(|| host(assembly, languages))?
}

/// Has a run start the tests, among the program's files.
pub fn drive(host: &Language, driver: &Driver, staging: &mut Staging) {
    // A student's module could stand in for one that the tests import.
    staging.files.retain(|name, file| !host.is_source(name) || file.owner == Owner::Teacher);
    host.rules().drive(driver, staging);
    let commands = &mut staging.commands;
    // The tests' modules are those of the working folder, not of the build's.
    commands.run.iter_mut().filter(|word| *word == "{main}").for_each(|word| *word = PROGRAM.to_owned());
    commands.paths.extend(host.paths.iter().cloned());
    commands.environment.extend(host.environment.clone());
}
