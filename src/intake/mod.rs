//! From a class's work, as it was downloaded or collected, to submissions.

mod enrol;
mod folder;
mod roster;
mod select;
mod sheet;

use std::path::{Path, PathBuf};

pub use roster::{Roster, RosterKind};

use crate::discover::{Config, Discovery};
use crate::files::archive::Unpacker;
use crate::model::{Author, Error, NamedFile, Result, Submission, Unmatched};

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

pub fn take_in(
    class: &Path,
    roster: Option<&Roster>,
    discovery: &Discovery,
    config: &Config,
    _unpacker: &Unpacker,
) -> Result<Class> {
    let mut uploads = folder::uploads(class, discovery, config)?;
    if uploads.is_empty() {
        return Err(Error::at(class, "holds no students' work")
            .fix("give a folder with one subfolder, or one file, for each student"));
    }
    let mut taken = Class::default();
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
        taken.authors.push(upload.author.clone());
        select::Selection::new(upload, class, discovery, config).add_to(&mut taken);
    }
    Ok(taken)
}

impl Upload {
    pub fn goes_by(&self, id: &str) -> bool {
        self.author.id == id || self.other_ids.iter().any(|other| other == id)
    }
}
