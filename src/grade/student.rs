//! One student's grade. Every report takes its scores and totals from here.

use std::collections::HashMap;

use super::policy::{Missing, Policy};
use crate::model::{
    Adjustment, Author, CheckFacts, CheckResult, Lateness, LineComment, Moment, MoodleNumber, OpenMark, Points,
    Results, SubmissionResult, TimeDoubt, Verdict, rounded,
};

pub struct Grade<'a> {
    pub id: &'a str,
    pub submissions: &'a [SubmissionResult],
    pub(super) author: Option<&'a Author>,
    pub(super) results: &'a Results,
    policy: Policy,
}

/// A student's submissions follow each other. Without authors, each program stands alone.
pub fn all(results: &Results, policy: Policy) -> Vec<Grade<'_>> {
    let authors: HashMap<&str, &Author> = results.authors.iter().map(|author| (author.id.as_str(), author)).collect();
    let each = results.submissions.chunk_by(|a, b| a.author.is_some() && a.author == b.author);
    each.map(|submissions| {
        let id = submissions[0].author.as_ref().unwrap_or(&submissions[0].name).as_str();
        Grade { id, submissions, author: authors.get(id).copied(), results, policy }
    })
    .collect()
}

impl<'a> Grade<'a> {
    pub fn of(results: &'a Results, author: &'a Author, submissions: &'a [SubmissionResult]) -> Self {
        Self { id: &author.id, submissions, author: Some(author), results, policy: Policy::default() }
    }

    pub fn line_comments(&self) -> &'a [LineComment] {
        self.author.map_or(&[], |author| &author.line_comments)
    }

    pub(super) fn open_marks(&self) -> &'a [OpenMark] {
        self.author.map_or(&[], |author| &author.open_marks)
    }

    pub fn commit(&self) -> Option<&'a str> {
        self.author?.commit.as_ref().map(|id| id.as_str())
    }

    pub fn name(&self) -> Option<&'a str> {
        self.author?.name.as_deref()
    }

    /// By the policy where there is one, and else by the download's word.
    pub fn is_late(&self) -> bool {
        match self.lateness() {
            Some(lateness) => matches!(lateness, Lateness::Late { .. } | Lateness::Unknown(TimeDoubt::OnlyFlagged)),
            None => self.author.is_some_and(|author| author.late == Some(true)),
        }
    }

    /// There is none without a policy for late work, or without work.
    pub fn lateness(&self) -> Option<Lateness> {
        let author = self.author.filter(|_| self.submissions.iter().any(SubmissionResult::is_handed_in))?;
        Some(self.results.late.as_ref()?.lateness(author))
    }

    pub fn submitted(&self) -> Option<Moment> {
        self.author?.submitted
    }

    pub fn moodle_number(&self) -> Option<MoodleNumber> {
        self.author?.moodle_number
    }

    /// In a Moodle team assignment, the name of their group.
    pub fn group(&self) -> Option<&'a str> {
        self.author?.group.as_deref()
    }

    /// Their own deadline, if they were given one.
    pub fn extension(&self) -> Option<Moment> {
        let Author { due, never_shortens, .. } = *self.author?;
        self.results.late.as_ref().map_or(due, |late| late.own(due, never_shortens))
    }

    pub fn adjustments(&self) -> &'a [Adjustment] {
        self.author.map_or(&[], |author| &author.adjustments)
    }

    /// The teacher's words to the student. Those on a mark are its check's message, and an adjustment has its own.
    pub fn comments(&self) -> &'a [String] {
        self.author.map_or(&[], |author| &author.comments)
    }

    pub fn rubric(&self, work: &SubmissionResult) -> &'a [CheckFacts] {
        self.results.problem(&work.problem).map_or(&[], |problem| &problem.checks)
    }

    /// The checks of `work` that the teacher marks by hand.
    pub fn manual_checks(&self, work: &'a SubmissionResult) -> impl Iterator<Item = &'a CheckResult> + use<'a> {
        work.checks.iter().zip(self.rubric(work)).filter(|(_, facts)| facts.manual).map(|(check, _)| check)
    }

    /// The marks that the teacher has yet to give.
    pub fn awaited_marks(&self) -> impl Iterator<Item = (&'a SubmissionResult, &'a CheckResult)> {
        let handed_in = self.submissions.iter().filter(|work| work.author.is_some() && work.set_score().is_none());
        handed_in.flat_map(|work| {
            self.manual_checks(work).filter(|check| check.score.is_none()).map(move |check| (work, check))
        })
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
        if self.open_marks().iter().any(|mark| mark.problem.as_ref() == Some(&work.problem)) {
            return None;
        }
        work.score.or((work.verdict == Verdict::Missing && self.policy.missing == Missing::Zero).then_some(Points(0.0)))
    }

    /// The sum of the scores. There is none while any work that counts has no score, or if none counts.
    pub fn subtotal(&self) -> Option<Points> {
        let counts = |work: &&SubmissionResult| work.is_handed_in() || self.policy.missing == Missing::Zero;
        let mut counted = self.submissions.iter().filter(counts).peekable();
        counted.peek()?;
        counted.map(|work| self.score(work)).sum()
    }

    /// The points that lateness takes, if that is known.
    pub fn penalty(&self) -> Option<Points> {
        match self.lateness() {
            Some(lateness @ (Lateness::Late { .. } | Lateness::Unknown(_))) => lateness.penalty(self.subtotal()?),
            _ => Some(Points(0.0)),
        }
    }

    pub fn adjusted_by(&self) -> Points {
        self.adjustments().iter().map(|adjustment| adjustment.points).sum()
    }

    /// The total before it is rounded, and before it is raised to 0.
    pub(super) fn balance(&self) -> Option<f64> {
        Some(self.subtotal()?.0 - self.penalty()?.0 + self.adjusted_by().0).filter(|_| self.open_marks().is_empty())
    }

    /// The grade, in hundredths so that it is the same number in every report. Blank while a part is unknown.
    pub fn total(&self) -> Option<Points> {
        rounded(self.balance()?.max(0.0)).parse().ok().map(Points)
    }

    pub fn max_total(&self) -> Points {
        self.submissions.iter().map(|work| work.max_score).sum()
    }

    /// The total as a part of the most that it could be.
    pub fn share(&self) -> Option<f64> {
        let most = self.max_total().0;
        self.balance().filter(|_| most > 0.0).map(|total| total.max(0.0) / most)
    }

    /// Work whose score has no maximum, so that the total cannot be scaled.
    pub fn unbounded(&self) -> Option<&'a SubmissionResult> {
        self.submissions.iter().find(|work| work.max_score.0 <= 0.0 && work.score.is_some_and(|score| score.0 > 0.0))
    }

    /// The total out of `maximum`. Adjustments may take it above that.
    pub fn scaled_to(&self, maximum: f64) -> Option<f64> {
        let most = self.max_total().0;
        self.balance().filter(|_| most > 0.0).map(|total| total.max(0.0) * (maximum / most))
    }
}
