//! The `warnings` check.

use super::diagnose::Diagnoser;
use super::rubric::{Failure, Outcome, doubt, first_few, unmade};
use super::subject::Subject;
use crate::judge::Worker;
use crate::model::{BuildError, Profile, Result, Warning, counted};
use crate::toolchain::Runnable;

/// A suite's build counts too. It may be the only one, and a template shows its faults only where it is used.
pub(super) fn check(most: usize, subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
    let Diagnoser { sources, builds, .. } = &Diagnoser::new(subject, Profile::Warnings, worker).map_err(unmade)?;
    let mut all: Vec<&Runnable> = vec![&builds.own];
    for build in builds.of_cases(subject.problem) {
        match build {
            Ok(build) => all.push(build),
            Err(BuildError::Compile(_)) => {}
            Err(error) => return Err(error.to_error()),
        }
    }
    let own = &builds.own.warnings;
    let is_new = |warning: &&Warning| !own.iter().any(|it| (&it.file, it.line) == (&warning.file, warning.line));
    let mut in_suites: Vec<&Warning> = all.iter().flat_map(|build| &build.warnings).filter(is_new).collect();
    in_suites.sort();
    in_suites.dedup();
    let count = own.len() + in_suites.len();
    if count <= most {
        return Ok(doubt(sources, all.into_iter())?.unwrap_or(Outcome::Passed));
    }
    let told = |of_suite: fn(&Warning) -> String| {
        let lines: Vec<String> =
            own.iter().map(Warning::to_string).chain(in_suites.iter().copied().map(of_suite)).collect();
        format!("{}, where at most {most} may be:\n{}", counted(count, "warning"), first_few(&lines))
    };
    // The compiler may quote a hidden test. Its name for the warning is safe.
    let without_words = |Warning { file, line, text }: &Warning| {
        let name = text.rfind(" [-W").map_or("", |at| &text[at..]);
        format!("{file}:{line}: a warning{name}")
    };
    let for_students = (!in_suites.is_empty()).then(|| told(without_words));
    Ok(Outcome::Failed(Failure { message: told(Warning::to_string), for_students }))
}
