//! The files that students were given to start from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::request::Request;
use super::upload::Upload;
use crate::discover::Config;
use crate::files::archive::{self, Allowance, Unpacker};
use crate::files::{paths, walk};
use crate::model::{Digest, Error, IoContext, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub struct Starter {
    path: Option<PathBuf>,
    contents: HashSet<Digest>,
    largest: u64,
}

/// Equal for copies that differ only in their line ends and a byte-order mark.
pub fn likeness(content: &[u8]) -> Digest {
    let text = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content).trim_ascii_end();
    Digest::of(&Vec::from_iter(text.iter().copied().filter(|byte| *byte != b'\r')))
}

impl Starter {
    /// With those in its archives, since the students' are unpacked too.
    pub fn files(config: &Config, unpacker: &Unpacker) -> Result<Vec<PathBuf>> {
        let Some(path) = &config.class.starter else { return Ok(Vec::new()) };
        let mut files = walk::files(path, None).map_err(|error| error.within("[class] `starter`"))?;
        for file in files.clone().iter().filter(|file| archive::stem(file).is_some()) {
            let allowance = Allowance::large().for_one_student();
            let folder = if file == path {
                Some(unpacker.unpack(file, &allowance)?)
            } else {
                unpacker.unpack_upload(file, &allowance)?.ok()
            };
            files.extend(folder.iter().flat_map(|folder| walk::files(folder, None).unwrap_or_default()));
        }
        Ok(files)
    }

    pub(super) fn of(&Request { class, config, unpacker, .. }: &Request) -> Result<Self> {
        let holds_class = |starter: &&PathBuf| paths::resolved(class).starts_with(paths::resolved(starter));
        if let Some(starter) = config.class.starter.as_ref().filter(holds_class) {
            return Err(Error::at(starter, "is the `starter` of [class], but holds the students' work too")
                .fix("name a folder that has only what they were given"));
        }
        let mut starter = Self { path: config.class.starter.clone(), ..Self::default() };
        for file in Self::files(config, unpacker)? {
            let content = std::fs::read(&file).cannot("read it", &file)?;
            starter.contents.insert(likeness(&content));
            starter.largest = starter.largest.max(2 * content.len() as u64 + 100);
        }
        Ok(starter)
    }

    pub fn has(&self, file: &Path) -> bool {
        !self.contents.is_empty()
            && file.metadata().is_ok_and(|about| about.is_file() && about.len() <= self.largest)
            && std::fs::read(file).is_ok_and(|content| self.contents.contains(&likeness(&content)))
    }

    /// A submodule of the starter's is a folder there.
    pub(super) fn has_folder(&self, name: &Path) -> bool {
        self.path.as_ref().is_some_and(|path| path.join(name).is_dir())
    }

    pub(super) fn mark(&self, upload: &mut Upload) {
        upload.untouched =
            upload.files.iter().filter(|file| self.has(&file.path)).map(|file| file.name.clone()).collect();
        upload.earlier.iter_mut().for_each(|earlier| self.mark(earlier));
    }
}
