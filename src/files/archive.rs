//! Unpacks zip and tar archives into a temporary folder, and knows the names that users have for what is there.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use super::extract::Allowance;
use super::extract::{self, Fault};
use super::git::Repository;
use super::temporary::{self, TemporaryFolder};
use super::{paths, text};
use crate::model::{IoContext, ObjectId, Result};

const ENDINGS: [&str; 5] = [".zip", ".kpp", ".tar.gz", ".tgz", ".tar"];

/// A file's name without its ending, if that is an archive's.
pub fn stem(path: &Path) -> Option<String> {
    let name = paths::file_name(path);
    let ending = ENDINGS.iter().find(|ending| name.to_ascii_lowercase().ends_with(*ending))?;
    Some(name[..name.len() - ending.len()].to_owned())
}

/// A name below `CLONE@COMMIT`, as it would be in the clone's working tree.
pub fn without_commit(name: &str) -> String {
    text::pattern!(r"@[0-9a-f]{12}(/|$)").replace(name, "$1").into_owned()
}

/// Owns what it unpacks, and removes it when dropped.
pub struct Unpacker {
    /// Asked before anything is unpacked, and then between entries.
    interrupted: fn() -> bool,
    /// One for all archives, since every sandbox has to hide it.
    holder: OnceCell<TemporaryFolder>,
    /// Told of that folder once it is made.
    on_creation: fn(&Path),
    count: Cell<usize>,
    /// Each folder, and the name by which the user knows its archive.
    names: RefCell<BTreeMap<PathBuf, PathBuf>>,
    /// The same the other way round. An archive that was looked into in vain has no folder.
    folders: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
    left_out: RefCell<HashMap<PathBuf, String>>,
    /// What the names that it is asked to locate are relative to, if not to the current folder.
    base: RefCell<PathBuf>,
}

impl Unpacker {
    pub fn new(interrupted: fn() -> bool, on_creation: fn(&Path)) -> Self {
        let (holder, count, names, folders, left_out, base) = Default::default();
        Self { interrupted, holder, on_creation, count, names, folders, left_out, base }
    }

    /// Returns a folder that is named like the archive and holds its entries. Paths below it are shown to the user as
    /// paths below the archive.
    pub fn unpack(&self, archive: &Path, allowance: &Allowance) -> Result<PathBuf> {
        self.extract(archive, allowance).map_err(|fault| fault.explain(archive))
    }

    /// As [`Self::unpack`], but what is wrong with the archive itself is an answer and no error.
    pub fn unpack_upload(&self, archive: &Path, allowance: &Allowance) -> Result<Result<PathBuf, String>> {
        match self.extract(archive, allowance) {
            Ok(folder) => Ok(Ok(folder)),
            Err(Fault::Refused(cause) | Fault::Damaged(cause)) => Ok(Err(cause)),
            Err(Fault::Unreadable(error)) => Ok(Err(format!("cannot be read ({error})"))),
            Err(fault) => Err(fault.explain(archive)),
        }
    }

    fn extract(&self, archive: &Path, allowance: &Allowance) -> Result<PathBuf, Fault> {
        if (self.interrupted)() {
            return Err(Fault::Interrupted);
        }
        let name = stem(archive).map(|stem| text::lossless(text::head(stem.as_bytes(), extract::SHORTENED_NAME)));
        let name = name.filter(|name| paths::stays_inside(Path::new(name))).unwrap_or_else(|| "archive".to_owned());
        let folder = self.new_folder(&name).map_err(Fault::Disk)?;
        let left_out = extract::extract(archive, &folder, allowance, self.interrupted);
        self.left_out.borrow_mut().extend(left_out.inspect_err(|_| drop(fs::remove_dir_all(&folder)))?);
        Ok(self.register(folder, self.shown(archive)))
    }

    /// A new folder for the files of a clone's commit. They are shown as below `CLONE@COMMIT`.
    pub fn folder_for(&self, clone: &Path, commit: &ObjectId) -> Result<PathBuf> {
        if (self.interrupted)() {
            return Err(Fault::Interrupted.explain(clone));
        }
        let folder = self.new_folder("commit").cannot("make a temporary folder", &temporary::parent())?;
        Ok(self.register(folder, format!("{}@{}", self.shown(clone), commit.short())))
    }

