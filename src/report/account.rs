//! What went wrong, as plain text, for the reports that CI systems show.

use super::terminal::{self, Detail};
use crate::analyse::Standing;
use crate::model::{Change, Command, ProblemResult, Results, SubmissionResult, Verdict};

/// Whether a submission is something that a CI report should point at.
pub fn is_failing(results: &Results, work: &SubmissionResult) -> bool {
    let graded_down =
        results.command == Command::Grade && !matches!(work.verdict, Verdict::Ac | Verdict::Skip | Verdict::Missing);
    graded_down
        || work.failed_checks().next().is_some()
        || Standing::of_submission(results.command, work) != Standing::Yes
}

/// Whether only what got worse since a baseline fails the run.
pub fn is_compared(results: &Results) -> bool {
    results.changes.is_some() && results.command != Command::Grade
}

/// How a submission got worse since the baseline, the gravest first.
pub fn setbacks<'a>(results: &'a Results, work: &'a SubmissionResult) -> impl Iterator<Item = &'a Change> {
    results.changes.iter().flatten().filter(|change| {
        change.kind.is_bad() && change.submission.as_ref() == Some(&work.name) && change.problem == work.problem
    })
}

/// Whether a problem's fault fails nothing, because the baseline has it too.
pub fn is_known_fault(results: &Results, problem: &ProblemResult, fault: &String) -> bool {
    let is_new = |change: &Change| {
        change.submission.is_none() && change.problem == problem.name && change.after.as_ref() == Some(fault)
    };
    is_compared(results) && !results.changes.iter().flatten().any(is_new)
}

/// One line.
pub fn headline(work: &SubmissionResult) -> String {
    let first = work.failures().next().map(|case| format!(" on {}", case.name)).unwrap_or_default();
    let breach = work
        .message
        .as_deref()
        .filter(|_| work.as_expected == Some(false) && !work.is_declared_correct() && !work.cases.is_empty());
    match (breach, &work.expected) {
        (Some(breach), Some(declared)) => {
            format!("declared {declared}, but {}", breach.lines().next().unwrap_or_default())
        }
        _ if let (Verdict::Ac, Some(check)) = (work.verdict, work.failed_checks().next()) => {
            format!("fails the check {}", check.name)
        }
        _ if let (Verdict::Ac, Some(check)) = (work.verdict, work.undecided_checks().next()) => {
            format!("leaves a doubt in the check {}", check.name)
        }
        _ => format!("{} ({}){first}", work.verdict, work.verdict.meaning()),
    }
}

/// The terminal's explanation, without its colours.
pub fn explanation(results: &Results, work: &SubmissionResult) -> String {
    uncoloured(|out| terminal::failure::write(results, work, &[], Detail::Brief, out))
}

pub fn uncoloured(fill: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut out = anstream::StripStream::new(Vec::new());
    fill(&mut out).ok();
    String::from_utf8_lossy(&out.into_inner()).trim_end().to_owned()
}
