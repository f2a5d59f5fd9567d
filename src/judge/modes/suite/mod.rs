//! The build is a suite's. It runs once, and each of its tests is judged from that run.

mod listing;
mod process;
mod progress;
mod protocol;
mod submitted;
mod xml;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

pub use listing::list_tests;
use progress::{Progress, Settled};
use protocol::{End, Ending};
pub use submitted::Hunt;

use crate::files::text;
use crate::judge::ending;
use crate::judge::execute::Detail;
use crate::judge::protocol::Ruling;
use crate::judge::result::{Judged, Trial};
use crate::judge::spec::TestSpec;
use crate::model::{CaseResult, Points, Result, SuiteTest, Verdict};
use crate::sandbox::{Outcome, Runner};

const LONGEST_MESSAGE: usize = 1500;

/// One program's runs of one suite, under one set of limits.
#[derive(Default)]
pub struct SuiteRuns(Mutex<HashMap<Round, Result<Progress>>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Round {
    Whole(usize),
    /// Without the hidden tests, for text that a student may see.
    Public,
}

impl SuiteRuns {
    /// Tests that ask for the same `attempt` share a run.
    pub fn judge(
        &self,
        runner: &mut Runner,
        spec: &TestSpec<'_>,
        test: &SuiteTest,
        attempt: usize,
        detail: Detail,
    ) -> Result<Judged> {
        let settled = self.reach(runner, spec, test, Round::Whole(attempt))?;
        let judged = conclude(spec, test, &settled, detail)?;
        if !settled.is_secret || test.listed().hidden || !test.plan.tests.iter().any(|test| test.hidden) {
            return Ok(judged);
        }
        let CaseResult { verdict, score, cpu_ms, wall_ms, memory_kib, .. } = judged.result;
        let told = match verdict {
            Verdict::Ac => CaseResult::without_run(spec.case.name, verdict, None),
            _ => Some(conclude(spec, test, &self.reach(runner, spec, test, Round::Public)?, detail)?.result)
                .filter(|again| again.verdict == verdict)
                .unwrap_or_else(|| {
                    CaseResult::without_run(
                        spec.case.name,
                        verdict,
                        Some("it ends so only among the hidden tests".into()),
                    )
                }),
        };
        Ok(Judged { result: CaseResult { score, cpu_ms, wall_ms, memory_kib, ..told }, ..judged })
    }

    fn reach(&self, runner: &mut Runner, spec: &TestSpec<'_>, test: &SuiteTest, round: Round) -> Result<Settled> {
        let SuiteTest { plan, place, .. } = test;
        if plan.is_isolated {
            return Progress::new([*place]).reach(runner, spec, plan, *place);
        }
        let mut rounds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tests = (0..plan.tests.len()).filter(|&test| round != Round::Public || !plan.tests[test].hidden);
        let progress = rounds.entry(round).or_insert_with(|| Ok(Progress::new(tests)));
        let settled = progress.as_mut().map_err(|error| error.clone())?.reach(runner, spec, plan, *place);
        settled.inspect_err(|error| *progress = Err(error.clone()))
    }
}

/// Runs one test alone, only to see how the program ends.
pub fn observe(runner: &mut Runner, spec: &TestSpec<'_>, test: &SuiteTest) -> Result<Outcome> {
    let process::Process { told, mut outcome } = process::run(runner, spec, &test.plan, &[&test.listed().name])?;
    // A sanitizer reports as it finds a fault, or at the very end.
    if let Some(report) =
        told.ended.iter().find(|report| outcome.errors.is_empty() && !report.outcome.errors.is_empty())
    {
        outcome.errors = report.outcome.errors.clone();
    }
    Ok(outcome)
}

fn conclude(spec: &TestSpec<'_>, test: &SuiteTest, settled: &Settled, detail: Detail) -> Result<Judged> {
    let (end, outcome) = (&settled.report.end, &settled.report.outcome);
    let mut trial = Trial::of_ending(spec, outcome)?;
    if !trial.passes() {
        return Ok(trial.finish(outcome, detail));
    }
    // What the reference does too is the suite's own doing.
    if let Some(doubt) = end.doubt.as_ref().filter(|_| end.earns() && end.doubt != test.listed().doubt) {
        let message = format!("{} passes, but {}", spec.case.name, text::clip(doubt.as_bytes(), 200));
        return Ok(CaseResult::without_run(spec.case.name, Verdict::Review, Some(message)).into());
    }
    if end.verdict() != Verdict::Ac {
        ending::check_display(|phrase| end.message.contains(phrase))?;
        let score = end.share.map(|share| Points(share.max(0.0) * spec.case.worth.points.0));
        trial.rule(Ruling {
            verdict: end.verdict(),
            score,
            message: Some(message(end)),
            student_message: None,
            next_pass: None,
        });
    }
    Ok(trial.finish(outcome, detail))
}

fn message(end: &End) -> String {
    match (end.message.trim(), end.outcome) {
        ("", Ending::Skipped) => "the test was skipped".to_owned(),
        ("", _) => "the test failed".to_owned(),
        (message, _) => text::clip(message.as_bytes(), LONGEST_MESSAGE),
    }
}
