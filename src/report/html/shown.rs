//! A case as a page's reader may know it. What is left out here never reaches a template.

use super::failure::Failure;
use super::listing::Listing;
use super::page::Reader;
use crate::model::{CaseFacts, CaseResult, Diagnosis, FaultKind, Millis, Place, Size, Verdict};

pub struct ShownCase<'a> {
    /// Its place among all, from 1.
    pub number: usize,
    pub name: String,
    pub verdict: Verdict,
    pub time: Option<Millis>,
    pub reference: Option<Millis>,
    pub memory: Option<Size>,
    pub cause: Option<ShownCause>,
    /// Never for a case that is hidden from the reader.
    pub failure: Option<Failure<'a>>,
}

pub struct ShownCause {
    pub kind: FaultKind,
    pub place: Option<Place>,
    pub text: String,
}

impl<'a> ShownCase<'a> {
    pub fn new(
        case: &'a CaseResult,
        facts: Option<&'a CaseFacts>,
        number: usize,
        sources: &[Listing<'_>],
        reader: Reader,
    ) -> Self {
        let ran = !matches!(case.verdict, Verdict::Skip | Verdict::Je);
        let hidden = Self {
            number,
            name: facts.map_or_else(|| format!("hidden case {number}"), |facts| facts.title_for_students(number)),
            verdict: case.verdict,
            time: ran.then_some(case.cpu_ms),
            reference: None,
            memory: None,
            cause: case.cause().map(|cause| ShownCause::of_hidden_case(cause, sources)),
            failure: None,
        };
        let Some(facts) = facts.filter(|facts| facts.public || reader == Reader::Teacher) else { return hidden };
        let explained = case.verdict.is_failure()
            || case.cause().is_some()
            || case.verdict == Verdict::Ce
            || (case.verdict == Verdict::Je && reader == Reader::Teacher);
        Self {
            name: facts.title(),
            reference: case.reference_cpu_ms,
            memory: ran.then(|| Size::from_kib(case.memory_kib)),
            cause: case.cause().map(ShownCause::new),
            failure: explained.then(|| Failure::of_case(case, facts, reader)),
            ..hidden
        }
    }

    /// The least is the easiest to learn from: a case that can be seen, with the smallest input.
    pub fn rank(&self) -> u64 {
        self.failure.as_ref().map_or(u64::MAX, |failure| failure.input_size.0)
    }
}

impl ShownCause {
    fn new(cause: &Diagnosis) -> Self {
        let place = cause.file.clone().zip(cause.line).map(|(file, line)| Place { file, line });
        Self { kind: cause.kind, place, text: cause.text.clone() }
    }

    /// A program can make its trace name any number as a line, so only one that the source has is told.
    fn of_hidden_case(cause: &Diagnosis, sources: &[Listing<'_>]) -> Self {
        let place = Self::new(cause).place.filter(|place| sources.iter().any(|listing| listing.shows(place)));
        let text = if place.is_some() { cause.without_values() } else { cause.kind.to_string() };
        Self { kind: cause.kind, place, text }
    }
}
