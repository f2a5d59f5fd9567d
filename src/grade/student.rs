//! One student's grade. Every report takes its scores and totals from here.

use std::collections::HashMap;

use super::policy::{Missing, Policy};
use crate::model::{Author, Points, Results, SubmissionResult, Verdict};

pub struct Grade<'a> {
    pub id: &'a str,
    pub submissions: &'a [SubmissionResult],
    author: Option<&'a Author>,
    policy: Policy,
}

/// A student's submissions follow each other. Without authors, each program stands alone.
pub fn all(results: &Results, policy: Policy) -> Vec<Grade<'_>> {
    let authors: HashMap<&str, &Author> = results.authors.iter().map(|author| (author.id.as_str(), author)).collect();
    let each = results.submissions.chunk_by(|a, b| a.author.is_some() && a.author == b.author);
    each.map(|submissions| {
        let id = submissions[0].author.as_ref().unwrap_or(&submissions[0].name).as_str();
        Grade { id, submissions, author: authors.get(id).copied(), policy }
    })
    .collect()
}

impl<'a> Grade<'a> {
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

    /// What one of the submissions counts for.
    pub fn score(&self, work: &SubmissionResult) -> Option<Points> {
        work.score.or((work.verdict == Verdict::Missing && self.policy.missing == Missing::Zero).then_some(Points(0.0)))
    }

    /// There is none while any work that counts has no score, or if none counts.
    pub fn total(&self) -> Option<Points> {
        let counts =
            |work: &&SubmissionResult| work.verdict != Verdict::Missing || self.policy.missing == Missing::Zero;
        let mut counted = self.submissions.iter().filter(counts).peekable();
        counted.peek()?;
        counted.map(|work| self.score(work)).sum()
    }

    pub fn max_total(&self) -> Points {
        self.submissions.iter().map(|work| work.max_score).sum()
    }

    /// The total as a part of the most that it could be.
    pub fn share(&self) -> Option<f64> {
        let most = self.max_total().0;
        self.total().filter(|_| most > 0.0).map(|total| total.0 / most)
    }

    /// Work whose score has no maximum, so that the total cannot be scaled.
    pub fn unbounded(&self) -> Option<&'a SubmissionResult> {
        self.submissions.iter().find(|work| work.max_score.0 <= 0.0 && work.score.is_some_and(|score| score.0 > 0.0))
    }

    /// The total out of `maximum`. Rounding it to hundredths never passes that, since Moodle would skip such a grade.
    pub fn scaled_to(&self, maximum: f64) -> Option<f64> {
        Some((self.share()? * maximum).min((maximum * 100.0 + 1e-6).floor() / 100.0))
    }
}
