//! A case, as far as a reader may know it.

use crate::model::{
    CaseFacts, CaseResult, Diagnosis, Diff, FaultKind, Millis, Place, Points, Size, Verdict, Visibility,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Teacher,
    Student,
}

pub struct CaseView<'a> {
    /// Its place among all, from 1.
    pub number: usize,
    pub title: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    pub visibility: Visibility,
    pub time: Option<Millis>,
    pub reference: Option<Millis>,
    pub memory: Option<Size>,
    pub cause: Option<CauseView>,
    /// Only where there is something to explain, and never for a case that is hidden from the reader.
    pub run: Option<RunView<'a>>,
}

pub struct CauseView {
    pub kind: FaultKind,
    pub place: Option<Place>,
    pub text: String,
}

/// The input and the texts of a run.
pub struct RunView<'a> {
    pub verdict: Verdict,
    pub message: Option<&'a str>,
    pub cause: Option<&'a Diagnosis>,
    pub hint: Option<&'a str>,
    pub arguments: String,
    /// The names of the files in its working folder.
    pub files: &'a [String],
    /// It may be only the start.
    pub input: &'a str,
    pub longer_input: Option<&'a str>,
    pub input_size: Size,
    /// The case's name, if students can find it among the public cases.
    pub public_name: Option<&'a str>,
    pub diff: Option<&'a Diff>,
    pub output: Option<&'a str>,
    pub transcript: Option<&'a str>,
    pub screen: Option<&'a str>,
    pub stderr: Option<&'a str>,
}

impl<'a> CaseView<'a> {
    /// A program can echo its input, so no text from the run of a hidden case is kept.
    pub(super) fn new(
        case: &'a CaseResult,
        facts: Option<&'a CaseFacts>,
        number: usize,
        visibility: Visibility,
        reader: Reader,
    ) -> Self {
        let ran = !matches!(case.verdict, Verdict::Skip | Verdict::Je);
        let hidden = Self {
            number,
            title: facts.map_or_else(|| format!("hidden case {number}"), |facts| facts.title_for_students(number)),
            verdict: case.verdict,
            score: case.score,
            max_score: facts.map(|facts| facts.worth.points).unwrap_or_default(),
            visibility,
            time: ran.then_some(case.cpu_ms),
            reference: None,
            memory: None,
            cause: case.cause().map(|cause| CauseView::new(cause, cause.without_values())),
            run: None,
        };
        let Some(facts) = facts.filter(|facts| facts.public || reader == Reader::Teacher) else {
            // These words come from the build, and not from a run.
            let lack = case.evidence().student_message.as_ref().filter(|_| case.verdict == Verdict::Ce);
            return Self {
                title: lack.map_or(hidden.title.clone(), |lack| format!("{}: {lack}", hidden.title)),
                ..hidden
            };
        };
        let explained = case.verdict.is_failure()
            || case.cause().is_some()
            || case.verdict == Verdict::Ce
            || (case.verdict == Verdict::Je && reader == Reader::Teacher);
        let run = || RunView {
            arguments: facts.command_line(),
            files: &facts.extras().files,
            longer_input: facts.extras().public_input.as_deref(),
            public_name: facts.public.then(|| facts.name.as_str()),
            ..RunView::new(case, &facts.input_preview, facts.input_bytes, reader)
        };
        Self {
            title: facts.title(),
            reference: case.reference_cpu_ms,
            memory: ran.then(|| Size::from_kib(case.memory_kib)),
            cause: case.cause().map(|cause| CauseView::new(cause, cause.text.clone())),
            run: explained.then(run),
            ..hidden
        }
    }

    /// The least is the easiest to learn from: a case that can be seen, with the smallest input.
    pub fn rank(&self) -> u64 {
        self.run.as_ref().map_or(u64::MAX, |run| run.input_size.0)
    }
}

impl CauseView {
    fn new(cause: &Diagnosis, text: String) -> Self {
        Self { kind: cause.kind, place: cause.place(), text }
    }
}

impl<'a> RunView<'a> {
    pub(super) fn new(run: &'a CaseResult, input: &'a str, input_bytes: u64, reader: Reader) -> Self {
        let evidence = run.evidence();
        Self {
            verdict: run.verdict,
            message: if reader == Reader::Teacher { run.message.as_deref() } else { run.told_to_students() },
            cause: run.cause(),
            hint: run.hint_beside_cause().and_then(|hint| match (reader, run.hint_kind) {
                (Reader::Student, Some(kind)) => kind.without_advice(hint),
                _ => Some(hint),
            }),
            arguments: String::new(),
            files: &[],
            input,
            longer_input: None,
            input_size: Size(input_bytes),
            public_name: None,
            diff: run.diff.as_deref(),
            output: evidence.output_preview.as_deref(),
            transcript: evidence.transcript.as_deref(),
            screen: evidence.screen.as_deref(),
            stderr: evidence.stderr.as_deref(),
        }
    }

    /// What went wrong, in a sentence.
    pub fn summary(&self) -> String {
        match self.verdict {
            Verdict::Ac => "It passes by luck, and may fail on another machine or input.".to_owned(),
            verdict => self.message.unwrap_or(verdict.meaning()).to_owned(),
        }
    }
}

/// An input that is only whitespace cannot be seen, so this gives the command that types it.
pub fn spelt_out(input: &str) -> Option<String> {
    let is_blank = !input.is_empty() && input.trim_ascii().is_empty();
    is_blank.then(|| format!("only whitespace, as from printf '{}'", input.as_bytes().escape_ascii()))
}
