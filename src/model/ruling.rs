//! What the teacher's marks put in place of ojgrade's own findings. Those are kept, so that a mark can be taken back.

use serde::{Deserialize, Serialize};

use super::{CaseName, CheckResult, GroupResult, Points, Verdict};

/// What the marks change in one submission, beyond its manual checks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ruling {
    /// From `set_score`.
    pub score: Option<ScoreMark>,
    /// From `case_name`.
    pub cases: Vec<CaseMark>,
    /// The marks give a score to all that a `JE` or a `REVIEW` left open.
    pub settles: bool,
    /// A mark on a case makes cases count that were skipped, so there is no score until those have run.
    pub needs_all_cases: bool,
    pub without_marks: Findings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ScoreMark {
    /// Null for `missing`: the work counts as not handed in.
    pub points: Option<Points>,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseMark {
    pub name: CaseName,
    /// Null where the row has only a comment.
    pub points: Option<Points>,
    pub comment: Option<String>,
    /// What the run earned.
    pub without_marks: Option<Points>,
}

/// A submission's fields of these names, as ojgrade judged it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Findings {
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub cases_score: Option<Points>,
    pub message: Option<String>,
    pub groups: Vec<GroupResult>,
    pub checks: Vec<CheckResult>,
}
