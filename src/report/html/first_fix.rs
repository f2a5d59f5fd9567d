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
        let case = (failing().find(|case| case.cause.is_some()))
            .or_else(|| failing().find(|case| case.run.as_ref().is_some_and(|run| run.hint.is_some())))
            .or_else(|| failing().next());
        let warning = work.warnings.first().map(Note::of_warning);
        gate.or_else(|| case.map(|case| Self::of_case(case, warning)))
            .or_else(|| work.failed_checks().next().map(of_check))
            .or_else(|| cases.iter().find(|case| case.cause.is_some()).map(|case| Self::of_case(case, None)))
    }

    fn of_build(work: &WorkView<'a>) -> Self {
        let error = work.first_error.map(Note::of_error);
        let (text, place) = error.map(|error| (error.text, error.place)).unzip();
        Self { headline: "It does not compile.".to_owned(), text, hint: work.hint, place, case: None }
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

    /// The warning stands in for a cause that was not found.
    fn of_case(case: &CaseView<'a>, warning: Option<Note>) -> Self {
        let headline = match case.verdict {
            Verdict::Ac => format!("It passes {} only by luck.", case.title),
            verdict => format!("It fails {}: {}.", case.title, verdict.meaning()),
        };
        let run = case.run.as_ref();
        let (text, place) = match &case.cause {
            Some(cause) if run.is_some() => (cause.text.clone(), cause.place.clone()),
            Some(cause) => (format!("The cause is {}.", cause.text), cause.place.clone()),
            None => {
                let seen = run.map_or("Its input and its answer are not shown.", |run| run.summary());
                let warned = warning.as_ref().map(|note| format!("\n{}: {}", note.title, note.text));
                (format!("{seen}{}", warned.unwrap_or_default()), warning.map(|note| note.place))
            }
        };
        // A hint is a guess from outside, and stays with the case where the cause is known.
        let hint = run.and_then(|run| run.hint).filter(|_| case.cause.is_none());
        Self { headline, text: Some(text), hint, place, case: run.map(|_| case.number) }
    }
}
