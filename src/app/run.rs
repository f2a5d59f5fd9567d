//! `ojgrade run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::failures::Failures;
use super::judging;
use super::session::{Distribution, JudgingOptions, Session};
use super::watch::{self, Watch};
use super::workspace::{Workspace, unpacking};
use crate::analyse::Standing;
use crate::discover::{Beside, Match};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Assembly, Error, Problem, Program, Purpose, Reader, Result, Submission, Work, listed};
use crate::toolchain::{BuildError, Sources};

/// What is judged.
pub struct Programs {
    pub paths: Vec<PathBuf>,
    pub command: Option<String>,
}

pub fn once(programs: &Programs, options: &JudgingOptions, unpacker: &Unpacker) -> Result<Standing> {
    options.reports.check(None, &[])?;
    judge(programs, options, unpacker, None, &mut Failures::default())
}

pub fn watch(programs: &Programs, options: &JudgingOptions) -> Result<Standing> {
    options.reports.check(None, &[])?;
    let mut failures = Failures::default();
    watch::repeat(&options.reports.targets().collect::<Vec<_>>(), |watch| {
        // Before anything is read, so that no save is missed and a broken file can be mended.
        options.problems.places().iter().chain(&programs.paths).for_each(|path| watch.add(path));
        unpacking(|unpacker| judge(programs, options, unpacker, Some(watch), &mut failures))
    })
}

fn judge(
    programs: &Programs,
    options: &JudgingOptions,
    unpacker: &Unpacker,
    watch: Option<&mut Watch>,
    failures: &mut Failures,
) -> Result<Standing> {
    let (started, baseline) = (Instant::now(), options.baseline()?);
    let mut workspace = options.problems.open(unpacker, Beside::Ignored, None)?;
    if let Some(watch) = watch {
        programs.watched(&workspace).into_iter().for_each(|path| watch.add_program(path, &workspace));
    }
    let submissions = programs.submissions(&workspace)?;
    let engine =
        &options.engine.start(&workspace, programs.paths.iter().filter(|path| !is_installed(path)).cloned())?;
    failures.preview(&mut workspace, |workspace| {
        let few = Session { purpose: Purpose::Run(Reader::Terminal), workspace, engine, options };
        few.judge_shard(&few.admit(submissions.clone())?, None, engine.jobs)
    });
    let recorded = options.reports.targets().next().is_some()
        || baseline.is_some()
        || options.distribution != Distribution::Here(None);
    let purpose = Purpose::Run(if recorded { Reader::File } else { Reader::Terminal });
    let session = Session { purpose, workspace: &workspace, engine, options };
    judging::judge(&session, submissions, baseline.as_ref(), |results| {
        failures.update(results);
        Ok(options.reports.write(results, unpacker, None, Some(started)))
    })
}

impl Programs {
    /// The programs, and the files that the command names, but for those that it may itself write.
    fn watched(&self, workspace: &Workspace) -> Vec<&Path> {
        let words = self.command.iter().flat_map(|line| line.split_whitespace().map(Path::new).enumerate());
        let is_source = |word: &Path| workspace.config.languages.by_extension(word).is_some();
        let named = words.filter(|(index, word)| is_source(word) || (*index == 0 && word.components().count() > 1));
        self.paths.iter().map(PathBuf::as_path).chain(named.map(|(_, word)| word)).collect()
    }

    fn submissions(&self, workspace: &Workspace) -> Result<Vec<Submission>> {
        let command = self.command.iter().map(|line| {
            let mut found = line.split_whitespace().map(|word| workspace.discovery.matcher.by_name(Path::new(word)));
            let named = found.find(|found| *found != Match::Nothing).unwrap_or(Match::Nothing);
            let (problem, work) = (problem_of(line, named, workspace)?, Work::Command(line.clone()));
            Ok(Submission { name: line.clone(), author: None, problem, work, expectation: None })
        });
        self.paths.iter().map(|path| submission(path, workspace)).chain(command).collect()
    }
}

/// A system program that is judged, such as `/bin/cat`, must stay visible to the others.
fn is_installed(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.parent().is_some_and(|folder| folder.ends_with("bin")))
}

pub fn submission(path: &Path, workspace: &Workspace) -> Result<Submission> {
    let program = Program::at(path);
    let fault = |assembly: &Assembly| match Sources::gather(&program, assembly, &workspace.config.languages) {
        Err(BuildError::Ours(error)) => Some(error),
        _ => None,
    };
    // What is no program by itself may be one as some problem puts it together.
    let assemblies = || workspace.discovery.problems.iter().map(|problem| &problem.assembly);
    if let Some(error) = fault(&Assembly::default()).filter(|_| assemblies().all(|assembly| fault(assembly).is_some()))
    {
        return Err(error);
    }
    let (name, absolute) = (paths::relative(path), paths::absolute(path));
    let holds_it = |problem: &Problem| absolute.starts_with(paths::absolute(&problem.origin.folder));
    let at_home = || workspace.discovery.problems.iter().position(holds_it);
    let found = match workspace.discovery.matcher.by_name(&absolute) {
        found @ (Match::Nothing | Match::Ambiguous) => at_home().map_or(found, Match::Problem),
        found => found,
    };
    Ok(Submission {
        problem: problem_of(&name, found, workspace)?,
        name,
        author: None,
        work: Work::Program(program),
        expectation: None,
    })
}

/// A single problem wins over any name.
fn problem_of(name: &str, found: Match, workspace: &Workspace) -> Result<usize> {
    match (found, workspace.discovery.problems.as_slice()) {
        (_, [_]) => Ok(0),
        (Match::Problem(problem), _) => Ok(problem),
        (_, problems) => {
            let choices = listed(problems.iter().map(|problem| &problem.name), 20);
            Err(Error::new(format!("{name}: cannot tell which problem this solves"))
                .fix(format!("choose with -p, or name it after one: {choices}")))
        }
    }
}
