//! The other files of its author's that a program needs. The rest may be drafts that do not even compile.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use super::folders::{files_in, project_around};
use super::gathering::Gathering;
use crate::files::{paths, text, walk};
use crate::language::{Manifest, Pool, Reach, Reason, Staging};
use crate::model::{BuildError, NamedFile, Neighbours};
use crate::syntax::Definition;

/// The names in a program's sources so far.
#[derive(Default)]
struct Names {
    read: HashSet<PathBuf>,
    used: HashSet<String>,
    /// The words of its `extern` declarations.
    external: HashSet<String>,
    defined: HashSet<String>,
    globals: HashSet<String>,
}

impl Names {
    /// Takes in the files that were added since the last time.
    fn update(&mut self, Staging { files, language, .. }: &Staging) {
        for (_, file) in files.iter().filter(|(name, _)| self.read.insert((*name).clone())) {
            let text = file.text();
            let words = language.rules().used_names(language, &text);
            let external =
                words.split(|word| *word == ";").flat_map(|words| words.iter().skip_while(|word| **word != "extern"));
            self.external.extend(external.map(|&word| word.to_owned()));
            self.used.extend(words.into_iter().map(str::to_owned));
            for (name, kind) in language.rules().definitions(language, &text) {
                match kind {
                    Definition::Global => self.globals.insert(name),
                    kind => kind != Definition::Part && self.defined.insert(name),
                };
            }
        }
    }

    fn lacks(&self, name: &str, kind: Definition) -> bool {
        match kind {
            Definition::Global => self.external.contains(name) && !self.globals.contains(name),
            _ => self.used.contains(name) && !self.defined.contains(name),
        }
    }
}

impl Gathering {
    /// Adds what a source includes, imports or names, and what that does, as far as the program may reach.
    pub fn add_wanted(&mut self, start: PathBuf) -> Result<(), BuildError> {
        let is_alone = matches!(&self.program.neighbours, Neighbours::Only(files) if files.iter().all(|file| file.path == self.program.path));
        let mut waiting = Vec::from_iter((!is_alone).then_some(start));
        while let Some(name) = waiting.pop() {
            let pool = Pool { program: &self.program, get: &|name| self.neighbour(name) };
            for wanted in self.staging.language.rules().wanted(&self.staging, &name, pool) {
                if let Some(file) = self.neighbour(&wanted).filter(|file| !self.has(file)) {
                    waiting.push(self.add_own(&file, Reason::NeededBy(name.clone()))?);
                }
            }
        }
        Ok(())
    }

    /// Adds those other sources that define something which the program uses and lacks. Beside the user's own program
    /// lies any other work, so there it takes an `extern` declaration, or a teacher's call.
    pub fn add_parts(&mut self) -> Result<(), BuildError> {
        let rules = self.staging.language.rules();
        let takes_any = rules.takes_siblings() || !self.provided.claimed.is_empty();
        match &self.program.neighbours {
            _ if !rules.linking().is_by_name() => Ok(()),
            Neighbours::Only(files) => self.add_parts_among(files.clone(), true),
            Neighbours::Nearby if takes_any || self.staging.mentions(&["extern "]) => {
                let beside = walk::children(paths::folder_of(&self.program.path)).unwrap_or_default();
                let beside = beside.iter().filter_map(|path| self.neighbour(&NamedFile::plain(path).name));
                self.add_parts_among(beside.collect(), takes_any)
            }
            Neighbours::Nearby => Ok(()),
        }
    }

    fn add_parts_among(&mut self, mut others: Vec<NamedFile>, takes_any: bool) -> Result<(), BuildError> {
        let language = &self.staging.language;
        others.retain(|file| file.path != self.program.path && language.is_source(&file.name));
        others.retain(|file| !self.has(file) && !self.provided.bars(file, language));
        others.sort_by_key(|file| Reverse(paths::shared_depth(&file.name, &self.staging.main)));
        let texts = others.iter().filter_map(|file| Some((file, text::read(&file.path).ok()?)));
        // Where other code starts the program, a part may have kept a `main` of its own.
        let (starting, mut texts): (Vec<_>, Vec<_>) = texts.partition(|(_, text)| language.starts(text) == Some(true));
        texts.extend(starting.into_iter().filter(|_| self.provided.calls));
        let mut parts =
            Vec::from_iter(texts.iter().map(|(file, text)| (*file, language.rules().definitions(language, text))));
        let mut names = Names::default();
        while !parts.is_empty() {
            names.update(&self.staging);
            let offered =
                parts.iter().enumerate().flat_map(|(index, (_, defined))| defined.iter().map(move |one| (index, one)));
            let needed = offered
                .filter(|(_, (name, kind))| names.lacks(name, *kind) && (takes_any || names.external.contains(name)));
            let Some((index, (name, _))) = needed.min_by_key(|(_, (_, kind))| *kind == Definition::Namespace) else {
                break;
            };
            let reason = Reason::Defines(name.clone());
            let added = self.add_own(parts.remove(index).0, reason)?;
            self.add_wanted(added)?;
            parts.retain(|(file, _)| !self.has(file));
        }
        Ok(())
    }

    /// Follows the program's own manifest. One that the plain build can do without changes nothing.
    pub fn follow_manifest(&mut self, private: &[PathBuf]) -> Result<(), BuildError> {
        let (rules, path) = (self.staging.language.rules(), &self.program.path);
        let Some(wanted) = rules.manifest_name() else { return Ok(()) };
        let is_nearby = self.program.neighbours == Neighbours::Nearby;
        let found = if is_nearby && path.is_dir() {
            path.join(wanted)
                .is_file()
                .then(|| files_in(path, private).map(|files| (self.staging.main.clone(), files)))
                .transpose()
        } else {
            project_around(&self.program, private, |name| name.ends_with(wanted))
        };
        let Ok(Some((main, mut files))) = found else { return Ok(()) };
        let manifest = files.iter().find(|file| file.name.as_os_str() == wanted);
        let Some(text) = manifest.and_then(|file| text::read(&file.path).ok()) else { return Ok(()) };
        match rules.reach(&self.staging, &Manifest { text: &text, files: &files }) {
            Reach::Folder if is_nearby && path.is_file() => {
                files.retain(|file| file.name.parent() == main.parent() && !paths::stem(&file.name).ends_with("_test"));
                self.add_parts_among(files.iter().map(|file| NamedFile::plain(&file.path)).collect(), true)?;
            }
            Reach::Project(is_kept) => {
                (self.staging.main, self.staging.files) = (self.name_for(&main), Default::default());
                for file in files.iter().filter(|file| is_kept(&file.name)) {
                    self.add_own(file, if file.name == main { Reason::Chosen } else { Reason::Manifest })?;
                }
            }
            Reach::Sources | Reach::Folder => {}
        }
        self.staging.manifest = Some(text);
        Ok(())
    }
}
