//! Narrows a program to the files that a problem's settings make it.

use super::folders::{files_in, without_stale};
use super::project::{as_project, project_file};
use super::solutions::{Callers, is_submitted};
use crate::model::{Assembly, Error, NamedFile, Neighbours, Program};
use crate::toolchain::Languages;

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
        program = match chief {
            Some(NamedFile { name, path }) => {
                Program { path, name: Some(name), neighbours: Neighbours::Only(files), ..program }
            }
            None => return Ok(Program { neighbours: Neighbours::Only(own), ..program }),
        };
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
