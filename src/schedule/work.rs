//! The jobs, and how a worker does each.

use std::sync::{Arc, OnceLock};

use super::store::Store;
use super::{Plan, ProblemState};
use crate::explain;
use crate::judge::{self, Judged, TestSpec, Worker};
use crate::model::{
    Assembly, BuildError, Case, CaseResult, Digest, Error, FirstError, LanguageId, Millis, Profile, Program, Purpose,
    Result, RunLimits, SourceFile, Verdict, Work,
};
use crate::prepare::{self, Builds, PreparedCase, ProblemPrograms};
use crate::staging::stage;
use crate::toolchain::Runnable;

/// A run that takes longer is left to the usual build, so that a time-out is not sat through twice.
const QUICK_PASS: Millis = Millis(100.0);
/// From this many cases, a process that stays for a program makes up for its slower start.
const MANY_CASES: usize = 3;

pub enum Job {
    /// Build a problem's own programs.
    BuildPrograms(usize),
    /// Build one of them beforehand, so that they are built side by side.
    BuildTool {
        problem: usize,
        program: Box<Program>,
    },
    Prepare {
        problem: usize,
        case: usize,
    },
    Build {
        index: usize,
        place: usize,
    },
    Judge {
        index: usize,
        case: usize,
        program: Arc<BuiltSubmission>,
        again: bool,
    },
}

pub enum Done {
    ToolBuilt { problem: usize },
    ProgramsBuilt { problem: usize, programs: Box<ProblemPrograms> },
    Prepared { problem: usize, case: usize, prepared_case: PreparedCase },
    Built { index: usize, built: Built },
    Judged { index: usize, case: usize, judged: Judged },
}

/// A submission, built.
pub struct BuiltSubmission {
    pub builds: Builds,
    /// Its place among the plan's submissions.
    place: usize,
    /// Where its own build only confirms passes: the usual one, made when a case first needs it.
    usual: OnceLock<Result<Runnable, BuildError>>,
    store: Option<Store>,
    can_stay: bool,
}

pub struct Built {
    /// Its language and the hash of its sources, if they could be read.
    pub identity: Option<(LanguageId, Digest)>,
    pub toolchain: (Option<String>, Option<Digest>),
    pub sources: Vec<SourceFile>,
    /// Why it may have failed to compile.
    pub hint: Option<String>,
    pub first_error: Option<Box<FirstError>>,
    pub program: Result<Arc<BuiltSubmission>, BuildError>,
}

impl BuiltSubmission {
    /// Whether its cases are quicker on one worker than on several.
    pub fn keeps_to_a_worker(&self) -> bool {
        self.can_stay
    }
}

impl Done {
    pub fn may_be_cut_short(&self) -> bool {
        !matches!(self, Self::Judged { judged, .. } if judged.result.verdict != Verdict::Je)
    }
}

pub fn carry_out(job: Job, plan: &Plan<'_>, states: &[ProblemState<'_>], worker: &mut Worker) -> Done {
    match job {
        Job::BuildPrograms(problem) => Done::ProgramsBuilt {
            problem,
            programs: Box::new(ProblemPrograms::assemble(
                states[problem].problem,
                plan.preparation,
                &mut worker.runner,
            )),
        },
        Job::BuildTool { problem, program } => {
            // The builder remembers the outcome, and whoever needs the tool reports it.
            prepare::build(&program, &Assembly::default(), plan.preparation, &mut worker.runner).ok();
            Done::ToolBuilt { problem }
        }
        Job::Prepare { problem, case } => {
            let state = &states[problem];
            let (programs, source) = state
                .programs
                .get()
                .zip(state.problem.case_to_prepare(case))
                .expect("a case is prepared only after its problem has its programs");
            Done::Prepared {
                problem,
                case,
                prepared_case: PreparedCase::prepare(state.problem, source, programs, plan.preparation, worker),
            }
        }
        Job::Build { index, place } => Done::Built { index, built: build(place, plan, worker) },
        Job::Judge { index, case, program, again } => {
            let state = &states[plan.submissions[program.place].problem];
            let judged = run(state, case, &program, again, plan, worker);
            let judged = judged.unwrap_or_else(|error| Judged::error(&state.problem.cases[case].name, &error));
            Done::Judged { index, case, judged }
        }
    }
}

