//! The flags that say how programs are run, and the cache, sandbox and workers that they set up.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::slurm;
use super::workspace::Workspace;
use crate::files::cache::{Cache, Reuse};
use crate::model::{Error, Problem, Purpose, Result, Size, Tier};
use crate::prepare::Preparation;
use crate::report::style;
use crate::sandbox::{Sandbox, interrupt, machine};
use crate::schedule::{Coverage, OnFailure, Plan};
use crate::toolchain::Builder;

#[derive(Args, Clone)]
#[command(next_help_heading = "Running")]
pub struct EngineFlags {
    /// Programs to run at once [default: the usable CPUs, fewer if their memory limits would not fit]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// How strongly to confine programs
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Confinement::Auto)]
    pub sandbox: Confinement,
    /// Reuse no stored result of a run
    #[arg(long)]
    fresh: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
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
    /// What `-j` said, if it was given.
    pub asked_jobs: Option<usize>,
    reuse: Reuse,
}

impl EngineFlags {
    /// `private` are further paths that no program may read, such as the students' work.
    pub fn start(&self, workspace: &Workspace, private: impl IntoIterator<Item = PathBuf>) -> Result<Engine> {
        interrupt::catch().map_err(|error| Error::new(format!("cannot catch Ctrl-C: {error}")))?;
        machine::allow_many_open_files();
        machine::return_freed_memory();
        let cache = Cache::open()?;
        if cache.is_temporary() {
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
        secrets.push(slurm::SHARED.into());
        secrets.extend(workspace.unpacker.folders());
        for problem in problems {
            secrets.push(problem.origin.folder.clone());
            secrets.extend(problem.tool_programs().map(|tool| tool.path.clone()));
            secrets.extend(problem.solvers.iter().map(|solver| solver.program.path.clone()));
        }
        let best = if self.sandbox == Confinement::Off { Tier::Off } else { Tier::Full };
        let (sandbox, refusals) = Sandbox::probe(best, &secrets)?;
        if let Some(refusal) = refusals.first() {
            let cause = format!("the full sandbox is not available ({})", refusal.reason);
            if self.sandbox == Confinement::Require {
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
        let asked_jobs = self.jobs.map(|jobs| jobs.get().into());
        Ok(Engine {
            cache,
            sandbox,
            jobs: asked_jobs.unwrap_or_else(|| default_jobs(problems)),
            asked_jobs,
            reuse: if self.fresh { Reuse::Nothing } else { Reuse::Stored },
        })
    }
}

fn default_jobs(problems: &[Problem]) -> usize {
    let each = problems.iter().map(|problem| problem.limits.memory).max().unwrap_or(Size(1));
    let fitting = machine::usable_memory().map_or(u64::MAX, |memory| memory.0 / each.0.max(1));
    (machine::usable_cpus() as u64).min(fitting).max(1) as usize
}

impl Engine {
    /// The same, but keeping nothing for later commands.
    pub fn without_memory(&self) -> Result<Self> {
        Ok(Self { cache: Cache::temporary()?, sandbox: Arc::clone(&self.sandbox), ..*self })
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
            repeats: 1,
            shard: None,
        }
    }
}
