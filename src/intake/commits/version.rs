//! A student's work as one commit has it, and where the working tree differs.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::files::git::{Commit, Fault, Files, Repository};
use crate::files::paths;
use crate::intake::attempts::Student;
use crate::intake::gather;
use crate::intake::request::Request;
use crate::intake::starter::{Starter, likeness};
use crate::intake::upload::Upload;
use crate::model::Moment;

pub struct Version {
    pub commit: Rc<Commit>,
    pub upload: Upload,
    /// The commit's files that are judged.
    pub judged: BTreeSet<PathBuf>,
}

impl Version {
    pub fn is_attempt(&self) -> bool {
        !self.judged.is_empty()
    }
}

/// Writes out the versions of one clone.
pub struct Versions<'a> {
    pub request: &'a Request<'a>,
    pub starter: &'a Starter,
    pub working: &'a Upload,
    pub clone: &'a Path,
    pub repository: Repository,
    /// The roster's time, where it stands for the commit's.
    pub stated_time: Option<Moment>,
}

impl Versions<'_> {
    /// `files` are the commit's.
    pub fn of(&mut self, commit: Rc<Commit>, files: &Files) -> Result<Version, Fault> {
        let folder = self.request.unpacker.folder_for(self.clone, &commit.id)?;
        let left_out = self.repository.write_out(files, &folder)?;
        let mut upload = gather::in_place_of(self.working, &folder, self.request)?;
        let Request { config, unpacker, .. } = self.request;
        let is_work =
            |name: &Path| !self.starter.has_folder(name) && !config.exclude.cover(&folder.join(name), unpacker);
        let left_out = left_out.into_iter().filter(|(name, _)| is_work(name));
        upload.broken.extend(left_out.map(|(name, reason)| (paths::readable(name).into(), reason)));
        self.starter.mark(&mut upload);
        let (name, time) =
            (format!("{} (commit {})", commit.time, commit.id.short()), self.stated_time.unwrap_or(commit.time));
        upload.history.attempts = upload.files.iter().map(|file| (file.path.clone(), name.clone())).collect();
        upload.history.times.insert(name, time);
        let (judged, author) = (self.judged(&upload, &folder, files), &mut upload.author);
        (author.commit, author.submitted) = (!judged.is_empty()).then(|| (commit.id.clone(), time)).unzip();
        (author.late, author.unreadable.submitted) = (None, None);
        Ok(Version { commit, upload, judged })
    }

    /// Where the judged files lie below `folder`. They may be judged under other names, through links or in archives.
    fn judged(&self, upload: &Upload, folder: &Path, committed: &Files) -> BTreeSet<PathBuf> {
        let (names, real) = (Student::judged_files(upload, self.request), paths::resolved(folder));
        let mut places = BTreeSet::new();
        for file in upload.files.iter().filter(|file| names.contains(&file.name)) {
            let target = file.path.is_symlink().then(|| paths::resolved(&file.path));
            places.extend(file.path.strip_prefix(folder).map(Path::to_owned));
            places.extend(target.and_then(|target| target.strip_prefix(&real).map(Path::to_owned).ok()));
        }
        let outer: HashSet<&Path> = names.iter().flat_map(|name| name.ancestors()).collect();
        places.extend(committed.keys().filter(|place| outer.contains(Path::new(&paths::readable(place)))).cloned());
        places
    }

    /// Those of `judged`, and of the working tree's judged files, in which it differs from `head`. A clone without a
    /// working tree has none.
    pub fn uncommitted(&mut self, head: &Commit, mut judged: BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, Fault> {
        let (committed, real) = (self.repository.files(head)?, paths::resolved(self.clone));
        judged.extend(self.judged(self.working, self.clone, &committed));
        let mut differing = Vec::new();
        for name in judged.into_iter().filter(|_| !self.working.is_empty()) {
            let own = self.clone.join(&name);
            let differs = match (own.symlink_metadata(), committed.get(&name)) {
                (Ok(about), _) if about.is_dir() => false,
                (Ok(about), Some(blob)) => self.repository.content(blob)?.is_some_and(|content| {
                    let is_near = about.is_file() && about.len() <= 2 * content.len() as u64 + 100;
                    let is_readable = is_near && paths::resolved(&own).starts_with(&real);
                    !is_readable || !std::fs::read(&own).is_ok_and(|own| likeness(&own) == likeness(&content))
                }),
                (own, blob) => own.is_ok() != blob.is_some(),
            };
            differing.extend(differs.then_some(name));
        }
        Ok(differing)
    }
}
