//! `--slurm`.

use std::num::NonZeroU16;

use clap::Args;

use super::workspace::Workspace;
use crate::model::{Error, Result, Results, Shard, Submission};

#[derive(Args, Clone)]
pub struct SlurmFlags {
    /// Spread the work over a Slurm job array of this many tasks, and merge the results
    #[arg(long, value_name = "N")]
    slurm: Option<NonZeroU16>,
}

impl SlurmFlags {
    /// Nothing, inside one of the tasks.
    pub fn tasks_to_submit(&self) -> Option<usize> {
        self.slurm.map(|tasks| tasks.get().into())
    }

    /// Inside one of the tasks, its shard.
    pub fn own_shard(&self) -> Option<Shard> {
        None
    }
}

pub fn judge(_tasks: usize, _: &Workspace, _: &[Submission]) -> Result<Results> {
    Err(Error::new("--slurm does not work yet"))
}
