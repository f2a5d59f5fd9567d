//! Gives each run an empty scratch folder and its own program's folder.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::landlock;
use super::namespaces::{Root, SCRATCH_FOLDER};
use super::step::Step;
use crate::model::Size;
use crate::sandbox::protocol::Spawn;
use crate::sandbox::view::View;

pub struct Workplace {
    ground: Ground,
    scratch: Option<WorkFolder>,
    program: Option<OsString>,
    /// Landlock's rules for the present scratch and program folders.
    rules: Option<OwnedFd>,
    /// The rules let the last run open its named pipes.
    had_fifos: bool,
}

enum Ground {
    Mounted(Root),
    /// Scratch folders are numbered folders in `home`. With `readable`, runs are kept to them by Landlock.
    Below {
        home: PathBuf,
        made: u64,
        readable: Option<Vec<PathBuf>>,
    },
}

struct WorkFolder {
    path: PathBuf,
    handle: fs::File,
    size: Size,
    state: State,
    /// What [`fingerprint`] gave when it was new.
    pristine: Fingerprint,
}

#[derive(PartialEq)]
enum State {
    Clean,
    /// The grader has placed files for the next run.
    Reserved,
    Used,
}

/// Where one run takes place.
pub struct Place<'a> {
    pub scratch: &'a Path,
    pub rules: Option<BorrowedFd<'a>>,
}

impl Workplace {
    pub fn mounted(root: Root) -> Self {
        Self { ground: Ground::Mounted(root), scratch: None, program: None, rules: None, had_fifos: false }
    }

    pub fn below(home: &Path, view: Option<&View>) -> io::Result<Self> {
        view.map(|_| landlock::version()).transpose().step("use Landlock")?;
        let ground = Ground::Below { home: home.to_owned(), made: 0, readable: view.map(landlock::readable) };
        Ok(Self { ground, scratch: None, program: None, rules: None, had_fifos: false })
    }

    pub fn reserve_scratch(&mut self, size: Size) -> io::Result<BorrowedFd<'_>> {
        let scratch = self.take_scratch(|scratch| scratch.state == State::Clean && scratch.size == size, size)?;
        Ok(self.scratch.insert(WorkFolder { state: State::Reserved, ..scratch }).handle.as_fd())
    }

    pub fn prepare(&mut self, order: &Spawn, fifos: &[OwnedFd]) -> io::Result<Place<'_>> {
        let size = order.bounds.scratch;
        let scratch = self.take_scratch(|scratch| scratch.state != State::Used && scratch.size == size, size)?;
        let scratch = self.scratch.insert(scratch);
        let folder = order.folder.as_deref().map(Path::new);
        if self.program != order.folder {
            if let Ground::Mounted(root) = &self.ground {
                root.set_program(folder)?;
            }
            self.program.clone_from(&order.folder);
            self.rules = None;
        }
        if std::mem::replace(&mut self.had_fifos, !fifos.is_empty()) || !fifos.is_empty() {
            self.rules = None;
        }
        if let (Ground::Below { readable: Some(readable), .. }, None) = (&self.ground, &self.rules) {
            self.rules = Some(landlock::ruleset(readable, folder, &scratch.path, fifos).step("use Landlock")?);
        }
        Ok(Place { scratch: &scratch.path, rules: self.rules.as_ref().map(AsFd::as_fd) })
    }

    /// A place with no program in it, and whose rules leave room for those of every later run.
    pub fn for_fork_server<T>(
        &mut self,
        order: &Spawn,
        start: impl FnOnce(&Place<'_>) -> io::Result<T>,
    ) -> io::Result<T> {
        let scratch = self.take_scratch(|_| false, order.bounds.scratch)?;
        let scratch = &self.scratch.insert(WorkFolder { state: State::Used, ..scratch }).path;
        let rules = match &self.ground {
            Ground::Below { readable: Some(readable), home, .. } => {
                Some(landlock::ruleset(readable, order.folder.as_deref().map(Path::new), home, &[])?)
            }
            _ => None,
        };
        start(&Place { scratch, rules: rules.as_ref().map(AsFd::as_fd) })
    }

    /// Notes whether the run touched its scratch folder, and tells whether it filled it.
    pub fn is_full_after_run(&mut self) -> bool {
        let Some(scratch) = &mut self.scratch else { return false };
        let mounted = matches!(self.ground, Ground::Mounted(_));
        // A tmpfs folder's size counts its entries. Elsewhere they have to be listed.
        let empty = || mounted || fs::read_dir(&scratch.path).is_ok_and(|mut entries| entries.next().is_none());
        let untouched = scratch.state == State::Clean
            && fingerprint(&scratch.handle).is_ok_and(|now| now == scratch.pristine)
            && empty();
        scratch.state = if untouched { State::Clean } else { State::Used };
        let full =
            || rustix::fs::fstatvfs(&scratch.handle).is_ok_and(|space| space.f_bavail == 0 || space.f_favail == 0);
        !untouched && mounted && full()
    }

    /// The present scratch folder if it is `usable`, else a new one.
    fn take_scratch(&mut self, usable: impl Fn(&WorkFolder) -> bool, size: Size) -> io::Result<WorkFolder> {
        let old = match self.scratch.take() {
            Some(scratch) if usable(&scratch) => return Ok(scratch),
            old => old.map(|scratch| scratch.path),
        };
        self.rules = None;
        let path = match &mut self.ground {
            Ground::Mounted(root) => root.renew_scratch(size).map(|()| PathBuf::from(SCRATCH_FOLDER))?,
            Ground::Below { home, made, .. } => {
                // What cannot be removed from under the filter is out of the next run's reach, and goes with the home.
                old.inspect(|old| remove(old));
                *made += 1;
                let path = home.join(made.to_string());
                fs::create_dir(&path).step(format_args!("make {}", path.display()))?;
                path
            }
        };
        let handle = fs::File::open(&path)?;
        // Any change to the entries now shows, however coarse the clock. The partial tier's filter forbids this.
        handle.set_modified(SystemTime::UNIX_EPOCH).ok();
        Ok(WorkFolder { pristine: fingerprint(&handle)?, path, handle, size, state: State::Clean })
    }
}

type Fingerprint = (u32, u64, [i64; 4]);

fn fingerprint(folder: &fs::File) -> io::Result<Fingerprint> {
    let facts = folder.metadata()?;
    Ok((facts.mode(), facts.size(), [facts.mtime(), facts.mtime_nsec(), facts.ctime(), facts.ctime_nsec()]))
}

pub fn make_home(temporary: &Path) -> io::Result<PathBuf> {
    let home = tempfile::Builder::new()
        .prefix("ojgrade-run-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(temporary);
    Ok(home.step(format_args!("make a folder in {} (set TMPDIR to choose another)", temporary.display()))?.keep())
}

/// Removes a folder, even if a program has locked parts of it.
pub fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut locked = vec![folder.to_owned()];
    while let Some(next) = locked.pop() {
        fs::set_permissions(&next, Permissions::from_mode(0o700)).ok();
        let entries = fs::read_dir(next).into_iter().flatten().flatten();
        locked.extend(
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
        );
    }
    fs::remove_dir_all(folder).ok();
}
