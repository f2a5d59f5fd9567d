//! Unpacks zip and tar archives into a temporary folder, within stated limits.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{paths, text};
use crate::model::{Error, Result, Size};

const ENDINGS: [&str; 5] = [".zip", ".kpp", ".tar.gz", ".tgz", ".tar"];
/// The most folders in an entry's path.
const MOST_DEPTH: usize = 40;
/// Past this size, an archive may not unpack to more than [`MOST_RATIO`] times its own.
const RATIO_FROM: Size = Size::mib(256);
const MOST_RATIO: u64 = 500;

/// What may still be unpacked. Archives inside an archive share its allowance.
#[derive(Debug)]
pub struct Allowance {
    size: Size,
    entries: usize,
    used: Cell<(Size, usize)>,
    bears_links: bool,
}

impl Allowance {
    pub fn new(size: Size, entries: usize) -> Self {
        Self { size, entries, used: Cell::default(), bears_links: false }
    }

    /// One student's link must not get a whole class refused. It is unpacked as a link that cannot be followed.
    pub fn for_students(self) -> Self {
        Self { bears_links: true, ..self }
    }

    /// For a package, a contest, or a whole class.
    pub fn large() -> Self {
        Self::new(Size::mib(8192), 250_000)
    }

    fn spend(&self, size: Size) -> Result<(), String> {
        let (before, entries) = self.used.get();
        self.used.set((before + size, entries + 1));
        if before + size > self.size {
            return Err(format!("unpacks to more than the limit of {}", self.size));
        }
        if entries >= self.entries {
            Err(format!("has more entries than the limit of {}", self.entries))
        } else {
            Ok(())
        }
    }
}

/// A file's name without its ending, if that is an archive's.
pub fn stem(path: &Path) -> Option<String> {
    let name = paths::file_name(path);
    let ending = ENDINGS.iter().find(|ending| name.to_ascii_lowercase().ends_with(*ending))?;
    Some(name[..name.len() - ending.len()].to_owned())
}

/// Owns what it unpacks, and removes it when dropped.
pub struct Unpacker {
    /// Asked before anything is unpacked, and then between entries.
    interrupted: fn() -> bool,
    /// One for all archives, since every sandbox has to hide it.
    holder: OnceCell<TempDir>,
    count: Cell<usize>,
    /// Each folder, and the name by which the user knows its archive.
    names: RefCell<BTreeMap<PathBuf, PathBuf>>,
}

impl Unpacker {
    pub fn new(interrupted: fn() -> bool) -> Self {
        Self { interrupted, holder: OnceCell::new(), count: Cell::new(0), names: RefCell::default() }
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
        let name =
            stem(archive).filter(|stem| paths::stays_inside(Path::new(stem))).unwrap_or_else(|| "archive".to_owned());
        let number = self.count.replace(self.count.get() + 1);
        let folder = self.holder().map_err(Fault::Disk)?.join(number.to_string()).join(name);
        fs::create_dir_all(&folder).map_err(Fault::Disk)?;

        let mut file = File::open(archive).map_err(Fault::Unreadable)?;
        let packed = Size(file.metadata().map_err(Fault::Unreadable)?.len());
        let mut start = Vec::new();
        (&mut file)
            .take(2)
            .read_to_end(&mut start)
            .and_then(|_| io::Seek::rewind(&mut file))
            .map_err(Fault::Unreadable)?;
        let mut target =
            Target { folder: &folder, allowance, packed, unpacked: Size(0), interrupted: self.interrupted };
        let unpacked = match start.as_slice() {
            [0x1F, 0x8B] => target.untar(flate2::read::MultiGzDecoder::new(BufReader::new(file))),
            _ if paths::extension(archive) == "tar" => target.untar(BufReader::new(file)),
            _ => target.unzip(file),
        };
        unpacked.inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        let name = self.shown(archive);
        self.names.borrow_mut().insert(folder.clone(), name.into());
        Ok(folder)
    }

    fn holder(&self) -> io::Result<&Path> {
        if let Some(holder) = self.holder.get() {
            return Ok(holder.path());
        }
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let holder =
            tempfile::Builder::new().prefix(paths::UNPACKED_PREFIX).permissions(private).tempdir_in(temporary())?;
        Ok(self.holder.get_or_init(|| holder).path())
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

    /// The reverse of [`Self::shown`]: where the file is that the user knows by this name.
    pub fn locate(&self, shown: &Path) -> PathBuf {
        let names = self.names.borrow();
        let holding = names.iter().filter_map(|(folder, name)| Some((folder, shown.strip_prefix(name).ok()?)));
        let innermost = holding.min_by_key(|(_, rest)| rest.as_os_str().len());
        innermost.map_or_else(|| shown.to_owned(), |(folder, rest)| folder.join(rest))
    }

    /// The folders that hold all that was unpacked.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.holder.get().map(|holder| holder.path().to_owned()).into_iter().collect()
    }
}

fn temporary() -> PathBuf {
    paths::absolute(&std::env::temp_dir())
}

enum Fault {
    Refused(String),
    Damaged(String),
    Unreadable(io::Error),
    Disk(io::Error),
    Interrupted,
}

impl Fault {
    fn explain(self, archive: &Path) -> Error {
        match self {
            Self::Refused(cause) => {
                Error::at(archive, cause).fix("unpack it by hand if you trust it, and give the folder instead")
            }
            Self::Damaged(cause) => Error::at(archive, cause).fix("get a fresh copy of it"),
            Self::Unreadable(error) => Error::io(archive, "read it", &error),
            Self::Disk(error) => Error::io(&temporary(), &format!("unpack {} there", archive.display()), &error),
            Self::Interrupted => Error::new("interrupted"),
        }
    }
}

