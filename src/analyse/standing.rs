//! What a set of results comes to as a whole.

use crate::model::{Command, Results, SubmissionResult, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Yes,
    No,
    /// The grader failed somewhere, or the results are not all there.
    Error,
}

impl Standing {
    /// With a baseline, `run` and `verify` fail only for what got worse. A class is graded all the same.
    pub fn of(results: &Results) -> Self {
        let faulty = results.problems.iter().any(|problem| !problem.faults.is_empty());
        let each = results.submissions.iter().map(|submission| Self::of_submission(results.command, submission));
        let has_open_marks = results.authors.iter().any(|author| !author.open_marks.is_empty());
        let alone = each.chain((faulty || has_open_marks).then_some(Self::No)).max().unwrap_or(Self::Yes);
        let compared = results.changes.is_some() && results.command != Command::Grade;
        if compared && alone != Self::Error { Self::of_changes(results) } else { alone }
    }

    pub fn of_changes(results: &Results) -> Self {
        if results.changes.iter().flatten().any(|change| change.kind.is_bad()) { Self::No } else { Self::Yes }
    }

    pub fn of_submission(command: Command, submission: &SubmissionResult) -> Self {
        let good = match command {
            _ if submission.verdict == Verdict::Je && submission.awaits_teacher() => return Self::Error,
            _ if submission.undecided_checks().next().is_some() => false,
            Command::Run => {
                matches!(submission.verdict, Verdict::Ac | Verdict::Skip) && submission.failed_checks().next().is_none()
            }
            Command::Grade => !submission.awaits_teacher(),
            Command::Verify => submission.as_expected != Some(false),
        };
        if good { Self::Yes } else { Self::No }
    }
}
