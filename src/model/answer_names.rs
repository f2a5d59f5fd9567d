//! Which handed-in file holds a case's answer, in a problem that takes answers in place of a program.

use std::path::Path;

use serde::Serialize;

use super::NamedFile;

const ENDINGS: [&str; 3] = ["ans", "out", "txt"];

/// The names that the file may have, in any folder and any letter case.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AnswerNames {
    /// The format's own comes first. Any of the usual endings does in place of a name's.
    pub names: Vec<String>,
    /// The problem has no other case, so a file needs none of the names.
    pub is_only_case: bool,
}

impl AnswerNames {
    pub fn could_be_one(name: &Path) -> bool {
        name.extension().is_some_and(|ending| ENDINGS.iter().any(|usual| ending.eq_ignore_ascii_case(usual)))
    }

    /// The files that have the first name which any has.
    pub fn among<'a>(&self, files: &'a [NamedFile]) -> Vec<&'a NamedFile> {
        let bare = |name: &Path| name.with_extension("").to_string_lossy().to_lowercase();
        let files: Vec<&NamedFile> = files.iter().filter(|file| Self::could_be_one(&file.name)).collect();
        let named = |name: &String| {
            let wanted = bare(Path::new(name));
            let found: Vec<_> =
                files.iter().copied().filter(|file| Path::new(&bare(&file.name)).ends_with(&wanted)).collect();
            (!found.is_empty()).then_some(found)
        };
        let any = || files.iter().copied().filter(|_| self.is_only_case && files.len() == 1).collect();
        self.names.iter().find_map(named).unwrap_or_else(any)
    }
}
