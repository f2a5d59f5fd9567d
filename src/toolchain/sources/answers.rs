//! The files of answers that stand in for a program.

use std::borrow::Cow;

use super::Sources;
use super::folders::files_in;
use crate::files::{paths, text};
use crate::model::{AnswerNames, Content, Digest, NamedFile, Neighbours, Program, ProgramKind, Result, SourceFile};
use crate::toolchain::{Language, Languages};

impl Sources<'_> {
    /// Nothing if it is a program after all, such as the one that a problem's author made the answers with.
    pub(super) fn of_answers(program: &Program, languages: &Languages) -> Result<Option<Self>> {
        let mut files = match &program.neighbours {
            Neighbours::Only(files) => files.clone(),
            Neighbours::Nearby if program.path.is_dir() => files_in(&program.path, &[])?,
            Neighbours::Nearby => vec![NamedFile::plain(&program.path)],
        };
        files.retain(|file| AnswerNames::could_be_one(&file.name));
        if files.is_empty() {
            return Ok(None);
        }
        let origin = |file: &NamedFile| {
            let (name, path) = (paths::readable(&file.name), paths::relative(&file.path));
            Ok(SourceFile { name, path, hash: text::hash_of(&file.path, Content::Bytes)?, own: true })
        };
        let origins: Vec<SourceFile> = files.iter().map(origin).collect::<Result<_>>()?;
        let digest = Digest::of_value(&Vec::from_iter(origins.iter().map(|file| (&file.name, file.hash))));
        let language = Language { id: "answers".into(), ..languages.get(&"executable".into())?.clone() };
        Ok(Some(Self {
            origins,
            kind: ProgramKind::Answers,
            working_files: files,
            own_digest: Some(digest),
            ..Self::empty(Cow::Owned(language))
        }))
    }
}
