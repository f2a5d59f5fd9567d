//! Library Checker's problems, once its own script has generated their tests.

use std::path::Path;

use super::folder::ProblemFolder;
use super::plain;
use crate::files::text;
use crate::model::{Error, Problem, Result};

pub fn is_marker(file: &Path) -> bool {
    file.ends_with("info.toml") && text::read(file).is_ok_and(|info| info.contains("[[tests]]"))
}

pub fn load(source: &mut ProblemFolder<'_>, problem: &mut Problem) -> Result<()> {
    let folders = ["in", "out"].map(|name| source.folder.join(name));
    source.files.retain(|file| folders.iter().any(|folder| file.starts_with(folder)));
    plain::load(source, problem)?;
    if problem.cases.is_empty() || problem.cases.iter().any(|case| case.answer.is_none()) {
        return Err(Error::at(source.folder, "is a Library Checker problem whose tests are not generated")
            .fix("run that repository's generate.py on it first"));
    }
    if !source.folder.join("problem.toml").exists() {
        source.warnings.push(format!(
            "{}: Library Checker's checker and time limit are not read; state them in a problem.toml there",
            source.folder.display()
        ));
    }
    Ok(())
}
