//! Narrows a program to the files that a problem's settings make it.

use super::folders::{files_in, without_stale};
use super::project::{as_project, project_file};
use super::provided::is_unit_test;
use super::solutions::{Callers, Fit, is_submitted};
use crate::files::{paths, text};
use crate::language::Languages;
use crate::model::{Assembly, Driver, Error, Framework, NamedFile, Neighbours, Program};

/// A folder becomes its chief file with the rest as neighbours, so that tests and drafts in it stay out of the build.
pub(super) fn arranged(program: &Program, assembly: &Assembly, languages: &Languages) -> Result<Program, Error> {
    let mut program = program.clone();
    if program.path.is_dir() && program.entry.is_none() {
        let files = match &program.neighbours {
            Neighbours::Only(files) => files.clone(),
            Neighbours::Nearby => files_in(&program.path, &assembly.private)?,
        };
        let (callers, counted) = (Callers::of_assembly(assembly, languages), submitted(&files, assembly));
        let own: Vec<NamedFile> = counted.iter().filter(|file| !callers.replace(&file.name)).cloned().collect();
        let chief = if assembly.has_own_build() {
            project_file(&without_stale(&counted), languages).cloned()
        } else {
            let called = callers.solutions(&own).and_then(|found| Some(found.into_iter().next()?.1));
            let run = assembly.project.iter().flat_map(|project| project.run.iter().flatten());
            called.or_else(|| {
                run.filter_map(|word| own.iter().find(|file| file.name.as_os_str() == word.trim_start_matches("./")))
                    .next()
                    .cloned()
            })
        };
        // With nothing but a copy of a provided file, the build says what is missing.
        let is_code = |file: &&NamedFile| languages.all().any(|language| language.uses(&file.name));
        let copy = || {
            counted
                .iter()
                .find(is_code)
                .filter(|_| !own.iter().any(|file| is_code(&file) || languages.of_file(&file.path).is_some()))
                .cloned()
        };
        program = match chief.or_else(copy) {
            Some(NamedFile { name, path }) => {
                Program { path, name: Some(name), neighbours: Neighbours::Only(files), ..program }
            }
            None => {
                return Ok(Program {
                    neighbours: Neighbours::Only(without_tests(own, assembly, languages)),
                    ..program
                });
            }
        };
    } else if let Some(NamedFile { name, path }) = tested_module(&program, assembly, languages) {
        program = Program { path, name: Some(name), ..program };
    }
    if assembly.project_in_force().is_some() {
        program = as_project(&program, assembly, languages)?;
    }
    if let Neighbours::Only(files) = &mut program.neighbours {
        *files = submitted(files, assembly);
    }
    Ok(program)
}

/// A reference need not go by the names that students do, so with no match all count.
fn submitted(files: &[NamedFile], assembly: &Assembly) -> Vec<NamedFile> {
    let matching: Vec<NamedFile> =
        files.iter().filter(|file| is_submitted(&assembly.submit, &file.name)).cloned().collect();
    if matching.is_empty() { files.to_vec() } else { matching }
}

/// The student's tests, and their copies of a suite's, stay out of a program that has a start without them.
fn without_tests(files: Vec<NamedFile>, assembly: &Assembly, languages: &Languages) -> Vec<NamedFile> {
    if assembly.suite_files.is_empty() {
        return files;
    }
    let is_source = |file: &NamedFile| languages.by_extension(&file.name).is_some();
    let is_copy = |file: &NamedFile| assembly.suite_files.iter().any(|name| file.name.ends_with(name));
    let is_test = |file: &NamedFile| is_source(file) && (is_unit_test(&file.name) || is_copy(file));
    let rest: Vec<_> = files
        .iter()
        .filter(|file| !is_test(file))
        .filter_map(|file| Some((languages.by_extension(&file.name)?, text::read(&file.path).ok()?)))
        .collect();
    if rest.iter().all(|(language, source)| language.starts(source) == Some(false)) {
        return files;
    }
    let is_used = |file: &NamedFile| {
        let stem = paths::stem(&file.name);
        rest.iter().any(|(language, source)| language.parse(source).words().contains(&stem.as_str()))
    };
    files.into_iter().filter(|file| !is_test(file) || (!is_copy(file) && is_used(file))).collect()
}

/// The module that a suite is after, where the program's main file only imports it.
fn tested_module(program: &Program, assembly: &Assembly, languages: &Languages) -> Option<NamedFile> {
    let (Some(Driver::Tests { framework: Framework::Pytest, .. }), Neighbours::Only(files), Some(name)) =
        (&assembly.driver, &program.neighbours, &program.name)
    else {
        return None;
    };
    let callers = Callers::of_assembly(assembly, languages);
    let best =
        |files: &[NamedFile]| callers.solutions(files)?.into_iter().next().filter(|(fit, _)| *fit <= Fit::Defines);
    if best(&[NamedFile { name: name.clone(), path: program.path.clone() }]).is_some() {
        return None;
    }
    let imports = languages.by_extension(name)?.references(name, &text::read(&program.path).ok()?);
    let imported: Vec<NamedFile> = files.iter().filter(|file| imports.contains(&file.name)).cloned().collect();
    best(&imported).map(|(_, file)| file)
}
