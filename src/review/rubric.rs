//! Makes a problem's rubric checks on one program.

use super::subject::Subject;
use crate::judge::Worker;
use crate::language::Staging;
use crate::model::{BuildError, CheckResult, Coverage, Demand, Error, Open, Profile, Result, RubricCheck};
use crate::toolchain::Runnable;

const LISTED: usize = 10;

/// What the evidence shows of a check. Where ojgrade fails to get any, there is an error instead.
pub(super) enum Outcome {
    Passed,
    Failed(Failure),
    /// The doubt, with its line, for the teacher alone.
    Undecided(String),
}

pub(super) struct Failure {
    pub message: String,
    /// Where `message` comes from a hidden case.
    pub for_students: Option<String>,
}

impl Outcome {
    /// It passes unless there is a complaint, which a student may read.
    pub(super) fn unless(complaint: Option<String>) -> Self {
        complaint.map_or(Self::Passed, |message| Self::Failed(Failure { message, for_students: None }))
    }
}

/// Without a subject, the program did not compile. The scores are left to be added up.
pub fn make_checks(rubric: &[RubricCheck], subject: Option<Subject<'_>>, worker: &mut Worker) -> Vec<CheckResult> {
    let result = |check: &RubricCheck| {
        let blank = CheckResult { name: check.name.clone(), max_score: check.points, ..CheckResult::default() };
        let made = match subject {
            _ if check.demand == Demand::Manual => return blank,
            Some(subject) => make(&check.demand, subject, worker),
            None => return CheckResult { open: Some(Open::NotBuilt), ..blank },
        };
        match made {
            Ok(Outcome::Passed) => CheckResult { passed: Some(true), ..blank },
            Ok(Outcome::Failed(Failure { message, for_students })) => {
                CheckResult { passed: Some(false), message: Some(message), message_for_students: for_students, ..blank }
            }
            Ok(Outcome::Undecided(doubt)) => CheckResult { open: Some(Open::Undecided), message: Some(doubt), ..blank },
            Err(error) => CheckResult { message: Some(error.one_line()), ..blank },
        }
    };
    rubric.iter().map(result).collect()
}

fn make(demand: &Demand, subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
    let (builder, sources) = (subject.preparation.builder, |profile| subject.sources(profile).map_err(unmade));
    Ok(match demand {
        Demand::Source { forbid, require } => super::source::check((forbid, require), subject, worker)?,
        Demand::Warnings(most) => super::warnings::check(*most, subject, worker)?,
        Demand::Command(command) => {
            Outcome::unless(builder.lint(&sources(Profile::Release)?, command, &mut worker.runner)?)
        }
        Demand::Memory => super::memory::check(subject, worker)?,
        Demand::Manual => Outcome::Passed,
    })
}

/// The program has compiled once, so it is not to blame if it does not now.
pub(super) fn unmade(error: BuildError) -> Error {
    match error {
        BuildError::Compile(errors) => {
            Error::new(format!("the build for it fails: {}", errors.lines().next().unwrap_or_default()))
        }
        other => other.to_error(),
    }
}

/// What keeps builds that showed no fault from being proof that there is none.
pub(super) fn doubt<'a>(sources: &Staging, builds: impl Iterator<Item = &'a Runnable>) -> Result<Option<Outcome>> {
    const UNSEEN: &str = "the build calls no compiler that ojgrade can give its flags to";
    let coverages: Vec<&Coverage> = builds.map(|build| &build.coverage).collect();
    let doubt = match coverages.iter().find(|coverage| matches!(coverage, Coverage::Without(_))) {
        Some(Coverage::Without(file)) => Some(format!("the build compiles {file} without ojgrade's flags")),
        _ if coverages.contains(&&Coverage::Whole) => crate::language::profile::silencer(sources)
            .map(|(place, what)| format!("{place} has `{what}`, which can hide a fault from this check")),
        _ if sources.has_own_build_file() => Some(UNSEEN.to_owned()),
        _ => return Err(Error::new(UNSEEN).fix("have `build` call gcc, clang, javac or rustc, or remove the check")),
    };
    Ok(doubt.map(Outcome::Undecided))
}

pub(super) fn first_few(lines: &[impl ToString]) -> String {
    let more = (lines.len() > LISTED).then(|| format!("and {} more", lines.len() - LISTED));
    lines.iter().take(LISTED).map(ToString::to_string).chain(more).collect::<Vec<_>>().join("\n")
}
