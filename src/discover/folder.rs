//! What a layout is given to read.

use std::path::{Path, PathBuf};

use crate::files::archive::Unpacker;
use crate::language::Languages;

/// The folder that a layout reads.
pub struct ProblemFolder<'a> {
    pub folder: &'a Path,
    /// Every file below it that is not litter.
    pub files: Vec<PathBuf>,
    /// Answers that need no input beside them, because the settings declare their cases.
    pub declared_answers: Vec<PathBuf>,
    pub languages: &'a Languages,
    pub warnings: &'a mut Vec<String>,
    pub unpacker: &'a Unpacker,
}
