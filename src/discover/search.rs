//! What is asked of discovery.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::settings::Overrides;
use crate::files::archive::Unpacker;

/// Where and how to look.
pub struct Search<'a> {
    pub root: &'a Path,
    pub config: &'a Config,
    pub overrides: &'a Overrides,
    /// A solver or a tree of them, in place of the problems' own.
    pub reference: Option<&'a Path>,
    pub beside: Beside,
    /// Those that the command names to be judged.
    pub programs: &'a [PathBuf],
    /// The names of the problems that are wanted. None means all.
    pub selected: &'a [String],
    pub unpacker: &'a Unpacker,
}

/// What the sources in a problem's own folder are, where it has no other solvers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beside {
    Solvers,
    /// They may be the very programs being judged.
    Ignored,
}
