//! Makes a problem's rubric checks on one program.

use super::diagnose::{Diagnoser, Finding, Look};
use super::subject::Subject;
use crate::judge::{Printing, Worker};
use crate::model::{CheckResult, Demand, Error, FaultKind, Profile, Result, RubricCheck, counted};
use crate::toolchain::BuildError;

const LISTED: usize = 10;
/// A program that never ends would take the whole limit on every case, and show nothing.
const MOST_TIMEOUTS: usize = 2;

struct Failure {
    message: String,
    /// Where `message` comes from a hidden case.
    for_students: Option<String>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, for_students: None }
    }
}

/// Without a subject, the program did not compile. The scores are left to be added up.
pub fn make_checks(rubric: &[RubricCheck], subject: Option<Subject<'_>>, worker: &mut Worker) -> Vec<CheckResult> {
    let result = |check: &RubricCheck| {
        let blank = CheckResult { name: check.name.clone(), max_score: check.points, ..CheckResult::default() };
        let made = match subject {
            _ if check.demand == Demand::Manual => return blank,
            Some(subject) => make(&check.demand, subject, worker),
            None => Ok(Some("the program does not compile".to_owned().into())),
        };
        match made {
            Ok(None) => CheckResult { passed: Some(true), ..blank },
            Ok(Some(Failure { message, for_students })) => {
                CheckResult { passed: Some(false), message: Some(message), message_for_students: for_students, ..blank }
            }
            Err(error) => CheckResult { message: Some(error.one_line()), ..blank },
        }
    };
    rubric.iter().map(result).collect()
}

fn make(demand: &Demand, subject: Subject<'_>, worker: &mut Worker) -> Result<Option<Failure>> {
    let (builder, sources) = (subject.preparation.builder, |profile| subject.sources(profile).map_err(unmade));
    Ok(match demand {
        Demand::Source { forbid, require } => {
            let breaches = sources(Profile::Release)?.breaches(forbid, require)?;
            (!breaches.is_empty()).then(|| first_few(&breaches).into())
        }
        Demand::Warnings(most) => {
            let warnings = builder.build(&sources(Profile::Warnings)?, &mut worker.runner).map_err(unmade)?.warnings;
            let message = || {
                format!(
                    "{}, where at most {most} may be:\n{}",
                    counted(warnings.len(), "warning"),
                    first_few(&warnings)
                )
            };
            (warnings.len() > *most).then(|| message().into())
        }
        Demand::Command(command) => {
            builder.lint(&sources(Profile::Release)?, command, &mut worker.runner)?.map(Failure::from)
        }
        Demand::Memory => memory_fault(subject, worker)?,
        Demand::Manual => None,
    })
}

/// The program has compiled once, so it is not to blame if it does not now.
fn unmade(error: BuildError) -> Error {
    match error {
        BuildError::Compile(errors) => {
            Error::new(format!("the build for it fails: {}", errors.lines().next().unwrap_or_default()))
        }
        other => other.to_error(),
    }
}

fn first_few(lines: &[impl ToString]) -> String {
    let more = (lines.len() > LISTED).then(|| format!("and {} more", lines.len() - LISTED));
    lines.iter().take(LISTED).map(ToString::to_string).chain(more).collect::<Vec<_>>().join("\n")
}

/// Public cases come first, since a student may be told all of what they show.
fn memory_fault(subject: Subject<'_>, worker: &mut Worker) -> Result<Option<Failure>> {
    let (diagnoser, stored) =
        (Diagnoser::new(subject, Profile::Diagnose, worker).map_err(unmade)?, subject.journal::<Finding>("faults"));
    let mut cases: Vec<_> = subject.problem.cases.iter().enumerate().collect();
    cases.sort_by_key(|(_, case)| !case.public);
    let mut timeouts = 0;
    for (index, case) in cases {
        let key = subject.key(index, ())?;
        let finding = match key.and_then(|key| stored.get(key)) {
            Some(finding) => finding.clone(),
            None => {
                let (finding, _) = diagnoser.examine(index, Look::ForLeaksToo, Printing::Ignored, worker)?;
                key.inspect(|key| stored.append(*key, &finding));
                finding
            }
        };
        match finding {
            // That is the verdict's to tell.
            Finding::Fault(fault) if fault.kind == FaultKind::Exception => {}
            Finding::Nothing => {}
            Finding::TimedOut if timeouts + 1 == MOST_TIMEOUTS => break,
            Finding::TimedOut => timeouts += 1,
            Finding::Fault(fault) => {
                let message = format!("{}, on {}: {}", fault.without_values(), case.name, fault.text);
                let for_students = (!case.public).then(|| format!("{}, on a hidden case", fault.without_values()));
                return Ok(Some(Failure { message, for_students }));
            }
        }
    }
    Ok(None)
}
