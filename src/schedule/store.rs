//! Keeps each case's result as it finishes, so that it need not be run again.

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::files::cache::Cache;
use crate::files::journal::Journal;
use crate::judge::Judged;
use crate::model::{Case, CaseResult, Command, Digest, Points, Submission, Verdict};
use crate::toolchain::Runnable;

/// One submission's stored results. The journal's name stands for the program, its toolchain, the sandbox tier and the
/// grader's version; a record's key for the case and the conditions.
pub struct Store(Journal<Record>);

#[derive(Serialize, Deserialize)]
struct Record {
    result: CaseResult,
    /// What the case was worth then. Adding a case changes every share, and must not rerun them all.
    points: Points,
}

impl Store {
    /// `run` always runs afresh, and repeats are asked for to measure again.
    pub fn open(plan: &Plan<'_>, submission: &Submission, program: &Runnable) -> Option<Self> {
        // Equal programs do not share results, or which of them was really run would depend on timing.
        let owner = (submission.author.as_ref().unwrap_or(&submission.name), &plan.problems[submission.problem].name);
        let journal = || plan.preparation.cache.journal(Cache::key(&(program.identity, owner)), plan.preparation.reuse);
        (plan.purpose().command() != Command::Run && plan.repeats == 1).then(|| Self(journal()))
    }

    pub fn get(&self, key: Digest, case: &Case) -> Option<Judged> {
        let Record { result, points } = self.0.get(key)?;
        let score = match result.verdict {
            Verdict::Review => {
                return Some(CaseResult { name: case.name.clone(), cached: true, ..result.clone() }.into());
            }
            Verdict::Ac | Verdict::Pc if *points == case.worth.points => result.score?,
            Verdict::Ac => case.worth.points,
            Verdict::Pc => Points(result.score?.0 / points.0 * case.worth.points.0),
            _ => case.worth.reject_points.unwrap_or_default(),
        };
        Some(Judged::from(CaseResult { name: case.name.clone(), score: Some(score), cached: true, ..result.clone() }))
    }

    /// Neither our own failure nor a time-out that is still to be confirmed is kept.
    pub fn put(&self, key: Digest, case: &Case, judged: &Judged) {
        if judged.result.verdict != Verdict::Je && judged.is_final() {
            self.0.append(key, &Record { result: judged.result.clone(), points: case.worth.points });
        }
    }
}
