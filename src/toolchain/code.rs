//! A program's code as the `forbid` and `require` checks read it.

use std::path::{Path, PathBuf};

use super::Sources;
use super::family::Family;
use super::sources::files::DRIVER_FOLDER;
use crate::model::{Error, Result};
use crate::syntax::{Code, Grammar, Origin};

pub struct ProgramCode {
    pub grammar: Grammar,
    /// The student's files come first.
    pub files: Vec<Code>,
    /// What the student calls those.
    pub own_names: Vec<String>,
}

impl Sources<'_> {
    /// Its sources and headers, and the teacher's. `main` is the origin of the main file, if that is the student's.
    pub fn code(&self, main: Origin) -> Result<ProgramCode> {
        let language = &self.language;
        let grammar =
            language.grammar().ok_or_else(|| Error::new(format!("ojgrade has no parser for {}", language.id)))?;
        let is_code = |name: &Path| language.is_source(name) || (language.family == Family::C && language.uses(name));
        let code = |path: &PathBuf, origin| Code { path: path.clone(), text: self.text(path).into_owned(), origin };
        let (own, own_names): (Vec<_>, Vec<_>) =
            self.own_files().0.into_iter().filter(|(name, _)| is_code(name)).unzip();
        let others =
            self.files.keys().filter(|name| is_code(name) && !own.contains(name) && !name.starts_with(DRIVER_FOLDER));
        let files = own.iter().map(|name| code(name, if *name == self.main { main } else { Origin::Own }));
        let files = files.chain(others.map(|name| code(name, Origin::Teachers))).collect();
        Ok(ProgramCode { grammar, files, own_names })
    }
}
