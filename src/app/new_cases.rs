//! Stores inputs that a search has found, with their answers.

use std::path::Path;

use crate::files::{atomic, paths, text};
use crate::model::{Digest, Error, Problem, Result};
use crate::report::style;

pub fn check_addable(problem: &Problem) -> Result<()> {
    if problem.is_read_only() || !problem.cases.iter().all(|case| paths::extension(&case.input) == "in") {
        return Err(Error::at(&problem.origin.folder, "is not in ojgrade's own layout, so no case can be added to it")
            .fix("use --save"));
    }
    Ok(())
}

pub fn write(input: &[u8], answer: &[u8], stem: &Path) -> Result<()> {
    let (input_file, answer_file) = (stem.with_added_extension("in"), stem.with_added_extension("out"));
    atomic::write(&answer_file, answer).and_then(|()| atomic::write(&input_file, input))?;
    style::note(format!("wrote {} and its answer", paths::relative(&input_file)));
    Ok(())
}

/// Where groups are declared every case needs one, and the last is the most general.
pub fn add(input: &[u8], answer: &[u8], problem: &Problem) -> Result<()> {
    let (hash, mut cases) = (Digest::of(input), problem.cases.iter().chain(&problem.set_aside));
    if let Some(twin) =
        cases.find(|case| text::hash_of(&case.input, problem.contents.inputs).is_ok_and(|own| own == hash))
    {
        style::note(format!("it is already the case {}", twin.name));
        return Ok(());
    }
    let folder = problem.origin.folder.join(problem.groups.last().map_or("stress", |group| &group.name));
    write(input, answer, &folder.join(format!("found-{}", &hash.to_string()[..8])))
}