fn build(place: usize, plan: &Plan<'_>, worker: &mut Worker) -> Built {
    let (builder, submission) = (plan.preparation.builder, &plan.submissions[place]);
    let (mut identity, mut origins, mut toolchain) = (None, Vec::new(), (None, None));
    let (mut hint, mut first_error) = (None, None);
    let program = match &submission.work {
        Work::Program(program) => stage(program, &plan.problems[submission.problem].assembly, builder.languages)
            .and_then(|sources| {
                identity = Some((sources.language.id.clone(), sources.source_hash));
                toolchain = builder.describe_toolchain(&sources);
                origins = sources.origins();
                builder.build_quickly(&sources, &mut worker.runner).inspect_err(|error| {
                    hint = sources.pasted_character();
                    if let BuildError::Compile(errors) = error {
                        first_error = explain::first_error(errors, &sources).map(Box::new);
                        hint = hint.take().or_else(|| sources.language.rules().compile_hint(&sources, errors));
                    }
                })
            }),
        Work::Command(line) => {
            let takes_arguments =
                plan.problems[submission.problem].cases.iter().any(|case| !case.particulars().arguments.is_empty());
            Ok(Runnable::command(&if takes_arguments { format!("{line} \"$@\"") } else { line.clone() }))
        }
        Work::Files(_) | Work::Settled(..) => Err(Error::new("there is nothing to build").into()),
    };
    let identity =
        identity.or_else(|| program.as_ref().ok().map(|program| (program.language.clone(), program.source_hash)));
    let built = |own: Runnable| {
        let (store, can_stay) = (Store::open(plan, submission, &own), own.can_stay());
        let builds = match submission.work.program() {
            Some(program) => Builds::new(
                own,
                program,
                (&plan.problems[submission.problem], Profile::Release),
                builder,
                &mut worker.runner,
            ),
            None => Builds::only(own),
        };
        Arc::new(BuiltSubmission { store, can_stay, place, usual: OnceLock::new(), builds })
    };
    Built { identity, sources: origins, hint, first_error, toolchain, program: program.map(built) }
}

fn run(
    state: &ProblemState<'_>,
    case: usize,
    built: &BuiltSubmission,
    again: bool,
    plan: &Plan<'_>,
    worker: &mut Worker,
) -> Result<Judged> {
    let (prepared_case, limit) =
        state.prepared_cases[case].get().zip(state.time_limit.get()).expect("a case is judged only once it is ready");
    let (problem, case) = (state.problem, &state.problem.cases[case]);
    let case_spec = prepared_case.spec(problem, case, state.judges()?)?;
    let build = match built.builds.for_case(case) {
        Err(BuildError::Compile(errors)) => {
            let message = format!("the suite does not compile with it:\n{errors}");
            return Ok(with_lack(CaseResult::without_run(&case.name, Verdict::Ce, Some(message)).into(), case, built));
        }
        build => build.map_err(|error| error.to_error())?,
    };
    let spec = TestSpec { build, limits: problem.run_limits(limit.clone()?, &build.language), case: case_spec };
    let store = built.store.as_ref().map(|store| spec.fingerprint().map(|print| (store, print.key()))).transpose()?;
    let mut judged = match store.and_then(|(store, key)| store.get(key, case)) {
        Some(stored) => stored,
        None => {
            let mut judged = if case.suite().is_some() {
                let before = usize::from(again) * plan.repeats;
                judge::repeated(plan.repeats, |run| built.builds.judge_test(worker, &spec, before + run, plan.detail))
            } else if let Some(pass) = (plan.submissions[built.place].work.program().filter(|_| plan.repeats == 1))
                .and_then(|solver| prepared_case.timed_pass(solver, spec.limits.time))
            {
                pass.clone().into()
            } else {
                decide(spec, built, plan, worker)?
            };
            judged.result.retimed = again;
            store.inspect(|(store, key)| store.put(*key, case, &judged));
            judged
        }
    };
    if let (Verdict::Wa | Verdict::Pc, Some(programs)) = (judged.result.verdict, state.programs.get()) {
        prepared_case.check_steady(problem, case, programs, plan.preparation, worker)?;
    }
    judged.result.reference_cpu_ms = prepared_case.reference_cpu;
    Ok(with_lack(judged, case, built))
}

/// Of a hidden test that does not compile, a student is told what their program lacks.
fn with_lack(mut judged: Judged, case: &Case, built: &BuiltSubmission) -> Judged {
    if judged.result.verdict == Verdict::Ce && !case.public {
        judged.result.evidence.get_or_insert_default().student_message = Some(built.builds.lack_for(case));
    }
    judged
}

/// A build that was made by a shortcut may confirm a quick pass. Everything else is the usual build's to decide.
fn decide(spec: TestSpec<'_>, built: &BuiltSubmission, plan: &Plan<'_>, worker: &mut Worker) -> Result<Judged> {
    let submission = &plan.submissions[built.place];
    // Advice on the time limit and a repeated run are there for their times.
    let is_timed = plan.repeats > 1 || matches!(plan.purpose(), Purpose::Verify(_));
    if !is_timed
        && plan.problems[submission.problem].cases.len() >= MANY_CASES
        && let Some(pass) = judge::confirm(worker, &spec, plan.detail)
    {
        return Ok(pass);
    }
    let Some(program) = submission.work.program().filter(|_| spec.build.only_confirms()) else {
        return Ok(judge::judge_repeatedly(worker, &spec, plan.repeats, plan.detail));
    };
    if built.usual.get().is_none() {
        let limits = RunLimits { time: Millis(spec.limits.time.0.min(QUICK_PASS.0)), ..spec.limits };
        let judged = judge::judge_repeatedly(worker, &TestSpec { limits, ..spec.clone() }, plan.repeats, plan.detail);
        if judged.result.verdict == Verdict::Ac {
            return Ok(judged);
        }
    }
    let assembly = &plan.problems[submission.problem].assembly;
    let usual = built.usual.get_or_init(|| prepare::build(program, assembly, plan.preparation, &mut worker.runner));
    let build = usual.as_ref().map_err(BuildError::to_error)?;
    Ok(judge::judge_repeatedly(worker, &TestSpec { build, ..spec }, plan.repeats, plan.detail))
}
