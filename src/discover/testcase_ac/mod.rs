//! testcase.ac's problem folders: correct solutions, fixed inputs, and generators that take a seed.

pub(super) mod allowances;
pub(super) mod metadata;

use std::path::{Path, PathBuf};

use self::metadata::{Metadata, Role};
use super::folder::ProblemFolder;
use super::package::Manifest;
use super::{scoring, tools};
use crate::files::{paths, text, walk};
use crate::model::{
    Case, Checking, Expectation, HomeFlags, Millis, NamedFile, OriginKind, Pacing, Problem, Program, Protocol, Recipe,
    Result, Size, Solver, Tool, Validator, ValidatorKind,
};

/// Each generator gives this many cases, with the seeds from 1.
const SEEDS: u32 = 10;
/// Some of the largest inputs are written by scripts.
const TOOL_TIME: Millis = Millis(60e3);
/// The likeliest to be quick and to have their toolchain installed come first.
const REFERENCE_ENDINGS: [&str; 3] = ["cpp", "c", "py"];

pub fn is_marker(file: &Path) -> bool {
    let is_correct = |file: &PathBuf| Role::of(file) == Some(Role::Correct);
    file.ends_with(metadata::NAME)
        && walk::children(paths::folder_of(file)).is_ok_and(|files| files.iter().any(is_correct))
        && text::read(file).is_ok_and(|text| ["timeLimitMs", "externalLink"].iter().any(|key| text.contains(key)))
}

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let (manifest, metadata) = (Manifest::new(source, metadata::NAME), Metadata::of(source.folder)?);
    if metadata.lacks_checker(source.folder) {
        return Err(manifest.unsupported("a special judge without its checker.cpp"));
    }
    problem.names.title.clone_from(&metadata.title);
    if let Some(milliseconds) = metadata.time_limit_ms {
        manifest.set_time_limit(problem, milliseconds / 1e3)?;
        allowances::give_time(problem, milliseconds);
    }
    if let Some(megabytes) = metadata.memory_limit_mb {
        problem.limits.memory = manifest.size("memory limit", megabytes, Size::mib(1))?;
        manifest.states(problem, &["memory_limit"]);
    }
    problem.assembly.flags = HomeFlags::new(&["c", "cpp"], &["-DBOJ"]);
    (problem.origin.kind, problem.tools.time) = (OriginKind::AnsweredByReference, TOOL_TIME);

    let testlib = testlib_above(source.folder);
    for (file, role) in source.files.iter().filter_map(|file| Some((file, Role::of(file)?))) {
        let name = paths::file_name(file);
        let path = manifest.file(&name)?;
        let program = || own_program(&path, &metadata, role, testlib.as_deref());
        let stored = |name: String| manifest.place(&name).map(|answer| Some(answer).filter(|answer| answer.is_file()));
        match role {
            Role::Correct => problem.solvers.push(correct(program())),
            Role::Input => {
                let answer = if name.contains(".in") { stored(name.replacen(".in", ".out", 1))? } else { None };
                problem.cases.push(Case { answer, ..case(name.trim_end_matches(".in"), path) });
            }
            Role::SingleGenerator => {
                let made = generated(&name, source.folder, program(), None);
                problem.cases.push(Case { answer: stored(format!("{name}.out"))?, ..made });
            }
            Role::Generator => {
                let generator = program();
                let seeded = |seed| generated(&format!("{name}/{seed}"), source.folder, generator.clone(), Some(seed));
                problem.cases.extend((1..=SEEDS).map(seeded));
                problem.tools.generator.get_or_insert(generator);
            }
            Role::Validator => {
                problem.tools.validators.push(Validator { name, kind: ValidatorKind::Program(program(), 0) });
            }
            Role::Checker => {
                let protocol = Protocol::TestlibTrimmed;
                problem.tools.checking = Checking::by([Tool { program: program(), protocol, arguments: Vec::new() }]);
            }
        }
    }
    if metadata.output_only {
        problem.cases.push(case("empty", source.unpacker.spill(&manifest.path, "input", "")?));
    }
    // The samples come first, since a failure on one is the easiest to read.
    problem.cases.sort_by_key(|case| (case.particulars().recipe.is_some(), !case.name.starts_with("sample")));
    problem.solvers.sort_by_key(|solver| {
        let ending = paths::extension(&solver.program.path);
        REFERENCE_ENDINGS.iter().position(|known| *known == ending).unwrap_or(REFERENCE_ENDINGS.len())
    });
    scoring::all_or_nothing(problem, "tests");
    manifest.states(problem, &["compare", "public", "points"]);
    Ok(())
}

fn correct(program: Program) -> Solver {
    Solver { program, expectation: Expectation::correct(), sets_pace: Pacing::Never }
}

fn case(name: &str, input: PathBuf) -> Case {
    Case { name: name.into(), input, public: true, ..Case::default() }
}

fn generated(name: &str, folder: &Path, generator: Program, seed: Option<u32>) -> Case {
    let mut case = case(name, folder.join(format!("{}.in", name.replace('/', "-"))));
    let arguments = Vec::from_iter(seed.map(|seed| seed.to_string()));
    case.particulars_mut().recipe = Some(Recipe { generator, arguments, ..Recipe::default() });
    case
}

fn testlib_above(folder: &Path) -> Option<PathBuf> {
    let places = paths::absolute(folder);
    places.ancestors().map(|above| above.join("third_party/testlib/testlib.h")).find(|header| header.is_file())
}

fn own_program(path: &Path, metadata: &Metadata, role: Role, testlib: Option<&Path>) -> Program {
    if paths::extension(path) != "cpp" {
        return Program::at(path);
    }
    let tagged = metadata.codes.get(&paths::file_name(path)).and_then(|tag| tag.strip_prefix("cpp"));
    let standard = tagged.filter(|year| ["14", "17", "20"].contains(year)).unwrap_or("2b");
    let program = match testlib {
        _ if role == Role::Correct => Program::at(path),
        Some(header) => Program { extra_files: vec![NamedFile::plain(header)], ..Program::at(path) },
        None => tools::with_testlib(path.to_owned()),
    };
    // Without the second flag, much of a tool's build goes into the parts of testlib that it does not use.
    let flags = [format!("-std=gnu++{standard}")].into_iter();
    let flags = flags.chain((role != Role::Correct).then(|| "-fwhole-program".to_owned()));
    Program { flags: HomeFlags::new(&["cpp"], &Vec::from_iter(flags)), ..program }
}
