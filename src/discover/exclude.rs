//! `exclude` in ojgrade.toml: what is never a problem, a solver or a submission.

use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::globs::globs;
use crate::files::archive::{self, Unpacker};
use crate::files::{paths, walk};
use crate::model::Result;

#[derive(Default)]
pub struct Exclusions {
    /// The folder that the globs are relative to.
    base: PathBuf,
    globs: GlobSet,
}

impl Exclusions {
    pub fn new(patterns: &[String], file: &Path) -> Result<Self> {
        let patterns: Vec<String> =
            patterns.iter().map(|pattern| pattern.trim_start_matches("./").to_owned()).collect();
        let globs = globs(&patterns).map_err(|error| error.within("`exclude`").within(file.display()))?;
        Ok(Self { base: paths::absolute(paths::folder_of(file)), globs })
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// An archive stands for a folder of its own name, and a commit for its clone. `scratch/**` covers the folder `scratch` too.
    pub fn cover(&self, path: &Path, unpacker: &Unpacker) -> bool {
        if self.is_empty() {
            return false;
        }
        let unpacked = |path: &Path| unpacker.in_archive(path).map(|name| archive::without_commit(&name).into());
        let place = |path: &Path| paths::absolute(&unpacked(path).unwrap_or_else(|| path.to_owned()));
        pathdiff::diff_paths(place(path), place(&self.base)).map(paths::readable).is_some_and(|name| {
            self.globs.is_match(&name) || (path.is_dir() && self.globs.is_match(format!("{name}/")))
        })
    }

    /// The excluded files below a folder, by their absolute paths.
    pub fn within(&self, folder: &Path, unpacker: &Unpacker) -> Vec<PathBuf> {
        let files = if self.is_empty() { Vec::new() } else { walk::files(folder, None).unwrap_or_default() };
        files.iter().filter(|file| self.cover(file, unpacker)).map(|file| paths::absolute(file)).collect()
    }
}