fn damaged(error: impl ToString) -> Fault {
    Fault::Damaged(format!("is not a readable zip or tar archive ({})", error.to_string()))
}

struct Target<'a> {
    folder: &'a Path,
    allowance: &'a Allowance,
    packed: Size,
    unpacked: Size,
    interrupted: fn() -> bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File,
    Folder,
    /// Or a device or a pipe.
    Link,
}

impl Target<'_> {
    fn unzip(&mut self, file: File) -> Result<(), Fault> {
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        // The directory tells everything, so a refusal comes before any work.
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let kind = if entry.is_symlink() {
                Kind::Link
            } else if entry.is_dir() {
                Kind::Folder
            } else {
                Kind::File
            };
            if entry.encrypted() {
                return Err(Fault::Refused("is protected by a password".to_owned()));
            }
            self.admit(Size(entry.size()))?;
            entries.push((entry.name_raw().to_vec(), kind));
        }
        // One program wrote all the names, so together they tell their encoding best.
        let legacy: Vec<&[u8]> =
            entries.iter().map(|(name, _)| name.as_slice()).filter(|name| std::str::from_utf8(name).is_err()).collect();
        let encoding = text::legacy_encoding(&legacy.join(&b'\n'));
        let decode = |name: &[u8]| {
            std::str::from_utf8(name)
                .map_or_else(|_| encoding.decode_without_bom_handling(name).0.into_owned(), str::to_owned)
        };
        let places: Vec<_> =
            entries.iter().map(|(name, kind)| self.place(&decode(name), *kind)).collect::<Result<_, _>>()?;
        for (index, place) in places.iter().enumerate() {
            let Some(place) = place else { continue };
            let entry = zip.by_index(index).map_err(damaged)?;
            let size = entry.size();
            self.go_on()?;
            write(place, entry, size)?;
        }
        Ok(())
    }

    fn untar(&mut self, reader: impl Read) -> Result<(), Fault> {
        // Long names and other records between the entries are read whole, so the stream itself is bounded too.
        let most = RATIO_FROM.0.max(self.packed.0.saturating_mul(MOST_RATIO)).min(self.allowance.size.0 * 2);
        for entry in tar::Archive::new(reader.take(most)).entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let kind = match entry.header().entry_type() {
                tar::EntryType::Regular | tar::EntryType::Continuous => Kind::File,
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => Kind::Folder,
                _ => Kind::Link,
            };
            let size = entry.size();
            self.go_on()?;
            self.admit(Size(size))?;
            if let Some(place) = self.place(&text::decode(&entry.path_bytes()), kind)? {
                write(&place, entry, size)?;
            }
        }
        Ok(())
    }

    fn go_on(&self) -> Result<(), Fault> {
        if (self.interrupted)() { Err(Fault::Interrupted) } else { Ok(()) }
    }

    fn admit(&mut self, size: Size) -> Result<(), Fault> {
        self.unpacked = self.unpacked + size;
        self.allowance.spend(size).map_err(Fault::Refused)?;
        if self.unpacked > RATIO_FROM && self.unpacked.0 / self.packed.0.max(1) > MOST_RATIO {
            return Err(Fault::Refused(format!("unpacks to more than the limit of {MOST_RATIO} times its own size")));
        }
        Ok(())
    }

    /// Where an entry goes, if it is a file.
    fn place(&self, name: &str, kind: Kind) -> Result<Option<PathBuf>, Fault> {
        let name = paths::readable(name).replace('\\', "/");
        let (path, shown) = (Path::new(&name), text::clip(name.as_bytes(), 200));
        let fault = if path.is_absolute() || path.iter().any(|part| part == "..") || name.contains('\0') {
            format!("has an entry that climbs out of it ({shown})")
        } else if kind == Kind::Link && !self.allowance.bears_links {
            format!("has an entry that is a link ({shown})")
        } else if path.iter().count() > MOST_DEPTH {
            format!("has an entry deeper than the limit of {MOST_DEPTH} folders ({shown})")
        } else if kind == Kind::Link && paths::stays_inside(path) {
            // It points at itself, so nothing can be read or written through it.
            let place = self.folder.join(path);
            let itself = place.file_name().unwrap_or_default();
            fs::create_dir_all(paths::folder_of(&place)).and_then(|()| symlink(itself, &place)).map_err(damaged)?;
            return Ok(None);
        } else {
            return Ok((kind == Kind::File && !name.ends_with('/') && paths::stays_inside(path))
                .then(|| self.folder.join(path)));
        };
        Err(Fault::Refused(fault))
    }
}

/// Writes exactly the size that was admitted, whatever the entry really holds.
fn write(place: &Path, mut entry: impl Read, size: u64) -> Result<(), Fault> {
    let on_disk = |error: io::Error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Fault::Disk(error),
        _ => damaged(format!("{}: {error}", paths::file_name(place))),
    };
    fs::create_dir_all(paths::folder_of(place)).map_err(on_disk)?;
    let mut file =
        OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(place).map_err(on_disk)?;
    let written = io::copy(&mut entry.by_ref().take(size), &mut file).map_err(on_disk)?;
    // Reading on to the end is also what checks a zip entry's checksum.
    if written != size || entry.read(&mut [0]).map_err(damaged)? > 0 {
        return Err(damaged(format!("{} is not of the size that it claims", paths::file_name(place))));
    }
    Ok(())
}
