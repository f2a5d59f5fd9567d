//! What went wrong, as plain text, for the reports that CI systems show.

use super::terminal::{self, Detail};
use crate::analyse::Standing;
use crate::model::{Command, Results, SubmissionResult, Verdict};

/// Whether a submission is something that a CI report should point at.
pub fn is_failing(results: &Results, work: &SubmissionResult) -> bool {
    let graded_down =
        results.command == Command::Grade && !matches!(work.verdict, Verdict::Ac | Verdict::Skip | Verdict::Missing);
    graded_down
        || work.failed_checks().next().is_some()
        || Standing::of_submission(results.command, work) != Standing::Yes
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
