//! `ojgrade run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::baseline::BaselineFlags;
use super::engine::EngineFlags;
use super::judging::{Assignment, JudgingFlags};
use super::reports::ReportFlags;
use super::slurm;
use super::watch::{self, Failures, Watch};
use super::workspace::{ProblemFlags, Workspace, unpacking};
use crate::analyse::Standing;
use crate::discover::{Beside, Match};
use crate::files::paths;
use crate::model::{Command, Error, Program, Result, Submission, Work, listed};
use crate::toolchain::{BuildError, Sources};

/// Judge programs, and show diffs and timings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade run tetris.cpp\n  ojgrade run Main.java --cases tests --time-limit 2s\n  ojgrade run tetris.cpp --watch\n  ojgrade run -c 'python3 solve.py --fast' -p pinball"
)]
pub struct Run {
    /// Source files, folders of sources, executables or #! scripts
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    programs: Vec<PathBuf>,
    /// Judge this shell command, in the current folder, with limits but unconfined
    #[arg(short, long, value_name = "CMD")]
    command: Option<String>,
    /// Judge again whenever a program, a case or a setting is saved, the last failures first
    #[arg(long, conflicts_with_all = ["shard", "slurm"])]
    watch: bool,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

impl Run {
    pub fn execute(self) -> Result<Standing> {
        self.reports.check(None, &[])?;
        if !self.watch {
            return unpacking(|unpacker| self.judge(unpacker, None, &mut Failures::default()));
        }
        let mut failures = Failures::default();
        watch::repeat(&self.reports.targets().collect::<Vec<_>>(), |watch| {
            // Before anything is read, so that no save is missed and a broken file can be mended.
            self.problems.places().iter().chain(&self.programs).for_each(|path| watch.add(path));
            unpacking(|unpacker| self.judge(unpacker, Some(watch), &mut failures))
        })
    }

    /// The programs, and the files that the command names, but for those that it may itself write.
    fn watched(&self, workspace: &Workspace) -> Vec<&Path> {
        let words = self.command.iter().flat_map(|line| line.split_whitespace().map(Path::new).enumerate());
        let is_source = |word: &Path| workspace.config.languages.by_extension(word).is_some();
        let named = words.filter(|(index, word)| is_source(word) || (*index == 0 && word.components().count() > 1));
        self.programs.iter().map(PathBuf::as_path).chain(named.map(|(_, word)| word)).collect()
    }

    fn judge(
        &self,
        unpacker: &std::rc::Rc<crate::files::archive::Unpacker>,
        watch: Option<&mut Watch>,
        failures: &mut Failures,
    ) -> Result<Standing> {
        let started = Instant::now();
        let baseline = self.judging.baseline(&self.baseline)?;
        let mut workspace = self.problems.open(unpacker, Beside::Ignored, None)?;
        if let Some(watch) = watch {
            self.watched(&workspace).into_iter().for_each(|path| watch.add_program(path, &workspace));
        }
        let mut submissions: Vec<Submission> =
            self.programs.iter().map(|path| submission(path, &workspace)).collect::<Result<_>>()?;
        if let Some(line) = &self.command {
            let words = line.split_whitespace().map(Path::new);
            let named =
                words.map(|word| workspace.discovery.matcher.by_name(word)).find(|found| *found != Match::Nothing);
            let problem = problem_of(line, named.unwrap_or(Match::Nothing), &workspace)?;
            submissions.push(Submission {
                name: line.clone(),
                author: None,
                problem,
                work: Work::Command(line.clone()),
                expectation: None,
            });
        }
        let engine = self.engine.start(&workspace, self.programs.iter().filter(|path| !is_installed(path)).cloned())?;
        let (flags, baseline, fingerprints) = (&self.judging, baseline.as_ref(), self.reports.wants_fingerprints());
        failures.preview(&mut workspace, |workspace| {
            let (command, engine, baseline, skip_unavailable) = (Command::Run, &engine, None, false);
            let few = Assignment { command, workspace, engine, flags, baseline, fingerprints: false, skip_unavailable };
            few.judge_shard(&few.admit(submissions.clone())?, None, engine.jobs)
        });
        let assignment = Assignment {
            command: Command::Run,
            workspace: &workspace,
            engine: &engine,
            flags,
            baseline,
            fingerprints,
            skip_unavailable: false,
        };
        if flags.slurm.is_task() {
            return slurm::serve(&assignment, submissions);
        }
        let results = assignment.judge(submissions)?;
        failures.update(&results);
        Ok(self.reports.write(&results, unpacker, None, Some(started)).max(flags.slurm.standing(&results)))
    }
}

/// A system program that is judged, such as `/bin/cat`, must stay visible to the others.
fn is_installed(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.parent().is_some_and(|folder| folder.ends_with("bin")))
}

pub fn submission(path: &Path, workspace: &Workspace) -> Result<Submission> {
    let program = Program::at(path);
    if let Err(BuildError::Ours(error)) = Sources::gather(&program, &[], &workspace.config.languages) {
        return Err(error);
    }
    let (name, absolute) = (paths::relative(path), paths::absolute(path));
    let at_home = || {
        workspace
            .discovery
            .problems
            .iter()
            .position(|problem| absolute.starts_with(paths::absolute(&problem.origin.folder)))
    };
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
