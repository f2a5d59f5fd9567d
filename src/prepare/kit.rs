//! Builds the programs that come with a problem.

use serde::{Deserialize, Serialize};

use super::Workshop;
use crate::files::cache::{Cache, Shelf};
use crate::files::journal::Journal;
use crate::files::paths;
use crate::model::{CaseResult, Digest, Error, Problem, Program, Result, TimeLimit};
use crate::sandbox::Runner;
use crate::toolchain::{BuildError, Runnable, Sources};

pub struct Kit {
    /// The primary reference, if the problem has one.
    pub reference: Option<Result<Solver>>,
    /// The other solvers whose times a derived limit has to allow for.
    pub(super) pacers: Vec<Result<Solver>>,
}

pub struct Solver {
    pub name: String,
    pub program: Runnable,
    pub(super) runs: Journal<StoredRun>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredRun {
    pub result: CaseResult,
    /// The hash of its output, where that is kept as the answer.
    pub output: Option<Digest>,
}

impl Kit {
    pub fn assemble(problem: &Problem, workshop: Workshop<'_>, runner: &mut Runner) -> Self {
        let correct =
            problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
        let choices: Vec<&Program> = problem.reference.as_ref().map_or_else(|| correct.collect(), |named| vec![named]);
        let (mut reference, mut chosen) = (None, None);
        for program in choices {
            let built = solver(program, workshop, runner);
            let unavailable = matches!(built, Err(BuildError::Unavailable(_)));
            if reference.is_none() || !unavailable {
                (reference, chosen) =
                    (Some(built.map_err(|error| explain("the reference", program, error))), Some(program));
            }
            if !unavailable {
                break;
            }
        }
        let derived = matches!(problem.limits.time, TimeLimit::Derived { .. });
        let others =
            problem.solvers.iter().filter(|solver| derived && solver.sets_pace && Some(&solver.program) != chosen);
        let pacers = others.filter_map(|other| match solver(&other.program, workshop, runner) {
            // One that does not build has no time. `verify` reports it.
            Err(BuildError::Unavailable(_) | BuildError::Compile(_)) => None,
            built => Some(built.map_err(|error| explain("the solver", &other.program, error))),
        });
        Self { reference, pacers: pacers.collect() }
    }
}

fn build(program: &Program, workshop: Workshop<'_>, runner: &mut Runner) -> Result<Runnable, BuildError> {
    workshop.builder.build(&Sources::gather(program, workshop.builder.languages)?, runner)
}

fn solver(program: &Program, workshop: Workshop<'_>, runner: &mut Runner) -> Result<Solver, BuildError> {
    let runnable = build(program, workshop, runner)?;
    let path = workshop.cache.path(Shelf::Results, Cache::key(&("reference", runnable.identity)));
    let runs = if workshop.reuse { Journal::open(&path) } else { Journal::unread(&path) };
    Ok(Solver { name: paths::relative(&program.path), program: runnable, runs })
}

fn explain(role: &str, program: &Program, error: BuildError) -> Error {
    let name = paths::relative(&program.path);
    match error {
        BuildError::Compile(errors) => Error::new(format!("{role} {name} does not compile:\n{errors}")),
        BuildError::Unavailable(error) | BuildError::Ours(error) => {
            error.within(format!("{role} {name} cannot be built"))
        }
    }
}
