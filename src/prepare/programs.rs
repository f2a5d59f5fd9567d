//! Builds the programs that come with a problem.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::builds::Builds;
use super::judges::{BuiltTool, Judges};
use super::preparation::{Preparation, build, explain};
use super::validation::InputValidator;
use crate::files::cache::Cache;
use crate::files::journal::Journal;
use crate::files::paths;
use crate::language::Portability;
use crate::model::{
    Assembly, BuildError, Case, CaseResult, Digest, Pacing, Problem, Profile, Program, Result, TimeLimit, Tool,
};
use crate::sandbox::Runner;

pub struct ProblemPrograms {
    pub judges: Result<Judges>,
    /// The primary reference, if the problem has one.
    pub reference: Option<Result<OwnProgram>>,
    /// The other solvers whose times a derived limit has to allow for.
    pub(super) pacers: Vec<(Pacing, Result<OwnProgram>)>,
    pub(super) generators: HashMap<Program, Result<OwnProgram>>,
    /// The programs that give some cases' answers in the reference's place.
    pub(super) answerers: HashMap<Program, Result<OwnProgram>>,
    /// The validators, if inputs are to be validated.
    pub validators: Vec<Result<InputValidator, BuildError>>,
}

/// One of the problem's own programs, with its stored runs.
pub struct OwnProgram {
    pub name: String,
    pub(super) program: Program,
    pub builds: Builds,
    pub(super) runs: Journal<StoredRun>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct StoredRun {
    pub result: CaseResult,
    /// The hash of its output, where that is kept as an answer or an input.
    pub output: Option<Digest>,
    /// The same of what a call printed, and of its value's literal.
    pub returned: Option<[Digest; 2]>,
}

impl ProblemPrograms {
    /// The tools that [`ProblemPrograms::assemble`] will ask for. Building them beforehand, side by side, makes it quick.
    pub fn tools_of<'a>(problem: &'a Problem, preparation: Preparation<'_>) -> Vec<&'a Program> {
        let judging = problem.checkers().len() + usize::from(problem.interactor().is_some());
        let mut tools: Vec<&Program> = problem
            .tool_programs()
            .take(if preparation.purpose.validates_inputs() { usize::MAX } else { judging })
            .collect();
        tools.retain(|tool| Some(*tool) != problem.tools.generator.as_ref());
        for recipe in problem.cases_to_prepare().filter_map(|case| case.particulars().recipe.as_ref()) {
            if !tools.contains(&&recipe.generator) {
                tools.push(&recipe.generator);
            }
        }
        tools
    }

    pub fn assemble(problem: &Problem, preparation: Preparation<'_>, runner: &mut Runner) -> Self {
        let mut built = |role: &str, tool: &Tool| {
            let program = build(&tool.program, &Assembly::default(), preparation, runner)
                .map_err(|error| explain(role, &tool.program, error))?;
            Ok(BuiltTool { tool: tool.clone(), build: program })
        };
        let checkers: Result<Vec<BuiltTool>> =
            problem.checkers().iter().map(|tool| built("the checker", tool)).collect();
        let interactor = problem.interactor().map(|tool| built("the interactor", tool)).transpose();

        let mut generators = HashMap::new();
        for recipe in problem.cases_to_prepare().filter_map(|case| case.particulars().recipe.as_ref()) {
            let program = &recipe.generator;
            let built = || {
                OwnProgram::of(program, None, preparation, runner)
                    .map_err(|error| explain("the generator", program, error))
            };
            generators.entry(program.clone()).or_insert_with(built);
        }
        let mut answerers = HashMap::new();
        for program in problem.cases_to_prepare().filter_map(Case::answerer) {
            answerers.entry(program.clone()).or_insert_with(|| {
                OwnProgram::of(program, Some(problem), preparation, runner)
                    .map_err(|error| explain("the solution", program, error))
            });
        }
        let validators = problem.tools.validators.iter().filter(|_| preparation.purpose.validates_inputs());
        let validators = validators.map(|validator| InputValidator::of(validator, preparation, runner)).collect();
        let (reference, chosen) = reference(problem, preparation, runner).unzip();

        let leading = reference.as_ref().filter(|_| problem.dialogue().is_some()).map(|built| {
            let build = built.as_ref().map(|solver| &solver.builds.own).map_err(Clone::clone);
            let limits = |language| problem.run_limits(super::preparation::reference_time_limit(problem), language);
            let program = build.map(|build| (build.clone(), limits(&build.language)));
            crate::judge::spec::Reference { program, reads_on: Default::default() }
        });
        let judges = checkers.and_then(|checkers| Ok(Judges { checkers, interactor: interactor?, reference: leading }));

        let derived = matches!(problem.limits.time, TimeLimit::Derived { .. });
        let others = problem
            .solvers
            .iter()
            .filter(|solver| derived && solver.sets_pace != Pacing::Never && Some(&solver.program) != chosen);
        let pacers =
            others.filter_map(|other| match OwnProgram::of(&other.program, Some(problem), preparation, runner) {
                // One that does not build has no time. `verify` reports it.
                Err(BuildError::Unavailable(_) | BuildError::Compile(_)) => None,
                built => {
                    Some((other.sets_pace.clone(), built.map_err(|error| explain("the solver", &other.program, error))))
                }
            });
        Self { judges, reference, pacers: pacers.collect(), generators, answerers, validators }
    }
}

/// The named reference, else the first correct solver whose toolchain is installed.
fn reference<'a>(
    problem: &'a Problem,
    preparation: Preparation<'_>,
    runner: &mut Runner,
) -> Option<(Result<OwnProgram>, &'a Program)> {
    let correct = problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
    let mut correct = Vec::from_iter(correct);
    correct.sort_by_cached_key(|program| Portability::of(&program.path));
    let mut first_unavailable = None;
    for program in problem.reference.as_ref().map_or(correct, |named| vec![named]) {
        let built = OwnProgram::of(program, Some(problem), preparation, runner);
        let unavailable = matches!(built, Err(BuildError::Unavailable(_)));
        let choice = (built.map_err(|error| explain("the reference", program, error)), program);
        if !unavailable {
            return Some(choice);
        }
        first_unavailable.get_or_insert(choice);
    }
    first_unavailable
}

impl OwnProgram {
    /// `problem` is the one that it solves, if it is a solver.
    pub(super) fn of(
        program: &Program,
        problem: Option<&Problem>,
        preparation: Preparation<'_>,
        runner: &mut Runner,
    ) -> Result<Self, BuildError> {
        let own =
            build(program, problem.map_or(&Assembly::default(), |problem| &problem.assembly), preparation, runner)?;
        let runs = preparation.cache.journal(Cache::key(&("the problem's own", own.identity)), preparation.reuse);
        let builds = match problem {
            Some(problem) => Builds::new(own, program, (problem, Profile::Release), preparation.builder, runner),
            None => Builds::only(own),
        };
        Ok(Self { name: paths::relative(&program.path), program: program.clone(), builds, runs })
    }
}
