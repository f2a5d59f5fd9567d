//! The cases that `run --watch` tries first.

use std::collections::BTreeSet;

use super::workspace::Workspace;
use crate::analyse::Standing;
use crate::model::{CaseName, Result, Results, counted};
use crate::report::style;
use crate::report::terminal::{self, Detail};

/// The cases that failed last time, by problem and name.
#[derive(Default)]
pub struct Failures(BTreeSet<(String, CaseName)>);

impl Failures {
    fn of(results: &Results) -> Self {
        let failed = results.submissions.iter().flat_map(|submission| {
            let cases = submission.cases.iter().filter(|case| case.verdict.is_failure());
            cases.map(|case| (submission.problem.clone(), case.name.clone()))
        });
        Self(failed.collect())
    }

    /// A program that did not compile has mended nothing, so its failures are kept.
    pub fn update(&mut self, results: &Results) {
        let now = Self::of(results);
        if !now.0.is_empty() || Standing::of(results) == Standing::Yes {
            *self = now;
        }
    }

    /// Judges only these cases and shows them on standard error. The whole run that follows takes no verdict from it.
    pub fn preview(&self, workspace: &mut Workspace, judge: impl FnOnce(&Workspace) -> Result<Results>) {
        if self.0.is_empty() {
            return;
        }
        let whole = (workspace.discovery.problems.clone(), workspace.filtered);
        for problem in &mut workspace.discovery.problems {
            let name = problem.name.clone();
            problem.keep_cases(|case| self.0.contains(&(name.clone(), case.name.clone())));
        }
        workspace.filtered = true;
        let results = judge(workspace);
        (workspace.discovery.problems, workspace.filtered) = whole;
        // What cannot be judged at all is left to the whole run to tell.
        let Some(results) = results.ok().filter(|results| results.complete) else { return };
        let failing = Self::of(&results).0.len();
        if failing > 0 {
            terminal::write(&results, &[], Detail::Brief, None, &mut anstream::stderr()).ok();
            style::note(format!("{} still failing; now every case", counted(failing, "case")));
        } else if Standing::of(&results) == Standing::Yes {
            style::note("the last failures pass; now every case");
        }
    }
}
