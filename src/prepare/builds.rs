//! The builds of one program that solves a problem: its own, and one with each suite.

use std::collections::HashSet;
use std::time::Duration;

use super::judges::Judges;
use crate::files::cache::{Cache, Section};
use crate::files::paths;
use crate::judge::spec::Data;
use crate::judge::{self, TestSpec};
use crate::model::{
    BuildError, Case, Digest, Error, Framework, Problem, Profile, Program, Result, RunLimits, TestName,
};
use crate::sandbox::Runner;
use crate::staging::stage;
use crate::toolchain::{Builder, Runnable};

/// For all of a suite's tests together.
const LISTING_TIME: Duration = Duration::from_secs(120);

pub struct Builds {
    pub own: Runnable,
    /// A suite's files may be hidden, so they are in no build but their own.
    suites: Vec<Result<Runnable, BuildError>>,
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
                .map(|suite| with_suite(program, (problem, profile), suite, builder, runner))
                .collect(),
        }
    }

    pub fn identity(&self) -> Digest {
        let suites: Vec<_> = self.suites.iter().map(|build| build.as_ref().ok().map(|build| build.identity)).collect();
        Digest::of_value(&(self.own.identity, suites))
    }

    /// Those that the problem's cases run, each once.
    pub fn of_cases<'a>(&'a self, problem: &'a Problem) -> impl Iterator<Item = Result<&'a Runnable, BuildError>> {
        let mut met = HashSet::new();
        problem.cases.iter().filter(move |case| met.insert(case.suite())).map(|case| self.for_case(case))
    }

    pub fn for_case(&self, case: &Case) -> Result<&Runnable, BuildError> {
        let unbuilt = || {
            BuildError::Ours(
                Error::new("a shell command cannot be built with a suite").fix("give the program's source instead"),
            )
        };
        case.suite().map_or(Ok(&self.own), |suite| {
            self.suites.get(suite).ok_or_else(unbuilt)?.as_ref().map_err(BuildError::clone)
        })
    }
}

fn with_suite(
    program: &Program,
    (problem, profile): (&Problem, Profile),
    suite: usize,
    builder: &Builder<'_>,
    runner: &mut Runner,
) -> Result<Runnable, BuildError> {
    builder.build(
        &stage(program, &problem.assembly.with_suite(&problem.suites[suite]).in_profile(profile), builder.languages)?,
        runner,
    )
}

/// The tests that a suite has on the reference. `case` is the one that stands for them.
pub fn list_tests(
    problem: &Problem,
    case: &Case,
    builder: &Builder<'_>,
    cache: &Cache,
    runner: &mut Runner,
) -> Result<Vec<TestName>> {
    let suite = case.suite().unwrap_or_default();
    let mut list = || {
        let correct =
            problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
        let absent = || {
            Error::new("there is no reference to tell its tests")
                .fix("put a solution in reference/<problem>/, or name one with --reference")
        };
        let reference = problem.reference.iter().chain(correct).next().ok_or_else(absent)?;
        let build =
            &with_suite(reference, (problem, Profile::Release), suite, builder, runner).map_err(
                |error| match error {
                    BuildError::Compile(errors) => {
                        Error::new(format!("it does not compile with the reference:\n{errors}"))
                    }
                    other => other.to_error(),
                },
            )?;
        let (judges, limits) = (Judges::default(), problem.run_limits(LISTING_TIME.into(), &build.language));
        let case = judges.case_spec(problem, case, Data::empty(), Data::empty());
        let spec = TestSpec { build, limits: RunLimits { time: LISTING_TIME.into(), ..limits }, case };
        let key = Cache::key(&("tests", spec.fingerprint()?));
        cache.load(Section::Outputs, key).map_or_else(
            || {
                let mut tests = judge::list_tests(runner, &spec)?;
                if problem.suites[suite].framework == Framework::Junit {
                    // JUnit's own order is that of the names' hashes.
                    tests.sort_by(|a, b| a.class.cmp(&b.class).then_with(|| paths::natural_order(&a.name, &b.name)));
                }
                cache.store(Section::Outputs, key, &tests);
                Ok(tests)
            },
            Ok,
        )
    };
    list().map_err(|error: Error| error.within(format!("the suite {} of {}", problem.suites[suite].name, problem.name)))
}
