//! The other sources of a C# program, where no file names another.

use std::collections::HashSet;

use super::Sources;
use crate::files::{paths, text, walk};
use crate::model::{NamedFile, Neighbours, Program};
use crate::toolchain::family::Family;
use crate::toolchain::{BuildError, csharp};

impl Sources<'_> {
    /// Adds the sources that declare something which the program uses and lacks. The rest may be drafts.
    pub(super) fn add_classes(&mut self, program: &Program) -> Result<(), BuildError> {
        if self.language.family != Family::Csharp {
            return Ok(());
        }
        let files = match &program.neighbours {
            Neighbours::Only(files) => files.clone(),
            Neighbours::Nearby => {
                let beside = walk::children(paths::folder_of(&program.path)).unwrap_or_default();
                beside.iter().filter(|path| !path.is_symlink()).map(|path| NamedFile::plain(path)).collect()
            }
        };
        let sources = files
            .iter()
            .filter(|file| self.language.is_source(&file.name) && !self.provided.bars(file, &self.language));
        let mut others: Vec<_> = sources.filter_map(|file| Some((file, text::read(&file.path).ok()?))).collect();
        others.retain(|(_, text)| self.provided.calls || csharp::main_class(text).is_none());
        loop {
            others.retain(|(file, _)| !self.files.contains_key(&self.name_for(&file.name)));
            let texts: Vec<_> = self.files.keys().filter(|name| self.language.is_source(name)).collect();
            let texts: Vec<_> = texts.into_iter().map(|name| self.text(name)).collect();
            let words: Vec<&str> = texts.iter().flat_map(|text| self.language.parse(text).words()).collect();
            let interpolated = texts.iter().flat_map(|text| csharp::interpolated_words(text));
            let mut lacking: HashSet<&str> = words.iter().copied().chain(interpolated).collect();
            for name in csharp::declared(&words, true).into_iter().chain(csharp::namespaces(&words)) {
                lacking.remove(name);
            }
            let is_needed = |text: &str| {
                csharp::declared(&self.language.parse(text).words(), false).iter().any(|name| lacking.contains(name))
            };
            // A `using` fails without its namespace, even if nothing in that is used.
            let is_imported =
                |text: &str| csharp::namespaces(&self.language.parse(text).words()).any(|name| lacking.contains(name));
            let needed = others.iter().find(|(_, text)| is_needed(text));
            let imported = || others.iter().find(|(_, text)| is_imported(text));
            let Some((file, _)) = needed.or_else(imported) else { return Ok(()) };
            self.add(file, program)?;
        }
    }

    /// Tells the compiler which `Main` is meant, where there are several.
    pub(in crate::toolchain) fn main_flag(&self) -> Option<String> {
        let class = (self.language.family == Family::Csharp).then(|| csharp::main_class(&self.text(&self.main)))??;
        let starting = self.compiled().into_iter().filter(|name| csharp::main_class(&self.text(name)).is_some());
        (starting.count() > 1).then(|| format!("-main:{class}"))
    }
}
