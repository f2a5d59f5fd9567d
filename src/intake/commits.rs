//! A clone's commits as its student's attempts.

use std::collections::{BTreeSet, BinaryHeap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::attempts::Student;
use super::gather;
use super::request::Request;
use super::starter::{Starter, likeness};
use super::upload::Upload;
use crate::discover::Choose;
use crate::files::git::{Commit, Fault, Files, ObjectId, Repository};
use crate::files::paths;
use crate::language::is_build_file;
use crate::model::{Moment, Result, listed};

/// The work as a commit has it.
struct Version {
    upload: Upload,
    /// The names of its judged files.
    judged: BTreeSet<PathBuf>,
    is_attempt: bool,
}

struct History<'a> {
    request: &'a Request<'a>,
    starter: &'a Starter,
    working: &'a Upload,
    clone: &'a Path,
    repository: Repository,
    /// The commits still to look at, the latest first, as `git log` has them.
    open: BinaryHeap<(i64, ObjectId)>,
    seen: HashSet<ObjectId>,
    /// Those whose judged files are known to be those of one that was looked at.
    spent: HashSet<ObjectId>,
}

/// Whether the commits are what counts. A time in the roster is that of the working tree, unless one has to be chosen.
pub fn apply(upload: &Upload, request: &Request) -> bool {
    let chooses = matches!(request.config.class.choose, Some(Choose::Best | Choose::OnTime));
    let needs_time = request.config.late.is_some() && (chooses || upload.author.submitted.is_none());
    upload.author.commit.is_some() || (upload.clone.is_some() && (needs_time || request.pins_commits()))
}

/// What counts in place of the `working` tree. A repository that cannot be read leaves its work to the teacher.
pub fn chosen(
    working: Upload,
    request: &Request,
    starter: &Starter,
    is_on_time: &dyn Fn(Moment) -> bool,
) -> Result<Upload> {
    let read = || {
        let clone = working
            .clone
            .as_deref()
            .ok_or_else(|| Fault::Repository("is not there, though the roster has a `commit`".to_owned()))?;
        let (repository, (open, seen, spent)) = (Repository::open(clone)?, Default::default());
        History { request, starter, working: &working, clone, repository, open, seen, spent }.choose(is_on_time)
    };
    match read() {
        Ok(upload) => Ok(upload),
        Err(Fault::Machine(error)) => Err(error),
        Err(Fault::Repository(cause)) => {
            let advice =
                "Clone it again, and check any `commit` in the roster. Without .git, its files are graded as they are.";
            let mut upload = Upload { left_out: Some(format!("the repository {cause}\n{advice}")), ..working };
            upload.author.commit = None;
            Ok(upload)
        }
    }
}

