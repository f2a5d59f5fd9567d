//! What a single case has beyond an input and an answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{AnswerNames, AnswerSource, Comparison, NamedFile, Points, Recipe, ScoreFiles, SuiteTest};

#[derive(Clone, Debug, Default)]
pub struct Particulars {
    /// What a student is told that it is about, whether or not it is public.
    pub label: Option<String>,
    /// Where they are stated. Other cases share what is left.
    pub points: Option<Points>,
    /// For the judged program.
    pub arguments: Vec<String>,
    /// Placed in the judged program's working folder.
    pub files: Vec<NamedFile>,
    pub status: WantedStatus,
    /// In a dialogue, the program has to ask again after the last line.
    pub waits: bool,
    /// What standard error has to contain. The empty text means that it has to be empty.
    pub stderr: Option<String>,
    /// The value of its call, as a literal.
    pub returns: Option<String>,
    /// The files that the program has to write, each with the file that it has to agree with.
    pub written: Vec<NamedFile>,
    /// Where its answer belongs, for a case that only the settings declare.
    pub answer_place: Option<PathBuf>,
    /// Where answers are handed in, in place of a program.
    pub answer_names: AnswerNames,
    /// It is this test of a suite, and has neither an input nor an answer.
    pub test: Option<SuiteTest>,
    /// In place of the problem's.
    pub comparison: Option<Comparison>,
    /// For the checkers and the interactor.
    pub tool_arguments: Vec<String>,
    /// The index of the one checker that judges it, where not all do.
    pub only_checker: Option<usize>,
    /// In place of the protocol's.
    pub score_files: Option<ScoreFiles>,
    /// By validator name. The entry for `None` serves the validators that have none of their own.
    pub validator_arguments: BTreeMap<Option<String>, Vec<String>>,
    /// With this, `Case::input` is only where the input would have been.
    pub recipe: Option<Recipe>,
    pub answer_source: AnswerSource,
}

/// How a program has to exit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum WantedStatus {
    /// With 0. Any other status is a crash.
    #[default]
    Success,
    /// With this other status. A different one is a wrong answer.
    Failure(u8),
    Any,
}
