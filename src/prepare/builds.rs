//! The builds of one program that solves a problem: its own, and one with each suite.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::judges::Judges;
use super::submitted;
use crate::files::cache::{Cache, Section};
use crate::files::paths;
use crate::judge::Hunt;
use crate::judge::spec::{Data, Mode};
use crate::judge::{self, Detail, Judged, SuiteRuns, TestSpec, Worker};
use crate::language::Staging;
use crate::model::{
    BuildError, Case, Digest, Error, Framework, Listed, Problem, Profile, Program, Result, RunLimits, Suite, listed,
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
    /// Where the tests are the student's own.
    hunt: Option<Hunt>,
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
        let build = |suite: &Suite| {
            let (mut lacks, mut hunt) = (BTreeSet::new(), None);
            let build = if suite.submitted.is_empty() {
                stage(program, &problem.assembly.with_suite(suite).in_profile(profile), builder.languages)
                    .and_then(|staging| salvaged(staging, &mut lacks, builder, runner))
            } else if profile == Profile::Release {
                // The program is not run, and stands for all the builds that are.
                submitted::hunt(program, problem, suite, builder, runner).map(|built| {
                    let builds = built.solvers.iter().chain([&built.reference]);
                    let identities = Vec::from_iter(builds.map(|build| build.as_ref().ok().map(|it| it.identity)));
                    let mut build = own.clone();
                    build.identity = Digest::of_value(&identities);
                    hunt = Some(built);
                    build
                })
            } else {
                Ok(own.clone())
            };
            SuiteBuild { build, lacks, runs: SuiteRuns::default(), hunt }
        };
        let suites = problem.suites.iter().map(build).collect();
        Self { own, suites }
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
            Mode::Test(test) if let Some(SuiteBuild { hunt: Some(hunt), .. }) = self.suites.get(test.suite) => hunt
                .judge(&mut worker.runner, spec, test)
                .map_or_else(|error| Judged::error(spec.case.name, &error), Judged::from),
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
        if problem.takes_tests(case) {
            return submitted::list_solvers(problem);
        }
        let correct =
            problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
        let absent = || {
            Error::new("there is no reference to tell its tests")
                .fix("put a solution in reference/<problem>/, or name one with --reference")
        };
        let (reference, taken) = (problem.reference.iter().chain(correct).next(), &problem.suites[suite].taken);
        if reference.is_none() && !taken.is_empty() {
            return Ok(Listed { tests: taken.clone(), is_isolated: unknown.plan.is_isolated });
        }
        let assembly = problem.assembly.with_suite(&problem.suites[suite]);
        let staging = stage(reference.ok_or_else(absent)?, &assembly, builder.languages);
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
