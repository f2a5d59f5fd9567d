//! A package's files and its problem.yaml.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use crate::discover::package::Manifest;
use crate::model::NamedFile;
use crate::toolchain::Languages;

pub struct Package<'a> {
    pub folder: &'a Path,
    pub files: &'a [PathBuf],
    pub languages: &'a Languages,
    pub manifest: Manifest,
    pub metadata: Metadata,
}

impl Package<'_> {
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
