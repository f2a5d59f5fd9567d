//! The commits and files of a git clone. Nothing in it is run, and no link in it is followed.

mod folder;
mod objects;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use folder::GitFolder;
pub use folder::is_pointer;
use jiff::tz::Offset;
pub use objects::Fault;
use objects::{LARGEST, Objects};

use super::{paths, walk};
use crate::model::{Error, Moment, ObjectId, Size};

/// For one commit.
const MOST_ENTRIES: usize = 20_000;
const MOST_DEPTH: usize = 40;
const MOST_WRITTEN: Size = Size::mib(256);
/// For all the commits that are written out. Each name counts as [`ENTRY_BYTES`], even that of a shared file.
const MOST_WRITTEN_IN_ALL: Size = Size::mib(1024);
const ENTRY_BYTES: u64 = 512;

pub struct Commit {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    /// The committer's.
    pub time: Moment,
    /// The author's, which a rebase or an amendment leaves as it was.
    pub first_written: Option<Moment>,
    /// It has parents, but the clone is shallow and lacks them.
    pub is_cut: bool,
    tree: ObjectId,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File { permissions: u32 },
    Link,
    Submodule,
}

#[derive(Clone, PartialEq)]
pub struct Blob {
    pub id: ObjectId,
    kind: Kind,
}

/// Without what is never work, such as hidden files.
pub type Files = BTreeMap<PathBuf, Blob>;

pub struct Repository {
    folder: GitFolder,
    objects: Objects,
    commits: HashMap<ObjectId, Rc<Commit>>,
    /// The commits whose parents were not cloned.
    shallow: HashSet<ObjectId>,
    /// A file that holds each blob. Later commits share it.
    written: HashMap<ObjectId, PathBuf>,
    bytes_written: u64,
}

fn damaged(what: &str) -> Fault {
    Fault::Repository(format!("has a damaged {what}"))
}

impl Repository {
    pub fn open(clone: &Path) -> Result<Self, Fault> {
        let folder = clone.join(".git");
        if !folder.symlink_metadata().is_ok_and(|about| about.is_dir()) {
            return Err(Fault::Repository("lies outside the clone, since .git is no folder".to_owned()));
        }
        let (objects, folder) = (Objects::open(&folder.join("objects"))?, GitFolder(folder));
        let shallow = folder.text("shallow").unwrap_or_default().lines().filter_map(ObjectId::parse).collect();
        Ok(Self { folder, objects, shallow, commits: HashMap::new(), written: HashMap::new(), bytes_written: 0 })
    }

    pub fn branches(&self) -> BTreeMap<String, ObjectId> {
        self.folder.branches()
    }

    /// By an id or its start, else by a tag or a branch. No tag can pass for an id.
    pub fn commit_named(&mut self, name: &str) -> Result<Rc<Commit>, Fault> {
        let by_reference = || {
            let kinds = ["tags", "heads", "remotes", "remotes/origin"];
            ObjectId::parse(kinds.iter().find_map(|kind| self.folder.reference(&format!("refs/{kind}/{name}")))?.trim())
        };
        let id = ObjectId::parse(name).or_else(by_reference);
        let id = id.ok_or_else(|| Fault::Repository(format!("has no commit, tag or branch `{name}`")))?;
        let whole = self.objects.commit_named(&id)?;
        self.commit(&whole)
    }

    /// The commit that is checked out. Nothing, if its branch has none yet.
    pub fn head(&mut self) -> Result<Option<Rc<Commit>>, Fault> {
        let head = self.folder.text("HEAD").ok_or_else(|| damaged("HEAD"))?;
        let id = match head.trim().strip_prefix("ref: ") {
            None => Some(head),
            Some("refs/heads/.invalid") => {
                return Err(Fault::Repository("has its branches in a reftable, which is not read".to_owned()));
            }
            Some(branch) => self.folder.reference(branch),
        };
        id.map(|id| self.commit(&ObjectId::parse(id.trim()).ok_or_else(|| damaged("HEAD, or ids other than SHA-1"))?))
            .transpose()
    }

