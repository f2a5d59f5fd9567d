//! The commits and files of a git clone. Nothing in it is run, and no link in it is followed.

mod objects;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use jiff::tz::Offset;
pub use objects::{Fault, ObjectId};
use objects::{LARGEST, Objects};

use super::{paths, walk};
use crate::model::{Error, Moment, Size};

/// For one commit.
const MOST_ENTRIES: usize = 20_000;
const MOST_DEPTH: usize = 40;
const MOST_WRITTEN: Size = Size::mib(256);

pub struct Commit {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    /// The committer's.
    pub time: Moment,
    tree: ObjectId,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File { permissions: u32 },
    Link,
}

#[derive(Clone, PartialEq)]
pub struct Blob {
    pub id: ObjectId,
    kind: Kind,
}

/// Without what is never work, such as hidden files.
pub type Files = BTreeMap<PathBuf, Blob>;

pub struct Repository {
    /// `.git`.
    folder: PathBuf,
    objects: Objects,
    commits: HashMap<ObjectId, Rc<Commit>>,
    /// The commits whose parents were not cloned.
    shallow: String,
    /// A file that holds each blob. Later commits share it.
    written: HashMap<ObjectId, PathBuf>,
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
        let (objects, (commits, written)) = (Objects::open(&folder.join("objects"))?, Default::default());
        let opened = Self { folder, objects, commits, written, shallow: String::new() };
        Ok(Self { shallow: opened.text("shallow").unwrap_or_default(), ..opened })
    }

    /// Of a plain file that no link leads to.
    fn text(&self, name: &str) -> Option<String> {
        let name = Some(Path::new(name)).filter(|name| paths::stays_inside(name))?;
        let (file, mut text) = (self.folder.join(name), String::new());
        if name.ancestors().any(|part| self.folder.join(part).is_symlink()) || !file.is_file() {
            return None;
        }
        fs::File::open(file).ok()?.take(LARGEST.0).read_to_string(&mut text).ok().map(|_| text)
    }

    /// The commit that is checked out. Nothing, if its branch has none yet.
    pub fn head(&mut self) -> Result<Option<Rc<Commit>>, Fault> {
        let head = self.text("HEAD").ok_or_else(|| damaged("HEAD"))?;
        let id = match head.trim().strip_prefix("ref: ") {
            None => Some(head),
            Some("refs/heads/.invalid") => {
                return Err(Fault::Repository("has its branches in a reftable, which is not read".to_owned()));
            }
            Some(branch) => self.text(branch).or_else(|| {
                let packed = self.text("packed-refs")?;
                packed.lines().find_map(|line| Some(line.strip_suffix(branch)?.strip_suffix(' ')?.to_owned()))
            }),
        };
        id.map(|id| self.commit(&ObjectId::parse(id.trim()).ok_or_else(|| damaged("HEAD, or ids other than SHA-1"))?))
            .transpose()
    }

    pub fn commit(&mut self, id: &ObjectId) -> Result<Rc<Commit>, Fault> {
        if let Some(known) = self.commits.get(id) {
            return Ok(known.clone());
        }
        let (id, content) = self.objects.read(id, "commit")?;
        let text = String::from_utf8_lossy(content.as_deref().unwrap_or_default());
        let headers = |name: &'static str| {
            text.lines().take_while(|line| !line.is_empty()).filter_map(move |line| line.strip_prefix(name))
        };
        let has_parents = !self.shallow.contains(&id.to_string());
        let parents = headers("parent ").filter_map(ObjectId::parse).filter(|_| has_parents).collect();
        let (tree, time) = (headers("tree ").find_map(ObjectId::parse), headers("committer ").find_map(time_in));
        let (tree, time) = tree.zip(time).ok_or_else(|| damaged("commit"))?;
        Ok(self.commits.entry(id.clone()).or_insert(Rc::new(Commit { id, parents, time, tree })).clone())
    }

    pub fn files(&mut self, commit: &Commit) -> Result<Files, Fault> {
        let (mut files, mut open, mut entries) = (Files::new(), vec![(PathBuf::new(), commit.tree.clone())], 0);
        while let Some((folder, tree)) = open.pop() {
            let content = self.objects.read(&tree, "tree")?.1.ok_or_else(|| damaged("tree"))?;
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
                    // A submodule.
                    b"160000" => continue,
                    b"120000" => Kind::Link,
                    b"100755" => Kind::File { permissions: 0o755 },
                    _ => Kind::File { permissions: 0o644 },
                };
                files.insert(folder.join(name), Blob { id, kind });
            }
        }
        Ok(files)
    }

    /// Nothing for a link, or a file that is too large.
    pub fn content(&mut self, blob: &Blob) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.objects.read(&blob.id, "blob")?.1.filter(|_| blob.kind != Kind::Link))
    }

    /// Gives those that it could not write, each with the reason.
    pub fn write_out(&mut self, files: &Files, folder: &Path) -> Result<Vec<(PathBuf, String)>, Fault> {
        let unwritable = |path: &Path, error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => {
                damaged("name or link")
            }
            _ => Error::io(path, "write it", &error).into(),
        };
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
            let Some(content) = self.objects.read(&blob.id, "blob")?.1 else {
                left_out.push((name.clone(), format!("is larger than the limit of {LARGEST} for a file in a commit")));
                continue;
            };
            total += content.len() as u64;
            if total > MOST_WRITTEN.0 {
                return Err(Fault::Repository(format!("has a commit of more than the limit of {MOST_WRITTEN}")));
            }
            let written = match blob.kind {
                Kind::Link => symlink(OsStr::from_bytes(&content), &path),
                Kind::File { permissions } => {
                    let file = fs::File::options().write(true).create_new(true).mode(permissions).open(&path);
                    file.and_then(|mut file| file.write_all(&content))
                }
            };
            written.map_err(|error| unwritable(&path, error))?;
            self.written.extend(is_plain.then(|| (blob.id.clone(), path)));
        }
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
