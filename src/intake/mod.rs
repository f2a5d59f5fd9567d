//! From a class's work, as it was downloaded or collected, to submissions.

mod download;
mod enrol;
mod file_kind;
mod folder;
mod gather;
mod item;
mod lms;
mod roster;
mod select;
mod sheet;

use std::path::{Path, PathBuf};

pub use roster::{Roster, RosterKind};

use crate::discover::{Config, Discovery};
use crate::files::archive::Unpacker;
use crate::files::paths;
use crate::model::{Author, Error, NamedFile, Result, Submission, Unmatched, listed};

/// All that one student handed in.
#[derive(Clone, Default)]
pub struct Upload {
    /// The id is the download's own until the roster gives another.
    pub author: Author,
    pub id_kind: IdKind,
    /// What else the student is known by, such as an email address or a student number.
    pub other_ids: Vec<String>,
    /// What the files' names are relative to, as a path below the class.
    pub base: PathBuf,
    pub files: Vec<NamedFile>,
    /// What could not be read, by name, and why.
    pub broken: Vec<(PathBuf, String)>,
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

#[derive(Default)]
pub struct Class {
    pub authors: Vec<Author>,
    /// One for each student and problem.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

pub struct Request<'a> {
    /// A folder or an archive.
    pub class: &'a Path,
    pub roster: Option<&'a Roster>,
    /// The command's other files, which may lie among the students'.
    pub own_files: &'a [&'a Path],
    pub discovery: &'a Discovery,
    pub config: &'a Config,
    pub unpacker: &'a Unpacker,
}

pub fn take_in(request: &Request) -> Result<Class> {
    let &Request { class, roster, discovery, config, .. } = request;
    let download = download::open(request)?;
    let mut taken = Class::default();
    let strays: Vec<String> = download.strays.iter().map(|stray| paths::file_name(stray)).collect();
    if !strays.is_empty() {
        taken.warnings.push(format!(
            "the download does not tell whose these are, so they are not graded: {}",
            listed(&strays, 6)
        ));
    }
    let reason = "the download does not tell whose it is";
    taken.unmatched.extend(strays.into_iter().map(|file| Unmatched { author: None, file, reason: reason.to_owned() }));
    let (mut uploads, history) = gather::uploads(download, request)?;
    if uploads.is_empty() {
        return Err(Error::at(class, "holds no students' work")
            .fix("give a folder with one subfolder, or one file, for each student"));
    }
    if let Some(roster) = roster {
        uploads = enrol::enrol(uploads, roster, &mut taken.warnings);
    }
    for choice in &config.overrides {
        discovery.matcher.named(&choice.problem).map_err(|error| error.within("[[override]]"))?;
        if !uploads.iter().any(|upload| upload.goes_by(&choice.student)) {
            taken
                .warnings
                .push(format!("an [[override]] names the student {}, who is not in this class", choice.student));
        }
    }
    for upload in &uploads {
        select::Selection::new(upload, request, &history).add_to(&mut taken);
    }
    Ok(taken)
}

impl Upload {
    pub fn goes_by(&self, id: &str) -> bool {
        self.author.id == id || self.other_ids.iter().any(|other| other == id)
    }
}
