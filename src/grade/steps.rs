//! How a total adds up, in words that a student may read.

use super::student::Grade;
use crate::model::{Lateness, Points, Verdict, rounded};

/// One line of the sum.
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
            let is_missing = work.verdict == Verdict::Missing;
            Step {
                label: work.problem.clone(),
                points: self.score(work).or(self.subtotal().filter(|_| is_missing).and(Some(Points(0.0)))),
                out_of: Some(work.max_score),
                comment: is_missing.then(|| "not handed in".to_owned()),
            }
        });
        problems.chain(self.corrections()).collect()
    }

    /// What comes after the scores: the penalty, the adjustments, and what keeps the total from falling below 0.
    pub fn corrections(&self) -> Vec<Step> {
        let step = |label: String, points, comment| Step { label, points, out_of: None, comment };
        let late = self.lateness().filter(|_| self.is_late()).map(|lateness| {
            let times = [("handed in", self.submitted()), ("extended to", self.extension())];
            let times: Vec<String> =
                times.iter().filter_map(|(what, time)| Some(format!("{what} {}", (*time)?))).collect();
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
        late.map(|late| late.to_string()).into_iter().chain(self.extension().map(|due| format!("extended to {due}")))
    }

    /// Why there is no total. It is empty if there is one.
    pub fn why_blank(&self) -> Vec<String> {
        if self.total().is_some() {
            return Vec::new();
        }
        let unscored = self.submissions.iter().filter(|work| work.score.is_none()).filter_map(|work| {
            let why = match work.verdict {
                Verdict::Missing => return None,
                Verdict::Review => "waits for the teacher to look at it",
                Verdict::Je => "could not be judged, through no fault of the program",
                _ if work.cases_score.is_some() && self.manual_checks(work).any(|check| check.score.is_none()) => {
                    "waits for the teacher's mark"
                }
                _ => "was not judged in full",
            };
            Some(format!("{} {why}", work.problem))
        });
        let untimed = (self.lateness() == Some(Lateness::NeedsTime))
            .then(|| "the late penalty waits for the time of submission".to_owned());
        let reasons: Vec<String> = unscored.chain(untimed).collect();
        if reasons.is_empty() { vec!["nothing was handed in".to_owned()] } else { reasons }
    }
}