    pub fn commit(&mut self, id: &ObjectId) -> Result<Rc<Commit>, Fault> {
        if let Some(known) = self.commits.get(id) {
            return Ok(known.clone());
        }
        let content = self.objects.read(id, "commit")?;
        let text = String::from_utf8_lossy(content.as_deref().unwrap_or_default());
        let headers = |name: &'static str| {
            text.lines().take_while(|line| !line.is_empty()).filter_map(move |line| line.strip_prefix(name))
        };
        let is_cut = self.shallow.contains(id) && headers("parent ").next().is_some();
        let parents = headers("parent ").filter_map(ObjectId::parse).filter(|_| !is_cut).collect();
        let (tree, time) = (headers("tree ").find_map(ObjectId::parse), headers("committer ").find_map(time_in));
        let (tree, time) = tree.zip(time).ok_or_else(|| damaged("commit"))?;
        let first_written = headers("author ").find_map(time_in);
        let commit = Commit { id: id.clone(), parents, time, first_written, is_cut, tree };
        Ok(self.commits.entry(id.clone()).or_insert(Rc::new(commit)).clone())
    }

    pub fn files(&mut self, commit: &Commit) -> Result<Files, Fault> {
        let (mut files, mut open, mut entries) = (Files::new(), vec![(PathBuf::new(), commit.tree.clone())], 0);
        while let Some((folder, tree)) = open.pop() {
            let content = self.objects.read(&tree, "tree")?.ok_or_else(|| damaged("tree"))?;
            let mut rest = content.as_slice();
            while !rest.is_empty() {
                let (mode, name, id) = next_entry(&mut rest).ok_or_else(|| damaged("tree"))?;
                entries += 1;
                if entries > MOST_ENTRIES || folder.iter().count() > MOST_DEPTH {
                    let limits = format!("{MOST_ENTRIES} files or {MOST_DEPTH} folders in depth");
                    return Err(Fault::Repository(format!("has a commit beyond the limit of {limits}")));
                }
                let kind = match mode {
                    _ if walk::is_never_work(name) => continue,
                    b"40000" => {
                        open.push((folder.join(name), id));
                        continue;
                    }
                    b"160000" => Kind::Submodule,
                    b"120000" => Kind::Link,
                    b"100755" => Kind::File { permissions: 0o755 },
                    _ => Kind::File { permissions: 0o644 },
                };
                files.insert(folder.join(name), Blob { id, kind });
            }
        }
        Ok(files)
    }

    /// As a checkout has it, but for line ends. Nothing for a link, a submodule or a file that is too large.
    pub fn content(&mut self, blob: &Blob) -> Result<Option<Vec<u8>>, Fault> {
        let Kind::File { .. } = blob.kind else { return Ok(None) };
        Ok(self.objects.read(&blob.id, "blob")?.map(|content| self.folder.pointed_at(&content).unwrap_or(content)))
    }

    /// Gives those that it could not write, each with the reason.
    pub fn write_out(&mut self, files: &Files, folder: &Path) -> Result<Vec<(PathBuf, String)>, Fault> {
        let unwritable = |path: &Path, error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => {
                damaged("name or link")
            }
            _ => Error::io(path, "write it", &error).into(),
        };
        if self.bytes_written > MOST_WRITTEN_IN_ALL.0 {
            return Err(Fault::Repository(format!(
                "has commits of more than the limit of {MOST_WRITTEN_IN_ALL} in all"
            )));
        }
        // With all the folders there first, no link can take the place of one.
        for path in files.keys().map(|name| folder.join(name)) {
            fs::create_dir_all(paths::folder_of(&path)).map_err(|error| unwritable(&path, error))?;
        }
        let (mut left_out, mut total) = (Vec::new(), 0);
        for (name, blob) in files {
            let (path, is_plain) = (folder.join(name), blob.kind == Kind::File { permissions: 0o644 });
            if is_plain && self.written.get(&blob.id).is_some_and(|known| fs::hard_link(known, &path).is_ok()) {
                continue;
            }
            let content = match blob.kind {
                Kind::File { .. } => self.content(blob)?,
                Kind::Link => self.objects.read(&blob.id, "blob")?,
                Kind::Submodule => {
                    left_out.push((name.clone(), "is a submodule, whose files are in another repository".to_owned()));
                    continue;
                }
            };
            let Some(content) = content else {
                left_out.push((name.clone(), format!("is larger than the limit of {LARGEST} for a file in a commit")));
                continue;
            };
            total += content.len() as u64;
            if total > MOST_WRITTEN.0 {
                return Err(Fault::Repository(format!("has a commit of more than the limit of {MOST_WRITTEN}")));
            }
            let written = match blob.kind {
                Kind::File { permissions } => {
                    let file = fs::File::options().write(true).create_new(true).mode(permissions).open(&path);
                    file.and_then(|mut file| file.write_all(&content))
                }
                _ => symlink(OsStr::from_bytes(&content), &path),
            };
            written.map_err(|error| unwritable(&path, error))?;
            self.written.extend(is_plain.then(|| (blob.id.clone(), path)));
        }
        self.bytes_written += total + ENTRY_BYTES * files.len() as u64;
        Ok(left_out)
    }
}

/// A committer's line ends like `1772495940 +0900`.
fn time_in(line: &str) -> Option<Moment> {
    let mut words = line.rsplit(' ');
    let (zone, seconds) = (words.next()?.parse::<i16>().ok().map(i32::from)?, words.next()?.parse().ok()?);
    let offset = Offset::from_seconds(zone / 100 * 3600 + zone % 100 * 60).ok()?;
    Some(Moment { clock: offset.to_datetime(jiff::Timestamp::from_second(seconds).ok()?), offset: Some(offset) })
}

/// Takes a mode, a name and an id off the start of a tree.
fn next_entry<'t>(tree: &mut &'t [u8]) -> Option<(&'t [u8], &'t OsStr, ObjectId)> {
    let (heading, rest) = tree.split_at(memchr::memchr(0, tree)?);
    let (mode, name) = heading.split_at(memchr::memchr(b' ', heading)?);
    let (name, (id, rest)) = (&name[1..], rest[1..].split_at_checked(20)?);
    *tree = rest;
    (!name.is_empty() && !name.contains(&b'/')).then(|| (mode, OsStr::from_bytes(name), ObjectId::of_bytes(id)))
}
