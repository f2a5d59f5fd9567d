//! `ojgrade kit`.

use std::io;
use std::path::Path;

use super::engine::EngineOptions;
use super::workspace::ProblemOptions;
use crate::analyse::Standing;
use crate::discover::Beside;
use crate::files::archive::Unpacker;
use crate::files::{atomic, paths, text, walk};
use crate::model::{Error, Problem, ProgramKind, Protocol, Purpose, Result, Tool, counted};
use crate::report::progress::Progress;
use crate::report::view::{Judges, StudentView};
use crate::report::{self, style};
use crate::sandbox::interrupt;
use crate::schedule::{self, Plan};
use crate::toolchain::Builder;

pub fn kit(
    folder: &Path,
    judges: Judges,
    problems: &ProblemOptions,
    engine: &EngineOptions,
    unpacker: &Unpacker,
) -> Result<Standing> {
    // What an earlier kit left there may be hidden by now.
    if folder.exists() && !walk::children(folder).is_ok_and(|children| children.is_empty()) {
        return Err(
            Error::at(folder, "is not an empty folder, so nothing was written").fix("remove it, or choose a new one")
        );
    }
    let workspace = problems.open(unpacker, Beside::Ignored, None)?;
    let mut public = workspace.discovery.problems.clone();
    for problem in &mut public {
        problem.keep_cases_of_programs();
        problem.keep_cases(|case| case.public);
    }
    public.retain(|problem| {
        let obstacle = obstacle(problem, judges);
        obstacle.inspect(|obstacle| style::warning(format!("{} is left out: {obstacle}", problem.name))).is_none()
    });
    if public.is_empty() {
        return Err(Error::at(&workspace.root, "no problem here can go into a kit").fix("see the warnings above"));
    }

    let engine = engine.start(&workspace, [])?;
    let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new());
    let (progress, plan) =
        (Progress::start(), Plan { problems: &public, ..engine.plan(&workspace, &builder, Purpose::Answers) });
    let (_, states) = schedule::judge_all(&plan, &|event| progress.hear(event))?;
    drop(progress);
    if interrupt::requested() {
        return Ok(Standing::Error);
    }
    let assignment =
        StudentView::of_assignment(&workspace.discovery, &workspace.config.language_rows, &states, judges)?;
    for problem in assignment.problems.iter().filter(|problem| problem.lacks_checker) {
        style::warning(format!(
            "{} has a checker, and the kit only compares with the stored answers; --with-checker hands it out",
            problem.name
        ));
    }

    let files = report::kit::files(&assignment)?;
    for (name, source) in &files {
        let mut content = source.open()?;
        atomic::write_with(&folder.join(name), |out| io::copy(&mut content, out).map(drop))?;
    }
    let cases = counted(public.iter().map(|problem| problem.cases.len()).sum(), "public case");
    let (problems, folder) = (counted(public.len(), "problem"), paths::readable(folder));
    report::print(|out| {
        writeln!(
            out,
            "Wrote {cases} of {problems} to {}. Students run `ojgrade run FILE` there.",
            text::visible(&folder)
        )
    })?;
    Ok(workspace.report_refusals())
}

fn obstacle(problem: &Problem, judges: Judges) -> Option<&'static str> {
    let is_manager = |tool: &Tool| matches!(tool.protocol, Protocol::CmsManager(_));
    let has_macros =
        |tool: &Tool| tool.program.flags.iter().flat_map(|(_, flags)| flags).any(|flag| flag.starts_with("-D"));
    if problem.cases.is_empty() {
        Some("none of its cases is public; choose some with --public GLOB")
    } else if !problem.assembly.includes.is_empty() {
        Some("its package's grader is not for students; use `provide` for one that is")
    } else if problem.assembly.kind == ProgramKind::Answers {
        Some("it takes answers, and a kit is for programs")
    } else if problem.tools.passes.get() > 1 || problem.interactor().is_some_and(is_manager) {
        Some("a problem.toml cannot state several passes or a CMS manager")
    } else if problem.interactor().is_some() && judges == Judges::Withheld {
        Some("it cannot run without its interactor; --with-checker hands that out")
    } else if problem.checkers().len() > 1 && judges == Judges::Included {
        Some("a problem.toml cannot name several checkers")
    } else if problem.checkers().iter().chain(problem.interactor()).any(has_macros) && judges == Judges::Included {
        Some("a problem.toml cannot state the -D flags of a checker or an interactor")
    } else {
        None
    }
}
