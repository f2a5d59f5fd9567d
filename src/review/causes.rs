//! Finds the causes of a program's failures. Whatever goes wrong in this leaves a failure without one, and no more.

use std::cell::LazyCell;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::diagnose::{Diagnoser, Finding, Look};
use super::subject::Subject;
use crate::explain;
use crate::judge::{self, Printing, Worker};
use crate::language::{CAUSE_TOOLS, on_path};
use crate::model::{
    BuildError, CaseResult, Diagnosis, Error, Explaining, FaultKind, HintKind, Millis, Profile, Result,
    SubmissionResult, Verdict, Warning,
};
use crate::sandbox::Outcome;

/// What was found without a tool is looked for again once it is there.
static PRESENT_TOOLS: LazyLock<[bool; CAUSE_TOOLS.len()]> =
    LazyLock::new(|| CAUSE_TOOLS.map(|(name, ..)| on_path(name).is_some()));

/// How many cases of each verdict are looked at. One that does not end is the dearest.
const MOST_CASES: usize = 3;
const MOST_TIMEOUTS: usize = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Explanation {
    cause: Option<Diagnosis>,
    /// Those of the build that was made for it. A project's own build shows none before.
    warnings: Vec<Warning>,
    /// What the program's buffer held when its first run was cut short.
    #[serde(default)]
    printed: Option<String>,
}

/// The search among one program's cases.
struct Search<'a> {
    subject: Subject<'a>,
    /// Its language has sanitizers, so every kind of failure is worth a run.
    is_sanitized: bool,
    /// Made when it is first needed, and `Some(None)` if it cannot be.
    first: Option<Option<Diagnoser<'a>>>,
    quickest: Option<Millis>,
    suspects_unset: bool,
    /// Valgrind is slow, so it runs only one case of a program.
    used_valgrind: bool,
}

pub fn find_causes(
    subject: Subject<'_>,
    is_sanitized: bool,
    explaining: Explaining,
    result: &mut SubmissionResult,
    worker: &mut Worker,
) {
    run_again(subject, is_sanitized, explaining, result, worker);
    name_exits(subject, &mut result.cases);
}

/// This needs no run, only the sources.
fn name_exits(subject: Subject<'_>, cases: &mut [CaseResult]) {
    let endings = LazyCell::new(|| explain::Endings::of(&subject.sources(Profile::Release).ok()?));
    for case in cases.iter_mut().filter(|case| case.verdict == Verdict::Re && case.cause().is_none()) {
        if let Some(cause) = explain::chosen_status(case).and_then(|status| endings.as_ref()?.cause_of(status)) {
            case.evidence.get_or_insert_default().cause = Some(cause);
        }
    }
}

fn run_again(
    subject: Subject<'_>,
    is_sanitized: bool,
    explaining: Explaining,
    result: &mut SubmissionResult,
    worker: &mut Worker,
) {
    let chosen = chosen(subject, is_sanitized, explaining, &result.cases);
    if chosen.is_empty() {
        return;
    }
    let stored = subject.journal::<Explanation>("causes");
    let suspects_unset = explaining == Explaining::Everything
        || result.warnings.iter().any(|warning| warning.text.contains("uninitialized"));
    // A test's time leaves out the program's start.
    let passes = result.cases.iter().filter(|case| case.verdict == Verdict::Ac && subject.problem.suites.is_empty());
    let quickest = passes.map(|case| case.cpu_ms.0).reduce(f64::min).map(Millis);
    let mut search = Search { subject, is_sanitized, first: None, quickest, suspects_unset, used_valgrind: false };
    for index in chosen {
        let case = &mut result.cases[index];
        let key =
            subject.key(index, (case.verdict, explaining == Explaining::Everything, *PRESENT_TOOLS)).ok().flatten();
        let known = key.and_then(|key| stored.get(key).cloned());
        let found = || {
            search
                .explain(index, case, worker)
                .ok()
                .inspect(|found| key.into_iter().for_each(|key| stored.append(key, found)))
        };
        let Explanation { cause, warnings, printed } = known.or_else(found).unwrap_or_default();
        if printed.is_some() {
            case.evidence.get_or_insert_default().output_preview = printed;
        }
        if let Some(cause) = cause.filter(|cause| can_explain(cause.kind, case.verdict)) {
            case.evidence.get_or_insert_default().cause = Some(cause);
        }
        if result.warnings.is_empty() {
            result.warnings = warnings;
        }
    }
}

fn can_explain(kind: FaultKind, verdict: Verdict) -> bool {
    // A sanitizer's frames are larger, so they can fill a stack that the real run did not.
    kind != FaultKind::StackOverflow || !matches!(verdict, Verdict::Ac | Verdict::Wa)
}

