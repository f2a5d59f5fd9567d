//! Sets a program against the reference on one input.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use tempfile::TempDir;

use super::common::{Answer, Common};
use super::examples;
use super::secrecy::Secrecy;
use crate::files::cache::Cache;
use crate::files::text;
use crate::grammar::Grammar;
use crate::judge::spec::{CaseSpec, Data};
use crate::judge::{self, Detail, TestSpec, Worker};
use crate::model::{
    BuildError, Case, CaseResult, Digest, Error, IoContext, Millis, Particulars, Points, Problem, Result, RunLimits,
    Size, Verdict, Worth,
};
use crate::prepare::{self, InputValidator, Judges, OwnProgram};
use crate::toolchain::Runnable;

/// How much of an input or an answer goes into the results.
pub const SHOWN: usize = 2000;
/// For the reference and the witnesses, on an input that may be outside the problem and make them loop.
pub const GUESSED_TIME: Millis = Millis(1e3);

#[derive(Clone, Copy, PartialEq)]
pub enum Validity {
    Valid,
    Guessed,
}

pub struct Tester<'a> {
    pub problem: &'a Problem,
    judges: &'a Judges,
    /// A checker may need none.
    reference: Option<&'a OwnProgram>,
    validators: Vec<&'a InputValidator>,
    pub common: &'a Common,
    program: Runnable,
    pub time_limit: Millis,
    /// Stands for every input that is tried.
    case: Case,
    /// Holds each worker's input and answer, where no program can see them.
    folder: TempDir,
    /// Set where what is found is for a student's eyes.
    pub secrecy: Option<&'a Secrecy>,
}

#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: CaseResult,
}

pub enum Attempt {
    Passes,
    Fails(Box<Failure>),
    ReferenceFails(Error),
    /// It was only guessed to be valid, and cannot be trusted to be.
    Outside,
}

impl Failure {
    /// Whether it is the same kind of failure: the same verdict, and for a crash the same signal or status.
    pub fn is_like(&self, other: &Self) -> bool {
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::Re || self.result.message == other.result.message)
    }
}

impl Attempt {
    pub fn into_failure(self) -> Result<Option<Failure>> {
        match self {
            Self::Passes | Self::Outside => Ok(None),
            Self::Fails(failure) => Ok(Some(*failure)),
            Self::ReferenceFails(error) => Err(error),
        }
    }
}

/// What every input of a search is run with. A failure may show only with the arguments and the files of the `failed`
/// case. Otherwise the last case is the likeliest to have a package's most general settings.
pub fn settings_to_try(problem: &Problem, failed: Option<&Case>) -> Result<Particulars> {
    let is_usual = |case: &&Case| examples::is_usual(case);
    let unusual =
        || Error::at(&problem.origin.folder, "has only suites and cases that have to fail, so no input can be tried");
    let last = problem.cases.iter().chain(&problem.set_aside).rfind(is_usual).ok_or_else(unusual)?.particulars();
    let differs = |own: &&Particulars| own.arguments != last.arguments || own.files != last.files;
    let own = failed.filter(is_usual).map(Case::particulars).filter(differs).unwrap_or(last);
    Ok(Particulars { recipe: None, stderr: None, returns: None, written: Vec::new(), ..own.clone() })
}

