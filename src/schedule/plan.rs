//! What is to be judged, and what is told of it meanwhile.

use std::sync::Arc;

use crate::judge::Detail;
use crate::model::{Explaining, Problem, Purpose, Shard, Submission, SubmissionResult};
use crate::prepare::Preparation;
use crate::sandbox::Sandbox;

/// What to judge, and how.
pub struct Plan<'a> {
    pub problems: &'a [Problem],
    pub submissions: &'a [Submission],
    pub preparation: Preparation<'a>,
    pub sandbox: &'a Arc<Sandbox>,
    pub jobs: usize,
    pub coverage: Coverage,
    pub on_failure: OnFailure,
    pub explaining: Explaining,
    pub detail: Detail,
    /// How often each case is run.
    pub repeats: usize,
    pub shard: Option<Shard>,
}

/// Which of a problem's cases are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Those that can still change the score.
    Decisive,
    Every,
    /// Only some were asked for, so there are no scores.
    Selected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    GoOn,
    Stop,
}

impl Plan<'_> {
    pub(super) fn purpose(&self) -> Purpose {
        self.preparation.purpose
    }

    pub(super) fn is_filtered(&self) -> bool {
        self.coverage == Coverage::Selected
    }
}

pub enum Event<'a> {
    /// So many of all the runs are behind us.
    Progress {
        done: usize,
        total: usize,
    },
    Finished(&'a SubmissionResult),
}

pub type Listener<'a> = &'a (dyn Fn(Event<'_>) + Sync);
