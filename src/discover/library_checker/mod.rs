//! Library Checker's problems, whose tests are made by their generators.

mod info;
mod programs;

use std::path::Path;

use self::info::{Info, Tests};
use self::programs::{Programs, common_folder};
use super::folder::ProblemFolder;
use super::package::Manifest;
use super::{plain, scoring};
use crate::files::{paths, settings, text};
use crate::model::{
    Case, Checking, Error, Expectation, HomeFlags, Millis, OriginKind, Pacing, PointScale, Problem, Protocol, Recipe,
    Result, Size, Solver, Tool, Validator, ValidatorKind,
};

const REFERENCE: &str = "sol/correct.cpp";
const MOST_CASES: usize = 10_000;
/// The script puts no limit on generators, verifiers and checkers, and some work on hundreds of megabytes.
const TOOL_TIME: Millis = Millis(120e3);

pub fn is_marker(file: &Path) -> bool {
    file.ends_with("info.toml") && text::read(file).is_ok_and(|info| info.contains("[[tests]]"))
}

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let manifest = Manifest::new(source, "info.toml");
    let info: Info = settings::read_toml(&manifest.path)?;
    problem.names.title.clone_from(&info.title);
    if let Some(seconds) = info.timelimit {
        manifest.set_time_limit(problem, seconds)?;
    }
    problem.assembly.flags = HomeFlags::new(&["cpp"], &["-DEVAL"]);
    problem.limits.output.get_or_insert(Size::mib(1024));
    let has_sources = source.folder.join(REFERENCE).is_file() || !source.folder.join("out").is_dir();
    let Some(common) = common_folder(source).filter(|_| has_sources) else {
        return load_stored(source, &manifest, problem);
    };
    let programs = Programs::new(source, &manifest, &info, &common)?;

    let checker = programs.program(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    let checker = Tool { program: checker, protocol: Protocol::Testlib(PointScale::Share), arguments: Vec::new() };
    (problem.tools.checking, problem.tools.time) = (Checking::by([checker]), TOOL_TIME);
    let verifier = programs.program(info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    let name = paths::stem(&verifier.path);
    problem.tools.validators.push(Validator { name, kind: ValidatorKind::Program(verifier, 0) });

    let reference = programs.program(REFERENCE)?;
    (problem.reference, problem.origin.kind) = (Some(reference.clone()), OriginKind::AnsweredByReference);
    problem.solvers.push(Solver { program: reference, expectation: Expectation::correct(), sets_pace: Pacing::Never });
    for solution in &info.solutions {
        let (program, expectation) = (programs.solution(solution)?, solution.expectation(&manifest)?);
        if problem.solvers.iter().all(|other| other.program.path != program.path) {
            problem.solvers.push(Solver { program, expectation, sets_pace: Pacing::Never });
        }
    }

    info.tests.iter().try_for_each(|tests| add_cases(&manifest, &programs, tests, problem))?;
    scoring::all_or_nothing(problem, "tests");
    manifest.states(problem, &["compare", "public", "points"]);
    Ok(())
}

fn add_cases(manifest: &Manifest, programs: &Programs<'_>, tests: &Tests, problem: &mut Problem) -> Result<()> {
    if tests.number > MOST_CASES - problem.cases.len() {
        return Err(manifest.error(format!("asks for more than {MOST_CASES} tests")).fix("lower `number`"));
    }
    let file = Path::new(&tests.name);
    let generator = match paths::extension(file).as_str() {
        "in" => None,
        "cpp" => Some(programs.program(&format!("gen/{}", tests.name))?),
        _ => {
            return Err(manifest
                .error(format!("the test `{}` is of no known kind", tests.name))
                .fix("name a .cpp or an .in file of gen/"));
        }
    };
    for index in 0..tests.number {
        let name = format!("{}_{index:02}", paths::stem(file));
        let mut case = Case { name: name.as_str().into(), public: name.starts_with("example"), ..Case::default() };
        if let Some(generator) = generator.clone() {
            case.input = manifest.place(&format!("in/{name}.in"))?;
            case.particulars_mut().recipe =
                Some(Recipe { generator, arguments: vec![index.to_string()], ..Recipe::default() });
        } else {
            case.input = manifest.file(&format!("gen/{}", file.with_file_name(format!("{name}.in")).display()))?;
        }
        // The script writes the later one over the earlier.
        problem.cases.retain(|other| other.name != case.name);
        problem.cases.push(case);
    }
    Ok(())
}

/// A problem that was taken out of its repository, with the tests that the script had made there.
fn load_stored(source: &mut ProblemFolder<'_>, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
    let folders = ["in", "out"].map(|name| source.folder.join(name));
    source.files.retain(|file| folders.iter().any(|folder| file.starts_with(folder)));
    plain::load(source, problem)?;
    if problem.cases.is_empty() || problem.cases.iter().any(|case| case.answer.is_none()) {
        return Err(manifest
            .error("this Library Checker problem needs its repository's `common` folder")
            .fix("keep the problem in the repository, or copy `common` beside it"));
    }
    Ok(())
}

/// Many of these problems have several right answers, and only the checker knows which.
pub fn check_comparison(problem: &Problem) -> Result<()> {
    if ["compare", "checker"].iter().any(|key| problem.origin.settings.contains_key(key)) {
        return Ok(());
    }
    let cause = "its checker needs the problem's sources and the repository's `common` folder";
    Err(Error::at(&problem.origin.folder, cause).fix(
        "copy those too; or, if only one answer is right, put `mode = \"tokens\"` under [compare] in problem.toml",
    ))
}