fn runs_to_its_end(look: Look) -> bool {
    matches!(look, Look::ForFaults | Look::ForLeaksToo)
}

fn look_for(case: &CaseResult) -> Look {
    match case.verdict {
        Verdict::Mle if case.hint_kind == Some(HintKind::StackOverflow) => Look::AtStack,
        Verdict::Tle | Verdict::Ole | Verdict::Mle => Look::WhereItIs,
        Verdict::Ac => Look::ForLeaksToo,
        _ => Look::ForFaults,
    }
}

/// Public cases come first, since a student may be told all of what they show, and then the smallest.
fn chosen(subject: Subject<'_>, is_sanitized: bool, explaining: Explaining, cases: &[CaseResult]) -> Vec<usize> {
    let everything = explaining == Explaining::Everything;
    let is_due = |case: &CaseResult| {
        (case.verdict.is_failure() || (everything && case.verdict == Verdict::Ac))
            && case.cause().is_none()
            && (is_sanitized || look_for(case) == Look::WhereItIs)
    };
    let mut due: Vec<usize> = (0..cases.len()).filter(|&index| is_due(&cases[index])).collect();
    due.retain(|&index| !subject.problem.takes_tests(&subject.problem.cases[index]));
    due.sort_by_key(|&index| {
        (
            cases[index].verdict,
            !subject.problem.cases[index].public,
            subject.case(index).map(|case| case.run.input.size).ok(),
        )
    });
    let of_verdicts = due.chunk_by(|&a, &b| cases[a].verdict == cases[b].verdict).flat_map(|alike| {
        let most = if !runs_to_its_end(look_for(&cases[alike[0]])) {
            MOST_TIMEOUTS
        } else if everything {
            usize::MAX
        } else {
            MOST_CASES
        };
        alike.iter().take(most).copied()
    });
    of_verdicts.collect()
}

impl Search<'_> {
    fn explain(&mut self, index: usize, case: &CaseResult, worker: &mut Worker) -> Result<Explanation> {
        let (subject, look) = (self.subject, look_for(case));
        let profile = if self.is_sanitized { Profile::Diagnose } else { Profile::Release };
        // That a tool is absent today must not be stored.
        let absent = || Error::new("there is no build to look at it with");
        let quickest = self.quickest;
        let first = self
            .first
            .get_or_insert_with(|| {
                let mut first = Diagnoser::new(subject, profile, worker).ok()?;
                first.quickest = quickest;
                Some(first)
            })
            .as_ref()
            .ok_or_else(absent)?;
        let may_have_lost_output = self.is_sanitized
            && matches!(case.verdict, Verdict::Re | Verdict::Tle)
            && case.evidence().output_preview.is_none()
            && subject.problem.interactor().is_none()
            && subject.problem.dialogue().is_none()
            && subject.problem.cases[index].suite().is_none();
        let printing = if may_have_lost_output { Printing::Kept } else { Printing::Ignored };
        let (warnings, (finding, outcome)) =
            (crate::language::telling_warnings(first.warnings()), first.examine(index, look, printing, worker)?);
        let was_cut_short = |outcome: &&Outcome| {
            may_have_lost_output && !outcome.usage.succeeded() && !outcome.output.trim_ascii().is_empty()
        };
        let printed = outcome.as_ref().filter(was_cut_short).map(judge::output_to_show);
        let mut cause = if let Finding::Fault(cause) = finding { Some(cause) } else { None };

        // A program that does one thing when optimised and another when not has likely read what it never wrote.
        let differs = outcome.is_some_and(|outcome| match case.verdict {
            Verdict::Ac | Verdict::Wa => judge::prints_otherwise(case, &outcome),
            Verdict::Re => (case.evidence().exit_status, case.evidence().signal) != outcome.usage.exit.parts(),
            // With little time, a run that was only somewhat slow cannot end here.
            _ => outcome.usage.succeeded(),
        });
        let is_open = self.is_sanitized && cause.as_ref().is_none_or(|cause| cause.kind == FaultKind::Leak);
        let is_suspect = differs || (self.suspects_unset && runs_to_its_end(look));
        if is_open && is_suspect && !std::mem::replace(&mut self.used_valgrind, true) {
            let valgrind = match Diagnoser::new(subject, Profile::Valgrind, worker) {
                Err(BuildError::Compile(_) | BuildError::Unavailable(_)) => {
                    return Ok(Explanation { cause, warnings, printed });
                }
                built => built.map_err(|error| error.to_error())?,
            };
            if let (Finding::Fault(unset), _) = valgrind.examine(index, Look::ForFaults, Printing::Ignored, worker)?
                && unset.kind == FaultKind::Uninitialised
            {
                cause = Some(unset);
            }
        }
        Ok(Explanation { cause, warnings, printed })
    }
}
