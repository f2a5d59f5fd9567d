//! The result of one test, as it is put together.

use std::path::Path;
use std::sync::Arc;

use super::ending;
use super::execute::Detail;
use super::judges::Interaction;
use super::protocol::{NextPass, Ruling};
use super::spec::{Mode, TestSpec};
use crate::compare::Mismatch;
use crate::explain::{self, InputPlace, OutputIs};
use crate::files::text;
use crate::model::{
    CaseName, CaseResult, Digest, Error, Hint, Leniency, Parts, Points, Printed, ProgramKind, Result, Size, Verdict,
};
use crate::sandbox::Outcome;

/// The largest answer that a hint is looked for in.
const LARGEST_HINTED: Size = Size::mib(1);

#[derive(Clone)]
pub struct Judged {
    pub result: CaseResult,
    /// The failure may not be its own, so it is run again alone: it finished a little over the time limit, or it was
    /// killed by a signal that usually comes from outside.
    pub doubtful: bool,
    /// Under [`Detail::OutputHash`].
    pub(super) whole_output: Option<Digest>,
    /// Set where a judge has accepted this pass, and wants another.
    pub(super) next_pass: Option<Arc<NextPass>>,
    /// Of a call whose output is kept, or under [`Detail::OutputHash`].
    pub returned: Option<Arc<Returned>>,
}

/// The two results of a call.
pub struct Returned {
    pub printed: Vec<u8>,
    pub literal: String,
}

impl From<CaseResult> for Judged {
    fn from(result: CaseResult) -> Self {
        Self { result, doubtful: false, whole_output: None, next_pass: None, returned: None }
    }
}

impl Judged {
    /// Whether the result stands, or has yet to be confirmed by a run alone.
    pub fn is_final(&self) -> bool {
        !self.doubtful || self.result.retimed
    }

    /// The grader's own failure.
    pub fn error(case: &CaseName, error: &Error) -> Self {
        CaseResult::without_run(case, Verdict::Je, Some(error.one_line())).into()
    }
}

/// A result in the making.
pub(super) struct Trial<'a> {
    pub spec: &'a TestSpec<'a>,
    pub result: CaseResult,
    output_differs: bool,
    student_message: Option<String>,
    next_pass: Option<NextPass>,
}

impl<'a> Trial<'a> {
    /// `AC` so far, with the run's measurements.
    fn new(spec: &'a TestSpec<'a>, outcome: &Outcome) -> Self {
        let usage = &outcome.usage;
        let (name, cpu_ms, wall_ms) = (spec.case.name.clone(), usage.cpu.into(), usage.wall.into());
        let measured = CaseResult { name, cpu_ms, wall_ms, memory_kib: usage.memory.kib(), ..CaseResult::default() };
        Self {
            spec,
            output_differs: false,
            student_message: None,
            next_pass: None,
            result: CaseResult { verdict: Verdict::Ac, ..measured },
        }
    }

    pub fn of_ending(spec: &'a TestSpec<'a>, outcome: &Outcome) -> Result<Self> {
        let mut trial = Self::new(spec, outcome);
        if let Some((verdict, message)) = ending::failure(spec, outcome)? {
            trial.fail(verdict, message);
        }
        Ok(trial)
    }

