//! Results seen student by student.

use super::{Points, Results, SubmissionResult, Verdict};

pub struct Student<'a> {
    pub id: &'a str,
    pub submissions: &'a [SubmissionResult],
}

impl Results {
    /// A student's submissions follow each other. Without authors, each program stands alone.
    pub fn students(&self) -> Vec<Student<'_>> {
        let each = self.submissions.chunk_by(|a, b| a.author.is_some() && a.author == b.author);
        each.map(|submissions| Student {
            id: submissions[0].author.as_ref().unwrap_or(&submissions[0].name),
            submissions,
        })
        .collect()
    }
}

impl<'a> Student<'a> {
    pub fn submission(&self, problem: &str) -> Option<&'a SubmissionResult> {
        self.submissions.iter().find(|submission| submission.problem == problem)
    }

    /// There is none while any work that was handed in has no score, or if none was.
    pub fn total(&self) -> Option<Points> {
        let mut handed_in =
            self.submissions.iter().filter(|submission| submission.verdict != Verdict::Missing).peekable();
        handed_in.peek()?;
        handed_in.map(|submission| submission.score).sum()
    }
}
