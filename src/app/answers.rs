//! `ojgrade answers`.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::engine::EngineOptions;
use super::guard::Guard;
use super::workspace::ProblemOptions;
use crate::analyse::Standing;
use crate::compare::{Comparator, Remainder};
use crate::discover::{self, Beside};
use crate::files::archive::Unpacker;
use crate::files::{atomic, paths, text, walk};
use crate::model::{Comparison, Content, Error, IoContext, Problem, Purpose, Result};
use crate::report::answers::Tally;
use crate::report::progress::Progress;
use crate::report::{Kind, style};
use crate::sandbox::interrupt;
use crate::schedule::{self, Plan, ProblemState};
use crate::toolchain::Builder;

/// What becomes of a stored answer that differs from the reference's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Differing {
    Keep,
    Replace,
}

pub fn answers(
    differing: Differing,
    json: Option<&Path>,
    problems: &ProblemOptions,
    engine: &EngineOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    let guard = Guard::of_json(json, Kind::Answers, problems.inputs())?;
    let mut workspace = problems.open(unpacker, Beside::Ignored, None)?;
    workspace.check_outputs(&guard, problems, None)?;
    let stored = &workspace.discovery.problems;
    if let Some(problem) = stored.iter().find(|problem| problem.is_read_only() && !problem.cases.is_empty()) {
        let fix = "choose other problems with -p; `run` and `grade` take missing answers from the reference anyway";
        return Err(Error::at(
            &problem.origin.folder,
            "is a package or in an archive, which ojgrade never writes into",
        )
        .fix(fix));
    }
    if stored.iter().all(|problem| problem.solvers.is_empty()) {
        let fix = "name a solver with --reference, or put one in reference/<problem>/ beside the cases folder";
        return Err(Error::at(&workspace.root, "there is no reference to take answers from").fix(fix));
    }
    workspace.discovery.problems.iter_mut().for_each(spare_interactive);
    let stored = &workspace.discovery.problems;
    // Without their answers, the cases get the reference's.
    let mut bare = stored.clone();
    for problem in &mut bare {
        let has_reference = !problem.solvers.is_empty();
        problem.cases.iter_mut().filter(|_| has_reference).for_each(|case| case.answer = None);
    }
    let engine = engine.start(&workspace, [])?;
    let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new()).reusing(engine.reuse);
    let progress = Progress::start();
    let (_, states) = schedule::judge_all(
        &Plan { problems: &bare, ..engine.plan(&workspace, &builder, Purpose::Answers) },
        &|event| progress.hear(event),
    )?;
    drop(progress);

    let mut tally = Tally::default();
    for (problem, state) in stored.iter().zip(&states).filter(|_| !interrupt::requested()) {
        let places = discover::answer_places(&problem.origin.folder, &walk::files(&problem.origin.folder, None)?);
        for index in 0..problem.cases.len() {
            if let Err(error) = write_answer(differing, problem, state, index, &places, unpacker, &mut tally) {
                tally.errors.push(unpacker.rename(&error.to_string()));
            }
        }
    }
    tally.errors.dedup();
    tally.report(json)?;
    Ok(if tally.errors.is_empty() { Standing::Yes } else { Standing::Error })
}

/// What a program says to an interactor is no answer, and a stored answer may be the interactor's own data. Only a
/// checker has use for one that is missing.
fn spare_interactive(problem: &mut Problem) {
    let (before, has_checker) = (problem.cases.len(), !problem.checkers().is_empty());
    if problem.interactor().is_some() {
        problem.keep_cases(|case| has_checker && case.answer.is_none());
    }
    if problem.cases.len() < before {
        style::warning(format!("{} is interactive, so its answer files are left alone", problem.name));
    }
}

fn write_answer(
    differing: Differing,
    problem: &Problem,
    state: &ProblemState<'_>,
    index: usize,
    places: &HashMap<PathBuf, PathBuf>,
    unpacker: &Unpacker,
    tally: &mut Tally,
) -> Result<()> {
    let case = &problem.cases[index];
    let Some(prepared) = state.prepared_cases[index].get().filter(|_| case.suite().is_none()) else { return Ok(()) };
    let made = prepared.answer(state.problem, &state.problem.cases[index])?;
    let copy_to = |target: &Path| {
        let mut output = text::open(made.path, Content::Bytes)?;
        atomic::write_with(target, |out| io::copy(&mut output, out).map(drop)).map(|()| paths::relative(target))
    };
    let Some(stored) = &case.answer else {
        let place = case
            .particulars()
            .answer_place
            .as_ref()
            .or(places.get(&case.input))
            .ok_or_else(|| Error::at(&case.input, "was removed meanwhile"))?;
        return copy_to(place).map(|path| tally.written.push(path));
    };
    let (mut expected, mut output) =
        (text::open(stored, problem.contents.answers)?, text::open(made.path, made.content)?);
    let mut comparator = Comparator::default();
    // A stored answer of which the rules keep nothing would agree with nearly any new one.
    let is_void = problem.comparison.selection.drops_text()
        && comparator
            .remainder(&problem.comparison, &mut text::open(stored, problem.contents.answers)?)
            .cannot("read it", stored)?
            != Remainder::Something;
    let rules = if is_void { &Comparison::default() } else { &problem.comparison };
    match comparator.compare(rules, &mut expected, &mut output).cannot("read it", stored)? {
        None => tally.agreeing += 1,
        Some(_) if let Some(name) = unpacker.in_archive(stored) => {
            return Err(Error::at(name.as_ref(), "the `output` differs from the reference's").fix("correct it there"));
        }
        Some(_) if differing == Differing::Replace => {
            // A second answer to the same input would otherwise contradict the new one.
            let has_twins = ["out", "ans"].contains(&paths::extension(stored).as_str());
            let twins = ["out", "ans", "OUT", "ANS"].map(|ending| stored.with_extension(ending));
            for answer in
                [stored].into_iter().chain(twins.iter().filter(|twin| has_twins && *twin != stored && twin.exists()))
            {
                tally.replaced.push(copy_to(answer)?);
            }
        }
        Some(_) => tally.differing.push(paths::relative(stored)),
    }
    Ok(())
}
