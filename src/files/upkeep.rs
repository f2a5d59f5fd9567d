//! Measures the cache, and keeps it within its bound.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::model::{Error, Result, Size};

const DEFAULT_LIMIT: Size = Size::mib(4096);

/// A part of the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// What probing a toolchain found.
    Toolchains,
    /// Built programs.
    Builds,
    /// Outputs of references and generators.
    Outputs,
    /// Finished runs.
    Results,
    /// Entries being made.
    Drafts,
}

impl Section {
    pub const ALL: [Self; 5] = [Self::Toolchains, Self::Builds, Self::Outputs, Self::Results, Self::Drafts];

    pub fn name(self) -> &'static str {
        match self {
            Self::Toolchains => "toolchains",
            Self::Builds => "builds",
            Self::Outputs => "outputs",
            Self::Results => "results",
            Self::Drafts => "drafts",
        }
    }
}

pub fn limit() -> Result<Size> {
    let given = std::env::var("OJGRADE_CACHE_LIMIT").ok().filter(|text| !text.is_empty());
    given.map_or(Ok(DEFAULT_LIMIT), |text| {
        text.parse().map_err(|error| Error::new(format!("OJGRADE_CACHE_LIMIT: {error}")))
    })
}

pub struct Entry {
    pub section: Section,
    pub size: Size,
    path: PathBuf,
    used: SystemTime,
}

/// The cache's entries. Whatever is not named like one is not ours, and is never touched.
pub fn entries(root: &Path, sections: &[Section]) -> Vec<Entry> {
    let is_ours = |name: &str| {
        (name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit()))
            || name.starts_with("draft-")
            || name.starts_with(".ojgrade-")
    };
    let mut entries = Vec::new();
    for &section in sections {
        for entry in fs::read_dir(root.join(section.name()))
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        {
            let files = WalkDir::new(entry.path()).into_iter().flatten().filter(|file| file.file_type().is_file());
            let size = Size(files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum());
            let used = entry.metadata().and_then(|entry| entry.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
            entries.push(Entry { section, size, path: entry.path(), used });
        }
    }
    entries
}

pub fn total<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Size {
    Size(entries.into_iter().map(|item| item.size.0).sum())
}

impl Entry {
    pub fn remove(&self) -> std::io::Result<()> {
        if self.path.is_dir() { fs::remove_dir_all(&self.path) } else { fs::remove_file(&self.path) }
    }
}

/// Removes what killed graders left, and, if the cache is over its bound, what was used longest ago. The caller is the
/// only grader that has it open.
pub fn trim(root: &Path, limit: Size) {
    /// For this long, a cache that was under half its bound is not measured again.
    const TRUSTED_SECONDS: u64 = 60;
    entries(root, &[Section::Drafts]).iter().for_each(|draft| drop(draft.remove()));
    let note = root.join(Section::Drafts.name()).join("size");
    let recent = note
        .metadata()
        .and_then(|note| note.modified())
        .is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() < TRUSTED_SECONDS));
    let noted = fs::read_to_string(&note).ok().and_then(|text| text.parse::<u64>().ok()).filter(|_| recent);
    // Measuring a small cache costs nothing, and a small bound is soon passed.
    if noted.is_some_and(|size| (Size::mib(64).0..limit.0 / 2).contains(&size)) {
        return;
    }
    let mut entries = entries(root, &Section::ALL);
    let mut size = total(&entries).0;
    if size > limit.0 {
        entries.sort_by_key(|item| item.used);
        for item in &entries {
            if size > limit.0 / 4 * 3 && item.remove().is_ok() {
                size -= item.size.0;
            }
        }
    }
    fs::write(note, size.to_string()).ok();
}
