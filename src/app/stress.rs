//! `ojgrade stress`.

use std::path::{Path, PathBuf};

use super::engine::EngineOptions;
use super::guard::Guard;
use super::input::{self, Input};
use super::new_cases::{self, Use};
use super::programs::Programs;
use super::watch::{self, Watch};
use super::workspace::{ProblemOptions, Workspace, unpacking};
use crate::analyse::Standing;
use crate::discover::{self, Beside, COUNTEREXAMPLE};
use crate::files::archive::Unpacker;
use crate::files::{paths, text};
use crate::model::{Case, Error, Problem, Program, Purpose, Recipe, Result, Size, Verdict, counted};
use crate::report::progress::Progress;
use crate::report::terminal::{Detail, failure};
use crate::report::{self, Kind, style};
use crate::sandbox::interrupt;
use crate::schedule::{self, Plan};
use crate::stress::{Coverage, FailureFinder, Goal, SearchOptions, SearchResult};
use crate::toolchain::Builder;

pub struct StressOptions<'a> {
    pub search_options: SearchOptions<'a>,
    /// A folder for what is found.
    pub save: Option<PathBuf>,
    /// What is found becomes a case.
    pub add: bool,
    pub json: Option<PathBuf>,
}

impl StressOptions<'_> {
    fn outputs(&self) -> Vec<(PathBuf, Kind)> {
        let pair = |stem: PathBuf| ["in", "out"].map(|ending| stem.with_extension(ending));
        let stems = self.save.iter().flat_map(|folder| [folder.join(COUNTEREXAMPLE), generated_stem(folder)]);
        let saved = stems.flat_map(pair).map(|path| (path, Kind::Counterexample));
        saved.chain(self.json.clone().map(|path| (path, Kind::Stress))).collect()
    }

    /// The input to shrink, if there is no search.
    fn given_input(&self) -> Option<&Path> {
        if let Goal::From(input) = self.search_options.goal { Some(input) } else { None }
    }
}

/// Where the generator's own input is saved, beside the one that was inferred from it.
fn generated_stem(folder: &Path) -> PathBuf {
    folder.join(format!("{COUNTEREXAMPLE}-generated"))
}

pub fn once(
    options: &StressOptions<'_>,
    problems: &ProblemOptions,
    engine: &EngineOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    stress(options, problems, engine, unpacker, None)
}

pub fn watch(options: &StressOptions<'_>, problems: &ProblemOptions, engine: &EngineOptions) -> Result<Standing> {
    let outputs = options.outputs();
    watch::repeat(&Vec::from_iter(outputs.iter().map(|(path, _)| path.as_path())), |watch| {
        let may_have_problem = Programs { options: problems, command: None }.may_have_problem();
        watch.add_named(problems, problems.overrides.generator.is_none() || may_have_problem);
        options.given_input().into_iter().for_each(|file| watch.add(file));
        unpacking(|unpacker| stress(options, problems, engine, unpacker, Some(watch)))
    })
}

/// With a generator or a `given` input, there need be no folder: the first input is the one case.
fn open<'a>(programs: Programs<'_>, given: Option<&Path>, unpacker: &'a Unpacker) -> Result<Workspace<'a>> {
    let options = programs.options;
    let Some(generator) = &options.overrides.generator else {
        let found = options.open(unpacker, Beside::Ignored, None);
        let is_found = || found.as_ref().is_ok_and(|workspace| programs.submissions(workspace).is_ok());
        return match given.filter(|_| options.reference.is_some() && !programs.may_have_problem() && !is_found()) {
            Some(input) => options.open_without_folder(Input::File(input.to_owned()).as_case(unpacker)?, unpacker),
            None => found,
        };
    };
    let arguments = vec!["1".to_owned(); 2];
    let name = format!("the input from `{} {}`", paths::relative(generator), arguments.join(" "));
    let mut case = Case { name: name.as_str().into(), public: true, ..Case::default() };
    let recipe = Recipe { generator: discover::with_testlib(generator.clone()), arguments, ..Recipe::default() };
    case.particulars_mut().recipe = Some(recipe);
    let mut workspace = programs.open_or_improvise(&case, unpacker)?;
    let problems = &mut workspace.discovery.problems;
    if problems.iter().all(|problem| problem.solvers.is_empty() && problem.reference.is_none()) {
        if problems.iter().all(|problem| problem.checkers().is_empty()) {
            return Err(Error::new("nothing gives the answers to the generator's inputs").fix(
                "name a correct program, such as a brute force, with --reference, or give a --checker that needs none",
            ));
        }
        for case in problems.iter_mut().flat_map(|problem| &mut problem.cases).filter(|own| own.name == case.name) {
            case.answer = Some(input::blank_answer(generator, unpacker)?);
        }
    }
    Ok(workspace)
}

