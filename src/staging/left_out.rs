//! Why a file that was handed in is no part of a program.

use super::folders::{files_in, without_stale};
use super::provided::{Provided, is_unit_test};
use super::solutions::is_submitted;
use crate::files::{paths, text};
use crate::language::Staging;
use crate::model::{Assembly, NamedFile, Neighbours, Program};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Omission {
    CopyOfProvided,
    NotInSubmit,
    MadeByBuild,
    OtherKind,
    Test,
    OtherProgram,
    Unneeded,
}

/// Of a source that is named on the command line, the files beside it are not listed, since they may be any work.
pub fn left_out(program: &Program, assembly: &Assembly, staging: &Staging) -> Vec<(NamedFile, Omission)> {
    let mut files = match &program.neighbours {
        Neighbours::Only(files) => files.clone(),
        Neighbours::Nearby if program.path.is_dir() => files_in(&program.path, &assembly.private).unwrap_or_default(),
        Neighbours::Nearby => Vec::new(),
    };
    files.retain(|file| staging.own().all(|(_, origin)| origin.path != paths::relative(&file.path)));
    files.sort();
    let (language, fresh) = (&staging.language, without_stale(&files));
    let provided = Provided::read(assembly, language);
    let why = |file: &NamedFile| {
        let source = || text::read(&file.path).unwrap_or_default();
        match () {
            () if provided.original_of(&file.name).is_some() => Omission::CopyOfProvided,
            () if !assembly.submit.is_empty() && !is_submitted(&assembly.submit, &file.name) => Omission::NotInSubmit,
            () if !fresh.contains(file) => Omission::MadeByBuild,
            () if !language.uses(&file.name) => Omission::OtherKind,
            () if is_unit_test(&file.name) || language.rules().needs_framework(&file.name, &source()) => Omission::Test,
            () if language.starts(&source()) == Some(true) || provided.bars(file, language) => Omission::OtherProgram,
            () => Omission::Unneeded,
        }
    };
    files.iter().map(|file| (file.clone(), why(file))).collect()
}
