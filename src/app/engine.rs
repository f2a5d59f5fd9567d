//! Sets up the cache, the sandbox and the workers that programs run on.

use std::path::PathBuf;
use std::sync::Arc;

use super::workspace::Workspace;
use crate::files::cache::{Cache, Reuse};
use crate::judge::Detail;
use crate::model::{Error, Explaining, Problem, Purpose, Result, Size, Tier};
use crate::prepare::Preparation;
use crate::report::style;
use crate::sandbox::{Sandbox, interrupt, machine};
use crate::schedule::{Coverage, OnFailure, Plan};
use crate::toolchain::Builder;

/// Holds a folder for each command's Slurm job. The dot keeps it from being taken for a problem or a student.
pub const SLURM_FOLDER: &str = ".ojgrade-slurm";

pub struct EngineOptions {
    pub jobs: Option<usize>,
    pub confinement: Confinement,
    pub reuse: Reuse,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Confinement {
    /// The best tier that works here, with a warning if that is not the full one
    Auto,
    /// The full tier, or an error
    Require,
    /// Limits and clean-up only
    Off,
}

pub struct Engine {
    pub cache: Cache,
    pub sandbox: Arc<Sandbox>,
    pub jobs: usize,
    pub reuse: Reuse,
    /// Somebody waits at the terminal after each save.
    pub is_watched: bool,
}

impl EngineOptions {
    /// `private` are further paths that no program may read, such as the students' work.
    pub fn start(&self, workspace: &Workspace, private: impl IntoIterator<Item = PathBuf>) -> Result<Engine> {
        interrupt::catch()?;
        machine::allow_many_open_files();
        machine::return_freed_memory();
        let cache = Cache::open()?;
        if cache.is_temporary() {
            interrupt::remove_at_exit(cache.root());
            let place = Cache::location().map_or_else(|| "the cache".to_owned(), |place| place.display().to_string());
            style::warning(format!(
                "cannot write to {place}, so nothing is kept for next time; set OJGRADE_CACHE_DIR to a writable folder"
            ));
        }

        let problems = &workspace.discovery.problems;
        let mut secrets: Vec<PathBuf> = private
            .into_iter()
            .chain([workspace.root.clone(), workspace.root.join("../reference"), cache.root().to_owned()])
            .collect();
        secrets.push(SLURM_FOLDER.into());
        secrets.extend(workspace.unpacker.folders());
        for problem in problems {
            secrets.push(problem.origin.folder.clone());
            secrets.extend(
                problem
                    .origin
                    .named
                    .iter()
                    .filter(|path| {
                        path.is_file()
                            && !path.starts_with("/usr")
                            && problem.assembly.provided.iter().all(|file| file.path != **path)
                            && !problem.assembly.libraries.contains(path)
                    })
                    .cloned(),
            );
            secrets.extend(problem.tool_programs().map(|tool| tool.path.clone()));
            secrets.extend(problem.solvers.iter().map(|solver| solver.program.path.clone()));
        }
        let best = if self.confinement == Confinement::Off { Tier::Off } else { Tier::Full };
        let (sandbox, refusals) = Sandbox::probe(best, &secrets)?;
        if let Some(refusal) = refusals.first() {
            let cause = format!("the full sandbox is not available ({})", refusal.reason);
            if self.confinement == Confinement::Require {
                return Err(
                    Error::new(format!("--sandbox require: {cause}")).fix("`ojgrade doctor` shows how to enable it")
                );
            }
            let instead = match sandbox.tier() {
                Tier::Off => "nothing confines programs here: they can read and write your files and use the network",
                _ => "using the partial one",
            };
            style::warning(format!("{cause}; {instead}. `ojgrade doctor` shows the fix"));
        }
        let jobs = self.jobs.unwrap_or_else(|| default_jobs(problems));
        Ok(Engine { cache, sandbox, jobs, reuse: self.reuse, is_watched: false })
    }

    /// Students' programs run unconfined only if the teacher has asked for that.
    pub fn admit_students(&self, engine: &Engine) -> Result<()> {
        if engine.sandbox.tier() == Tier::Off && self.confinement != Confinement::Off {
            let fix = "follow `ojgrade doctor` to enable the sandbox, or pass --sandbox off to trust the programs";
            return Err(Error::new("refusing to run students' programs unconfined").fix(fix));
        }
        Ok(())
    }
}

fn default_jobs(problems: &[Problem]) -> usize {
    let each = problems.iter().map(|problem| problem.limits.memory).max().unwrap_or(Size(1));
    let fitting = machine::usable_memory().map_or(u64::MAX, |memory| memory.0 / each.0.max(1));
    (machine::usable_cpus() as u64).min(fitting).max(1) as usize
}

impl Engine {
    /// The same, but keeping nothing for later commands.
    pub fn with_temporary_cache(&self) -> Result<Self> {
        let cache = Cache::temporary()?;
        interrupt::remove_at_exit(cache.root());
        Ok(Self { cache, sandbox: Arc::clone(&self.sandbox), ..*self })
    }

    /// A plan that judges nothing yet.
    pub fn plan<'a>(&'a self, workspace: &'a Workspace, builder: &'a Builder<'a>, purpose: Purpose) -> Plan<'a> {
        Plan {
            problems: &workspace.discovery.problems,
            submissions: &[],
            preparation: Preparation { builder, cache: &self.cache, reuse: self.reuse, purpose },
            sandbox: &self.sandbox,
            jobs: self.jobs,
            coverage: if workspace.filtered { Coverage::Selected } else { Coverage::Decisive },
            on_failure: OnFailure::GoOn,
            explaining: Explaining::Nothing,
            detail: Detail::Reasons,
            repeats: 1,
            shard: None,
        }
    }
}
