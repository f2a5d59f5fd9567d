//! The `memory` check. Every case runs under the sanitizers, and then under valgrind, which alone sees a value that
//! was never set or a leak in a program that ends by `_exit`.

use super::diagnose::{Diagnoser, Finding, Look};
use super::rubric::{Failure, Outcome, doubt, unmade};
use super::subject::Subject;
use crate::judge::{Printing, Worker};
use crate::model::{BuildError, Error, FaultKind, Profile, Result};

/// A program that never ends would take the whole limit on every case. After so many, the rest get little time.
const MOST_TIMEOUTS: usize = 2;

pub(super) fn check(subject: Subject<'_>, worker: &mut Worker) -> Result<Outcome> {
    for (profile, tool) in [(Profile::Diagnose, "the sanitizers"), (Profile::Valgrind, "valgrind")] {
        let diagnoser = Diagnoser::new(subject, profile, worker).map_err(unmade)?;
        let seen = match search(subject, &diagnoser, profile, worker)? {
            Ok(seen) => seen,
            Err(failure) => return Ok(Outcome::Failed(failure)),
        };
        let builds = diagnoser.builds.of_cases(subject.problem).flatten();
        // Only valgrind sees past some of what silences a sanitizer, so it gets its turn before the teacher does.
        if let Some(doubt) = doubt(&diagnoser.sources, builds)?.filter(|_| profile == Profile::Valgrind) {
            return Ok(doubt);
        }
        if seen == 0 {
            return Err(Error::new(format!("no case ran to its end under {tool}"))
                .fix("add a smaller case, and see that `run` leaves the program's standard error alone"));
        }
    }
    Ok(Outcome::Passed)
}

/// The first fault, or else how many cases ran to their end without one.
fn search(
    subject: Subject<'_>,
    diagnoser: &Diagnoser<'_>,
    profile: Profile,
    worker: &mut Worker,
) -> Result<Result<usize, Failure>> {
    let stored = subject.journal::<Finding>("faults");
    let mut cases: Vec<_> = subject.problem.cases.iter().enumerate().collect();
    cases.retain(|(_, case)| !subject.problem.takes_tests(case));
    // Public cases come first, since a student may be told all of what they show.
    cases.sort_by_key(|(index, case)| (!case.public, subject.case(*index).map(|case| case.run.input.size).ok()));
    let (mut seen, mut timeouts) = (0, 0);
    for (index, case) in cases {
        if let Err(error @ BuildError::Compile(_)) = diagnoser.builds.for_case(case) {
            // A suite that does not compile with the program in the usual way has no runs to look at.
            let usual = Diagnoser::new(subject, Profile::Release, worker).map_err(unmade)?;
            usual.builds.for_case(case).map_or(Ok(()), |_| Err(unmade(error)))?;
            continue;
        }
        let look = if timeouts < MOST_TIMEOUTS { Look::ForLeaksToo } else { Look::Briefly };
        let key = subject.key(index, (profile == Profile::Valgrind, look))?;
        let finding = match key.and_then(|key| stored.get(key)) {
            Some(finding) => finding.clone(),
            None => {
                let (finding, _) = diagnoser.examine(index, look, Printing::Ignored, worker)?;
                key.inspect(|key| stored.append(*key, &finding));
                finding
            }
        };
        match finding {
            // That is the verdict's to tell.
            Finding::Fault(fault) if fault.kind == FaultKind::Exception => {}
            Finding::Fault(fault) => {
                let message = format!("{}, on {}: {}", fault.without_values(), case.name, fault.text);
                let for_students = (!case.public).then(|| format!("{}, on a hidden case", fault.without_values()));
                return Ok(Err(Failure { message, for_students }));
            }
            Finding::Nothing => seen += 1,
            Finding::TimedOut => timeouts += 1,
            Finding::Unseen => {}
        }
    }
    Ok(Ok(seen))
}
