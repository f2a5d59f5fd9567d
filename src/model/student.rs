//! Results seen student by student.

use std::collections::HashMap;

use super::{Author, Points, Results, SubmissionResult, Verdict};

pub struct Student<'a> {
    pub id: &'a str,
    pub submissions: &'a [SubmissionResult],
    author: Option<&'a Author>,
}

impl Results {
    /// A student's submissions follow each other. Without authors, each program stands alone.
    pub fn students(&self) -> Vec<Student<'_>> {
        let authors: HashMap<&str, &Author> = self.authors.iter().map(|author| (author.id.as_str(), author)).collect();
        let each = self.submissions.chunk_by(|a, b| a.author.is_some() && a.author == b.author);
        each.map(|submissions| {
            let id = submissions[0].author.as_ref().unwrap_or(&submissions[0].name).as_str();
            Student { id, submissions, author: authors.get(id).copied() }
        })
        .collect()
    }
}

impl<'a> Student<'a> {
    pub fn name(&self) -> Option<&'a str> {
        self.author?.name.as_deref()
    }

    pub fn is_late(&self) -> bool {
        self.author.is_some_and(|author| author.late == Some(true))
    }

    /// For the teacher's eyes.
    pub fn notes(&self) -> &'a [String] {
        self.author.map_or(&[], |author| &author.notes)
    }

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
