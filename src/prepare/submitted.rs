//! Builds a student's own tests with the reference, and with each solver that is known to be bad.

use std::path::Path;

use crate::files::text::{self, pattern};
use crate::files::{paths, walk};
use crate::judge::Hunt;
use crate::model::{
    BuildError, Error, Listed, ListedTest, NamedFile, Neighbours, Problem, Program, Result, Suite, TestName,
};
use crate::sandbox::Runner;
use crate::staging::{is_submitted, stage};
use crate::toolchain::Builder;

fn programs(problem: &Problem) -> Result<(&Program, Vec<&Program>)> {
    let of_kind = |is_correct| {
        let solvers = problem.solvers.iter().filter(move |solver| solver.expectation.is_correct() == is_correct);
        solvers.map(|solver| &solver.program)
    };
    let both =
        problem.reference.iter().chain(of_kind(true)).next().map(|right| (right, Vec::from_iter(of_kind(false))));
    both.filter(|(_, bad)| !bad.is_empty()).ok_or_else(|| {
        Error::new("`submitted` needs a reference, and solvers that are known to be bad")
            .fix("put the one in reference/<problem>/, and the others in its folder wrong_answer/")
    })
}

/// Each bad solver is a case.
pub fn list_solvers(problem: &Problem) -> Result<Listed> {
    let test =
        |solver: &&Program| ListedTest::from(TestName { name: paths::stem(&solver.path), ..TestName::default() });
    Ok(Listed { tests: programs(problem)?.1.iter().map(test).collect(), is_isolated: false })
}

/// They lie beside the program under test, whichever folder they were handed in in.
fn tests_of(program: &Program, globs: &[String]) -> Vec<NamedFile> {
    let is_test = |path: &Path| is_submitted(globs, path);
    let mut found = match &program.neighbours {
        Neighbours::Only(files) => files.iter().filter(|file| is_test(&file.name)).cloned().collect(),
        Neighbours::Nearby => {
            let files = match &program.path {
                folder if folder.is_dir() => walk::files(folder, None),
                file if is_test(file) => Ok(vec![file.clone()]),
                file => walk::children(paths::folder_of(file)),
            };
            Vec::from_iter(files.into_iter().flatten().filter(|path| is_test(path)).map(|path| NamedFile::plain(&path)))
        }
    };
    found.iter_mut().for_each(|file| file.name = paths::file_name(&file.name).into());
    found.sort();
    found.dedup_by_key(|file| file.name.clone());
    found
}

pub fn has_tests(program: &Program, problem: &Problem) -> bool {
    problem.suites.iter().any(|suite| !suite.submitted.is_empty() && !tests_of(program, &suite.submitted).is_empty())
}

pub fn hunt(
    program: &Program,
    problem: &Problem,
    suite: &Suite,
    builder: &Builder<'_>,
    runner: &mut Runner,
) -> Result<Hunt, BuildError> {
    let ((reference, bad), tests) = (programs(problem)?, tests_of(program, &suite.submitted));
    let sources: String = tests.iter().filter_map(|file| text::read(&file.path).ok()).collect();
    let names = tests.iter().map(|file| paths::stem(&file.name));
    let words = pattern!(r"\w+").find_iter(&sources).map(|word| word.as_str().to_owned()).chain(names).collect();
    let count = if tests.is_empty() { 0 } else { bad.len() };
    let assembly =
        problem.assembly.with_suite(&Suite { files: [tests, suite.files.clone()].concat(), ..suite.clone() });
    let name = reference.name.clone().unwrap_or_else(|| NamedFile::plain(&reference.path).name);
    let mut build = |solver: &Program| {
        let is_alike = solver.path.is_file() && solver.path.extension() == name.extension();
        let solver = Program { name: is_alike.then(|| name.clone()).or(solver.name.clone()), ..solver.clone() };
        builder.build(&stage(&solver, &assembly, builder.languages)?, runner)
    };
    let reference = if count == 0 { Err(BuildError::Compile(String::new())) } else { build(reference) };
    let solvers = bad.into_iter().take(count).map(|solver| reference.clone().and_then(|_| build(solver))).collect();
    Ok(Hunt { reference, solvers, words, on_reference: Default::default() })
}
