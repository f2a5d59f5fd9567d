//! Tells one mistake from another, and counts those of a class.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::files::text::pattern;
use crate::model::{
    CaseName, CaseResult, Digest, FaultKind, HintKind, LineEdit, Place, ProblemResult, Results, Slip, SubmissionResult,
    Verdict, listed,
};

/// What went wrong, without the names, lines and values that are one student's own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mistake {
    /// What an edit of a proved fix undoes, and what that edit changes.
    Slip(Slip, String),
    /// With the exception's name and message or, where the kind holds unlike faults, the words of this one.
    Cause(FaultKind, Option<String>),
    Hint(HintKind),
    CompileError(String),
    Warning(String),
    /// Nothing explains it, and the programs print the same. The hash is of all their wrong outputs.
    Output(Digest),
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

/// A mistake, and those who made it. Its words are for the teacher: they may tell a fix, or name hidden cases.
pub struct CommonMistake<'a> {
    pub mistake: Mistake,
    /// The cases that every member fails, where the mistake alone would join unlike programs. Otherwise none.
    pub cases: Vec<&'a CaseName>,
    fails_all: bool,
    /// At least one.
    pub members: Vec<Member<'a>>,
}

/// How a mistake shows in one student's program.
pub struct Member<'a> {
    pub student: &'a str,
    pub work: &'a SubmissionResult,
    /// In their own source.
    pub place: Option<Place>,
    pub text: &'a str,
}

impl Member<'_> {
    /// A file and a line, or else a case.
    pub fn shows_at(&self) -> String {
        let case = || self.work.failures().next().map(|case| format!("case {}", case.name));
        self.place.as_ref().map(Place::to_string).or_else(case).unwrap_or_default()
    }
}

impl fmt::Display for CommonMistake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cases[..] {
            [] => self.mistake.fmt(f),
            _ if self.fails_all => write!(f, "{}, failing every case", self.mistake),
            cases => write!(f, "{}, failing {}", self.mistake, listed(cases, 3)),
        }
    }
}

/// Quoted names and numbers differ between students who made one mistake. Quoted punctuation and types do not.
fn generalised(text: &str) -> String {
    let types = pattern!(r"'(\w+)'( object\b)|'(\w+)'( and )'(\w+)'").replace_all(text, "$1$2$3$4$5");
    let unnamed = pattern!(r"['‘`][A-Za-z_][^'’`]*['’`]").replace_all(&types, "'…'");
    pattern!(r"-?\b\d+\b").replace_all(&unnamed, "N").into_owned()
}

/// All that a program's fix undoes. It is empty without a fix.
pub fn slips(work: &SubmissionResult) -> BTreeSet<Mistake> {
    work.fix.iter().flat_map(|fix| &fix.edits).map(Mistake::of_edit).collect()
}

impl Mistake {
    pub fn of_edit(edit: &LineEdit) -> Self {
        Self::Slip(edit.kind, edit.change.clone())
    }

    /// Whether it takes the failing cases to tell that two programs share it.
    fn is_vague(&self) -> bool {
        match self {
            Self::Slip(..) | Self::CompileError(_) => false,
            Self::Hint(hint) => matches!(hint, HintKind::Nothing | HintKind::StopsEarly),
            Self::Cause(..) | Self::Warning(_) | Self::Output(_) => true,
        }
    }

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
            let thrown = cause.exception.as_ref().map(|name| {
                let message = cause.text.split_once(&format!("{name}: ")).map(|(_, message)| generalised(message));
                message.map_or_else(|| name.clone(), |message| format!("{name}: {}", message.trim_end_matches('.')))
            });
            thrown.or_else(panic).unwrap_or_else(|| generalised(&words()))
        });
        Some(Self::Cause(cause.kind, detail))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slip(kind, change) => match change.split_once('→').map(|(old, new)| (old.trim(), new.trim())) {
                Some(("", "")) => kind.fmt(f),
                // The first tokens of a long change say nothing to a reader.
                Some(_) if change.contains('…') => write!(f, "{kind}, mended by the same longer edit"),
                Some(("", new)) => write!(f, "{kind}: it lacks `{new}`"),
                Some((old, "")) => write!(f, "{kind}: `{old}` has to go"),
                Some((old, new)) => write!(f, "{kind}: `{old}` should be `{new}`"),
                None if change.is_empty() => kind.fmt(f),
                None => write!(f, "{kind} ({change})"),
            },
            Self::Output(_) => f.write_str("the same wrong output"),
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
fn mistakes_of(work: &SubmissionResult) -> BTreeMap<Mistake, (Option<Place>, &str)> {
    let mut found = BTreeMap::new();
    // A proved fix accounts for every failure.
    if let Some(fix) = &work.fix {
        for edit in &fix.edits {
            found.entry(Mistake::of_edit(edit)).or_insert((Some(edit.place()), edit.before.trim()));
        }
        return found;
    }
    if let Some(error) = &work.first_error {
        found.insert(Mistake::CompileError(generalised(&error.text)), (Some(error.place()), error.text.as_str()));
    }
    for (case, mistake) in work.failures().filter_map(|case| Some((case, Mistake::of(case)?))) {
        let text = case.cause().map(|cause| &cause.text).or(case.message.as_ref()).map_or("", String::as_str);
        found.entry(mistake).or_insert((case.cause().and_then(|cause| cause.place()), text));
    }
    let Some(first) = work.failures().next() else { return found };
    let outputs: Option<Vec<Digest>> = work.failures().map(|case| case.evidence().output_hash).collect();
    if let Some(outputs) = outputs.filter(|_| work.failures().any(|case| Mistake::of(case).is_none())) {
        // A hint that fits only some of the failures is a coincidence.
        found.retain(|mistake, _| !matches!(mistake, Mistake::Hint(_)));
        if found.is_empty() {
            let all = Digest::of(outputs.iter().map(Digest::to_string).collect::<String>().as_bytes());
            found.insert(Mistake::Output(all), (None, first.message.as_deref().unwrap_or_default()));
        }
    }
    // A cause that was seen to happen says all that its warning would.
    if work.failures().all(|case| case.cause().is_none()) {
        for warning in &work.warnings {
            let place = Place { file: warning.file.clone(), cell: None, line: warning.line };
            found.entry(Mistake::Warning(generalised(&warning.text))).or_insert((Some(place), &warning.text));
        }
    }
    found
}

/// A problem's groups, the largest first. A student counts once for each mistake that they made.
pub fn commonest<'a>(results: &'a Results, problem: &ProblemResult) -> Vec<CommonMistake<'a>> {
    let mut groups: BTreeMap<_, Vec<Member<'a>>> = BTreeMap::new();
    for work in results.submissions.iter().filter(|work| work.problem == problem.name) {
        let student = work.author.as_deref().unwrap_or(&work.name);
        for (mistake, (place, text)) in mistakes_of(work) {
            let cases = Vec::from_iter(work.failures().filter(|_| mistake.is_vague()).map(|case| &case.name));
            groups.entry((mistake, cases)).or_default().push(Member { student, work, place, text });
        }
    }
    groups.retain(|(mistake, _), members| members.len() > 1 || !matches!(mistake, Mistake::Output(_)));
    let mut all = Vec::from_iter(groups.into_iter().map(|((mistake, cases), members)| CommonMistake {
        fails_all: cases.len() == problem.cases.len(),
        mistake,
        cases,
        members,
    }));
    all.sort_by_key(|common| std::cmp::Reverse(common.members.len()));
    all
}
