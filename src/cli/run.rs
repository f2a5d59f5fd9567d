//! `ojgrade run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::baseline::BaselineFlags;
use super::engine::EngineFlags;
use super::judging::{Assignment, JudgingFlags};
use super::reports::ReportFlags;
use super::slurm;
use super::workspace::{ProblemFlags, Workspace};
use crate::analyse::Standing;
use crate::discover::{Beside, Match};
use crate::files::paths;
use crate::model::{Command, Error, Program, Result, Submission, Work, listed};
use crate::toolchain::{BuildError, Sources};

/// Judge programs, and show diffs and timings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ojgrade run tetris.cpp\n  ojgrade run Main.java --cases tests --time-limit 2s\n  ojgrade run -c 'python3 solve.py --fast' -p pinball"
)]
pub struct Run {
    /// Source files, folders of sources, executables or #! scripts
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    programs: Vec<PathBuf>,
    /// Judge this shell command, in the current folder, with limits but unconfined
    #[arg(short, long, value_name = "CMD")]
    command: Option<String>,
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
        let started = Instant::now();
        self.reports.check(None, &[])?;
        let baseline = self.judging.baseline(&self.baseline)?;
        let workspace = self.problems.open(Beside::Ignored, None)?;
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
        Ok(self.reports.write(&results, None, Some(started)).max(flags.slurm.standing(&results)))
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
        workspace.discovery.problems.iter().position(|problem| absolute.starts_with(paths::absolute(&problem.folder)))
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