impl<'a> Tester<'a> {
    pub fn new(
        problem: &'a Problem,
        common: &'a Common,
        cache: &Cache,
        program: Runnable,
        time_limit: Millis,
        failed: Option<&Case>,
    ) -> Result<Self> {
        let programs = &common.programs;
        let absent = || {
            Error::at(&problem.origin.folder, "has no reference to give the answers to new inputs")
                .fix("name a correct solver with --reference")
        };
        let reference = programs.reference.as_ref().map(|built| built.as_ref().map_err(Error::clone)).transpose()?;
        let is_blank = |case: &Case| {
            case.answer.as_ref().is_some_and(|answer| answer.metadata().is_ok_and(|file| file.len() == 0))
        };
        let needs_none =
            common.generator.is_some() && !problem.checkers().is_empty() && problem.cases.iter().all(is_blank);
        if reference.is_none() && !needs_none {
            return Err(absent());
        }
        let validators = programs
            .validators
            .iter()
            .map(|validator| validator.as_ref().map_err(BuildError::to_error))
            .collect::<Result<_>>()?;
        let settings = settings_to_try(problem, failed)?;
        let shows_them = |case: &Case| {
            let own = case.particulars();
            case.public
                && own.arguments == settings.arguments
                && settings.files.iter().all(|file| own.files.contains(file))
        };
        let public = (settings.arguments.is_empty() && settings.files.is_empty())
            || problem.cases.iter().chain(&problem.set_aside).any(shows_them);
        let case = Case {
            name: "this input".into(),
            worth: Worth { points: Points(1.0), ..Worth::default() },
            particulars: Some(Box::new(settings)),
            public,
            ..Case::default()
        };
        let case = if problem.checkers().is_empty() {
            case
        } else {
            Case { worth: problem.cases.last().map_or(case.worth, |last| last.worth.clone()), ..case }
        };
        Ok(Self {
            problem,
            judges: programs.judges.as_ref().map_err(Error::clone)?,
            reference,
            validators,
            common,
            program,
            time_limit,
            case,
            folder: cache.draft()?,
            secrecy: None,
        })
    }