impl History<'_> {
    fn choose(&mut self, is_on_time: &dyn Fn(Moment) -> bool) -> Result<Upload, Fault> {
        if let Some(pin) = &self.working.author.commit {
            let id = ObjectId::parse(pin).ok_or_else(|| Fault::Repository(format!("has no commit `{pin}`")))?;
            let commit = self.repository.commit(&id)?;
            let mut upload = self.attempt_at(commit.clone())?.upload;
            upload.author.commit = Some(commit.id.to_string());
            upload.author.notes.push(format!("the roster pins the commit {pin}"));
            return Ok(upload);
        }
        let Some(head) = self.repository.head()? else {
            let has_work = self.working.files.iter().any(|file| !self.working.untouched.contains(&file.name));
            return if has_work {
                Err(Fault::Repository("has no commit".to_owned()))
            } else {
                Ok(self.working.clone())
            };
        };
        let choose = self.request.config.class.choose;
        let timely = if choose == Some(Choose::OnTime) { self.last_attempt(&head, is_on_time)? } else { None };
        let is_superseded = timely.is_some() && !self.spent.contains(&head.id);
        let last = if timely.is_some() { timely } else { self.last_attempt(&head, &|_| true)? };
        let Version { mut upload, judged, .. } = last.map_or_else(|| self.attempt_at(head.clone()), Ok)?;
        if is_superseded {
            upload.author.notes.push(format!("later commits, up to {}, are after the deadline", head.time));
        }
        while choose == Some(Choose::Best)
            && let Some(earlier) = self.next_attempt(&|_| true)?
        {
            upload.earlier.insert(0, earlier.upload);
        }
        let uncommitted = self.uncommitted(&head, judged)?;
        if !uncommitted.is_empty() {
            upload.left_out = Some(format!(
                "the working tree differs from the last commit in {}\nCommit or restore that, or name the `commit` in the roster.",
                listed(uncommitted.iter().map(paths::readable), 6)
            ));
        }
        Ok(upload)
    }

    fn last_attempt(&mut self, head: &Commit, wanted: &dyn Fn(Moment) -> bool) -> Result<Option<Version>, Fault> {
        (self.open, self.seen, self.spent) = Default::default();
        self.queue(std::slice::from_ref(&head.id))?;
        self.next_attempt(wanted)
    }

    fn queue(&mut self, ids: &[ObjectId]) -> Result<(), Fault> {
        let epoch = Moment { clock: Default::default(), offset: Some(jiff::tz::Offset::UTC) };
        for id in ids.iter().filter(|id| self.seen.insert((*id).clone())) {
            self.open.push((self.repository.commit(id)?.time.seconds_after(epoch), id.clone()));
        }
        Ok(())
    }

    /// The latest of those that are left, among the commits of a `wanted` time.
    fn next_attempt(&mut self, wanted: &dyn Fn(Moment) -> bool) -> Result<Option<Version>, Fault> {
        while let Some((_, id)) = self.open.pop() {
            let commit = self.repository.commit(&id)?;
            self.queue(&commit.parents)?;
            if !self.spent.contains(&id) && wanted(commit.time) {
                let version = self.attempt_at(commit)?;
                if version.is_attempt {
                    return Ok(Some(version));
                }
            }
        }
        Ok(None)
    }

    /// The commit that brought this one's judged files about. Those after it changed none, and are no attempts.
    fn attempt_at(&mut self, commit: Rc<Commit>) -> Result<Version, Fault> {
        let files = self.repository.files(&commit)?;
        let version = self.version(&commit, &files)?;
        let languages = &self.request.config.languages;
        let could_be_built = |name: &Path| is_build_file(name) || languages.all().any(|language| language.uses(name));
        let is_same = |other: &Files| {
            version.is_attempt
                && version.judged.iter().all(|name| other.get(name) == files.get(name))
                && other.keys().all(|name| files.contains_key(name) || !could_be_built(name))
        };
        let mut first = None;
        'back: loop {
            let latest = first.as_ref().map_or(&commit, |(commit, _)| commit).clone();
            self.spent.insert(latest.id.clone());
            for parent in latest.parents.iter().filter(|parent| !self.spent.contains(parent)) {
                let parent = self.repository.commit(parent)?;
                let theirs = self.repository.files(&parent)?;
                if is_same(&theirs) {
                    first = Some((parent, theirs));
                    continue 'back;
                }
            }
            break;
        }
        let Some((first, files)) = first else { return Ok(version) };
        // A file that it lacks may have decided which files are judged.
        let earlier = self.version(&first, &files)?;
        Ok(if earlier.judged == version.judged { earlier } else { version })
    }

    fn version(&mut self, commit: &Commit, files: &Files) -> Result<Version, Fault> {
        let folder = self.request.unpacker.folder_for(self.clone, &commit.id)?;
        let left_out = self.repository.write_out(files, &folder)?;
        let mut upload = gather::in_place_of(self.working, &folder, self.request)?;
        upload.broken.extend(left_out);
        self.starter.mark(&mut upload);
        let name = format!("{} (commit {})", commit.time, commit.id.short());
        upload.history.attempts = upload.files.iter().map(|file| (file.path.clone(), name.clone())).collect();
        upload.history.times.insert(name, commit.time);
        let judged = Student::judged_files(&upload, self.request);
        let (is_attempt, author) = (judged.is_some(), &mut upload.author);
        (author.commit, author.submitted) = is_attempt.then(|| (commit.id.to_string(), commit.time)).unzip();
        (author.late, author.unreadable.submitted) = (None, None);
        // A file in an archive changes with the archive.
        let in_commit = |name: PathBuf| name.ancestors().find(|outer| files.contains_key(*outer)).map(Path::to_owned);
        Ok(Version { upload, judged: judged.into_iter().flatten().filter_map(in_commit).collect(), is_attempt })
    }

    /// The judged files in which the working tree differs from the last commit. A clone without one has none.
    fn uncommitted(&mut self, head: &Commit, mut judged: BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, Fault> {
        let (committed, working) = (self.repository.files(head)?, self.working);
        judged.extend(Student::judged_files(working, self.request).into_iter().flatten());
        let mut differing = Vec::new();
        for name in judged.into_iter().filter(|_| !working.is_empty()) {
            let own = working.files.iter().find(|file| file.name == name).map(|file| &file.path);
            let differs = match (own, committed.get(&name)) {
                (Some(own), _) if !own.starts_with(self.clone) || own.is_dir() => false,
                (Some(own), Some(blob)) => self.repository.content(blob)?.is_some_and(|content| {
                    let is_near = own.metadata().is_ok_and(|about| about.len() <= 2 * content.len() as u64 + 100);
                    !is_near || !std::fs::read(own).is_ok_and(|own| likeness(&own) == likeness(&content))
                }),
                (Some(own), None) => own.ends_with(&name),
                (None, blob) => blob.is_some() && self.clone.join(&name).symlink_metadata().is_err(),
            };
            differing.extend(differs.then_some(name));
        }
        Ok(differing)
    }
}
