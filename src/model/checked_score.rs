//! How rubric checks enter a submission's score.

use super::{CheckFacts, CheckResult, Command, Open, Points, SubmissionResult, Verdict};

impl SubmissionResult {
    /// Sets the score from that of the cases and from the checks. Doing so again, as after a mark, is harmless.
    pub fn add_up_checks(&mut self, facts: &[CheckFacts], command: Command) {
        if self.checks.is_empty() {
            return;
        }
        if self.verdict == Verdict::Ce && self.cases.is_empty() {
            // Stored results may say that such a program failed its checks.
            for (check, _) in self.checks.iter_mut().zip(facts).filter(|(_, facts)| !facts.manual) {
                (check.passed, check.open, check.message) = (None, Some(Open::NotBuilt), None);
            }
        }
        let is_barred = self.checks.iter().zip(facts).any(|(check, facts)| facts.gate && check.has_failed());
        let (earns, has_marks) = (self.earns_checks(), facts.iter().any(|facts| facts.manual));
        for (check, facts) in self.checks.iter_mut().zip(facts).filter(|(_, facts)| !facts.manual) {
            let can_matter = !is_barred && (earns || (facts.gate && has_marks));
            check.score = match (check.passed, check.open) {
                (Some(true), _) if earns => Some(facts.points),
                (None, None | Some(Open::Undecided)) if can_matter || self.verdict == Verdict::Je => None,
                _ => Some(Points(0.0)),
            };
        }
        let each = || self.checks.iter().zip(facts);
        // Only a grade waits for the teacher's marks.
        let scores =
            each().filter(|(_, facts)| !facts.manual || command == Command::Grade).map(|(check, _)| check.score);
        self.score = scores
            .chain([self.cases_score])
            .sum::<Option<Points>>()
            .map(|sum| if is_barred { Points(0.0) } else { sum });

        let told = |check: &CheckResult| format!("`{}`: {}", check.name, check.message.as_deref().unwrap_or_default());
        let is_unmade = |check: &CheckResult| check.score.is_none() && check.open.is_none();
        if let Some((unmade, _)) = each().find(|(check, facts)| is_unmade(check) && !facts.manual) {
            (self.verdict, self.message) = (Verdict::Je, Some(format!("cannot make the check {}", told(unmade))));
            self.as_expected = self.as_expected.and(Some(false));
        } else if self.as_expected == Some(true) {
            let failed = self.failed_checks().map(|check| format!("it fails the check {}", told(check)));
            let open = self.undecided_checks().map(|check| format!("it leaves a doubt in the check {}", told(check)));
            let fault = failed.chain(open).next();
            if fault.is_some() {
                (self.as_expected, self.message) = (Some(false), fault);
            }
        }
    }

    /// So that printing a sample's answer earns nothing, a check's points need a case that counts, if any case does.
    pub fn earns_checks(&self) -> bool {
        let none_counts = self.cases_max_score().0 < 1e-9;
        self.cases.iter().any(|case| {
            let has_scored = case.score.is_some_and(|score| score.0 > 0.0);
            (case.verdict == Verdict::Ac && (has_scored || none_counts)) || (case.verdict == Verdict::Pc && has_scored)
        })
    }

    pub fn undecided_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.awaits_decision())
    }

    pub fn cases_max_score(&self) -> Points {
        Points(self.max_score.0 - self.checks.iter().map(|check| check.max_score.0).sum::<f64>())
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.has_failed())
    }
}