fn stress(
    options: &StressOptions<'_>,
    problems: &ProblemOptions,
    engine: &EngineOptions,
    unpacker: &Unpacker,
    watch: Option<&mut Watch>,
) -> Result<Standing> {
    let programs = Programs { options: problems, command: None };
    let outputs = options.outputs();
    let outputs = outputs.iter().map(|(path, kind)| (path.as_path(), *kind));
    let guard = Guard::new(outputs, problems.inputs().chain(options.given_input()))?;
    let workspace = open(programs, options.given_input(), unpacker)?;
    workspace.check_outputs(&guard, problems, None)?;
    if let Some(watch) = watch {
        watch.add_found(&programs.watched(&workspace), problems, &workspace);
    }
    let submissions = programs.submissions(&workspace)?;
    workspace.check_judgeable(&submissions)?;
    let problem = &workspace.discovery.problems[submissions[0].problem];
    if options.add {
        new_cases::check(problem, &workspace, Use::Regression)?;
    }
    let engine = engine.start(&workspace, [])?;
    let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new()).reusing(engine.reuse);
    // The stored cases come first: they settle the time limit, and may already hold a failure.
    let plan = Plan {
        submissions: &submissions,
        on_failure: schedule::OnFailure::Stop,
        jobs: 1,
        ..engine.plan(&workspace, &builder, Purpose::Measure)
    };
    let (mut results, _) = schedule::judge_all(&plan, &|_| {})?;
    workspace.name_archives(&mut results);
    let judged = &results.submissions[0];
    if matches!(judged.verdict, Verdict::Ce | Verdict::Je) {
        report::print(|out| failure::write(&results, judged, &[], Detail::Brief, out))?;
        return Ok(Standing::of(&results));
    }

    let progress = Progress::start();
    let searched = FailureFinder::new(problem, &[], plan.preparation, &engine.sandbox, engine.jobs)?.find(
        &Program::at(unpacker.locate(&problems.programs[0])),
        judged,
        options.search_options,
        &|event| progress.hear(event),
    )?;
    drop(progress);
    show(options, &searched, problem, judged.failures().next().map(|case| case.name.as_str()))?;
    let Some(finding) = &searched.finding else {
        return Ok(if judged.verdict == Verdict::Ac || options.given_input().is_some() {
            Standing::Yes
        } else {
            Standing::No
        });
    };
    if let Some(folder) = &options.save {
        new_cases::write(&finding.input, &finding.answer, &folder.join(COUNTEREXAMPLE))?;
        if let Some((input, answer)) = &finding.generated {
            new_cases::write(input, answer, &generated_stem(folder))?;
        }
    }
    if options.add && !interrupt::requested() {
        if !finding.example.valid && !finding.example.inferred {
            return Err(Error::new("an unchecked input is not added as a case")
                .fix("give the problem a `grammar` or a `validator`, or use --save"));
        }
        new_cases::add(&finding.input, &finding.answer, &finding.settings, problem, &workspace, Use::Regression)?;
    }
    Ok(Standing::No)
}

/// `stored_failure` is a case that it fails although it agrees with the reference there.
fn show(
    options: &StressOptions<'_>,
    searched: &SearchResult,
    problem: &Problem,
    stored_failure: Option<&str>,
) -> Result<()> {
    let example = searched.finding.as_ref().map(|finding| &finding.example);
    let coverage = &searched.coverage;
    if let Some(target) = &options.json {
        let json = serde_json::json!({
            "schema": crate::model::SCHEMA,
            "command": "stress",
            "problem": problem.name,
            "seed": options.search_options.seed,
            "tried": coverage.tried,
            "largest_bytes": coverage.largest_bytes,
            "abandoned": coverage.abandoned,
            "out_of_time": coverage.out_of_time,
            "counterexample": example,
        });
        report::save(target, |out| writeln!(out, "{json:#}"))?;
    }
    if let (None, None, Some(case)) = (example, options.given_input(), stored_failure) {
        style::warning(format!(
            "it fails the stored case {case}, but not when the reference gives the answer; `ojgrade verify` checks that case"
        ));
    }
    if example.is_none() {
        warn_if_thin(coverage, problem);
    }
    if options.json.as_deref().is_some_and(report::is_stdout) {
        return Ok(());
    }
    report::print(|out| match (example, options.given_input()) {
        (Some(example), _) => failure::write_counterexample(example, out),
        (None, Some(input)) => {
            writeln!(out, "No failure on {}, so there is nothing to shrink.", text::visible(&paths::readable(input)))
        }
        (None, None) => writeln!(
            out,
            "No failure found in {} of up to {} (seed {}). {}",
            counted(coverage.tried as usize, "different input"),
            Size(coverage.largest_bytes),
            options.search_options.seed,
            match coverage.out_of_time {
                true if interrupt::requested() => "The search was interrupted.",
                true => "The time ran out; a longer --budget reaches larger inputs.",
                false => "Every try was made; --tries allows more.",
            }
        ),
    })
}

/// The inputs that are given up are mostly the large ones, so a third of all is enough to leave only small ones.
fn warn_if_thin(Coverage { tried, draws, abandoned, complaint, .. }: &Coverage, problem: &Problem) {
    if problem.tools.generator.is_some() && *tried == 1 && draws - abandoned >= 20 {
        style::warning("the generator printed the same input every time; seed it with its first argument");
    }
    if abandoned * 3 <= *draws {
        return;
    }
    let fix = match complaint {
        Some(complaint) => format!("Correct the generator or the grammar; the last input was refused so: {complaint}"),
        None if problem.tools.validators.is_empty() => {
            "Add a `grammar`; `ojgrade grammar` prints one to start from".to_owned()
        }
        None => "Add a `generator`, or move the grammar's ASSERT into the loop that reads its values".to_owned(),
    };
    style::warning(format!("{abandoned} of {draws} tries gave no valid input, so this search shows little. {fix}"));
}
