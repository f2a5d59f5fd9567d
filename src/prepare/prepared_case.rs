//! Gets one case ready to be judged on.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

use super::making::Maker;
use super::outputs::Kept;
use super::preparation::reference_time_limit;
use super::programs::{OwnProgram, StoredRun};
use super::{Judges, Preparation, ProblemPrograms, outputs, steadiness};
use crate::files::cache::{Cache, Reuse};
use crate::files::paths;
use crate::files::text::{self, hash_of};
use crate::judge::spec::{CaseSpec, Data};
use crate::judge::{self, Detail, Returned, TestSpec, Worker};
use crate::model::{
    AnswerSource, Case, CaseExtras, CaseFacts, CaseResult, Content, Digest, Error, Fingerprint, IoContext, Listing,
    Millis, Part, Problem, Program, Purpose, Result, Size, TimeLimit, Verdict,
};
use crate::staging::stage;

const PREVIEW: usize = 240;
const PUBLIC_INPUT: usize = 16 << 10;

#[derive(Default)]
pub struct PreparedCase {
    answer_size: Size,
    input_size: Size,
    pub input_hash: Option<Digest>,
    pub answer_hash: Option<Digest>,
    pub reference_cpu: Option<Millis>,
    /// The longest time of the solvers that set the pace.
    pub(super) pace: Millis,
    /// Boxed, since most cases have none and a problem may have very many.
    notes: Option<Box<Notes>>,
}

/// What sets a case apart from a stored, valid input with a stored answer.
#[derive(Default)]
pub struct Notes {
    /// Why no program can be judged on this case.
    pub(super) obstacle: Option<Box<Error>>,
    /// A generator's output, where no file holds the input.
    made_input: Option<PathBuf>,
    /// A program's output, where no file holds the answer.
    made_answer: Option<PathBuf>,
    /// The literal of the value that a call has to have.
    value: Option<Kept>,
    /// What it then has to print, where the answer also has the value's text.
    printed: Option<Kept>,
    /// When the reference's output became the answer, if it did.
    answered_by_reference: Option<Instant>,
    /// Whether the reference gives that answer again, once anybody has asked.
    steady: OnceLock<Result<(), Box<Error>>>,
    /// How the reference failed on it.
    pub(super) reference_failure: Option<Box<Error>>,
    /// In a dialogue, the reference reads on after the last line. Known only where answers are handed out.
    pub needs_end_of_input: bool,
    /// The passes that were timed for a derived limit, each with its solver.
    timed_passes: Vec<(Program, CaseResult)>,
    /// What a validator holds against the input.
    pub invalid: Option<String>,
}

/// All that goes into preparing one case.
#[derive(Clone, Copy)]
struct Job<'a> {
    problem: &'a Problem,
    case: &'a Case,
    programs: &'a ProblemPrograms,
    preparation: Preparation<'a>,
}

impl PreparedCase {
    pub fn prepare(
        problem: &Problem,
        case: &Case,
        programs: &ProblemPrograms,
        preparation: Preparation<'_>,
        worker: &mut Worker,
    ) -> Self {
        let mut prepared = Self::default();
        if let Err(obstacle) = prepared.fill(Job { problem, case, programs, preparation }, worker) {
            prepared.note().obstacle = Some(Box::new(obstacle));
        }
        prepared
    }

    pub fn notes(&self) -> &Notes {
        static NONE: LazyLock<Notes> = LazyLock::new(Notes::default);
        self.notes.as_deref().unwrap_or(&NONE)
    }

    fn note(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }

