//! The table of layouts. A new one is a file with a `load` function and a row here.

use std::path::{Path, PathBuf};

use super::plain;
use crate::model::{Problem, Result};
use crate::toolchain::Languages;

pub struct Layout {
    pub name: &'static str,
    /// A folder that holds one of these files is a problem in this layout.
    pub markers: &'static [&'static str],
    /// Fills in the cases, and whatever else the layout states.
    pub load: fn(&mut Site<'_>, &mut Problem) -> Result<()>,
}

/// The folder that a layout reads.
pub struct Site<'a> {
    pub folder: &'a Path,
    /// Every file below it that is not litter.
    pub files: Vec<PathBuf>,
    pub languages: &'a Languages,
    pub warnings: &'a mut Vec<String>,
}

/// The first whose marker is there applies, so a problem.toml can be added to a package.
pub static MARKED: [Layout; 1] = [Layout { name: "ojgrade", markers: &["problem.toml"], load: plain::load }];

pub static PLAIN: Layout = Layout { name: "plain", markers: &[], load: plain::load };
