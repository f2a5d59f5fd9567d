//! Has the reference tell a suite's tests, and whether they can share a process.

use super::process::{self, Process, Report};
use super::progress::Progress;
use super::protocol::{End, Ending, is_within};
use crate::judge::spec::TestSpec;
use crate::judge::{ending, protocol};
use crate::model::{Error, Listed, ListedTest, Result, TestPlan, Took, Verdict};
use crate::sandbox::Runner;

/// The build of `spec` is the reference's, and `unknown` is the plan of the case that stands for the tests.
pub fn list_tests(runner: &mut Runner, spec: &TestSpec<'_>, unknown: &TestPlan) -> Result<Listed> {
    let Process { told, outcome } = process::run(runner, spec, unknown, &[])?;
    let place = told.open.as_ref().map(|test| format!(" in {}", test.name.name)).unwrap_or_default();
    if let Some((verdict, how)) = ending::failure(spec, &outcome)? {
        return Err(protocol::failure(&format!("it gets {verdict} on the reference{place} ({how})"), &outcome));
    }
    if !told.is_done {
        return Err(protocol::failure(&format!("it ended{place} without a whole report on the reference"), &outcome));
    }
    let has_tests = |class: &str| told.ended.iter().any(|report| is_within(&report.test.name, class));
    if let Some((_, end)) = told.faults.iter().find(|(class, end)| end.outcome != Ending::Skipped && !has_tests(class))
    {
        return Err(Error::new(format!("it does not load on the reference: {}", end.message)));
    }
    let listed = |Report { test, end, outcome }: Report| {
        let took = Took { cpu: outcome.usage.cpu.into(), wall: outcome.usage.wall.into() };
        let took = (end.verdict() == Verdict::Ac).then_some(took);
        let shared = told.faults.iter().find(|(class, _)| is_within(&test.name, class)).map(|(_, end)| end);
        ListedTest { failure: failure(&end).or(shared.and_then(failure)), doubt: end.doubt, took, ..test }
    };
    let tests = told.ended.iter().filter(|report| report.end.outcome != Ending::Skipped).cloned().map(listed);
    let mut plan = TestPlan { tests: tests.collect(), ..unknown.clone() };
    if plan.tests.is_empty() {
        return Err(protocol::failure("it has no tests on the reference", &outcome));
    }
    let mut alone = |test: usize| -> Result<_> {
        let apart = TestPlan { is_isolated: true, ..plan.clone() };
        Ok(failure(&Progress::new([test]).reach(runner, spec, &apart, test)?.report.end))
    };
    let failing = Vec::from_iter((0..plan.tests.len()).filter(|&test| plan.tests[test].failure.is_some()));
    let still: Vec<_> = failing.iter().map(|&test| alone(test)).collect::<Result<_>>()?;
    let still = still.iter().flatten().count();
    if still < failing.len() {
        let failures: Vec<_> = (0..plan.tests.len()).map(alone).collect::<Result<_>>()?;
        if plan.is_isolated || failures.iter().flatten().count() < failing.len() {
            plan.tests.iter_mut().zip(failures).for_each(|(test, failure)| test.failure = failure);
            plan.is_isolated = true;
        }
    }
    Ok(Listed { tests: plan.tests, is_isolated: plan.is_isolated })
}

/// A test that gives its own score has not failed by giving less than all.
fn failure(end: &End) -> Option<String> {
    (!end.earns() && end.outcome != Ending::Passed).then(|| super::message(end))
}