    /// Only the hashes of the stored files, for a case that nothing will be judged on here.
    pub fn survey(problem: &Problem, case: &Case) -> Self {
        let answer_hash = case.answer.as_deref().and_then(|path| hash_of(path, problem.contents.answers).ok());
        Self {
            input_hash: hash_of(&case.input, problem.contents.inputs).ok(),
            answer_hash,
            input_size: size_of(&case.input).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn input<'a>(&'a self, case: &'a Case) -> &'a Path {
        self.notes().made_input.as_deref().unwrap_or(&case.input)
    }

    /// The case as a part of a test, or why no program can be judged on it.
    pub fn spec<'a>(&'a self, problem: &'a Problem, case: &'a Case, judges: &'a Judges) -> Result<CaseSpec<'a>> {
        self.answer(problem, case).map(|_| self.spec_so_far(problem, case, judges))
    }

    /// The answer, or why no program can be judged on this case.
    pub fn answer<'a>(&'a self, problem: &Problem, case: &'a Case) -> Result<Data<'a>> {
        match &self.notes().obstacle {
            Some(obstacle) => Err(Error::clone(obstacle)),
            None => self.known_answer(problem, case).ok_or_else(|| Error::at(&case.input, "has no answer")),
        }
    }

    /// With the value of a call, where that is known, the answer is only what the call prints.
    pub fn answer_and_value<'a>(&'a self, problem: &Problem, case: &'a Case) -> Result<(Data<'a>, Option<Data<'a>>)> {
        let [printed, value] = [&self.notes().printed, &self.notes().value].map(|kept| kept.as_ref().map(Kept::data));
        Ok((printed.unwrap_or(self.answer(problem, case)?), value))
    }

    fn spec_so_far<'a>(&'a self, problem: &'a Problem, case: &'a Case, judges: &'a Judges) -> CaseSpec<'a> {
        let input = Data {
            path: self.input(case),
            content: problem.contents.inputs,
            size: self.input_size,
            hash: self.input_hash,
        };
        let spec = judges.case_spec(problem, case, input, self.known_answer(problem, case).unwrap_or(Data::empty()));
        let Some(value) = &self.notes().value else { return spec };
        let printed = self.notes().printed.as_ref().map_or(spec.answer, Kept::data);
        spec.returning(printed, value.data())
    }

    /// As much of it as is known. Without the problem's judges, that leaves out the checks.
    pub fn fingerprint(&self, problem: &Problem, case: &Case, judges: Option<&Judges>) -> Fingerprint {
        let fingerprint =
            self.spec_so_far(problem, case, judges.unwrap_or(&Judges::default())).fingerprint().unwrap_or_default();
        if judges.is_some() || !problem.has_judges() { fingerprint } else { fingerprint.without(Part::Checks) }
    }

    fn known_answer<'a>(&'a self, problem: &Problem, case: &'a Case) -> Option<Data<'a>> {
        let stored = case.answer.as_deref().map(|path| (path, problem.contents.answers));
        let file = stored.or(self.notes().made_answer.as_deref().map(|path| (path, Content::Bytes)));
        let needs_none = case.suite().is_some() || (problem.checkers().is_empty() && !problem.is_compared());
        file.map(|(path, content)| Data { path, content, size: self.answer_size, hash: self.answer_hash })
            .or(needs_none.then(Data::empty))
    }

    fn fill(&mut self, job: Job<'_>, worker: &mut Worker) -> Result<()> {
        let Job { problem, case, programs, preparation } = job;
        if let Some(Listing::Failed(error)) = case.suite().map(|suite| &problem.suites[suite].listing) {
            return Err(error.clone());
        }
        if let Some(failure) = case.particulars().test.as_ref().and_then(|test| test.listed().failure.as_ref()) {
            return Err(Error::new(format!("the reference fails {}: {failure}", case.name))
                .fix("correct the test or the reference"));
        }
        self.make(job, worker).map_err(|error| error.within(format!("cannot make {}", case.name)))?;
        let derived = matches!(problem.limits.time, TimeLimit::Derived { .. });
        let unanswered = self.known_answer(problem, case).is_none();
        let is_needed = preparation.purpose.times_reference() || derived || unanswered || problem.judges_value(case);
        let reference = programs.reference.as_ref().filter(|_| is_needed && !problem.takes_tests(case));
        self.input_size = size_of(self.input(case))?;
        self.answer_size = case.answer.as_deref().map_or(Ok(self.answer_size), size_of)?;
        if preparation.purpose.hashes_cases() || reference.is_some() {
            self.input_hash = Some(hash_of(self.input(case), problem.contents.inputs)?);
            self.answer_hash = case
                .answer
                .as_deref()
                .map(|path| hash_of(path, problem.contents.answers))
                .transpose()?
                .or(self.answer_hash);
        }
        let mut complaints =
            programs.validators.iter().flatten().filter(|_| case.suite().is_none()).map(|validator| {
                validator.complaint(&mut worker.runner, problem, case, self.input(case), self.input_hash)
            });
        if let Some(fault) = complaints.find_map(|complaint| complaint.unwrap_or_else(|error| Some(error.one_line()))) {
            self.note().invalid = Some(fault);
        }
        programs.judges.as_ref().map_err(Error::clone)?;

        let ran = reference.map(|solver| {
            let solver = solver.as_ref().map_err(Error::clone)?;
            let Some(cpu) = time_when_listed(job) else { return self.run_reference(job, solver, worker) };
            (self.reference_cpu, self.pace) = (Some(cpu), cpu);
            Ok(())
        });
        if self.notes().value.is_none() {
            self.take_stated_value(job, None)?;
        }
        let unanswered = unanswered && case.particulars().returns.is_none();
        match ran {
            Some(Err(failure)) if unanswered => return Err(failure),
            Some(Err(failure)) => self.note().reference_failure = Some(Box::new(failure)),
            None if unanswered => {
                let empty = if problem.checkers().is_empty() { "" } else { " (empty, if the checker needs none)" };
                let fix = format!("add its answer file{empty}, or give a solver with --reference");
                return Err(Error::at(&case.input, "has no answer file, and the problem has no reference").fix(fix));
            }
            _ => {}
        }
        if let (Purpose::Answers, Ok(judges)) = (preparation.purpose, &programs.judges)
            && judge::needs_end_of_input(worker, &self.spec_so_far(problem, case, judges))?
        {
            self.note().needs_end_of_input = true;
        }
        for (_, pacer) in
            programs.pacers.iter().filter(|(pacing, _)| pacing.covers(&case.name) && !problem.takes_tests(case))
        {
            let pacer = pacer.as_ref().map_err(Error::clone)?;
            let result = self.run(job, pacer, worker)?.result;
            self.keep_pass(job, pacer, &result);
            if !matches!(result.verdict, Verdict::Tle | Verdict::Je) {
                self.pace = self.pace.max(result.cpu_ms);
            }
        }
        Ok(())
    }

    fn keep_pass(&mut self, Job { problem, case, preparation, .. }: Job<'_>, solver: &OwnProgram, run: &CaseResult) {
        let is_wanted =
            matches!((preparation.purpose, problem.limits.time), (Purpose::Verify(_), TimeLimit::Derived { .. }));
        if is_wanted && case.suite().is_none() && run.verdict == Verdict::Ac && run.score == Some(case.worth.points) {
            self.note().timed_passes.push((solver.program.clone(), run.clone()));
        }
    }

    /// The run by which a solver set the time limit, if it passed within that limit too.
    pub fn timed_pass(&self, solver: &Program, limit: Millis) -> Option<&CaseResult> {
        let (_, run) = self.notes().timed_passes.iter().find(|(program, _)| program == solver)?;
        Some(run).filter(|run| run.cpu_ms.max(run.wall_ms) <= limit)
    }

    /// Makes the input and the answer, where no file holds them and they are not the reference's to give.
    fn make(&mut self, job: Job<'_>, worker: &mut Worker) -> Result<()> {
        let Job { problem, case, programs, preparation: Preparation { cache, .. } } = job;
        let mut written = None;
        if let Some(recipe) = &case.particulars().recipe {
            let program = programs.generators[&recipe.generator].as_ref().map_err(Error::clone)?;
            let (input, answer) = Maker { problem, program, cache }.generate(recipe, &mut worker.runner)?;
            (self.note().made_input, written) = (Some(outputs::path(cache, input)), answer);
        }
        let answer = match (written, &case.particulars().answer_source) {
            _ if case.answer.is_some() => return Ok(()),
            (Some(written), _) => written,
            (None, AnswerSource::Reference) => return Ok(()),
            (None, AnswerSource::Empty) => outputs::keep(cache, &mut std::io::empty())?,
            (None, AnswerSource::Program(program)) => {
                let program = programs.answerers[&**program].as_ref().map_err(Error::clone)?;
                Maker { problem, program, cache }.answer(case, self.input(case), &mut worker.runner)?
            }
        };
        self.set_answer(cache, answer).map(drop)
    }

    fn set_answer(&mut self, cache: &Cache, hash: Digest) -> Result<PathBuf> {
        let path = outputs::path(cache, hash);
        (self.answer_size, self.answer_hash) = (size_of(&path)?, Some(hash));
        Ok(self.note().made_answer.insert(path).clone())
    }

    fn run_reference(&mut self, job: Job<'_>, solver: &OwnProgram, worker: &mut Worker) -> Result<()> {
        let mut run = self.run(job, solver, worker)?;
        // It splits only an answer that it has made or reproduced.
        let returned = run.returned.filter(|_| run.result.verdict == Verdict::Ac && job.problem.judges_value(job.case));
        if self.take_stated_value(job, returned)? {
            run = self.run(job, solver, worker)?;
        } else if let Some([printed, value]) =
            returned.map(|both| both.map(|hash| Kept::new(job.preparation.cache, hash)))
        {
            (self.note().printed, self.note().value) = (Some(printed?), Some(value?));
        }
        let StoredRun { result, output, .. } = run;
        // In a package, a solver may be accepted without the best score.
        if result.verdict != Verdict::Ac && !(result.verdict == Verdict::Pc && job.problem.is_read_only()) {
            return Err(failure_of(solver, &result));
        }
        (self.reference_cpu, self.pace) = (Some(result.cpu_ms), result.cpu_ms);
        // A run that made the answer was compared with nothing.
        if output.is_none() && !job.problem.judges_value(job.case) {
            self.keep_pass(job, solver, &result);
        }
        if let Some(hash) = output {
            let path = self.set_answer(job.preparation.cache, hash)?;
            self.note().answered_by_reference = Some(Instant::now());
            // One in a legacy encoding has other readings, which the judge tries.
            if text::legacy_sample(&path).is_none() {
                let spec = self.spec_so_far(job.problem, job.case, job.programs.judges.as_ref().map_err(Error::clone)?);
                let named =
                    |text: &str| text.replace(&path.display().to_string(), &format!("the output of {}", solver.name));
                judge::check_answers(worker, &spec).map_err(|error| error.reworded(named))?;
            }
            // The answer is about to be stored or handed out.
            if job.preparation.purpose == Purpose::Answers {
                self.check_steady(job.problem, job.case, job.programs, job.preparation, worker)?;
            }
        }
        Ok(())
    }

    /// Takes the case's `returns`, and tells whether it has that. `returned` is how the reference splits the answer.
    fn take_stated_value(&mut self, job: Job<'_>, returned: Option<[Digest; 2]>) -> Result<bool> {
        let (Some(literal), cache) = (&job.case.particulars().returns, job.preparation.cache) else { return Ok(false) };
        let printed = returned.map(|[printed, _]| printed);
        if job.case.answer.is_none() {
            self.set_answer(cache, printed.map_or_else(|| outputs::keep_bytes(cache, b""), Ok)?)?;
        }
        self.note().printed = printed.map(|printed| Kept::new(cache, printed)).transpose()?;
        self.note().value = Some(Kept::new(cache, outputs::keep_bytes(cache, literal.as_bytes())?)?);
        Ok(true)
    }

    /// Refuses an answer that is the reference's output, if another run of the reference does not meet it.
    pub fn check_steady(
        &self,
        problem: &Problem,
        case: &Case,
        programs: &ProblemPrograms,
        preparation: Preparation<'_>,
        worker: &mut Worker,
    ) -> Result<()> {
        let (Some(answered), Some(Ok(reference))) = (self.notes().answered_by_reference, &programs.reference) else {
            return Ok(());
        };
        let mut check = || {
            let (build, judges) = (&reference.builds.own, programs.judges.as_ref().map_err(Error::clone)?);
            let limits = problem.run_limits(reference_time_limit(problem), &build.language);
            let spec = TestSpec { build, limits, case: self.spec_so_far(problem, case, judges) };
            let key = Digest::of_value(&("steady", spec.fingerprint()?.key()));
            if reference.runs.get(key).is_none() {
                let sources = stage(&reference.program, &problem.assembly, preparation.builder.languages);
                steadiness::check(
                    &reference.name,
                    &sources.map_err(|error| error.to_error())?,
                    &spec,
                    answered,
                    worker,
                )?;
                reference.runs.append(key, &StoredRun::default());
            }
            Ok(())
        };
        self.notes().steady.get_or_init(|| check().map_err(Box::new)).clone().map_err(|error| *error)
    }

    /// Runs one of the problem's solvers, unless that run is stored. With no answer yet, its output is kept.
    fn run(&self, job: Job<'_>, solver: &OwnProgram, worker: &mut Worker) -> Result<StoredRun> {
        let Job { problem, case, programs, preparation: Preparation { cache, .. } } = job;
        let program = solver.builds.for_case(case).map_err(|error| error.to_error().within(&solver.name))?;
        let judges = programs.judges.as_ref().map_err(Error::clone)?;
        let limits = problem.run_limits(reference_time_limit(problem), &program.language);
        let spec = TestSpec { build: program, limits, case: self.spec_so_far(problem, case, judges) };
        let key = spec.fingerprint()?.key();
        let is_intact = |run: &&StoredRun| {
            run.output.iter().chain(run.returned.iter().flatten()).all(|hash| outputs::is_intact(cache, *hash))
        };
        if let Some(run) = solver.runs.get(key).filter(is_intact) {
            return Ok(StoredRun { result: CaseResult { name: case.name.clone(), ..run.result.clone() }, ..*run });
        }
        let mut output = None;
        let mut attempt = |before| match self.known_answer(problem, case) {
            _ if case.suite().is_some() => solver.builds.judge_test(worker, &spec, before, Detail::Verdict),
            Some(_) if problem.judges_value(case) => judge::judge(worker, &spec, Detail::OutputHash),
            Some(_) => judge::judge(worker, &spec, Detail::Verdict),
            None => {
                judge::produce(worker, &spec, |stream| outputs::keep(cache, stream).map(|hash| output = Some(hash)))
            }
        };
        // It may have been killed from outside.
        let judged = Some(attempt(0))
            .filter(|judged| !judged.doubtful || judged.result.verdict != Verdict::Re)
            .unwrap_or_else(|| attempt(1));
        let kept = |both: &Returned| -> Result<_> {
            Ok([outputs::keep_bytes(cache, &both.printed)?, outputs::keep_bytes(cache, both.literal.as_bytes())?])
        };
        let run = StoredRun {
            returned: judged.returned.as_deref().map(kept).transpose()?,
            output: output.filter(|_| matches!(judged.result.verdict, Verdict::Ac | Verdict::Pc)),
            result: judged.result,
        };
        if !judged.doubtful && !matches!(run.result.verdict, Verdict::Tle | Verdict::Je) {
            solver.runs.append(key, &run);
        }
        Ok(run)
    }

    /// What the results say of the case.
    pub fn facts(&self, problem: &Problem, case: &Case, judges: Option<&Judges>) -> CaseFacts {
        let fingerprint = self.fingerprint(problem, case, judges);
        let mut start = Vec::new();
        if let Ok(input) = text::open(self.input(case), problem.contents.inputs) {
            input.take(if case.public { PUBLIC_INPUT } else { PREVIEW } as u64 + 1).read_to_end(&mut start).ok();
        }
        let extras = CaseExtras {
            label: case.particulars().label.clone(),
            arguments: case.particulars().arguments.clone(),
            files: case.particulars().files.iter().map(|file| paths::readable(&file.name)).collect(),
            public_input: (case.public && start.len() > PREVIEW).then(|| text::clip(&start, PUBLIC_INPUT)),
        };
        CaseFacts {
            name: case.name.clone(),
            public: case.public,
            extras: (extras != CaseExtras::default()).then(|| Box::new(extras)),
            input_hash: self.input_hash,
            answer_hash: case.particulars().returns.as_ref().map_or(self.answer_hash, |literal| {
                Some(Digest::of_value(&(literal, case.answer.as_ref().and(self.answer_hash))))
            }),
            setup_hash: fingerprint.get(Part::Setup),
            checking_hash: fingerprint.get(Part::Checks),
            input_preview: text::clip(&start, PREVIEW),
            input_bytes: self.input_size.0,
            answer_from_reference: self.notes().answered_by_reference.is_some(),
            worth: case.worth.clone(),
        }
    }
}

/// The reference's time on a suite's test, if the run that listed the tests can stand for another.
fn time_when_listed(Job { problem, case, preparation, .. }: Job<'_>) -> Option<Millis> {
    let test = case.particulars().test.as_ref().filter(|test| !test.plan.is_isolated)?;
    let (took, limit) = (test.listed().took?, reference_time_limit(problem));
    (preparation.reuse == Reuse::Stored && took.cpu.max(took.wall) < limit).then_some(took.cpu)
}

pub fn failure_of(reference: &OwnProgram, result: &CaseResult) -> Error {
    let how = result.message.as_deref().unwrap_or(result.verdict.meaning());
    let stderr =
        result.evidence().stderr.as_deref().and_then(|errors| errors.lines().rfind(|line| !line.starts_with("note:")));
    let stderr = stderr.map(|line| format!(" ({line})")).unwrap_or_default();
    let cause = format!("the reference {} gets {} on {}: {how}{stderr}", reference.name, result.verdict, result.name);
    let was_killed =
        result.evidence().signal.is_some_and(|signal| crate::sandbox::Exit::Signal(signal).is_from_outside());
    Error::new(cause).fix(if was_killed {
        "find what stops it, such as a lack of memory, and run again"
    } else {
        "correct the reference or the case"
    })
}

fn size_of(path: &Path) -> Result<Size> {
    path.metadata().map(|file| Size(file.len())).cannot("read it", path)
}
