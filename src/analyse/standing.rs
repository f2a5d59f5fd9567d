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
    pub fn of(results: &Results) -> Self {
        let faulty = results.problems.iter().any(|problem| !problem.faults.is_empty());
        let each = results.submissions.iter().map(|submission| Self::of_submission(results.command, submission));
        each.chain(faulty.then_some(Self::No)).max().unwrap_or(Self::Yes)
    }

    pub fn of_submission(command: Command, submission: &SubmissionResult) -> Self {
        let good = match command {
            _ if submission.verdict == Verdict::Je => return Self::Error,
            Command::Run => matches!(submission.verdict, Verdict::Ac | Verdict::Skip),
            Command::Grade => submission.verdict != Verdict::Review,
            Command::Verify => submission.as_expected != Some(false),
        };
        if good { Self::Yes } else { Self::No }
    }
}
