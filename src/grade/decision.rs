//! What the teacher has to settle before the grades are final, and how.

use super::deadline::ZONE_FIX;
use super::marks_sheet::{SET_PASSED, SET_SCORE};
use super::student::Grade;
use crate::model::{Insight, Lateness, OVERRIDE_LEAD, OpenMarkKind, Results, SubmissionResult, TimeDoubt, Verdict};

pub struct Decision<'a> {
    pub kind: DecisionKind,
    /// The ids of those whom it concerns.
    pub students: Vec<&'a str>,
    pub what: String,
    /// In words.
    pub remedy: String,
    /// Lines for ojgrade.toml that have a file judged.
    pub settings: Option<&'a str>,
    /// The rows of the marks file that settle it.
    pub wanted: Vec<Wanted<'a>>,
}

/// A cell of the marks file that the teacher has to fill in.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub(super) student: &'a str,
    /// Empty for a time.
    pub(super) problem: &'a str,
    pub(super) check: &'a str,
    pub column: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecisionKind {
    JudgeError,
    Review,
    SuspectTest,
    Mark,
    Disputed,
    Stale,
    Check,
    SkippedCases,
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
            Self::Disputed => "marks disagree",
            Self::Stale => "mark to renew",
            Self::Check => "check to decide",
            Self::SkippedCases => "cases to run",
            Self::Time => "time to give",
            Self::AdjustmentAlone => "adjustment",
        }
    }
}

impl<'a> Wanted<'a> {
    /// What is known of the row beforehand.
    pub fn cell(&self, column: &str) -> &'a str {
        match column {
            "student" => self.student,
            "problem" => self.problem,
            "check" => self.check,
            _ => "",
        }
    }
}

/// The gravest first. Students with the same matter share one entry.
pub fn decisions<'a>(results: &'a Results, grades: &[Grade<'a>]) -> Vec<Decision<'a>> {
    let mut all: Vec<Decision<'a>> = Vec::new();
    for decision in grades.iter().flat_map(Grade::decisions) {
        let is_alike = |known: &&mut Decision<'a>| {
            (&known.what, &known.remedy, known.settings) == (&decision.what, &decision.remedy, decision.settings)
        };
        match all.iter_mut().find(is_alike) {
            Some(known) => {
                known.students.extend(decision.students);
                known.wanted.extend(decision.wanted);
            }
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
                settings: None,
                wanted: Vec::new(),
            });
        }
    }
    all.sort_by_key(|decision| decision.kind);
    all
}

