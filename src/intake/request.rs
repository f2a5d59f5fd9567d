//! What the intake is given, and what it makes of it.

use std::path::Path;

use super::roster::Roster;
use crate::discover::{Config, Discovery};
use crate::files::archive::Unpacker;
use crate::model::{Author, Submission, Unmatched};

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

#[derive(Default)]
pub struct Class {
    pub authors: Vec<Author>,
    /// One for each student and problem.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}
