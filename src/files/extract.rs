//! Writes one archive's entries into a folder, within stated limits.

use std::cell::Cell;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use super::{paths, temporary, text};
use crate::model::{Error, Size};

/// The most bytes in a file's name, and how many of them are kept of one that has more.
const LONGEST_NAME: usize = 255;
pub const SHORTENED_NAME: usize = 200;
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
    owners: Owners,
}

#[derive(Debug, PartialEq)]
enum Owners {
    Teacher,
    Students,
    /// What their tools keep is passed over.
    OneStudent,
}

impl Allowance {
    pub fn new(size: Size, entries: usize) -> Self {
        Self { size, entries, used: Cell::default(), owners: Owners::Teacher }
    }

    /// One student's entry must not get a whole class refused. A link that cannot be followed takes the place of each
    /// entry that is a link or cannot be unpacked.
    pub fn for_students(self) -> Self {
        Self { owners: Owners::Students, ..self }
    }

    pub fn for_one_student(self) -> Self {
        Self { owners: Owners::OneStudent, ..self }
    }

    fn passes_over(&self, name: &[u8]) -> bool {
        let mut parts = name.split(|byte| b"/\\".contains(byte));
        self.owners == Owners::OneStudent && parts.any(|part| matches!(part, b".git" | b".venv" | b"node_modules"))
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

pub enum Fault {
    Refused(String),
    Damaged(String),
    Unreadable(io::Error),
    Disk(io::Error),
    Interrupted,
}

impl Fault {
    pub fn explain(self, archive: &Path) -> Error {
        match self {
            Self::Refused(cause) => {
                Error::at(archive, cause).fix("unpack it by hand if you trust it, and give the folder instead")
            }
            Self::Damaged(cause) => Error::at(archive, cause).fix("get a fresh copy of it"),
            Self::Unreadable(error) => Error::io(archive, "read it", &error),
            Self::Disk(error) => {
                Error::io(&temporary::parent(), &format!("unpack {} there", archive.display()), &error)
            }
            Self::Interrupted => Error::new("interrupted"),
        }
    }
}

fn damaged(error: impl ToString) -> Fault {
    Fault::Damaged(format!("is not a readable zip or tar archive ({})", error.to_string()))
}

/// The links that stand for entries that could not be unpacked, each with the reason.
pub type LeftOut = Vec<(PathBuf, String)>;

pub fn extract(
    archive: &Path,
    folder: &Path,
    allowance: &Allowance,
    interrupted: fn() -> bool,
) -> Result<LeftOut, Fault> {
    let mut file = File::open(archive).map_err(Fault::Unreadable)?;
    let packed = Size(file.metadata().map_err(Fault::Unreadable)?.len());
    let mut start = Vec::new();
    (&mut file).take(2).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(Fault::Unreadable)?;
    let mut target = Target { folder, allowance, packed, unpacked: Size(0), interrupted, left_out: Vec::new() };
    match start.as_slice() {
        [0x1F, 0x8B] => target.untar(flate2::read::MultiGzDecoder::new(BufReader::new(file))),
        _ if paths::extension(archive) == "tar" => target.untar(BufReader::new(file)),
        _ => target.unzip(file),
    }?;
    Ok(target.left_out)
}

struct Target<'a> {
    left_out: LeftOut,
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
            if self.allowance.passes_over(entry.name_raw()) {
                entries.push((Vec::new(), Kind::Folder));
                continue;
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
        let entries: Vec<(String, Kind)> =
            entries.iter().map(|(name, kind)| (entry_path(&decode(name)), *kind)).collect();
        for (name, kind) in &entries {
            self.objection(name, *kind).map_or(Ok(()), |cause| self.tolerate(name, &cause))?;
        }
        for (index, (name, kind)) in entries.iter().enumerate().filter(|(_, (_, kind))| *kind != Kind::Folder) {
            let entry = zip.by_index(index).map_err(damaged)?;
            let size = entry.size();
            self.add(name, *kind, entry, size)?;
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
            if self.allowance.passes_over(&entry.path_bytes()) {
                continue;
            }
            let size = entry.size();
            self.admit(Size(size))?;
            self.add(&entry_path(&text::decode(&entry.path_bytes())), kind, entry, size)?;
        }
        Ok(())
    }

    fn admit(&mut self, size: Size) -> Result<(), Fault> {
        self.unpacked = self.unpacked + size;
        self.allowance.spend(size).map_err(Fault::Refused)?;
        if self.unpacked > RATIO_FROM && self.unpacked.0 / self.packed.0.max(1) > MOST_RATIO {
            return Err(Fault::Refused(format!("unpacks to more than the limit of {MOST_RATIO} times its own size")));
        }
        Ok(())
    }

    /// Why an entry is not unpacked. It completes "an entry that ...".
    fn objection(&self, name: &str, kind: Kind) -> Option<String> {
        let path = Path::new(name);
        if path.is_absolute() || path.iter().any(|part| part == "..") || name.contains('\0') {
            Some("climbs out of the archive".to_owned())
        } else if kind == Kind::Link && self.allowance.owners == Owners::Teacher {
            Some("is a link".to_owned())
        } else if path.iter().count() > MOST_DEPTH {
            Some(format!("is deeper than the limit of {MOST_DEPTH} folders"))
        } else {
            path.iter()
                .any(|part| part.len() > LONGEST_NAME)
                .then(|| format!("has a name of more than {LONGEST_NAME} bytes"))
        }
    }

    /// Refuses the whole archive, unless the start of the entry's path tells whose fault it is.
    fn tolerate(&self, name: &str, cause: &str) -> Result<(), Fault> {
        let first = Path::new(name).iter().find(|part| *part != ".");
        if self.allowance.owners != Owners::Teacher && first.is_some_and(|first| first != "/" && first != "..") {
            return Ok(());
        }
        Err(Fault::Refused(format!("has an entry that {cause} ({})", text::clip(name.as_bytes(), SHORTENED_NAME))))
    }

    fn add(&mut self, name: &str, kind: Kind, content: impl Read, size: u64) -> Result<(), Fault> {
        if (self.interrupted)() {
            return Err(Fault::Interrupted);
        }
        let (place, is_folder) = (self.folder.join(name), kind == Kind::Folder || name.ends_with('/'));
        let cause = match self.objection(name, kind) {
            Some(cause) => cause,
            None if is_folder || !paths::stays_inside(Path::new(name)) => return Ok(()),
            None => match create(&place, kind) {
                Ok(file) => return file.map_or(Ok(()), |file| fill(file, &place, content, size)),
                Err(error) if is_disk_full(&error) => return Err(Fault::Disk(error)),
                Err(error) => format!("cannot be unpacked ({})", error.kind()),
            },
        };
        self.tolerate(name, &cause)?;
        if !is_folder {
            let link = self.nearest_place(name);
            // An earlier entry may have been shortened to the same name.
            if !link.is_symlink() {
                create(&link, Kind::Link).map_err(Fault::Disk)?;
            }
            self.left_out.push((link, cause));
        }
        Ok(())
    }

    /// A path that can be made, and that starts as much like the entry's as it can.
    fn nearest_place(&self, name: &str) -> PathBuf {
        const LONGEST_PATH: usize = 2048;
        let name = name.replace('\0', "");
        let shortened = |part: &str| text::lossless(text::head(part.as_bytes(), SHORTENED_NAME)) + "…";
        let mut parts = name.split('/').filter(|part| !["", "."].contains(part));
        let (last, mut place) = (shortened(parts.next_back().unwrap_or_default()), self.folder.to_owned());
        for part in parts.take_while(|part| *part != "..").take(MOST_DEPTH - 1) {
            let mut choices = [place.join(part), place.join(shortened(part))].into_iter();
            match choices.find(|folder| folder.as_os_str().len() < LONGEST_PATH && fs::create_dir_all(folder).is_ok()) {
                Some(folder) => place = folder,
                None => break,
            }
        }
        let mut place = place.join(last);
        while place.exists() {
            place.as_mut_os_string().push("…");
        }
        place
    }
}

fn entry_path(name: &str) -> String {
    paths::readable(name).replace('\\', "/")
}

fn is_disk_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

/// A link points at itself, so nothing can be read or written through it.
fn create(place: &Path, kind: Kind) -> io::Result<Option<File>> {
    fs::create_dir_all(paths::folder_of(place))?;
    match kind {
        Kind::Link => symlink(place.file_name().unwrap_or_default(), place).map(|()| None),
        _ => OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(place).map(Some),
    }
}

/// Writes exactly the size that was admitted, whatever the entry really holds.
fn fill(mut file: File, place: &Path, mut entry: impl Read, size: u64) -> Result<(), Fault> {
    let name = || paths::file_name(place);
    let written = io::copy(&mut entry.by_ref().take(size), &mut file).map_err(|error| {
        if is_disk_full(&error) { Fault::Disk(error) } else { damaged(format!("{}: {error}", name())) }
    })?;
    // Reading on to the end is also what checks a zip entry's checksum.
    if written != size || entry.read(&mut [0]).map_err(damaged)? > 0 {
        return Err(damaged(format!("{} is not of the size that it claims", name())));
    }
    Ok(())
}
