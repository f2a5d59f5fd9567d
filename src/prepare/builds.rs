//! The builds of one program that solves a problem: its own, and one with each suite.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::judges::Judges;
use crate::files::cache::{Cache, Section};
use crate::files::paths;
use crate::judge::spec::{Data, Mode};
use crate::judge::{self, Detail, Judged, SuiteRuns, TestSpec, Worker};
use crate::language::Staging;
use crate::model::{
    BuildError, Case, Digest, Error, Framework, Listed, Problem, Profile, Program, Result, RunLimits, listed,
};
use crate::sandbox::Runner;
use crate::staging::stage;
use crate::toolchain::{Builder, Runnable};

/// For each of a suite's tests, or for all of a command's.
const LISTING_TIME: Duration = Duration::from_secs(120);

pub struct Builds {
    pub own: Runnable,
    /// A suite's files may be hidden, so they are in no build but their own.
    suites: Vec<SuiteBuild>,
}

struct SuiteBuild {
    build: Result<Runnable, BuildError>,
    /// What the tests use of the program, and it does not have.
    lacks: BTreeSet<String>,
    runs: SuiteRuns,
}

impl Builds {
    pub fn only(own: Runnable) -> Self {
        Self { own, suites: Vec::new() }
    }

    pub fn new(
        own: Runnable,
        program: &Program,
        (problem, profile): (&Problem, Profile),
        builder: &Builder<'_>,
        runner: &mut Runner,
    ) -> Self {
        Self {
            own,
            suites: (0..problem.suites.len())
                .map(|suite| {
                    let staging = stage(
                        program,
                        &problem.assembly.with_suite(&problem.suites[suite]).in_profile(profile),
                        builder.languages,
                    );
                    let mut lacks = BTreeSet::new();
                    let build = staging.and_then(|staging| salvaged(staging, &mut lacks, builder, runner));
                    SuiteBuild { build, lacks, runs: SuiteRuns::default() }
                })
                .collect(),
        }
    }

    pub fn identity(&self) -> Digest {
        let suites: Vec<_> =
            self.suites.iter().map(|suite| suite.build.as_ref().ok().map(|build| build.identity)).collect();
        Digest::of_value(&(self.own.identity, suites))
    }

    /// Those that the problem's cases run, each once.
    pub fn of_cases<'a>(&'a self, problem: &'a Problem) -> impl Iterator<Item = Result<&'a Runnable, BuildError>> {
        let mut met = HashSet::new();
        problem.cases.iter().filter(move |case| met.insert(case.suite())).map(|case| self.for_case(case))
    }

    /// Judges a suite's test from the run that it shares with the others. Each `attempt` is another run.
    pub fn judge_test(&self, worker: &mut Worker, spec: &TestSpec<'_>, attempt: usize, detail: Detail) -> Judged {
        match spec.case.run.mode {
            Mode::Test(test) if let Some(suite) = self.suites.get(test.suite) => suite
                .runs
                .judge(&mut worker.runner, spec, test, attempt, detail)
                .unwrap_or_else(|error| Judged::error(spec.case.name, &error)),
            _ => judge::judge(worker, spec, detail),
        }
    }

    /// Why a test does not compile, in words that hold nothing of the test and come from no run.
    pub fn lack_for(&self, case: &Case) -> String {
        let lacks = case.suite().and_then(|suite| self.suites.get(suite)).map(|suite| &suite.lacks);
        let named = lacks.filter(|lacks| !lacks.is_empty()).map(|lacks| format!(", which lacks {}", listed(lacks, 5)));
        format!("the test does not compile with your program{}", named.unwrap_or_default())
    }

    pub fn for_case(&self, case: &Case) -> Result<&Runnable, BuildError> {
        let unbuilt = || {
            BuildError::Ours(
                Error::new("a shell command cannot be built with a suite").fix("give the program's source instead"),
            )
        };
        case.suite().map_or(Ok(&self.own), |suite| {
            self.suites.get(suite).ok_or_else(unbuilt)?.build.as_ref().map_err(BuildError::clone)
        })
    }
}

/// Builds a suite without those of its tests that do not compile, where the language can tell them apart.
fn salvaged(
    mut staging: Staging,
    lacks: &mut BTreeSet<String>,
    builder: &Builder<'_>,
    runner: &mut Runner,
) -> Result<Runnable, BuildError> {
    let mut first = None;
    loop {
        let errors = match builder.build(&staging, runner) {
            Err(BuildError::Compile(errors)) => errors,
            built => return built,
        };
        let salvage = staging.language.rules().salvage(&staging, &errors);
        lacks.extend(salvage.lacks);
        let first = first.get_or_insert(errors);
        staging = salvage.staging.ok_or_else(|| BuildError::Compile(first.clone()))?;
    }
}

/// The tests that a suite has on the reference. `case` is the one that stands for them.
pub fn list_tests(
    problem: &Problem,
    case: &Case,
    builder: &Builder<'_>,
    cache: &Cache,
    runner: &mut Runner,
) -> Result<Listed> {
    let unknown = case.particulars().test.as_ref().ok_or_else(|| Error::new("the case is of no suite"))?;
    let suite = unknown.suite;
    let mut list = || {
        let correct =
            problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
        let absent = || {
            Error::new("there is no reference to tell its tests")
                .fix("put a solution in reference/<problem>/, or name one with --reference")
        };
        let reference = problem.reference.iter().chain(correct).next().ok_or_else(absent)?;
        let staging = stage(reference, &problem.assembly.with_suite(&problem.suites[suite]), builder.languages);
        let build = &staging.and_then(|staging| builder.build(&staging, runner)).map_err(|error| match error {
            BuildError::Compile(errors) => Error::new(format!("it does not compile with the reference:\n{errors}")),
            other => other.to_error(),
        })?;
        let (judges, limits) = (Judges::default(), problem.run_limits(LISTING_TIME.into(), &build.language));
        let case = judges.case_spec(problem, case, Data::empty(), Data::empty());
        let spec = TestSpec { build, limits: RunLimits { time: LISTING_TIME.into(), ..limits }, case };
        let key = Cache::key(&("plan", spec.fingerprint()?));
        cache.load(Section::Outputs, key).map_or_else(
            || {
                let mut tests = judge::list_tests(runner, &spec, &unknown.plan)?;
                if problem.suites[suite].framework == Framework::Junit {
                    // JUnit's own order is that of the names' hashes.
                    tests.tests.sort_by(|a, b| {
                        a.name.class.cmp(&b.name.class).then_with(|| paths::natural_order(&a.name.name, &b.name.name))
                    });
                }
                // A failure may not come again.
                if tests.tests.iter().all(|test| test.failure.is_none()) {
                    cache.store(Section::Outputs, key, &tests);
                }
                Ok(tests)
            },
            Ok,
        )
    };
    list().map_err(|error: Error| error.within(format!("the suite {} of {}", problem.suites[suite].name, problem.name)))
}
