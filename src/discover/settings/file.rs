//! The file that settings came from, and the paths that they name from there.

use std::path::{Path, PathBuf};

use crate::files::{paths, walk};
use crate::model::{Error, NamedFile, Result};

#[derive(Clone, Debug, Default)]
pub struct SettingsFile(pub PathBuf);

impl SettingsFile {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn resolve(&self, value: &Path) -> PathBuf {
        let path = paths::folder_of(&self.0).join(value);
        // A link above the file makes `..` mean something else than it reads.
        Some(paths::tidy(&path)).filter(|tidy| tidy.canonicalize().ok() == path.canonicalize().ok()).unwrap_or(path)
    }

    /// The file or folder that `key` names. An error leaves it to the caller to say where the key stands.
    pub fn existing(&self, key: &str, value: &Path) -> Result<PathBuf> {
        let path = self.resolve(value);
        let absent = Error::new(format!("`{key}` names {}, which does not exist", path.display()));
        if path.exists() { Ok(path) } else { Err(absent.fix("give its path from this file's folder")) }
    }

    pub fn existing_file(&self, key: &str, value: &Path) -> Result<PathBuf> {
        let path = self.existing(key, value)?;
        let folder = Error::new(format!("`{key}` names {}, which is a folder", path.display()));
        if path.is_dir() { Err(folder.fix("name a file")) } else { Ok(path) }
    }

    /// Files and folders that go somewhere under their last names, file by file.
    pub fn placed(&self, key: &str, values: &[PathBuf]) -> Result<Vec<NamedFile>> {
        let mut placed: Vec<NamedFile> = Vec::new();
        for value in values {
            let top = NamedFile::plain(&paths::absolute(&self.existing(key, value)?));
            if placed.iter().any(|file| file.name.starts_with(&top.name)) {
                return Err(
                    Error::new(format!("`{key}` has two entries named {}", top.name.display())).fix("rename one")
                );
            }
            let inside = if top.path.is_dir() { walk::files(&top.path, None)? } else { Vec::new() };
            placed.extend(
                inside.into_iter().map(|path| NamedFile { name: top.name.join(paths::below(&path, &top.path)), path }),
            );
            placed.extend(top.path.is_file().then_some(top));
        }
        Ok(placed)
    }
}
