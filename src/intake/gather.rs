//! Makes one upload of each student's items: the latest version of every file, unpacked and under its true name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::download::Download;
use super::file_kind;
use super::folder::is_clone;
use super::item::{Content, Item};
use super::request::Request;
use super::upload::{History, IdKind, Upload};
use crate::discover::{Choose, Match, entry_files};
use crate::files::archive::{self, Allowance};
use crate::files::{paths, walk};
use crate::model::{NamedFile, Result, Size, listed};

/// For all of one student's archives together.
const MOST_UNPACKED: Size = Size::mib(256);
const MOST_ENTRIES: usize = 20_000;
const MOST_NESTING: usize = 3;
const FOREIGN_ARCHIVES: [&str; 7] = ["rar", "7z", "egg", "alz", "xz", "bz2", "zst"];

pub fn is_archive(name: &Path) -> bool {
    archive::stem(name).is_some() || FOREIGN_ARCHIVES.contains(&paths::extension(name).as_str())
}

pub fn uploads(download: Download, request: &Request) -> Result<Vec<Upload>> {
    let top = download.top.canonicalize().unwrap_or_default();
    let mut students: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for item in download.items {
        students.entry(item.author.id.clone()).or_default().push(item);
    }
    let (mut uploads, choose) = (Vec::new(), request.config.class.choose);
    for mut items in students.into_values() {
        items.sort_by(|a, b| (&b.attempt, b.serial).cmp(&(&a.attempt, a.serial)));
        let gather = |items: &[Item]| filled(Upload::of(items, choose), items, &top, request);
        let mut upload = gather(&items)?;
        if matches!(choose, Some(Choose::Review | Choose::Best | Choose::OnTime)) {
            let starts = (1..items.len()).rev().filter(|&at| items[at].attempt != items[at - 1].attempt);
            upload.earlier = starts.map(|at| gather(&items[at..])).collect::<Result<_>>()?;
        }
        uploads.push(upload);
    }
    uploads.sort_by(|a, b| paths::natural_order(&a.author.id, &b.author.id));
    Ok(uploads)
}

/// The same student's upload, had their folder held these files.
pub fn in_place_of(working: &Upload, folder: &Path, request: &Request) -> Result<Upload> {
    let Upload { author, id_kind, other_ids, base, .. } = working;
    let empty = Upload {
        author: author.clone(),
        id_kind: *id_kind,
        other_ids: other_ids.clone(),
        base: base.clone(),
        ..Upload::default()
    };
    filled(empty, &[Item::new(folder, author.id.clone(), *id_kind, Content::Folder)], folder, request)
}

fn filled(upload: Upload, items: &[Item], top: &Path, request: &Request) -> Result<Upload> {
    let allowance = Allowance::new(MOST_UNPACKED, MOST_ENTRIES).for_one_student();
    let mut gatherer = Gatherer { request, allowance, upload, top };
    gatherer.add_all(items).map(|()| gatherer.upload)
}

impl Upload {
    /// Without any files yet. There is at least one item, and the latest comes first.
    fn of(items: &[Item], choose: Option<Choose>) -> Self {
        let latest = &items[0];
        let base = match (latest.id_kind, items) {
            (IdKind::Chosen, [Item { content: Content::Folder, path, .. }]) => paths::file_name(path),
            (IdKind::Chosen, _) => String::new(),
            _ => latest.author.id.clone(),
        };
        let mut author = latest.author.clone();
        let mut attempts: Vec<&String> = items.iter().filter_map(|item| item.attempt.as_ref()).collect();
        attempts.dedup();
        if let [last, earlier @ ..] = attempts.as_slice()
            && !earlier.is_empty()
            && matches!(choose, None | Some(Choose::Last))
        {
            author.notes.push(format!("the attempt of {last} supersedes {}", listed(earlier, 3)));
        }
        let times = items.iter().filter_map(|item| item.attempt.clone().zip(item.author.submitted)).collect();
        Self {
            author,
            history: History { times, ..History::default() },
            id_kind: latest.id_kind,
            other_ids: latest.other_ids.clone(),
            group_names: latest.group_names.clone(),
            base: base.into(),
            clone: (items.len() == 1 && latest.id_kind == IdKind::Chosen && is_clone(&latest.path))
                .then(|| latest.path.clone()),
            ..Self::default()
        }
    }
}

