//! The files of a build that its author wrote, under the names that compilers and runtimes give them.

use std::path::{Path, PathBuf};

use crate::files::paths;

/// Each file's name in the build, and the name that its author knows it by.
#[derive(Clone, Debug, Default)]
pub struct OwnFiles(pub(super) Vec<(PathBuf, String)>);

impl OwnFiles {
    /// The author's name for a file that a report mentions by a whole path, a part of one, or its last name.
    pub fn name_of(&self, mentioned: &str) -> Option<&str> {
        let mentioned = paths::tidy(Path::new(mentioned));
        let is_system = ["/usr", "/lib", "/rustc", "/opt"].iter().any(|folder| mentioned.starts_with(folder));
        let mentioned: PathBuf = mentioned.iter().filter(|part| *part != "..").collect();
        let alike =
            self.0.iter().filter(|(name, _)| !is_system && (mentioned.ends_with(name) || name.ends_with(&mentioned)));
        alike.max_by_key(|(name, _)| (mentioned.ends_with(name), name.iter().count())).map(|(_, known)| known.as_str())
    }
}
