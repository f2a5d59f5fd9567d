//! `ojgrade strengthen`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::engine::{Engine, EngineOptions};
use super::guard::Guard;
use super::new_cases::{self, Use};
use super::workspace::{ProblemOptions, Workspace};
use crate::analyse::Standing;
use crate::analyse::pace::{self, Pace};
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::intake::{self, Request};
use crate::model::{Error, Problem, ProblemResult, Purpose, Result, SCHEMA, Submission, SubmissionResult, Verdict};
use crate::report::progress::Progress;
use crate::report::terminal::{self, Detail};
use crate::report::{self, style};
use crate::sandbox::interrupt;
use crate::schedule::{self, Event, Plan};
use crate::stress::{self, FailureFinder, HoleSearch, Holes, Passing};
use crate::toolchain::Builder;

pub struct StrengthenOptions {
    pub class: Option<PathBuf>,
    pub search: HoleSearch,
    /// A folder for the new cases.
    pub save: Option<PathBuf>,
    /// They become cases of their problem.
    pub add: bool,
    pub json: Option<PathBuf>,
    pub detail: Detail,
}

type Judged<'a> = (&'a Submission, &'a SubmissionResult);

pub fn strengthen(
    options: &StrengthenOptions,
    problems: &ProblemOptions,
    settings: &EngineOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let (json, work) = (options.json.as_deref(), options.class.as_deref());
    let guard =
        Guard::of_json(json, report::Kind::Strengthen, problems.inputs().chain(work).chain(options.save.as_deref()))?;
    let workspace = problems.open(unpacker, Beside::Solvers, work)?;
    workspace.check_outputs(&guard, problems, work)?;
    let Workspace { discovery, config, .. } = &workspace;
    let problems = || discovery.problems.iter().enumerate().filter(|(_, problem)| !problem.cases.is_empty());
    problems()
        .filter(|_| options.add)
        .try_for_each(|(_, problem)| new_cases::check(problem, &workspace, Use::Grading))?;
    let own_files = &Vec::from_iter(
        [&config.class.roster, &config.class.marks, &options.json].into_iter().flatten().map(PathBuf::as_path),
    );
    let take_in = |class| {
        intake::gather(&Request { class, roster: None, own_files, discovery, config, unpacker })?.choose(&|_| {})
    };
    let class = options.class.as_deref().map(take_in).transpose()?;
    let mut submissions = workspace.solvers();
    submissions.retain(|solver| {
        solver.expectation.as_ref().is_some_and(|own| own.is_correct() || own.allows_for(Verdict::Tle))
    });
    submissions.extend(class.into_iter().flat_map(|class| class.submissions));
    let engine = settings.start(&workspace, options.class.clone())?;
    if options.class.is_some() {
        settings.admit_students(&engine)?;
    }
    let builder = Builder::new(&config.languages, &engine.cache, Vec::new()).reusing(engine.reuse);
    let plan = Plan { submissions: &submissions, ..engine.plan(&workspace, &builder, Purpose::Grade) };
    let (results, _) = schedule::judge_all(&plan, &listener())?;

    let (mut standing, mut reports) = (workspace.report_refusals(), Vec::new());
    let several = problems().count() > 1;
    for (index, problem) in problems().take_while(|_| !interrupt::requested()) {
        let judged: Vec<_> =
            submissions.iter().zip(&results.submissions).filter(|(work, _)| work.problem == index).collect();
        let facts = results.problem(&problem.name);
        let holes = match search(problem, facts, &judged, options.search, &plan, &engine) {
            Ok(holes) => holes,
            Err(error) => {
                style::error(unpacker.rename(&error.to_string()));
                standing = Standing::Error;
                continue;
            }
        };
        let pace = pace_of(facts, &judged);
        if !options.json.as_deref().is_some_and(report::is_stdout) {
            report::print(|out| terminal::holes::write(&problem.name, &holes, pace.as_ref(), options.detail, out))?;
        }
        let folder =
            options.save.as_ref().map(|folder| if several { folder.join(&problem.name) } else { folder.clone() });
        store(&holes, problem, &workspace, folder.as_deref(), options.add && !interrupt::requested())?;
        standing = standing.max(if holes.cases.is_empty() { Standing::Yes } else { Standing::No });
        reports.push(json!({ "name": problem.name, "holes": holes, "time": pace }));
    }
    let json = json!({ "schema": SCHEMA, "command": "strengthen", "seed": options.search.seed, "problems": reports });
    options.json.iter().try_for_each(|target| report::save(target, |out| writeln!(out, "{json:#}")))?;
    Ok(standing)
}

fn listener() -> impl Fn(Event<'_>) + Sync {
    let progress = Progress::start();
    move |event| progress.hear(event)
}

fn search(
    problem: &Problem,
    facts: Option<&ProblemResult>,
    judged: &[Judged<'_>],
    options: HoleSearch,
    plan: &Plan<'_>,
    engine: &Engine,
) -> Result<Holes> {
    let passing = judged.iter().filter(|(_, result)| result.verdict == Verdict::Ac);
    let passing = passing.filter_map(|(work, result)| Some((work.work.program()?, *result)));
    let (class, solvers): (Vec<Passing<'_>>, Vec<_>) = passing.partition(|(_, result)| result.author.is_some());
    let primary = facts.and_then(|facts| facts.reference.as_ref());
    let correct = || solvers.iter().filter(|(_, result)| result.is_declared_correct());
    let reference =
        correct().find(|(_, result)| Some(&result.name) == primary).or_else(|| correct().next()).ok_or_else(|| {
            Error::at(&problem.origin.folder, "has no reference that passes its cases")
                .fix("name one with --reference; `ojgrade verify` shows why one fails")
        })?;
    let programs: Vec<_> = class.iter().map(|(program, _)| *program).collect();
    let finder = FailureFinder::new(problem, &programs, plan.preparation, &engine.sandbox, engine.jobs)?;
    let holes = finder.holes(*reference, &class, options, listener)?;
    finder.warning().into_iter().for_each(style::warning);
    Ok(holes)
}

fn pace_of(facts: Option<&ProblemResult>, judged: &[Judged<'_>]) -> Option<Pace> {
    let solvers = judged.iter().filter(|(work, _)| work.author.is_none()).map(|(_, result)| *result);
    let (correct, mut too_slow): (Vec<_>, Vec<_>) = solvers.partition(|result| result.is_declared_correct());
    too_slow.retain(|result| matches!(result.verdict, Verdict::Ac | Verdict::Tle));
    pace::of(facts?.time_limit_ms?, &correct, &too_slow)
}

/// In `folder`, no file is replaced: the numbers go on from those that are there.
fn store(holes: &Holes, problem: &Problem, workspace: &Workspace, folder: Option<&Path>, add: bool) -> Result<()> {
    for case in &holes.cases {
        let is_free = |stem: &PathBuf| ["in", "out"].iter().all(|ending| !stem.with_added_extension(ending).exists());
        if let Some(stem) =
            folder.and_then(|folder| (1u64..).map(|number| folder.join(number.to_string())).find(is_free))
        {
            new_cases::write(&case.input, &case.answer, &stem)?;
        }
        if add {
            let tried = stress::settings_to_try(problem, None)?;
            new_cases::add(&case.input, &case.answer, &tried, problem, workspace, Use::Grading)?;
        }
    }
    Ok(())
}
