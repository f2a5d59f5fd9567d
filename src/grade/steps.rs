//! How a total adds up, in words that a student may read.

use super::student::Grade;
use crate::model::{Lateness, Moment, Points, SubmissionResult, Verdict, rounded};

/// One line of the sum.
#[derive(Clone, PartialEq)]
pub struct Step {
    pub label: String,
    /// What it adds to the total, if that is known. A penalty is negative.
    pub points: Option<Points>,
    /// Only a problem has one.
    pub out_of: Option<Points>,
    pub comment: Option<String>,
}

impl Step {
    /// `80 / 100`, `-8` or `+5`, and `?` for what is unknown.
    pub fn amount(&self) -> String {
        match (self.points, self.out_of) {
            (None, _) => "?".to_owned(),
            (Some(points), Some(most)) if most.0 > 0.0 => format!("{points} / {most}"),
            (Some(points), None) if points.0 > 0.0 => format!("+{points}"),
            (Some(points), _) => rounded(points.0),
        }
    }
}

impl Grade<'_> {
    /// Each problem's score, and then `corrections`. They add up to the total.
    pub fn steps(&self) -> Vec<Step> {
        let problems = self.submissions.iter().map(|work| {
            let is_missing = !work.is_handed_in();
            let remarks: Vec<String> =
                is_missing.then(|| "not handed in".to_owned()).into_iter().chain(self.rulings(work)).collect();
            Step {
                label: work.problem.clone(),
                points: self.score(work).or(self.subtotal().filter(|_| is_missing).and(Some(Points(0.0)))),
                out_of: Some(work.max_score),
                comment: (!remarks.is_empty()).then(|| remarks.join("; ")),
            }
        });
        problems.chain(self.corrections()).collect()
    }

    /// What the teacher put in place of a problem's score, or of the points of its cases and checks.
    pub fn rulings(&self, work: &SubmissionResult) -> Vec<String> {
        let with = |words: String, comment: &Option<String>| {
            comment.as_ref().map(|comment| format!("{words}: {comment}")).unwrap_or(words)
        };
        if let Some(mark) = work.set_score() {
            let words = if mark.points.is_some() { "the teacher set this score" } else { "the teacher decided so" };
            return vec![with(words.to_owned(), &mark.comment)];
        }
        let known = self.results.problem(&work.problem).map_or(&[][..], |problem| &problem.cases);
        let cases = work.case_marks().iter().filter_map(|mark| {
            let (facts, number) = known.iter().zip(1..).find(|(facts, _)| facts.name == mark.name)?;
            let (title, most) = (facts.title_for_students(number), facts.worth.points);
            let title = if facts.public { format!("case {title}") } else { title };
            let words = mark.points.map(|points| format!("the teacher gave {points} / {most} for {title}"));
            Some(with(words.unwrap_or(title), &mark.comment))
        });
        let checks = work.checks.iter().filter_map(|check| {
            let (name, most) = (&check.name, check.max_score);
            Some(match check.mark?.points {
                Some(points) => format!("the teacher gave {points} / {most} for the check {name}"),
                None if check.has_failed() => format!("the teacher decided that it fails the check {name}"),
                None => format!("the teacher decided that it passes the check {name}"),
            })
        });
        cases.chain(checks).collect()
    }

    /// Those of every problem, each on one line.
    pub fn remarks_on_marks(&self) -> impl Iterator<Item = String> {
        self.submissions.iter().flat_map(|work| {
            self.rulings(work).into_iter().map(|words| format!("{}: {}", work.problem, words.replace('\n', " ")))
        })
    }

    /// A time on the class's clock, if it has one.
    fn shown(&self, time: Moment) -> Moment {
        self.results.late.as_ref().map_or(time, |late| late.on_the_clock(time))
    }

    /// An LMS may also give a student an earlier deadline than the class's.
    fn own_deadline(&self) -> Option<String> {
        let due = self.extension()?;
        let is_later = self.results.late.as_ref().is_none_or(|late| late.later_by(due) > 0);
        Some(format!("{} {}", if is_later { "extended to" } else { "due" }, self.shown(due)))
    }

    /// What comes after the scores: the penalty, the adjustments, and what keeps the total from falling below 0.
    pub fn corrections(&self) -> Vec<Step> {
        let step = |label: String, points, comment| Step { label, points, out_of: None, comment };
        let late = self.lateness().filter(|lateness| matches!(lateness, Lateness::Late { .. } | Lateness::Unknown(_)));
        let late = late.map(|lateness| {
            let submitted = self.submitted().map(|time| format!("handed in {}", self.shown(time)));
            let times: Vec<String> = submitted.into_iter().chain(self.own_deadline()).collect();
            let penalty = self.penalty().map(|penalty| Points(0.0 - penalty.0));
            step(lateness.to_string(), penalty, (!times.is_empty()).then(|| times.join(", ")))
        });
        let adjustments = self.adjustments().iter().map(|adjustment| {
            let label =
                adjustment.problem.as_ref().map_or("adjustment".to_owned(), |name| format!("adjustment to {name}"));
            step(label, Some(adjustment.points), adjustment.comment.clone())
        });
        let lacking = self.balance().filter(|balance| *balance <= -0.005);
        let floor = lacking.map(|balance| step("a total is never below 0".to_owned(), Some(Points(-balance)), None));
        late.into_iter().chain(adjustments).chain(floor).collect()
    }

    /// How late the work is, where a policy has settled that, and any extension.
    pub fn remarks_on_time(&self) -> impl Iterator<Item = String> {
        let late = self.lateness().filter(|lateness| matches!(lateness, Lateness::Late { .. }));
        late.map(|late| late.to_string()).into_iter().chain(self.own_deadline())
    }

    /// Why there is no total. It is empty if there is one.
    pub fn why_blank(&self) -> Vec<String> {
        if self.total().is_some() {
            return Vec::new();
        }
        let unscored = self.submissions.iter().filter(|work| work.score.is_none()).filter_map(|work| {
            let why = match work.verdict {
                Verdict::Missing => return None,
                Verdict::Review if work.awaits_teacher() => "waits for the teacher to look at it",
                Verdict::Je if work.awaits_teacher() => "could not be judged, through no fault of the program",
                _ if work.undecided_checks().next().is_some() => "waits for the teacher to decide a check",
                _ if work.cases_score.is_some() && self.manual_checks(work).any(|check| check.score.is_none()) => {
                    "waits for the teacher's mark"
                }
                _ => "was not judged in full",
            };
            Some(format!("{} {why}", work.problem))
        });
        let untimed = matches!(self.lateness(), Some(Lateness::Unknown(_)))
            .then(|| "the late penalty waits for the time of submission".to_owned());
        let mut reasons: Vec<String> = unscored.chain(untimed).collect();
        if reasons.is_empty() && !self.open_marks().is_empty() {
            reasons.push("a mark waits for the teacher to look again".to_owned());
        }
        if reasons.is_empty() { vec!["nothing was handed in".to_owned()] } else { reasons }
    }
}
