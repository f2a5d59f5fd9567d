//! `ojgrade verify`.

use std::time::Instant;

use super::judging;
use super::session::{JudgingOptions, Session};
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::model::{
    Command, Error, Expectation, IfUnavailable, Pacing, Problem, Program, Purpose, Result, Solver, Submission, listed,
};
use crate::prepare;

pub fn verify(unavailable: IfUnavailable, options: &JudgingOptions, unpacker: &Unpacker) -> Result<Standing> {
    let guard = options.reports.guard(None, options.problems.inputs())?;
    let (started, baseline) = (Instant::now(), options.baseline()?);
    let mut workspace = options.problems.open(unpacker, Beside::Solvers, None)?;
    workspace.discovery.problems.iter_mut().for_each(fit_to_solvers);
    let workspace = &workspace;
    workspace.check_outputs(&guard, &options.problems, None)?;
    guard.keep_fuller(&options.extent(Command::Verify, workspace))?;
    options.reports.check_pages(Command::Verify, &[])?;
    let (problems, mut submissions) = (&workspace.discovery.problems, workspace.solvers());
    submissions.retain(|solver| can_be_verified(solver, &problems[solver.problem]));
    let is_untried = |(index, problem): &(usize, &Problem)| {
        problem.takes_only_tests() && submissions.iter().all(|solver| solver.problem != *index)
    };
    let untried = Vec::from_iter(problems.iter().enumerate().filter(is_untried).map(|(_, problem)| {
        Error::new(format!("{} grades only the students' tests, and has none of yours to verify", problem.name))
            .fix("put tests beside its reference, under a name that `submitted` matches")
    }));
    if submissions.is_empty() {
        workspace.report_refusals();
        if let Some(reason) = untried.into_iter().next() {
            return Err(reason);
        }
        let fix = "put solvers in reference/<problem>/ beside the cases folder, or beside a problem's cases, or name them with --reference";
        return Err(Error::at(&workspace.root, "no problem here has a solver to verify").fix(fix));
    }
    let engine = &options.engine.start(workspace, [])?;
    let session = Session { purpose: Purpose::Verify(unavailable), workspace, engine, options };
    judging::judge(&session, submissions, baseline.as_ref(), |results| {
        results.warnings.extend(untried.iter().map(Error::one_line));
        let strays = listed(workspace.discovery.strays.iter().map(|path| unpacker.shown(path)), 20);
        if !strays.is_empty() {
            results.warnings.push(format!("sources that have no cases: {strays}"));
        }
        Ok(options.reports.write(results, unpacker, None, Some(started)).max(workspace.report_refusals()))
    })
}

/// The file from which the tests were taken serves where there is no solver, since it usually holds the solution.
fn fit_to_solvers(problem: &mut Problem) {
    let originals = Vec::from_iter(problem.suites.iter().flat_map(|suite| &suite.originals));
    if let ([original], []) = (&originals[..], &problem.solvers[..]) {
        let program = Program::at(original);
        problem.solvers.push(Solver { program, expectation: Expectation::correct(), sets_pace: Pacing::Never });
    }
    if !problem.takes_only_tests() {
        problem.keep_cases_of_programs();
    }
}

/// Where the bad solvers are the cases, it is the teacher's tests beside a correct one that have to catch them.
fn can_be_verified(solver: &Submission, problem: &Problem) -> bool {
    !problem.takes_only_tests()
        || (solver.expectation.as_ref().is_some_and(Expectation::is_correct)
            && solver.work.program().is_some_and(|program| prepare::has_tests(program, problem)))
}
