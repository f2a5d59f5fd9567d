//! A package's files and its problem.yaml.

use std::path::{Path, PathBuf};

use super::metadata::{Metadata, Version};
use crate::discover::package::Manifest;
use crate::files::paths;
use crate::language::Languages;
use crate::model::{Error, NamedFile, Result};

/// Where BAPCtools lists the cases.
pub const LISTING: &str = "generators/generators.yaml";

pub struct Package<'a> {
    pub folder: &'a Path,
    pub files: &'a [PathBuf],
    pub languages: &'a Languages,
    pub manifest: Manifest,
    pub metadata: Metadata,
}

impl Package<'_> {
    /// Refuses links below `place` that leave the package.
    pub fn check_links(&self, place: &Path) -> Result<()> {
        let named = self.below(place).map(|(_, file)| (paths::below(file, self.folder), file));
        named
            .filter(|(name, file)| !is_header(name, file))
            .try_for_each(|(name, _)| self.manifest.place(&name.to_string_lossy()).map(drop))
    }

    /// Refuses a name for a group's settings that this version of the format lacks.
    pub fn check_sheet_name(&self, name: &str) -> Result<()> {
        if name == "test_group.yaml" && self.metadata.version == Version::Legacy {
            let fix = "put `problem_format_version: 2025-09` in problem.yaml";
            return Err(Error::new(format!("{name} is not part of the legacy format")).fix(fix));
        }
        Ok(())
    }

    /// The files below a folder of the package, each with its name from there.
    pub fn below(&self, folder: &Path) -> impl Iterator<Item = (&Path, &PathBuf)> {
        self.files.iter().filter_map(move |file| Some((file.strip_prefix(folder).ok()?, file)))
    }

    pub fn named_below(&self, folder: &Path) -> Vec<NamedFile> {
        self.below(folder).map(|(name, path)| NamedFile { name: name.to_owned(), path: path.clone() }).collect()
    }

    /// The files and filled folders directly in `folder`, by name.
    pub fn children(&self, folder: &Path) -> Vec<PathBuf> {
        let mut children: Vec<_> =
            self.below(folder).filter_map(|(name, _)| Some(folder.join(name.iter().next()?))).collect();
        children.sort();
        children.dedup();
        children
    }
}

/// A contest's repository links one header, such as `validation.h`, into each of its problems.
fn is_header(name: &Path, file: &Path) -> bool {
    let has_ending = |path: &Path| ["h", "hpp"].contains(&paths::extension(path).as_str());
    !name.starts_with("data") && has_ending(name) && file.canonicalize().is_ok_and(|real| has_ending(&real))
}
