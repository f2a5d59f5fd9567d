//! How rubric checks enter a submission's score.

use super::{CheckFacts, CheckResult, Command, Points, SubmissionResult, Verdict};

impl SubmissionResult {
    /// Sets the score from that of the cases and from the checks. Doing so again, as after a mark, is harmless.
    pub fn add_up_checks(&mut self, facts: &[CheckFacts], command: Command) {
        if self.checks.is_empty() {
            return;
        }
        let earns = self.passed() > 0;
        for (check, facts) in self.checks.iter_mut().zip(facts).filter(|(_, facts)| !facts.manual) {
            check.score = check.passed.map(|passed| if passed && earns { facts.points } else { Points(0.0) });
        }
        let each = || self.checks.iter().zip(facts);
        let is_barred = each().any(|(check, facts)| facts.gate && check.has_failed());
        // Only a grade waits for the teacher's marks.
        let scores =
            each().filter(|(_, facts)| !facts.manual || command == Command::Grade).map(|(check, _)| check.score);
        self.score = scores
            .chain([self.cases_score])
            .sum::<Option<Points>>()
            .map(|sum| if is_barred { Points(0.0) } else { sum });

        let told = |check: &CheckResult| format!("`{}`: {}", check.name, check.message.as_deref().unwrap_or_default());
        if let Some((unmade, _)) = each().find(|(check, facts)| check.passed.is_none() && !facts.manual) {
            (self.verdict, self.message) = (Verdict::Je, Some(format!("cannot make the check {}", told(unmade))));
            self.as_expected = self.as_expected.and(Some(false));
        } else if let Some(failed) =
            self.checks.iter().find(|check| check.has_failed()).filter(|_| self.as_expected == Some(true))
        {
            (self.as_expected, self.message) = (Some(false), Some(format!("it fails the check {}", told(failed))));
        }
    }

    pub fn cases_max_score(&self) -> Points {
        Points(self.max_score.0 - self.checks.iter().map(|check| check.max_score.0).sum::<f64>())
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.has_failed())
    }
}