    /// The interactor's failure comes first, then its rejection if it ended first, then the program's own failure.
    pub fn of_interaction(spec: &'a TestSpec<'a>, interaction: &mut Interaction) -> Result<Self> {
        let ruling = interaction.ruling.take().transpose()?;
        let rejected_first =
            interaction.interactor_ended_first && ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Wa);
        let mut trial = if rejected_first {
            Self::new(spec, &interaction.program)
        } else {
            Self::of_ending(spec, &interaction.program)?
        };
        if let Some(ruling) = ruling.filter(|_| trial.passes()) {
            trial.rule(ruling);
        }
        Ok(trial)
    }

    pub fn passes(&self) -> bool {
        self.result.verdict == Verdict::Ac
    }

    pub fn fail(&mut self, verdict: Verdict, message: String) {
        (self.result.verdict, self.result.score, self.result.message) = (verdict, None, Some(message));
        self.student_message = None;
    }

    pub fn fail_for_lost_thread(&mut self, outcome: &Outcome) {
        if let Some(message) = ending::lost_a_thread(self.spec, outcome).filter(|_| outcome.usage.succeeded()) {
            self.fail(Verdict::Re, message);
            self.result.diff = None;
        }
    }

    /// `file` is the written file that was compared, if it was not the output.
    pub fn differ(&mut self, mismatch: Option<Mismatch>, file: Option<&Path>) {
        if let Some(mismatch) = mismatch {
            self.fail(Verdict::Wa, mismatch.message(file));
            (self.result.diff, self.output_differs) = (mismatch.diff.map(Box::new), file.is_none());
        }
    }

    pub fn differ_in_value(&mut self, mismatch: Option<Mismatch>) {
        self.differ(mismatch, None);
        self.output_differs = false;
    }

    pub fn lack_output_file(&mut self, name: &Path) {
        self.fail(Verdict::Wa, format!("the output has to be in the file {}, which it did not write", name.display()));
    }

    pub fn rule(&mut self, ruling: Ruling) {
        (self.result.verdict, self.result.score, self.result.message) = (ruling.verdict, ruling.score, ruling.message);
        (self.student_message, self.next_pass) = (ruling.student_message, ruling.next_pass);
    }

    /// Adds the score and, for a failure, what helps to understand it.
    pub fn finish(mut self, outcome: &Outcome, detail: Detail) -> Judged {
        let case = &self.spec.case;
        if self.passes() {
            self.result.score.get_or_insert(case.worth.points);
        } else {
            self.result.score.get_or_insert(case.worth.reject_points.unwrap_or(Points(0.0)));
            let (hint, accepted_under) =
                if detail >= Detail::Reasons { self.hint(outcome) } else { Default::default() };
            self.result.set_hint(hint);
            let wrong = matches!(self.result.verdict, Verdict::Wa | Verdict::Pc);
            let checked = (wrong && case.checkers().next().is_some() || matches!(case.run.mode, Mode::Test(_)))
                && !outcome.output.is_empty();
            // Where the output is not what failed, equal outputs say nothing.
            let is_output = self.output_differs
                || case.checkers().next().is_some()
                || case.interactor().is_some()
                || case.output_file().is_some();
            let output_hash = wrong.then(|| {
                if is_output {
                    self.hash_of_output(outcome)
                } else {
                    Digest::of_value(&(case.name, &self.result.message))
                }
            });
            // The diff then has only what was compared.
            let is_partly_shown = self.output_differs
                && case.output_file().is_none()
                && !outcome.output.is_empty()
                && case
                    .comparison()
                    .is_some_and(|rules| rules.selection.extract.is_some() || rules.selection.parts == Parts::Numbers);
            let own = &self.spec.build.own_files;
            let cause = match (self.result.verdict, &case.run.mode) {
                (Verdict::Re, Mode::Test(_)) if outcome.usage.succeeded() => {
                    explain::in_test(self.result.message.as_deref().unwrap_or_default(), own)
                }
                (Verdict::Re | Verdict::Mle, _) => explain::uncaught(&outcome.errors, own),
                _ => None,
            };
            let was_cut_short = !wrong && case.interactor().is_none() && !outcome.output.trim_ascii().is_empty();
            let ended_itself = self.result.verdict == Verdict::Re && outcome.usage.breach.is_none();
            let evidence = self.result.evidence.get_or_insert_default();
            (evidence.exit_status, evidence.signal) =
                if ended_itself { outcome.usage.exit.parts() } else { (None, None) };
            evidence.accepted_under = accepted_under;
            evidence.stderr = ending::errors_to_show(&outcome.errors, own, cause.as_ref())
                .map(|errors| self.spec.build.without_own_folder(&errors));
            evidence.output_hash = output_hash;
            evidence.cause = cause;
            evidence.output_preview = if checked || is_partly_shown {
                Some(text::clip(&outcome.output, 240))
            } else {
                was_cut_short.then(|| ending::output_to_show(outcome))
            };
        }
        // Only a failure's message reaches a student, so the many cases that pass stay small.
        if !self.passes() && self.result.message.is_some() && self.student_message != self.result.message {
            self.result.evidence.get_or_insert_default().student_message = self.student_message;
        }
        if detail >= Detail::Printed {
            let gap = if outcome.whole_output().is_some() { "" } else { "\n…\n" };
            self.result.evidence.get_or_insert_default().printed = Some(Printed {
                stdout: text::lossless(&outcome.output) + gap,
                stderr: self.spec.build.without_own_folder(&outcome.errors.joined()),
            });
        }
        Judged {
            doubtful: ending::is_doubtful(self.result.verdict, outcome),
            next_pass: self.next_pass.filter(|_| self.result.verdict == Verdict::Ac).map(Arc::new),
            result: self.result,
            whole_output: outcome.output_hash,
            returned: None,
        }
    }

    /// The output that was judged, if the outcome holds all of it.
    fn whole_output<'o>(&self, outcome: &'o Outcome) -> Option<&'o [u8]> {
        outcome
            .whole_output()
            .filter(|_| self.spec.case.output_file().is_none() && self.spec.case.interactor().is_none())
    }

    /// The way that the run ended outranks what its output suggests. With the hint come the settings that would accept it.
    fn hint(&self, outcome: &Outcome) -> (Option<Hint>, Vec<Leniency>) {
        let (case, answer) = (&self.spec.case, self.spec.case.answer);
        let has_files = case.input_file().is_some()
            || !case.run.files.is_empty()
            || !case.run.arguments.is_empty()
            || case.reads_files();
        let input = if has_files { InputPlace::Files } else { InputPlace::StandardInput };
        let of_run = |output| {
            explain::of_run(self.result.verdict, outcome, self.spec.build, input, output)
                .filter(|_| self.spec.build.kind != ProgramKind::Answers)
        };
        let compared = || {
            let output = self.whole_output(outcome).filter(|_| answer.size <= LARGEST_HINTED)?;
            Some((case.comparison()?, text::bytes_of(answer.path, answer.content).ok()?, output))
        };
        let Some((rules, expected, output)) = compared() else { return (of_run(OutputIs::WrongOrUnknown), Vec::new()) };
        // A checker that comes after the comparison may still reject what that accepts.
        let is_decisive = case.checkers().next().is_none();
        if !self.output_differs {
            let is_right = is_decisive
                && case.value().is_none()
                && !output.trim_ascii().is_empty()
                && explain::agrees(rules, &expected, output);
            return (of_run(if is_right { OutputIs::Right } else { OutputIs::WrongOrUnknown }), Vec::new());
        }
        let is_only_fault = is_decisive && self.result.verdict == Verdict::Wa;
        let accepting = if is_only_fault { explain::accepting(rules, &expected, output) } else { Vec::new() };
        let hint = of_run(OutputIs::WrongOrUnknown).or_else(|| {
            explain::of_difference(rules, str::from_utf8(&expected).ok()?, str::from_utf8(output).ok()?, &accepting)
        });
        (hint, accepting)
    }

    /// An output that is known only in part is never taken for that of another case.
    fn hash_of_output(&self, outcome: &Outcome) -> Digest {
        let difference = self.result.diff.as_ref().map(|diff| (&diff.expected, &diff.actual));
        let rest = self.whole_output(outcome).is_none().then_some((&self.result.name, difference));
        Digest::of_value(&(joined_tokens(outcome), rest))
    }
}

fn joined_tokens(outcome: &Outcome) -> Vec<u8> {
    outcome.output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect::<Vec<_>>().join(&b' ')
}

/// Whether another run of a case has surely printed something else than the wrong output of `result`.
pub fn prints_otherwise(result: &CaseResult, outcome: &Outcome) -> bool {
    let hash = outcome.whole_output().map(|_| Digest::of_value(&(joined_tokens(outcome), None::<()>)));
    result.diff.is_some() && hash.zip(result.evidence().output_hash).is_some_and(|(now, then)| now != then)
}
