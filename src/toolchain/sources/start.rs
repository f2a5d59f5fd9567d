//! Which file of a folder starts the program.

use std::path::PathBuf;

use super::files::{RUN_SCRIPT, Sources};
use super::manifest::is_declared_main;
use crate::files::paths;
use crate::model::{Error, NamedFile, Program, listed};
use crate::toolchain::BuildError;
use crate::toolchain::family::Family;

impl Sources<'_> {
    pub(super) fn find_main(&self, program: &Program) -> Result<PathBuf, BuildError> {
        let folder = &program.path;
        if self.is_scripted() {
            return Ok(RUN_SCRIPT.into());
        }
        let language = &self.language;
        let all: Vec<&PathBuf> = self
            .files
            .keys()
            .filter(|name| language.is_source(name) || language.family == Family::Executable)
            .collect();
        let referenced = self.referenced();
        let starts =
            |name: &&PathBuf| language.family.starts(&self.text(name)).unwrap_or_else(|| !referenced.contains(name));
        let starting: Vec<&PathBuf> = all.iter().copied().filter(starts).collect();
        let choices = if starting.is_empty() { &all } else { &starting };
        let prescribed = all.iter().find(|name| self.entry.as_deref().is_some_and(|entry| name.as_os_str() == entry));
        let stems = ["__main__", "main", &paths::file_name(folder), "solution", "sol", "run", "index"];
        let usual =
            stems.iter().find_map(|stem| choices.iter().find(|name| paths::stem(name).eq_ignore_ascii_case(stem)));
        let manifest = [NamedFile::plain(&folder.join("package.json"))];
        let declared = choices.iter().find(|name| is_declared_main(name, &manifest));
        match (prescribed.or(declared).or(usual), choices.as_slice()) {
            (Some(name), _) | (None, [name]) => Ok((*name).clone()),
            // A package, which names the language, goes by the first file.
            (None, [first, ..]) if program.language.is_some() => Ok((*first).clone()),
            // The compiler takes them all, and says what is wrong if anything is.
            (None, [first, ..])
                if language.build.iter().any(|word| word == "{sources}") && language.family != Family::Python =>
            {
                Ok((*first).clone())
            }
            _ => {
                let cause = format!(
                    "cannot tell which file starts the program ({})",
                    listed(choices.iter().map(|name| name.display()), 5)
                );
                Err(Error::at(folder, cause)
                    .fix("name that file `main`, or give its path instead of the folder's")
                    .into())
            }
        }
    }
}
