//! All that one student handed in, and who they are.

use std::path::PathBuf;

use crate::model::{Author, NamedFile};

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
    /// Tells of an entry that could not be unpacked. Any of the programs may need it.
    pub left_out: Option<String>,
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
    pub fn goes_by(&self, id: &str) -> bool {
        self.author.id == id || self.other_ids.iter().any(|other| other == id)
    }
}
