//! How rubric checks and the teacher's rulings enter a submission's score.

use super::{CaseMark, CheckFacts, CheckResult, Command, Findings, Open, Points, ScoreMark, SubmissionResult, Verdict};

impl SubmissionResult {
    /// Sets the score from that of the cases and from the checks. Doing so again, as after a mark, is harmless.
    pub fn add_up_checks(&mut self, facts: &[CheckFacts], command: Command) {
        if self.checks.is_empty() {
            return;
        }
        if self.verdict == Verdict::Ce && self.cases.is_empty() {
            // Stored results may say that such a program failed its checks.
            for (check, _) in
                self.checks.iter_mut().zip(facts).filter(|(check, facts)| !facts.manual && check.mark.is_none())
            {
                (check.passed, check.open, check.message) = (None, Some(Open::NotBuilt), None);
            }
        }
        let is_barred = self.checks.iter().zip(facts).any(|(check, facts)| facts.gate && check.has_failed());
        let (earns, has_marks) = (self.earns_checks(), facts.iter().any(|facts| facts.manual));
        for (check, facts) in self.checks.iter_mut().zip(facts).filter(|(_, facts)| !facts.manual) {
            let can_matter = !is_barred && (earns || (facts.gate && has_marks));
            check.score = match (check.passed, check.open) {
                _ if let Some(points) = check.mark.and_then(|mark| mark.points) => Some(points),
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
        let unmade = self.unmade_checks(facts).next().map(told);
        if let Some(unmade) = unmade {
            (self.verdict, self.message) = (Verdict::Je, Some(format!("cannot make the check {unmade}")));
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
        let is_awarded = self.case_marks().iter().any(|mark| mark.points.is_some_and(|points| points.0 > 0.0));
        is_awarded
            || self.cases.iter().any(|case| {
                let has_scored = case.score.is_some_and(|score| score.0 > 0.0);
                (case.verdict == Verdict::Ac && (has_scored || none_counts))
                    || (case.verdict == Verdict::Pc && has_scored)
            })
    }

    pub fn undecided_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.awaits_decision() && self.set_score().is_none())
    }

    /// The checks that ojgrade failed to make, and on which the score depends.
    pub fn unmade_checks<'a>(&'a self, facts: &'a [CheckFacts]) -> impl Iterator<Item = &'a CheckResult> {
        let automatic = self.checks.iter().zip(facts).filter(|(_, facts)| !facts.manual).map(|(check, _)| check);
        automatic.filter(|check| check.score.is_none() && check.open.is_none())
    }

    pub fn cases_max_score(&self) -> Points {
        Points(self.max_score.0 - self.checks.iter().map(|check| check.max_score.0).sum::<f64>())
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| check.has_failed())
    }
}

impl SubmissionResult {
    /// Takes back all that a ruling changed.
    pub fn without_ruling(&mut self) {
        let Some(ruling) = self.ruling.take() else { return };
        let Findings { verdict, score, cases_score, message, groups, checks } = ruling.without_marks;
        (self.verdict, self.score, self.cases_score) = (verdict, score, cases_score);
        (self.message, self.groups, self.checks) = (message, groups, checks);
        for mark in ruling.cases {
            self.cases
                .iter_mut()
                .filter(|case| case.name == mark.name)
                .for_each(|case| case.score = mark.without_marks);
        }
    }

    pub fn set_score(&self) -> Option<&ScoreMark> {
        self.ruling.as_ref()?.score.as_ref()
    }

    pub fn case_marks(&self) -> &[CaseMark] {
        self.ruling.as_ref().map_or(&[], |ruling| &ruling.cases)
    }

    pub fn needs_all_cases(&self) -> bool {
        self.ruling.as_ref().is_some_and(|ruling| ruling.needs_all_cases)
    }

    /// Whether ojgrade found work, whatever the marks say.
    pub fn was_uploaded(&self) -> bool {
        self.ruling.as_ref().map_or(self.verdict, |ruling| ruling.without_marks.verdict) != Verdict::Missing
    }

    /// Whether it counts as work. The teacher may give a score to work that came another way.
    pub fn is_handed_in(&self) -> bool {
        self.verdict != Verdict::Missing || self.score.is_some()
    }

    /// A `JE` or a `REVIEW` that the marks have settled.
    pub fn is_settled(&self) -> bool {
        matches!(self.verdict, Verdict::Je | Verdict::Review)
            && self.ruling.as_ref().is_some_and(|ruling| ruling.settles)
    }

    /// A `JE` or a `REVIEW` that they have not.
    pub fn awaits_teacher(&self) -> bool {
        matches!(self.verdict, Verdict::Je | Verdict::Review) && !self.is_settled()
    }
}