struct Gatherer<'a> {
    request: &'a Request<'a>,

    allowance: Allowance,
    upload: Upload,
    top: &'a Path,
}

impl Gatherer<'_> {
    fn add_all(&mut self, items: &[Item]) -> Result<()> {
        let as_given = |item: &Item| match &item.content {
            Content::File(name) if item.probable_name.is_some() => {
                Some(NamedFile { name: name.into(), path: item.path.clone() })
            }
            _ => None,
        };
        let wanted = self.wanted(&items.iter().filter_map(as_given).collect::<Vec<_>>());
        let mut taken: HashMap<PathBuf, &Item> = HashMap::new();
        for item in items {
            let entry = PathBuf::from(paths::file_name(&item.path));
            let files = match &item.content {
                Content::File(name) => {
                    let name = self.true_name(name, item, &wanted);
                    self.checked(name, item.path.clone(), self.top).into_iter().collect()
                }
                Content::Folder if self.upload.base.as_os_str().is_empty() => self.walk(&item.path, &entry),
                Content::Folder => self.walk(&item.path, Path::new("")),
                Content::Receipt if items.iter().filter(|other| other.attempt == item.attempt).count() == 1 => {
                    self.upload.broken.push((entry.clone(), "is the receipt of an attempt without files".to_owned()));
                    Vec::new()
                }
                Content::Receipt => Vec::new(),
            };
            for file in files {
                let later = *taken.entry(file.name.clone()).or_insert(item);
                if std::ptr::eq(later, item) {
                    self.add(file, item, 0)?;
                    continue;
                }
                let name = if item.path.is_dir() { entry.join(&file.name) } else { entry.clone() };
                if (&later.attempt, later.serial) == (&item.attempt, item.serial) || later.question != item.question {
                    // Neither is the later one, so both stand.
                    self.add(NamedFile { name, path: file.path }, item, 0)?;
                    continue;
                }
                if later.attempt.is_none() {
                    self.upload.author.notes.push(format!(
                        "{} supersedes {}",
                        paths::file_name(&later.path),
                        name.display()
                    ));
                }
                self.upload.history.attempts.extend(item.attempt.clone().map(|attempt| (file.path.clone(), attempt)));
                self.upload.history.superseded.insert(file.path.clone(), file.name);
                self.upload.files.push(NamedFile { name, path: file.path });
            }
        }
        self.mend_names();
        Ok(())
    }

    /// The names that the sources include or import.
    fn wanted(&self, files: &[NamedFile]) -> HashSet<PathBuf> {
        entry_files(files, &self.request.config.languages).1.into_iter().collect()
    }

    /// A number is the student's own if a source asks for the file by it, or if it tells the problem.
    fn true_name(&self, given: &str, item: &Item, wanted: &HashSet<PathBuf>) -> PathBuf {
        let (given, matcher) = (Path::new(given), &self.request.discovery.matcher);
        let probable = item.probable_name.as_deref().map_or(given, Path::new);
        let problem = matcher.by_name(given);
        let tells = matches!(problem, Match::Problem(_) | Match::FilteredOut) && problem != matcher.by_name(probable);
        if tells || wanted.contains(given) { given } else { probable }.to_owned()
    }

    /// Lets `util (1).h` or `util.H` be the `util.h` that a source asks for in vain.
    fn mend_names(&mut self) {
        let mut changes: BTreeMap<PathBuf, Vec<usize>> = BTreeMap::new();
        for (index, file) in self.upload.files.iter().enumerate() {
            let stem = paths::stem(&file.name);
            let numbered = stem.strip_suffix(')').and_then(|stem| stem.rsplit_once('('));
            let bare =
                numbered.filter(|(_, number)| number.parse::<u8>().is_ok()).map_or(&*stem, |(bare, _)| bare.trim_end());
            let mended = file.name.with_file_name(format!("{bare}.{}", paths::extension(&file.name)));
            changes.entry(mended).or_default().push(index);
        }
        let files = &self.upload.files;
        changes.retain(|name, places| {
            matches!(places[..], [only] if files[only].name != *name && files[only].name.extension().is_some())
        });
        let wanted = if changes.is_empty() { HashSet::new() } else { self.wanted(files) };
        for (name, places) in changes.into_iter().filter(|(name, _)| wanted.contains(name)) {
            let file = &mut self.upload.files[places[0]];
            // A commit starts with the notes on its working tree.
            let (note, notes) =
                (format!("{} is read as {}", file.name.display(), name.display()), &mut self.upload.author.notes);
            notes.extend((!notes.contains(&note)).then_some(note));
            file.name = name;
        }
    }

    /// An archive stands for a folder of its own name.
    fn add(&mut self, file: NamedFile, item: &Item, nesting: usize) -> Result<()> {
        if !is_archive(&file.name) {
            self.upload.history.attempts.extend(item.attempt.clone().map(|attempt| (file.path.clone(), attempt)));
            self.upload.files.push(file);
            return Ok(());
        }
        let unpacked = if archive::stem(&file.name).is_none() {
            Err("is a kind of archive that cannot be unpacked; only zip, tar and tar.gz can".to_owned())
        } else if nesting == MOST_NESTING {
            Err(format!("lies inside {MOST_NESTING} other archives, which is the limit"))
        } else {
            self.request.unpacker.unpack_upload(&file.path, &self.allowance)?
        };
        match unpacked.map(|folder| self.walk(&folder, &file.name)) {
            Ok(files) if files.is_empty() => self.upload.broken.push((file.name, "holds no files".to_owned())),
            Ok(files) => files.into_iter().try_for_each(|file| self.add(file, item, nesting + 1))?,
            Err(reason) => self.upload.broken.push((file.name, reason)),
        }
        Ok(())
    }

    /// The files in `folder`, named below `prefix`. A folder that a tool filled is one entry.
    fn walk(&mut self, folder: &Path, prefix: &Path) -> Vec<NamedFile> {
        let real = folder.canonicalize().unwrap_or_default();
        let named = |path: &Path| prefix.join(paths::readable(paths::below(path, folder)));
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let Request { config, unpacker, .. } = self.request;
        let is_work =
            |entry: &DirEntry| !walk::is_never_work(entry.file_name()) && !config.exclude.cover(entry.path(), unpacker);
        let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || is_work(entry));
        let mut files = Vec::new();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() => {
                    files.extend(self.checked(named(entry.path()), entry.into_path(), &real))
                }
                Ok(entry) if file_kind::is_generated_folder(&paths::file_name(entry.path())) => {
                    files.push(NamedFile { name: named(entry.path()), path: entry.into_path() });
                    walk.skip_current_dir();
                }
                Ok(_) => {}
                Err(error) => {
                    let name = named(error.path().unwrap_or(folder));
                    let reason = self.request.unpacker.rename(&walk::explain(folder, error).one_line());
                    self.upload.broken.push((name, reason));
                }
            }
        }
        files
    }

    /// A link inside a submission never leads out of it.
    fn checked(&mut self, name: PathBuf, path: PathBuf, within: &Path) -> Option<NamedFile> {
        if let Some(cause) = self.request.unpacker.why_left_out(&path) {
            self.upload
                .left_out
                .get_or_insert_with(|| format!("{} {cause}", paths::readable(self.upload.base.join(&name))));
            self.upload.broken.push((name, cause));
            return None;
        }
        let fault = match path.is_symlink().then(|| path.canonicalize()) {
            Some(Ok(real)) if !real.starts_with(within) => "is a link that leads out of the submission",
            Some(Err(_)) => "is a link that cannot be followed",
            _ if path.is_file() => return Some(NamedFile { name, path }),
            // What it leads to is found under its own name.
            _ if path.is_dir() => return None,
            _ => "is not a regular file",
        };
        self.upload.broken.push((name, fault.to_owned()));
        None
    }
}
