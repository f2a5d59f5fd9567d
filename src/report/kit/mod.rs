//! What students may have of the problems, as a workspace of its own.
//!
//! It is written from the problems as they were understood, and nothing of the teacher's is copied unless it is named
//! here. So no comment, glob or stray file can carry anything hidden into it.

mod contents;
mod problem;
mod rules;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::contents::{Kit, Source};
use super::view::{AssignmentView, StudentView};
use crate::model::Result;

/// Whether a folder is a kit, by the note that it has for students.
pub fn is_one(folder: &std::path::Path) -> bool {
    let note = crate::files::text::read(&folder.join(contents::NOTE_NAME));
    note.is_ok_and(|note| note.lines().next() == contents::README.lines().next())
}

/// The files of a kit, by their names in it.
pub fn files(assignment: &StudentView<AssignmentView<'_>>) -> Result<BTreeMap<PathBuf, Source>> {
    let mut kit = Kit::new(&assignment.languages)?;
    assignment.problems.iter().try_for_each(|problem| kit.add(problem))?;
    Ok(kit.finish())
}
