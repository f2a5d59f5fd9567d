//! Chooses the one thing that a program's author should fix first.

use super::listing::Note;
use crate::model::{Place, Verdict};
use crate::report::view::{CaseView, CheckView, WorkView};

#[derive(Default)]
pub struct FirstFix<'a> {
    pub headline: String,
    pub text: Option<String>,
    pub hint: Option<&'a str>,
    pub place: Option<Place>,
    /// The number of the case that shows it, if the reader may see that case.
    pub case: Option<usize>,
    /// It is the proved fix, whose spots stand in for `place`.
    pub is_proved: bool,
}

impl<'a> FirstFix<'a> {
    pub fn choose(work: &WorkView<'a>) -> Option<Self> {
        match work.verdict {
            // These wait for the teacher.
            Verdict::Je | Verdict::Review | Verdict::Missing => return None,
            Verdict::Ce => return Some(Self::of_build(work)),
            _ => {}
        }
        let mut cases = Vec::from_iter(&work.cases);
        cases.sort_by_key(|case| case.rank());
        let failing = || cases.iter().copied().filter(|case| case.verdict.is_failure() || case.verdict == Verdict::Ce);
        let of_check = |check| Self::of_check(work, check);
        // A gate costs nothing while no case passes.
        let gate = work.failed_gate().filter(|_| work.passed() > 0).map(of_check);
        let of_cases = |counts: fn(&CaseView<'_>) -> bool| {
            let failing = || failing().filter(|case| counts(case));
            (failing().find(|case| case.cause.is_some()))
                .or_else(|| failing().find(|case| case.run.as_ref().is_some_and(|run| run.hint.is_some())))
                .or_else(|| failing().next())
        };
        // A case that is worth nothing may still be the only one to look at.
        let visible = failing().find(|case| case.run.is_some()).map(|case| case.number);
        let of_failure = |case| {
            let own = Self::of_case(case);
            let own = Self { case: own.case.or(visible), ..own };
            if work.spots.is_empty() { own } else { own.proved(work.spots.len()) }
        };
        // It can cost points all the same, where other groups require its own.
        let earned = work.cases_score.or(work.score).filter(|score| score.0 > 0.0);
        let has_lost = earned.is_none_or(|score| !score.reaches(work.cases_max_score));
        let is_lucky = |case: &&&CaseView<'_>| case.verdict == Verdict::Ac && case.cause.is_some();
        gate.or_else(|| of_cases(|case| case.max_score.0 > 0.0).map(of_failure))
            .or_else(|| of_cases(|_| true).filter(|_| has_lost).map(of_failure))
            .or_else(|| work.failed_checks().next().map(of_check))
            .or_else(|| cases.iter().find(is_lucky).map(|case| Self::of_case(case)))
    }

    fn proved(self, spots: usize) -> Self {
        let headline = match spots {
            1 => "A change in one place makes it pass every case.".to_owned(),
            _ => format!("Changes in {spots} places make it pass every case."),
        };
        let text = format!("{}\n{}", self.headline, self.text.unwrap_or_default());
        Self { headline, text: Some(text), place: None, is_proved: true, ..self }
    }

    fn of_build(work: &WorkView<'a>) -> Self {
        let error = work.first_error.map(Note::of_error);
        let (text, place) = error.map(|error| (error.text, error.place)).unzip();
        Self { headline: "It does not compile.".to_owned(), text, hint: work.hint, place, ..Self::default() }
    }

    fn of_check(work: &WorkView<'_>, check: &CheckView<'_>) -> Self {
        let cost = if check.gate { ", which makes the problem's score 0" } else { "" };
        let found = check.message.map(|message| format!("\n{message}")).unwrap_or_default();
        Self {
            headline: format!("It fails the check {}{cost}.", check.name),
            text: Some(format!("The rule: {}.{found}", check.rule)),
            place: Note::of_check(work, check).into_iter().next().map(|note| note.place),
            ..Self::default()
        }
    }

    /// A compiler's warning may be about code that never runs, so it does not stand in for a cause.
    fn of_case(case: &CaseView<'a>) -> Self {
        let headline = match case.verdict {
            Verdict::Ac => format!("It passes {} only by luck.", case.title),
            verdict => format!("It fails {}: {}.", case.title, verdict.meaning()),
        };
        let run = case.run.as_ref();
        let (text, place) = match &case.cause {
            Some(cause) if run.is_some() => (cause.text.clone(), cause.place.clone()),
            Some(cause) => (format!("The cause is {}.", cause.text), cause.place.clone()),
            None => (run.map_or("Its input and its answer are not shown.".to_owned(), |run| run.summary()), None),
        };
        // A hint is a guess from outside, and stays with the case where the cause is known.
        let hint = run.and_then(|run| run.hint).filter(|_| case.cause.is_none());
        Self { headline, text: Some(text), hint, place, case: run.map(|_| case.number), is_proved: false }
    }
}