    pub fn grammar(&self) -> Option<&'a Grammar> {
        self.validators.iter().find_map(|validator| validator.grammar())
    }

    pub fn settings(&self) -> &Particulars {
        self.case.particulars()
    }

    /// Whether students may see the arguments and the files that every input is tried with.
    pub fn is_public(&self) -> bool {
        self.case.public
    }

    pub fn avoids(&self, input: &[u8]) -> bool {
        self.secrecy.is_some_and(|secrecy| secrecy.gives_away(input))
    }

    /// Whether anything can tell a valid input.
    pub fn is_guarded(&self) -> bool {
        !self.validators.is_empty()
    }

    fn place(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.path().join(format!("{name}-{}", rayon::current_thread_index().unwrap_or(usize::MAX)));
        fs::write(&path, bytes).cannot("write to the cache", &path).map(|()| path)
    }

    /// What any grammar or validator holds against an input.
    pub fn complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        self.complaint_of(&self.validators, worker, input)
    }

    /// The same for an input that [`Self::grammar`] has already accepted.
    pub fn further_complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        let accepted = self.validators.iter().position(|validator| validator.grammar().is_some());
        let others: Vec<&InputValidator> = self
            .validators
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != accepted)
            .map(|(_, validator)| *validator)
            .collect();
        self.complaint_of(&others, worker, input)
    }

    fn complaint_of(
        &self,
        validators: &[&InputValidator],
        worker: &mut Worker,
        input: &[u8],
    ) -> Result<Option<String>> {
        if validators.is_empty() {
            return Ok(None);
        }
        let path = self.place("input", input)?;
        validators
            .iter()
            .find_map(|validator| {
                validator.complaint(&mut worker.runner, self.problem, &self.case, &path, None).transpose()
            })
            .transpose()
    }

    /// For an input that is the teacher's, or that their validators accept.
    pub fn attempt(&self, worker: &mut Worker, input: Vec<u8>, detail: Detail) -> Result<Attempt> {
        self.attempt_as(worker, input, detail, Validity::Valid)
    }

    /// For an input that was made or shrunk here. Without a validator, a failure counts only if the witnesses vouch for it.
    pub fn attempt_own(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Attempt> {
        self.attempt_as(
            worker,
            input,
            Detail::Verdict,
            if self.is_guarded() { Validity::Valid } else { Validity::Guessed },
        )
    }

    fn attempt_as(&self, worker: &mut Worker, input: Vec<u8>, detail: Detail, validity: Validity) -> Result<Attempt> {
        let (problem, path, own) = (self.problem, self.place("input", &input)?, self.case.particulars());
        let given = Data { path: &path, content: problem.contents.inputs, size: Size(input.len() as u64), hash: None };
        let mut case = self.case_for(given, Data::empty());
        let key = Digest::of_value(&(
            Digest::of(&input),
            &own.arguments,
            Vec::from_iter(own.files.iter().map(|file| format!("{file:?}"))),
        ));
        let unanswered =
            |error| Ok(if validity == Validity::Guessed { Attempt::Outside } else { Attempt::ReferenceFails(error) });
        let shown = || text::clip(&input, SHOWN);
        let answer =
            match self.common.answers.get(key).map_or_else(|| self.answer(worker, &case, validity), Ok) {
                Ok(answer) => answer,
                Err(failure) => {
                    let doubt = if self.is_guarded() { "" } else { ", which nothing has checked," };
                    return unanswered(failure.fix(format!(
                        "correct the reference, or rule the input out; the input{doubt} is:\n{}",
                        shown()
                    )));
                }
            };
        self.common.answers.keep(key, &answer);
        let Answer { text: answer, returned } = answer;
        let printed = returned.as_ref().map_or(&answer, |returned| &returned.printed);
        let stored = self.place("answer", printed)?;
        let value = returned.as_ref().map(|returned| self.place("value", returned.literal.as_bytes())).transpose()?;
        case.answer = Data { path: &stored, size: Size(printed.len() as u64), ..Data::empty() };
        if let (Some(path), printed) = (&value, case.answer) {
            case = case.returning(printed, Data { path, ..Data::empty() });
        }
        if let Err(failure) = judge::check_answers(worker, &case) {
            let fix = format!("change [compare], or rule the input out; the input is:\n{}", shown());
            return unanswered(failure.within("the reference's output").fix(fix));
        }
        let mut failure_of = |build: &Runnable, time: Millis, detail| {
            let limits = RunLimits { time, ..problem.run_limits(time, &build.language) };
            let judged = judge::judge(worker, &TestSpec { build, limits, case: case.clone() }, detail);
            match judged.result.verdict {
                // With no reference to fail on an input that is outside the problem, the checker is the first to.
                Verdict::Je if validity == Validity::Guessed && self.reference.is_none() => Ok(None),
                Verdict::Je => Err(Error::new(judged.result.message.unwrap_or_default())),
                // What hangs on the machine's load would not be found again.
                verdict => Ok((verdict != Verdict::Ac && !judged.doubtful).then_some(judged.result)),
            }
        };
        let Some(result) = failure_of(&self.program, self.time_limit, detail)? else { return Ok(Attempt::Passes) };
        let agrees = |witness: &Runnable| Ok(failure_of(witness, GUESSED_TIME, Detail::Verdict)?.is_none());
        if validity == Validity::Guessed && !self.common.witnesses.vouch(key, &input, agrees)? {
            return Ok(Attempt::Outside);
        }
        Ok(Attempt::Fails(Box::new(Failure { input, answer, result })))
    }

    pub fn case_for<'s>(&'s self, input: Data<'s>, answer: Data<'s>) -> CaseSpec<'s> {
        self.judges.case_spec(self.problem, &self.case, input, answer)
    }

    pub fn judges_value(&self) -> bool {
        self.problem.judges_value(&self.case)
    }

    pub fn answer(&self, worker: &mut Worker, case: &CaseSpec<'_>, validity: Validity) -> Result<Answer> {
        let Some(reference) = self.reference else { return Ok(Answer::default()) };
        let (build, mut answer) = (&reference.builds.own, Vec::new());
        let time =
            if validity == Validity::Guessed { GUESSED_TIME } else { prepare::reference_time_limit(self.problem) };
        let keep = |output: &mut dyn Read| {
            output.read_to_end(&mut answer).map(drop).cannot("read its output", reference.name.as_ref())
        };
        let limits = self.problem.run_limits(time, &build.language);
        let made = judge::produce(worker, &TestSpec { build, limits, case: case.clone() }, keep);
        let returned = made.returned.filter(|_| self.judges_value());
        match made.result.verdict {
            Verdict::Ac | Verdict::Pc => Ok(Answer { text: answer, returned }),
            _ => Err(prepare::failure_of(reference, &made.result).within("the reference itself fails")),
        }
    }
}
