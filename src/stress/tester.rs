//! Sets a program against the reference on one input.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::files::cache::Cache;
use crate::files::text;
use crate::grammar::Grammar;
use crate::judge::spec::Data;
use crate::judge::{self, Detail, TestSpec, Worker};
use crate::model::{
    Case, CaseResult, Digest, Error, IoContext, Millis, Particulars, Points, Problem, Result, RunLimits, Size, Verdict,
    WantedStatus, Worth,
};
use crate::prepare::{self, InputValidator, Judges, OwnProgram, ProblemPrograms};
use crate::toolchain::{BuildError, Runnable};

pub struct Tester<'a> {
    pub problem: &'a Problem,
    judges: &'a Judges,
    reference: &'a OwnProgram,
    validators: Vec<&'a InputValidator>,
    program: Runnable,
    time_limit: Millis,
    /// Stands for every input that is tried.
    case: Case,
    /// Holds each worker's input and answer, where no program can see them.
    folder: TempDir,
    /// Inputs that neither a search nor a step of shrinking may end on.
    pub avoided: HashSet<Digest>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: CaseResult,
}

pub enum Attempt {
    Passes,
    Fails(Box<Failure>),
    ReferenceFails(Error),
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
            Self::Passes => Ok(None),
            Self::Fails(failure) => Ok(Some(*failure)),
            Self::ReferenceFails(error) => Err(error),
        }
    }
}

impl<'a> Tester<'a> {
    pub fn new(
        problem: &'a Problem,
        programs: &'a ProblemPrograms,
        cache: &Cache,
        program: Runnable,
        time_limit: Millis,
        failed: Option<&Case>,
    ) -> Result<Self> {
        let absent = || {
            Error::at(&problem.origin.folder, "has no reference to give the answers to new inputs")
                .fix("name a correct solver with --reference")
        };
        let reference = programs.reference.as_ref().ok_or_else(absent)?.as_ref().map_err(Error::clone)?;
        let validators = programs
            .validators
            .iter()
            .map(|validator| validator.as_ref().map_err(BuildError::to_error))
            .collect::<Result<_>>()?;
        // The last case is the likeliest to have a package's most general settings.
        let is_usual =
            |case: &&Case| case.suite().is_none() && !matches!(case.particulars().status, WantedStatus::Failure(_));
        let unusual = || {
            Error::at(&problem.origin.folder, "has only suites and cases that have to fail, so no input can be tried")
        };
        let all = || problem.cases.iter().chain(&problem.set_aside);
        let last = all().rfind(is_usual).ok_or_else(unusual)?.particulars();
        // A failure may show only with its own case's arguments.
        let differs = |own: &&Particulars| {
            own.arguments != last.arguments || (!own.arguments.is_empty() && own.files != last.files)
        };
        let last = failed.filter(is_usual).map(Case::particulars).filter(differs).unwrap_or(last);
        let files = if last.arguments.is_empty() { Vec::new() } else { last.files.clone() };
        let shows_them = |case: &Case| {
            let own = case.particulars();
            case.public && own.arguments == last.arguments && files.iter().all(|file| own.files.contains(file))
        };
        let public = last.arguments.is_empty() || all().any(shows_them);
        let settings =
            Some(Box::new(Particulars { recipe: None, files, stderr: None, written: Vec::new(), ..last.clone() }));
        let case = Case {
            name: "this input".into(),
            worth: Worth { points: Points(1.0), ..Worth::default() },
            particulars: settings,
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
            program,
            time_limit,
            case,
            folder: cache.draft()?,
            avoided: HashSet::new(),
        })
    }

    pub fn grammar(&self) -> Option<&'a Grammar> {
        self.validators.iter().find_map(|validator| validator.grammar())
    }

    /// Whether students may see the arguments and the files that every input is tried with.
    pub fn is_public(&self) -> bool {
        self.case.public
    }

    pub fn avoids(&self, input: &[u8]) -> bool {
        self.avoided.contains(&Digest::of(input))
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

    pub fn attempt(&self, worker: &mut Worker, input: Vec<u8>, detail: Detail) -> Result<Attempt> {
        let (problem, path) = (self.problem, self.place("input", &input)?);
        let given = Data { path: &path, content: problem.contents.inputs, size: Size(input.len() as u64), hash: None };
        let mut case = self.judges.case_spec(problem, &self.case, given, Data::empty());
        let (build, mut answer) = (&self.reference.builds.own, Vec::new());
        let limits = problem.run_limits(prepare::reference_time_limit(problem), &build.language);
        let keep = |output: &mut dyn Read| {
            output.read_to_end(&mut answer).map(drop).cannot("read its output", self.reference.name.as_ref())
        };
        let made = judge::produce(worker, &TestSpec { build, limits, case: case.clone() }, keep).result;
        if !matches!(made.verdict, Verdict::Ac | Verdict::Pc) {
            let failure = prepare::failure_of(self.reference, &made).within("the reference itself fails");
            let doubt = if self.is_guarded() { "" } else { ", which nothing has checked," };
            return Ok(Attempt::ReferenceFails(failure.fix(format!(
                "correct the reference, or rule the input out; the input{doubt} is:\n{}",
                text::clip(&input, super::SHOWN)
            ))));
        }

        let stored = self.place("answer", &answer)?;
        case.answer = Data { path: &stored, size: Size(answer.len() as u64), ..Data::empty() };
        if let Err(failure) = judge::check_answers(worker, &case) {
            return Ok(Attempt::ReferenceFails(failure.within("the reference's output").fix(format!(
                "change [compare], or rule the input out; the input is:\n{}",
                text::clip(&input, super::SHOWN)
            ))));
        }
        let limits = RunLimits { time: self.time_limit, ..limits };
        let judged = judge::judge(worker, &TestSpec { build: &self.program, limits, case }, detail);
        match judged.result.verdict {
            Verdict::Je => Err(Error::new(judged.result.message.unwrap_or_default())),
            // What hangs on the machine's load would not be found again.
            verdict if verdict == Verdict::Ac || judged.doubtful => Ok(Attempt::Passes),
            _ => Ok(Attempt::Fails(Box::new(Failure { input, answer, result: judged.result }))),
        }
    }
}