impl<'a> Grade<'a> {
    /// For the teacher's eyes.
    pub fn decisions(&self) -> Vec<Decision<'a>> {
        let unjudged = self.submissions.iter().filter(|work| work.awaits_teacher()).map(|work| self.of_unjudged(work));
        let marks = self.awaited_marks().map(|(work, check)| {
            let what = format!("{}: no mark yet for `{}`", work.problem, check.name);
            let remedy =
                format!("give its `points`, from 0 to {}, in the --marks file or with `ojgrade mark`", check.max_score);
            self.decision(DecisionKind::Mark, what, &remedy, [(work.problem.as_str(), check.name.as_str(), "points")])
        });
        let undecided =
            self.submissions.iter().flat_map(|work| work.undecided_checks().map(move |check| (work, check)));
        let checks = undecided.map(|(work, check)| {
            let doubt = check.message.as_deref().unwrap_or_default().replace('\n', "; ");
            let what = format!("{}: `{}` is undecided: {doubt}", work.problem, check.name);
            let remedy = "look at the program, and give `set_passed` in the --marks file";
            self.decision(DecisionKind::Check, what, remedy, [(work.problem.as_str(), check.name.as_str(), SET_PASSED)])
        });
        let skipped = self.submissions.iter().filter(|work| work.needs_all_cases()).map(|work| {
            let what = format!("{}: with the mark for a case, cases that were skipped count", work.problem);
            self.decision(DecisionKind::SkippedCases, what, "grade again with --all-cases", [])
        });
        let is_absent = !self.submissions.iter().any(SubmissionResult::is_handed_in);
        let alone = (is_absent && self.total().is_none() && !self.adjustments().is_empty()).then(|| {
            let what = "there is an adjustment, but no work to add it to".to_owned();
            self.decision(DecisionKind::AdjustmentAlone, what, "pass --missing zero to count it", [])
        });
        let open = self.open_marks().iter().map(|mark| {
            let what = mark.problem.as_ref().map_or(mark.what.clone(), |name| format!("{name}: {}", mark.what));
            match mark.kind {
                OpenMarkKind::Disputed => self.decision(DecisionKind::Disputed, what, "change or delete one", []),
                OpenMarkKind::Stale => {
                    let remedy = "mark it again, or empty the row's `work_hash` to keep the mark";
                    self.decision(DecisionKind::Stale, what, remedy, [])
                }
            }
        });
        unjudged.chain(open).chain(marks).chain(checks).chain(skipped).chain(self.of_time()).chain(alone).collect()
    }

    /// Each of `wanted` is a problem, a check and a column.
    fn decision(
        &self,
        kind: DecisionKind,
        what: String,
        remedy: &str,
        wanted: impl IntoIterator<Item = (&'a str, &'a str, &'static str)>,
    ) -> Decision<'a> {
        let wanted =
            wanted.into_iter().map(|(problem, check, column)| Wanted { student: self.id, problem, check, column });
        Decision {
            kind,
            students: vec![self.id],
            what,
            remedy: remedy.to_owned(),
            settings: None,
            wanted: wanted.collect(),
        }
    }

    fn of_unjudged(&self, work: &'a SubmissionResult) -> Decision<'a> {
        let of_case = || work.failures().find(|case| case.verdict == Verdict::Je)?.message.as_deref();
        let message = work.message.as_deref().or_else(of_case).unwrap_or(work.verdict.meaning());
        let (problem, score) = (work.problem.as_str(), (work.problem.as_str(), "", SET_SCORE));
        if work.verdict == Verdict::Je {
            let unmade = work.unmade_checks(self.rubric(work)).map(|check| (problem, check.name.as_str(), SET_PASSED));
            let mut wanted: Vec<_> = unmade.filter(|_| work.cases_score.is_some()).collect();
            wanted.extend(wanted.is_empty().then_some(score));
            let remedy = "remove the cause, which is not the student's, and grade again";
            return self.decision(DecisionKind::JudgeError, format!("{problem}: {message}"), remedy, wanted);
        }
        // The lines after the first say how to have the work judged.
        let (words, settings) =
            message.split_once(OVERRIDE_LEAD).map_or((message, None), |(words, lines)| (words, Some(lines.trim())));
        let (cause, advice) = words.trim().split_once('\n').unwrap_or((words.trim(), ""));
        let remedy = match (advice, settings) {
            ("", None) if !work.cases.is_empty() => "read the program, and give `set_score` in the --marks file",
            ("", None) => {
                "look at what was handed in; if there is a program, put its files among the student's and grade again"
            }
            ("", Some(_)) => "say which file is the solution, and grade again",
            _ => advice,
        };
        Decision { settings, ..self.decision(DecisionKind::Review, format!("{problem}: {cause}"), remedy, [score]) }
    }

    fn of_time(&self) -> Option<Decision<'a>> {
        let Lateness::Unknown(doubt) = self.lateness()? else { return None };
        let unreadable = &self.author?.unreadable;
        let stated = |what: &str, cell: &Option<String>| match cell.as_deref().filter(|cell| !matches!(*cell, "" | "-"))
        {
            Some(cell) => format!("{what} `{cell}` cannot be read"),
            None => format!("there is work, but the roster lacks {what}"),
        };
        let give_time = "give the time as `submitted` in the --marks file";
        let (what, remedy, column) = match doubt {
            TimeDoubt::OnlyFlagged => {
                ("late, but the download does not say by how much".to_owned(), give_time, Some("submitted"))
            }
            TimeDoubt::UnreadableTime => {
                (stated("the time of submission", &unreadable.submitted), give_time, Some("submitted"))
            }
            TimeDoubt::UnreadableDeadline => (
                stated("their deadline", &unreadable.due),
                "give its date and time as `due` in the --marks file",
                Some("due"),
            ),
            TimeDoubt::NoZone => {
                ("only one of the deadline and the time of submission has an offset".to_owned(), ZONE_FIX, None)
            }
        };
        let remedy = if column.is_some() { remedy.to_owned() } else { format!("{remedy}, and grade again") };
        Some(self.decision(DecisionKind::Time, what, &remedy, column.map(|column| ("", "", column))))
    }
}
