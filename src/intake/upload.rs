//! All that one student handed in, and who they are.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use crate::model::{Author, Moment, NamedFile};

#[derive(Clone, Default)]
pub struct Upload {
    /// The id is the download's own until the roster gives another.
    pub author: Author,
    pub id_kind: IdKind,
    /// What else the student is known by, such as an email address or a student number.
    pub other_ids: Vec<String>,
    /// The parts of its name in the download that may be a group's name, the likeliest first.
    pub group_names: Vec<String>,
    /// What the files' names are relative to, as a path below the class.
    pub base: PathBuf,
    pub files: Vec<NamedFile>,
    /// What could not be read, by name, and why.
    pub broken: Vec<(PathBuf, String)>,
    /// Tells of an entry that could not be unpacked. Any of the programs may need it.
    pub left_out: Option<String>,
    /// Why a student without files may have handed in all the same.
    pub doubt: Option<String>,
    /// The folder, if it is a git clone.
    pub clone: Option<PathBuf>,
    /// Why these files may not be the work that counts. No choice among them settles that.
    pub withheld: Option<String>,
    /// The commit that the roster names.
    pub pin: Option<String>,
    /// The names of the files that are as the starter has them.
    pub untouched: HashSet<PathBuf>,
    pub history: History,
    /// The work as it stood after each attempt but the latest, oldest first. Only where `choose` needs it.
    pub earlier: Vec<Upload>,
}

/// How a student's files came to be, by their paths.
#[derive(Clone, Default)]
pub struct History {
    /// The name of the later file that took its place.
    pub superseded: HashMap<PathBuf, PathBuf>,
    /// When it was handed in, where the download tells.
    pub attempts: HashMap<PathBuf, String>,
    /// The time of each of those attempts.
    pub times: BTreeMap<String, Moment>,
}

/// What sort of id a download gives, which tells the roster's columns that it may be looked for in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdKind {
    /// A name that somebody chose for a folder or a file. It may hold an id or a student's name among other words.
    #[default]
    Chosen,
    /// A user name, a student number or an email address.
    Known,
    /// Canvas's own number for the user. The name beside it is run together, as in `doejane`.
    Canvas,
    /// Moodle's participant number, which only that assignment's worksheet knows.
    Moodle,
    /// A number that no roster holds, so that only the name can be matched.
    Opaque,
}

impl Upload {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.broken.is_empty()
    }

    /// Makes a group's work this member's, with its time and lateness.
    pub fn take_over_shared(&mut self, mut work: Upload) {
        work.other_ids.clear();
        work.author.moodle_number = None;
        (work.author.id, work.author.name) = (self.author.id.clone(), None);
        self.take_over(work);
    }

    /// Makes `work` this student's. Two uploads of one student are kept apart by their folders.
    pub fn take_over(&mut self, mut work: Upload) {
        let (mine, theirs) = (&mut self.author, std::mem::take(&mut work.author));
        (mine.name, mine.late) = (mine.name.take().or(theirs.name), theirs.late.or(mine.late));
        mine.moodle_number = mine.moodle_number.or(theirs.moodle_number);
        mine.submitted = theirs.submitted.or(mine.submitted);
        mine.unreadable.submitted = mine.unreadable.submitted.take().or(theirs.unreadable.submitted);
        mine.notes.extend(theirs.notes);
        work.other_ids.extend(std::mem::take(&mut self.other_ids).into_iter().chain([theirs.id]));
        if !self.is_empty() {
            for upload in [&mut *self, &mut work] {
                let base = std::mem::take(&mut upload.base);
                let names = upload
                    .files
                    .iter_mut()
                    .map(|file| &mut file.name)
                    .chain(upload.broken.iter_mut().map(|(name, _)| name));
                names.for_each(|name| *name = base.join(&name));
            }
            work.clone = None;
            work.history.superseded.extend(self.history.superseded.drain());
            work.history.attempts.extend(self.history.attempts.drain());
            work.history.times.append(&mut self.history.times);
            work.earlier.append(&mut self.earlier);
            work.files.append(&mut self.files);
            work.broken.append(&mut self.broken);
            work.left_out = work.left_out.or(self.left_out.take());
        }
        *self = Upload { author: std::mem::take(&mut self.author), pin: self.pin.take(), ..work };
    }

    /// The work as it stood after the last attempt that was on time, or else after the last of all.
    pub fn on_time(mut self, is_on_time: &dyn Fn(Moment) -> bool) -> Self {
        let earlier = std::mem::take(&mut self.earlier);
        let timely = earlier.into_iter().rfind(|attempt| attempt.author.submitted.is_some_and(is_on_time));
        match (timely, self.author.submitted) {
            (Some(timely), Some(last)) if !is_on_time(last) => {
                self.author.notes.push(format!("later attempts, up to {last}, are after the deadline"));
                (self.author.submitted, self.author.late) = (timely.author.submitted, None);
                Self { author: self.author, other_ids: self.other_ids, ..timely }
            }
            _ => self,
        }
    }

    pub fn goes_by(&self, id: &str) -> bool {
        self.author.id == id || self.other_ids.iter().any(|other| other == id)
    }
}
