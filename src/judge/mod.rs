//! One program on one case to a result, and results to a score.

mod ending;
mod execute;
pub mod expectation;
mod hints;
mod interaction;
mod judges;
mod protocol;
mod repeat;
mod scheme;
mod skipping;
pub mod tools;
mod transcript;
mod trial;

use std::path::Path;
use std::sync::Arc;

pub use execute::Task;
pub use judges::{BuiltTool, Judges};
pub use repeat::judge_repeatedly;
pub use scheme::Scheme;
pub use skipping::{Skipper, Skipping};
pub use trial::{judge, produce};

use crate::compare::Comparator;
use crate::model::{CaseName, CaseResult, Content, Digest, Error, Size, Verdict};
use crate::sandbox::{Runner, Sandbox};

/// What one worker judges with.
pub struct Worker {
    pub runner: Runner,
    /// For a checker or an interactor. Having its own is why an interactive run never waits on the pool.
    second: Runner,
    comparator: Comparator,
}

impl Worker {
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self { runner: Runner::new(sandbox), second: Runner::new(sandbox), comparator: Comparator::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub path: &'a Path,
    pub content: Content,
    pub size: Size,
}

impl Answer<'_> {
    /// For an interactor that needs none.
    pub fn empty() -> Self {
        Self { path: Path::new("/dev/null"), content: Content::Bytes, size: Size(0) }
    }
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub result: CaseResult,
    /// The failure may not be its own, so it is run again alone: it finished a little over the time limit, or it was
    /// killed by a signal that usually comes from outside.
    pub doubtful: bool,
    /// If the task asked for its hash.
    whole_output: Option<Digest>,
}

impl From<CaseResult> for Judged {
    fn from(result: CaseResult) -> Self {
        Self { result, doubtful: false, whole_output: None }
    }
}

impl Judged {
    /// Whether the result stands, or has yet to be confirmed by a run alone.
    pub fn is_final(&self) -> bool {
        !self.doubtful || self.result.retimed
    }

    /// The grader's own failure.
    pub fn error(case: &CaseName, error: &Error) -> Self {
        CaseResult::without_run(case, Verdict::Je, Some(error.one_line())).into()
    }
}