    /// Each lies in a numbered folder of its own, by which [`Self::rename`] finds it.
    fn new_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.holder()?.join(self.count.replace(self.count.get() + 1).to_string()).join(name);
        fs::create_dir_all(&folder).map(|()| folder)
    }

    fn register(&self, folder: PathBuf, shown: String) -> PathBuf {
        self.folders.borrow_mut().insert(PathBuf::from(&shown), Some(folder.clone()));
        self.names.borrow_mut().insert(folder.clone(), shown.into());
        folder
    }

    /// The files that `CLONE@COMMIT` stands for.
    fn check_out(&self, place: &Path) -> Option<PathBuf> {
        let name = paths::file_name(place);
        let (clone, id) = name.rsplit_once('@').filter(|_| !place.exists())?;
        let clone = paths::as_on_disk(place.with_file_name(clone));
        let mut repository = Repository::open(&clone).ok()?;
        let commit = repository.commit_named(id).ok()?;
        let (files, folder) = (repository.files(&commit).ok()?, self.folder_for(&clone, &commit.id).ok()?);
        repository.write_out(&files, &folder).ok().map(|_| folder)
    }

    fn holder(&self) -> io::Result<&Path> {
        if let Some(holder) = self.holder.get() {
            return Ok(holder.path());
        }
        let holder = TemporaryFolder::new(temporary::UNPACKED)?;
        (self.on_creation)(holder.path());
        Ok(self.holder.get_or_init(|| holder).path())
    }

    /// Gives a text that stands in `file` a file of its own, which goes by a path below that one.
    pub fn spill(&self, file: &Path, name: &str, text: impl AsRef<[u8]>) -> Result<PathBuf> {
        let folder = self.new_folder("text").cannot("make a temporary folder", &temporary::parent())?;
        let path = folder.join(name);
        fs::create_dir_all(paths::folder_of(&path)).and_then(|()| fs::write(&path, text)).cannot("write it", &path)?;
        let shown = PathBuf::from(self.shown(file));
        self.names.borrow_mut().insert(folder, shown);
        Ok(path)
    }

    /// A path that was unpacked, as a path below its archive.
    pub fn in_archive(&self, path: &Path) -> Option<String> {
        let (names, path) = (self.names.borrow(), paths::absolute(path));
        let below = |folder: &Path| Some(names.get(folder)?.join(paths::below(&path, folder)));
        path.ancestors().find_map(below).map(|name| paths::readable(paths::tidy(&name)))
    }

    /// Any path, as the user knows it.
    pub fn shown(&self, path: &Path) -> String {
        self.in_archive(path).unwrap_or_else(|| paths::relative(path))
    }

    /// Whether an archive was unpacked into just this folder.
    pub fn is_root(&self, path: &Path) -> bool {
        self.names.borrow().contains_key(&paths::absolute(path))
    }

    /// A text with the archives' names in place of the folders that they were unpacked into.
    pub fn rename(&self, text: &str) -> String {
        let Some(holder) = self.holder.get().map(|holder| holder.path()) else { return text.to_owned() };
        let (names, start) = (self.names.borrow(), paths::readable(holder));
        let mut pieces = text.split(&start);
        let head = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(head, |renamed, piece| {
            let number = piece.split('/').nth(1).unwrap_or_default();
            let next = names.range(holder.join(number)..).next();
            let known = next.and_then(|(folder, name)| {
                Some((name, piece.strip_prefix(paths::readable(folder).strip_prefix(&start)?)?))
            });
            match known {
                Some((name, rest)) => format!("{renamed}{}{rest}", name.display()),
                None => format!("{renamed}{start}{piece}"),
            }
        })
    }

    /// The reverse of [`Self::shown`]: where the file is that the user knows by this name. An archive on the way is
    /// unpacked if it has not been yet.
    pub fn locate(&self, shown: &Path) -> PathBuf {
        self.find(&self.base.borrow().join(shown))
    }

    /// From now on, the names to locate are those that a command in this folder showed.
    pub fn look_from(&self, folder: PathBuf) {
        self.base.replace(folder);
    }

    fn find(&self, shown: &Path) -> PathBuf {
        let (Some(parent), Some(name)) = (shown.parent(), shown.file_name()) else { return shown.to_owned() };
        let known = self.folders.borrow().get(parent).cloned();
        let folder = known.unwrap_or_else(|| {
            let place = self.find(parent);
            if let Some(folder) = self.check_out(&place) {
                self.folders.borrow_mut().insert(parent.to_owned(), Some(folder.clone()));
                return Some(folder);
            }
            if stem(&place).is_none() || !place.is_file() {
                return Some(place);
            }
            let folder = self.extract(&place, &Allowance::large().for_students()).ok();
            self.folders.borrow_mut().insert(parent.to_owned(), folder.clone());
            folder
        });
        folder.map_or_else(|| shown.to_owned(), |folder| paths::as_on_disk(folder.join(name)))
    }

    /// Why a student's entry could not be unpacked, if this is the link that stands for one.
    pub fn why_left_out(&self, path: &Path) -> Option<String> {
        self.left_out.borrow().get(path).cloned()
    }

    /// The folders that hold all that was unpacked.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.holder.get().map(|holder| holder.path().to_owned()).into_iter().collect()
    }
}
