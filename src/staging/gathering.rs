//! A program's files as they are being gathered, cleaned up and under the names to build them by.

use std::path::{Path, PathBuf};

use super::provided::Provided;
use crate::files::{paths, text};
use crate::language::{Linking, Owner, Reason, Staged, Staging, is_build_file};
use crate::model::{BuildError, Digest, IoContext, NamedFile, Neighbours, Program, Size, SourceFile, with_constants};

const MOST_BYTES: Size = Size::mib(256);
const MOST_FILES: usize = 2000;

pub struct Gathering {
    pub staging: Staging,
    /// With its files named so that they lie beside the provided ones.
    pub program: Program,
    pub provided: Provided,
}

impl Gathering {
    /// A compiler would take a leading dash for an option.
    pub fn name_for(&self, name: &Path) -> PathBuf {
        let (name, language) = (PathBuf::from(paths::readable(name)), &self.staging.language);
        if self.staging.has_own_build() {
            return name;
        }
        let name = language.rules().name_for(language, name);
        if paths::readable(&name).starts_with(['-', '@']) { format!("a{}", name.display()).into() } else { name }
    }

    pub fn has(&self, file: &NamedFile) -> bool {
        let known = paths::readable(&file.name);
        self.staging.files.contains_key(&self.name_for(&file.name))
            || self.staging.own().any(|(_, own)| own.name == known)
    }

    /// Adds one of the author's files, and gives its name in the build.
    pub fn add_own(&mut self, file: &NamedFile, reason: Reason) -> Result<PathBuf, BuildError> {
        let origin = |bytes: &[u8]| {
            let (name, path) = (paths::readable(&file.name), paths::relative(&file.path));
            Owner::Author(SourceFile { name, path, hash: Digest::of(bytes), own: true })
        };
        self.add(file, origin, reason, &self.program.constants.clone())
    }

    pub fn add(
        &mut self,
        file: &NamedFile,
        owner: impl FnOnce(&[u8]) -> Owner,
        reason: Reason,
        constants: &std::collections::BTreeMap<String, String>,
    ) -> Result<PathBuf, BuildError> {
        let Staging { files, language, project, .. } = &self.staging;
        let size = file.path.metadata().cannot("read it", &file.path)?.len();
        if files.len() >= MOST_FILES
            || size + files.values().map(|file| file.bytes.len() as u64).sum::<u64>() > MOST_BYTES.0
        {
            return Err(BuildError::Compile(format!("a program may have at most {MOST_FILES} files and {MOST_BYTES}")));
        }
        let mut bytes = std::fs::read(&file.path).cannot("read it", &file.path)?;
        let owner = owner(&bytes);
        let is_script = is_build_file(&file.name) || (project.is_some() && paths::extension(&file.name) == "sh");
        if let Some(source) = language.rules().extract(&file.name, &bytes) {
            bytes = source.map_err(|fault| BuildError::Compile(format!("{} {fault}", file.name.display())))?;
        } else if is_script || language.rules().is_code(language, &file.name) {
            bytes = text::with_line_feeds(&text::decode(&bytes)).into_bytes();
        }
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|_| !constants.is_empty()) {
            bytes = with_constants(text.to_owned(), constants).into_bytes();
        }
        let name = self.name_for(&file.name);
        self.staging.files.insert(name.clone(), Staged::new(bytes, owner, reason));
        Ok(name)
    }

    /// The author's file of this name, if the program may have it.
    pub fn neighbour(&self, name: &Path) -> Option<NamedFile> {
        let (language, program) = (&self.staging.language, &self.program);
        let file = match &program.neighbours {
            _ if !language.uses(name) => None,
            Neighbours::Only(files) => files.iter().find(|file| file.name == name).cloned(),
            Neighbours::Nearby => {
                let folder = paths::folder_of(&program.path);
                let (path, real) = (folder.join(name), folder.join(name).canonicalize().ok()?);
                // Headers are shared between folders. Other companions may be data, and somebody else's.
                let is_header =
                    language.linking() == Linking::ByHeader && !language.is_source(name) && language.uses(&real);
                let is_near = is_header || real.starts_with(folder.canonicalize().ok()?);
                (path.is_file() && name.is_relative() && is_near).then(|| NamedFile { name: name.to_owned(), path })
            }
        };
        file.filter(|file| !self.provided.bars(file, language) && (file.path != program.path || !self.provided.calls))
    }
}
