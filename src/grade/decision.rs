//! What the teacher has to settle before the grades are final.

use super::student::Grade;
use crate::model::{Insight, Lateness, Results, Verdict};

pub struct Decision<'a> {
    pub kind: DecisionKind,
    /// The ids of those whom it concerns.
    pub students: Vec<&'a str>,
    pub what: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecisionKind {
    JudgeError,
    Review,
    SuspectTest,
    Mark,
    Time,
    AdjustmentAlone,
}

impl DecisionKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::JudgeError => "JE",
            Self::Review => "REVIEW",
            Self::SuspectTest => "suspect test",
            Self::Mark => "mark to give",
            Self::Time => "time to give",
            Self::AdjustmentAlone => "adjustment",
        }
    }
}

/// The gravest first. Students with the same matter share one entry.
pub fn decisions<'a>(results: &'a Results, grades: &[Grade<'a>]) -> Vec<Decision<'a>> {
    let mut all: Vec<Decision<'a>> = Vec::new();
    for decision in grades.iter().flat_map(Grade::decisions) {
        match all.iter_mut().find(|known| known.what == decision.what && known.remedy == decision.remedy) {
            Some(known) => known.students.extend(decision.students),
            None => all.push(decision),
        }
    }
    for insight in &results.insights {
        if let Insight::SuspectTest { students, case, .. } = insight {
            all.push(Decision {
                kind: DecisionKind::SuspectTest,
                students: students.iter().map(String::as_str).collect(),
                what: insight.to_string(),
                remedy: format!("check the answer of {case}; if it is wrong, correct it and grade again"),
            });
        }
    }
    all.sort_by_key(|decision| decision.kind);
    all
}

impl<'a> Grade<'a> {
    /// For the teacher's eyes.
    pub fn decisions(&self) -> Vec<Decision<'a>> {
        let decision = |kind, what: String, remedy: &str| Decision {
            kind,
            students: vec![self.id],
            what,
            remedy: remedy.to_owned(),
        };
        let unjudged = self.submissions.iter().filter_map(|work| {
            let of_case = || work.failures().find(|case| case.verdict == Verdict::Je)?.message.as_deref();
            let message = work.message.as_deref().or_else(of_case).unwrap_or(work.verdict.meaning());
            let (kind, (cause, remedy)) = match work.verdict {
                // The lines after the first say how to settle it.
                Verdict::Review => (
                    DecisionKind::Review,
                    message
                        .split_once('\n')
                        .unwrap_or((message, "name the file with an [[override]] in ojgrade.toml, and grade again")),
                ),
                Verdict::Je => (
                    DecisionKind::JudgeError,
                    (message, "remove the cause, which is not the student's, and grade again"),
                ),
                _ => return None,
            };
            Some(decision(kind, format!("{}: {cause}", work.problem), remedy.trim()))
        });
        let marks = self.awaited_marks().map(|(work, check)| {
            let what = format!("{}: no mark yet for `{}`", work.problem, check.name);
            decision(
                DecisionKind::Mark,
                what,
                &format!("give its `points`, from 0 to {}, in the --marks file", check.max_score),
            )
        });
        let time = (self.lateness() == Some(Lateness::NeedsTime)).then(|| {
            let what = "late, but the download does not say by how much".to_owned();
            decision(DecisionKind::Time, what, "give the time as `submitted` in the --marks file")
        });
        let is_absent = self.submissions.iter().all(|work| work.verdict == Verdict::Missing);
        let alone = (is_absent && self.total().is_none() && !self.adjustments().is_empty()).then(|| {
            let what = "there is an adjustment, but no work to add it to".to_owned();
            decision(DecisionKind::AdjustmentAlone, what, "pass --missing zero to count it")
        });
        unjudged.chain(marks).chain(time).chain(alone).collect()
    }
}
