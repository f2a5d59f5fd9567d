//! The files that students were given to start from.

use std::collections::HashSet;
use std::path::Path;

use super::upload::Upload;
use crate::discover::Config;
use crate::files::walk;
use crate::model::{Digest, IoContext, Result};

#[derive(Default)]
pub struct Starter {
    contents: HashSet<Digest>,
    largest: u64,
}

/// Equal for copies that differ only in their line ends.
pub fn likeness(content: &[u8]) -> Digest {
    Digest::of(&Vec::from_iter(content.trim_ascii_end().iter().copied().filter(|byte| *byte != b'\r')))
}

impl Starter {
    pub fn of(config: &Config) -> Result<Self> {
        let Some(path) = &config.class.starter else { return Ok(Self::default()) };
        let mut starter = Self::default();
        for file in walk::files(path, None).map_err(|error| error.within("[class] `starter`"))? {
            let content = std::fs::read(&file).cannot("read it", &file)?;
            starter.contents.insert(likeness(&content));
            starter.largest = starter.largest.max(2 * content.len() as u64 + 2);
        }
        Ok(starter)
    }

    pub fn has(&self, file: &Path) -> bool {
        !self.contents.is_empty()
            && file.metadata().is_ok_and(|about| about.is_file() && about.len() <= self.largest)
            && std::fs::read(file).is_ok_and(|content| self.contents.contains(&likeness(&content)))
    }

    pub(super) fn mark(&self, upload: &mut Upload) {
        upload.untouched =
            upload.files.iter().filter(|file| self.has(&file.path)).map(|file| file.name.clone()).collect();
        upload.earlier.iter_mut().for_each(|earlier| self.mark(earlier));
    }
}
