//! The plain files in a clone's `.git`: its branches and tags, and what Git LFS keeps there.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::objects::LARGEST;
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::ObjectId;

const MOST_LOOSE_REFERENCES: usize = 2_000;
/// By Git LFS's specification, in bytes.
const LARGEST_POINTER: u64 = 1024;

pub struct GitFolder(pub PathBuf);

impl GitFolder {
    /// Of a plain file that no link leads to.
    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        let name = Some(Path::new(name)).filter(|name| paths::stays_inside(name))?;
        let (file, mut bytes) = (self.0.join(name), Vec::new());
        if name.ancestors().any(|part| self.0.join(part).is_symlink()) || !file.is_file() {
            return None;
        }
        let size = File::open(file).ok()?.take(LARGEST.0 + 1).read_to_end(&mut bytes).ok()?;
        (size as u64 <= LARGEST.0).then_some(bytes)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.bytes(name).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// What a whole name such as `refs/heads/main` stands for, as it is written.
    pub fn reference(&self, name: &str) -> Option<String> {
        self.text(name).or_else(|| {
            let packed = self.text("packed-refs")?;
            packed.lines().find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
        })
    }

    /// The local and the remote ones, by their short names.
    pub fn branches(&self) -> BTreeMap<String, ObjectId> {
        let packed = self.text("packed-refs").unwrap_or_default();
        let packed = packed.lines().filter_map(|line| line.split_once(' '));
        let loose = WalkDir::new(self.0.join("refs")).follow_root_links(false).into_iter().flatten();
        let loose = loose.take(MOST_LOOSE_REFERENCES).filter_map(|entry| {
            let name = paths::below(entry.path(), &self.0).to_str()?;
            Some((self.text(name)?, name.to_owned()))
        });
        let branch = |(id, name): (String, String)| {
            let short = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/remotes/"))?;
            Some((short.to_owned(), ObjectId::parse(id.trim())?))
        };
        packed.map(|(id, name)| (id.to_owned(), name.to_owned())).chain(loose).filter_map(branch).collect()
    }

    /// The file that `content` stands for, if it is a pointer of Git LFS and that file was fetched.
    pub fn pointed_at(&self, content: &[u8]) -> Option<Vec<u8>> {
        let hash = hash_in_pointer(content)?;
        self.bytes(&format!("lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]))
    }
}

fn hash_in_pointer(content: &[u8]) -> Option<&str> {
    let text = content.strip_prefix(b"version https://git-lfs.github.com/spec/v1")?;
    Some(pattern!(r"\soid sha256:([0-9a-f]{64})\s").captures(str::from_utf8(text).ok()?)?.get(1)?.as_str())
}

/// Whether a file only stands for one that Git LFS keeps.
pub fn is_pointer(file: &Path) -> bool {
    file.metadata().is_ok_and(|about| about.is_file() && about.len() <= LARGEST_POINTER)
        && std::fs::read(file).is_ok_and(|content| hash_in_pointer(&content).is_some())
}
