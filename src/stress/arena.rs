//! Sets a program against the reference on one input.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::files::cache::Cache;
use crate::files::text;
use crate::grammar::Grammar;
use crate::judge::{self, Answer, Judges, Task, Worker};
use crate::model::{
    Case, CaseResult, Content, Error, IoContext, Millis, Particulars, Points, Problem, Result, Size, Verdict, Worth,
};
use crate::prepare::{self, InputValidator, OwnProgram, ProblemPrograms};
use crate::toolchain::{BuildError, Runnable};

pub struct Arena<'a> {
    pub problem: &'a Problem,
    judges: &'a Judges,
    reference: &'a OwnProgram,
    checks: Vec<&'a InputValidator>,
    program: Runnable,
    time_limit: Millis,
    /// Stands for every input that is tried.
    case: Case,
    /// Holds each worker's input and answer, where no program can see them.
    folder: TempDir,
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

impl<'a> Arena<'a> {
    pub fn new(
        problem: &'a Problem,
        programs: &'a ProblemPrograms,
        cache: &Cache,
        program: Runnable,
        time_limit: Millis,
    ) -> Result<Self> {
        let absent = || {
            Error::at(&problem.origin.folder, "has no reference to give the answers to new inputs")
                .fix("name a correct solver with --reference")
        };
        let reference = programs.reference.as_ref().ok_or_else(absent)?.as_ref().map_err(Error::clone)?;
        let checks =
            programs.checks.iter().map(|check| check.as_ref().map_err(BuildError::to_error)).collect::<Result<_>>()?;
        // The last case is the likeliest to have a package's most general settings.
        let settings = problem
            .cases
            .last()
            .map(|case| Box::new(Particulars { recipe: None, files: Vec::new(), ..case.particulars().clone() }));
        let case = Case {
            name: "this input".into(),
            worth: Worth { points: Points(1.0), ..Worth::default() },
            particulars: settings,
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
            checks,
            program,
            time_limit,
            case,
            folder: cache.draft()?,
        })
    }

    pub fn grammar(&self) -> Option<&'a Grammar> {
        self.checks.iter().find_map(|check| check.grammar())
    }

    /// Whether anything can tell a valid input.
    pub fn is_guarded(&self) -> bool {
        !self.checks.is_empty()
    }

    fn place(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.path().join(format!("{name}-{}", rayon::current_thread_index().unwrap_or(usize::MAX)));
        fs::write(&path, bytes).cannot("write to the cache", &path).map(|()| path)
    }

    /// What any grammar or validator holds against an input.
    pub fn complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        self.complaint_of(&self.checks, worker, input)
    }

    /// The same for an input that [`Self::grammar`] has already accepted.
    pub fn further_complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        let accepted = self.checks.iter().position(|check| check.grammar().is_some());
        let others: Vec<&InputValidator> = self
            .checks
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != accepted)
            .map(|(_, check)| *check)
            .collect();
        self.complaint_of(&others, worker, input)
    }

    fn complaint_of(&self, checks: &[&InputValidator], worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        if checks.is_empty() {
            return Ok(None);
        }
        let path = self.place("input", input)?;
        checks
            .iter()
            .find_map(|check| check.complaint(&mut worker.runner, self.problem, &self.case, &path, None).transpose())
            .transpose()
    }

    pub fn attempt(&self, worker: &mut Worker, input: Vec<u8>, explain: bool) -> Result<Attempt> {
        let (problem, path) = (self.problem, self.place("input", &input)?);
        let task = Task {
            problem,
            case: &self.case,
            judges: self.judges,
            input: &path,
            program: &self.program,
            time_limit: self.time_limit,
            explain,
            hash_output: false,
        };
        let (program, mut answer) = (&self.reference.program, Vec::new());
        let time_limit = prepare::reference_time_limit(problem).times(problem.time_factor(&program.language));
        let keep = |output: &mut dyn Read| {
            output.read_to_end(&mut answer).map(drop).cannot("read its output", self.reference.name.as_ref())
        };
        let made = judge::produce(worker, &Task { program, time_limit, explain: false, ..task }, keep).result;
        if !matches!(made.verdict, Verdict::Ac | Verdict::Pc) {
            let failure = prepare::failure_of(self.reference, &made).within("the reference itself fails");
            let doubt = if self.is_guarded() { "" } else { ", which nothing has checked," };
            return Ok(Attempt::ReferenceFails(failure.fix(format!(
                "correct the reference, or rule the input out; the input{doubt} is:\n{}",
                text::clip(&input, super::SHOWN)
            ))));
        }

        let stored = self.place("answer", &answer)?;
        let judged = judge::judge(
            worker,
            &task,
            Answer { path: &stored, content: Content::Bytes, size: Size(answer.len() as u64) },
        );
        match judged.result.verdict {
            Verdict::Je => Err(Error::new(judged.result.message.unwrap_or_default())),
            // What hangs on the machine's load would not be found again.
            verdict if verdict == Verdict::Ac || judged.doubtful => Ok(Attempt::Passes),
            _ => Ok(Attempt::Fails(Box::new(Failure { input, answer, result: judged.result }))),
        }
    }
}
