//! Tells one mistake from another, and counts those of a class.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::files::text::pattern;
use crate::model::{
    CaseName, CaseResult, Digest, FaultKind, HintKind, ProblemResult, Results, SubmissionResult, Verdict,
};

/// What went wrong, without the names, lines and values that are one student's own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mistake {
    /// With the exception's name or, where the kind holds unlike faults, the words of this one.
    Cause(FaultKind, Option<String>),
    Hint(HintKind),
    CompileError(String),
    Warning(String),
}

/// Why a case fails, as far as that is known.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Reason<'a> {
    Known(Mistake),
    Output(&'a CaseName, Digest),
    Ending(String, Option<String>),
}

/// Equal for programs that fail in the same way: on the same cases, with the same verdicts, for the same reasons.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature<'a> {
    pub failures: Vec<(&'a CaseName, Verdict)>,
    reasons: BTreeSet<(Verdict, Reason<'a>)>,
}

/// A mistake, those who made it, and how it shows in the first one's program.
pub struct CommonMistake<'a> {
    pub mistake: Mistake,
    pub students: Vec<&'a str>,
    /// A file and a line, or else a case.
    pub place: String,
    pub text: &'a str,
}

/// Quoted names and numbers differ between students who made one mistake. Quoted punctuation does not.
fn generalised(text: &str) -> String {
    let unnamed = pattern!(r"['‘`][A-Za-z_][^'’`]*['’`]").replace_all(text, "'…'");
    pattern!(r"-?\b\d+\b").replace_all(&unnamed, "N").into_owned()
}

impl Mistake {
    /// A cause outranks a hint.
    fn of(case: &CaseResult) -> Option<Self> {
        let Some(cause) = case.cause() else {
            return case
                .hint_kind
                .filter(|kind| ![HintKind::Exception, HintKind::Encoding].contains(kind))
                .map(Self::Hint);
        };
        // These say why the exception came, which its name does not.
        if let Some(hint @ (HintKind::SeveralScanners | HintKind::RightButReadsOn | HintKind::AsksAgain)) =
            case.hint_kind
        {
            return Some(Self::Hint(hint));
        }
        let detail = matches!(cause.kind, FaultKind::Exception | FaultKind::Undefined).then(|| {
            let words = || pattern!(r"^(?:Line \d+|The program) |[.:](?: .*)?$").replace_all(&cause.text, "");
            let panic = || cause.text.split_once(" panics: ").map(|(_, message)| generalised(message));
            cause.exception.clone().or_else(panic).unwrap_or_else(|| generalised(&words()))
        });
        Some(Self::Cause(cause.kind, detail))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cause(FaultKind::Exception, Some(name)) => write!(f, "a crash: {name}"),
            Self::Cause(kind, Some(detail)) => write!(f, "{kind}: {detail}"),
            Self::Cause(kind, None) => kind.fmt(f),
            Self::Hint(hint) => hint.fmt(f),
            Self::CompileError(error) => write!(f, "it does not compile: {error}"),
            Self::Warning(warning) => write!(f, "the compiler warns: {warning}"),
        }
    }
}

impl<'a> Signature<'a> {
    pub fn of(work: &'a SubmissionResult) -> Self {
        // Only a few cases of each verdict are looked into, and their causes stand for the rest.
        let explained: BTreeSet<Verdict> =
            work.failures().filter(|case| case.cause().is_some()).map(|case| case.verdict).collect();
        let reason = |case: &'a CaseResult| match (Mistake::of(case), case.evidence().output_hash) {
            // Which output is always printed tells more than that one is.
            (Some(Mistake::Hint(HintKind::ConstantOutput)) | None, Some(hash)) => Reason::Output(&case.name, hash),
            (Some(mistake), _) => Reason::Known(mistake),
            (None, None) => {
                let last_words = case.evidence().stderr.as_deref().and_then(|errors| errors.lines().last());
                let message = case.message.as_deref().filter(|_| case.verdict == Verdict::Re).unwrap_or_default();
                Reason::Ending(message.to_owned(), last_words.map(generalised))
            }
        };
        let telling = work.failures().filter(|case| case.cause().is_some() || !explained.contains(&case.verdict));
        Self {
            failures: work.failures().map(|case| (&case.name, case.verdict)).collect(),
            reasons: telling.map(|case| (case.verdict, reason(case))).collect(),
        }
    }
}

/// Each with its place and its words in this program.
fn mistakes_of(work: &SubmissionResult) -> BTreeMap<Mistake, (String, &str)> {
    let mut found = BTreeMap::new();
    if let Some(error) = &work.first_error {
        let place = error.place().to_string();
        found.insert(Mistake::CompileError(generalised(&error.text)), (place, error.text.as_str()));
    }
    for (case, mistake) in work.failures().filter_map(|case| Some((case, Mistake::of(case)?))) {
        let line = case.cause().and_then(|cause| Some(cause.place()?.to_string()));
        let text = case.cause().map(|cause| &cause.text).or(case.message.as_ref()).map_or("", String::as_str);
        found.entry(mistake).or_insert((line.unwrap_or_else(|| format!("case {}", case.name)), text));
    }
    // A cause that was seen to happen says all that its warning would.
    if work.failures().next().is_some() && work.failures().all(|case| case.cause().is_none()) {
        for warning in &work.warnings {
            let place = format!("{}:{}", warning.file, warning.line);
            found.entry(Mistake::Warning(generalised(&warning.text))).or_insert((place, &warning.text));
        }
    }
    found
}

/// The commonest first. A student counts once for each mistake that they made.
pub fn commonest<'a>(results: &'a Results, problem: &ProblemResult) -> Vec<CommonMistake<'a>> {
    let mut counted: BTreeMap<Mistake, CommonMistake<'a>> = BTreeMap::new();
    for work in results.submissions.iter().filter(|work| work.problem == problem.name) {
        for (mistake, (place, text)) in mistakes_of(work) {
            let common =
                counted.entry(mistake.clone()).or_insert(CommonMistake { mistake, students: Vec::new(), place, text });
            common.students.push(work.author.as_deref().unwrap_or(&work.name));
        }
    }
    let mut all: Vec<_> = counted.into_values().collect();
    all.sort_by_key(|common| std::cmp::Reverse(common.students.len()));
    all
}
