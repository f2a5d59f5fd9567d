//! CMS tasks in the italy_yaml layout.

mod subtasks;
mod task;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use self::task::Task;
use super::folder::ProblemFolder;
use super::package::Manifest;

use crate::files::{paths, settings};
use crate::model::{
    AnswerNames, Case, Channel, Checking, Communication, Comparison, Expectation, HomeFlags, Include, LanguageId,
    NamedFile, Pacing, Problem, Program, ProgramKind, Protocol, Result, Size, Solver, Spacing, Tool,
};
use crate::sandbox::MOST_FIFOS;

/// The languages of CMS that are not built in here, by extension.
const OTHER_LANGUAGES: [(&str, &str); 4] = [("pas", "pascal"), ("php", "php"), ("cs", "csharp"), ("hs", "haskell")];

/// What a communication task builds each solution with, in place of a grader.
const STUB: &str = "sol/stub";

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let mut manifest = Manifest::new(source, "task.yaml");
    if !manifest.path.exists() {
        // The older form keeps it beside the task's folder.
        manifest.path = paths::absolute(source.folder).with_added_extension("yaml");
    }
    let task: Task = settings::read_yaml(&manifest.path)?;
    let known = ["Batch", "Communication", "OutputOnly"];
    if let Some(kind) = task.task_type.as_ref().filter(|kind| !known.contains(&kind.as_str())) {
        return Err(manifest.unsupported(format!("the task type `{kind}`")));
    }
    if [&task.output_only_testcases, &task.output_optional_testcases].into_iter().flatten().any(|tests| tests != "") {
        return Err(manifest.unsupported("a task that takes both a program and outputs"));
    }
    let is_of_type = |kind| task.task_type.as_deref() == Some(kind);
    let takes_answers = task.output_only == Some(true) || is_of_type("OutputOnly");
    let manager = tool_program(source, &manifest, &["check/manager", "cor/manager"])?.filter(|_| !takes_answers);
    if manager.is_none() && is_of_type("Communication") {
        return Err(manifest.error("a communication task needs a manager").fix("add check/manager, or its source"));
    }

    problem.names.title.clone_from(&task.title);
    problem.names.aliases.extend(task.name.clone().filter(|name| *name != problem.name));
    if let Some(seconds) = task.time_limit {
        manifest.set_time_limit(problem, seconds)?;
    }
    if let Some(count) = task.memory_limit {
        problem.limits.memory = manifest.size("memory limit", count, Size::mib(1))?;
        manifest.states(problem, &["memory_limit"]);
    }
    problem.set_working_files(
        manifest.working_file(task.infile.as_deref())?,
        manifest.working_file(task.outfile.as_deref())?,
    )?;
    problem.comparison = Comparison::spaced(Spacing::TokenLines);
    problem.assembly.flags = HomeFlags::new(&["c", "cpp"], &["-DEVAL"]);
    manifest.states(problem, &["input_file", "output_file", "compare", "points"]);

    let plan = subtasks::Plan::read(&manifest, &task)?;
    for index in 0..plan.count {
        let input = manifest.file(&format!("input/input{index}.txt"))?;
        let answer = Some(manifest.place(&format!("output/output{index}.txt"))?).filter(|path| path.is_file());
        // `public_testcases` is not read: CMS shows the outcomes of those tests, and never their data.
        let mut case = Case { name: paths::stem(&input).into(), input, answer, ..Case::default() };
        if takes_answers {
            let names =
                vec![format!("output_{index:03}.txt"), format!("output_{index}.txt"), format!("output{index}.txt")];
            case.particulars_mut().answer_names = AnswerNames { names, is_only_case: plan.count == 1 };
            problem.assembly.kind = ProgramKind::Answers;
        }
        problem.cases.push(case);
    }
    plan.score(problem);
    let grader = if manager.is_some() { STUB } else { "sol/grader" };
    if let Some(program) = manager {
        let protocol = Protocol::CmsManager(communication(source, &manifest, &task)?);
        problem.set_working_files(None, None)?;
        problem.set_interactor(Some(Tool { program, protocol, arguments: Vec::new() }))?;
    } else {
        let checker = tool_program(source, &manifest, &["check/checker", "cor/correttore"])?;
        let tool = |program| Tool { program, protocol: Protocol::Cms, arguments: Vec::new() };
        problem.tools.checking = Checking::by(checker.map(tool));
    }
    add_solutions(source, task.name, grader, problem);
    Ok(())
}

/// The task's files that have one of these paths, with any extension or none.
fn named(source: &ProblemFolder<'_>, stems: &[&str]) -> Vec<PathBuf> {
    let is_named = |file: &&PathBuf| {
        let stem = paths::below(file, source.folder).with_extension("");
        stems.iter().any(|wanted| stem.as_os_str() == *wanted)
    };
    source.files.iter().filter(is_named).cloned().collect()
}

/// The source is preferred, as the executable may be for another machine.
fn tool_program(source: &ProblemFolder<'_>, manifest: &Manifest, stems: &[&str]) -> Result<Option<Program>> {
    let files = named(source, stems);
    let tool_source = files.iter().find(|file| source.languages.by_extension(file).is_some());
    match (tool_source.or_else(|| files.iter().find(|file| file.extension().is_none())), files.first()) {
        (Some(path), _) => Ok(Some(Program::at(manifest.file(&paths::readable(paths::below(path, source.folder)))?))),
        (None, Some(file)) => Err(manifest.unsupported(format!("the language of {}", paths::file_name(file)))),
        (None, None) => Ok(None),
    }
}

fn communication(source: &ProblemFolder<'_>, manifest: &Manifest, task: &Task) -> Result<Communication> {
    let (copies, most) = (task.num_processes.unwrap_or(NonZeroUsize::MIN), MOST_FIFOS / 2);
    if copies.get() > most {
        return Err(manifest.error(format!("num_processes is above the limit of {most}")));
    }
    let usual = if named(source, &[STUB]).is_empty() { Channel::StandardStreams } else { Channel::NamedPipes };
    Ok(Communication { copies, channel: task.user_io.unwrap_or(usual) })
}

/// The graders and the official solutions. A task declares nothing about its other solutions.
fn add_solutions(source: &ProblemFolder<'_>, name: Option<String>, grader: &str, problem: &mut Problem) {
    let with_language = |path: PathBuf| {
        let other = OTHER_LANGUAGES.iter().find(|(extension, _)| paths::extension(&path) == *extension);
        let known = source.languages.by_extension(&path).map(|language| language.id.clone());
        Some((known.or(other.map(|(_, id)| LanguageId::from(*id)))?, path))
    };
    let folder = source.folder.join("sol");
    for (id, grader) in named(source, &[grader]).into_iter().filter_map(with_language) {
        let Ok(language) = source.languages.get(&id) else { continue };
        let is_header =
            |file: &&PathBuf| file.parent() == Some(&folder) && language.uses(file) && !language.is_source(file);
        problem.assembly.includes.push(Include {
            files: source.files.iter().filter(is_header).chain([&grader]).map(|file| NamedFile::plain(file)).collect(),
            languages: vec![id],
            submission_stem: Some(name.clone().unwrap_or_else(|| paths::file_name(&paths::absolute(source.folder)))),
            entry: Some(NamedFile::plain(&grader).name),
            ..Include::default()
        });
    }
    for (id, path) in named(source, &["sol/solution", "sol/soluzione"]).into_iter().filter_map(with_language) {
        let program = Program { language: Some(id), ..Program::at(path) };
        problem.solvers.push(Solver { program, expectation: Expectation::correct(), sets_pace: Pacing::Never });
    }
}
