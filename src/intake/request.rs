//! What the intake is given.

use std::path::Path;

use super::roster::Roster;
use crate::discover::{Config, Discovery};
use crate::files::archive::Unpacker;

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
