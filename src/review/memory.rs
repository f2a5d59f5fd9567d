//! The `memory` check.

use super::diagnose::{Diagnoser, Finding, Look};
use super::rubric::{Failure, Outcome, unmade};
use super::subject::Subject;
use crate::judge::{Printing, Worker};
use crate::model::{FaultKind, Profile, Result};

/// A program that never ends would take the whole limit on every case, and show nothing.
const MOST_TIMEOUTS: usize = 2;

/// Public cases come first, since a student may be told all of what they show.
pub(super) fn check(subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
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
                return Ok(Outcome::Failed(Failure { message, for_students }));
            }
        }
    }
    Ok(Outcome::Passed)
}
