//! The tests are the student's, and each case is a known-bad solver that they have to catch.
//!
//! These runs hold the teacher's solutions, so nothing that they print is kept, and not even their time.

use std::collections::{BTreeSet, HashSet};
use std::sync::OnceLock;

use super::process::{self, Process};
use super::progress::Progress;
use super::protocol::Ending;
use crate::judge::ending;
use crate::judge::spec::TestSpec;
use crate::model::{
    BuildError, CaseResult, HintDetail, HintKind, ListedTest, Result, SuiteTest, TestPlan, Verdict, listed,
};
use crate::sandbox::Runner;
use crate::toolchain::Runnable;

/// Before their number is known, the tests have the time of so many.
const EXPECTED_TESTS: usize = 100;

/// One student's tests, built with each of the problem's programs.
pub struct Hunt {
    pub reference: Result<Runnable, BuildError>,
    /// In the order of the suite's cases. None if no tests were handed in.
    pub solvers: Vec<Result<Runnable, BuildError>>,
    /// The words of their sources. A name that a test makes up as it runs could spell out the reference.
    pub words: HashSet<String>,
    pub on_reference: OnceLock<Result<OnReference>>,
}

pub struct OnReference {
    passing: TestPlan,
    failing: BTreeSet<String>,
    /// A second run had other outcomes.
    varies: bool,
}

impl Hunt {
    pub fn judge(&self, runner: &mut Runner, spec: &TestSpec<'_>, test: &SuiteTest) -> Result<CaseResult> {
        let told = |verdict, message: &str| {
            let result =
                CaseResult::without_run(spec.case.name, verdict, (!message.is_empty()).then(|| message.into()));
            if verdict == Verdict::Ac { CaseResult { score: Some(spec.case.worth.points), ..result } } else { result }
        };
        let (reference, solver) = match (&self.reference, self.solvers.get(test.place)) {
            (_, None) => return Ok(told(Verdict::Wa, "no file of tests was handed in")),
            (Err(BuildError::Compile(_)), _) => {
                return Ok(told(Verdict::Ce, "the tests do not compile with the reference"));
            }
            (Ok(reference), Some(Ok(solver))) => (reference, solver),
            (Err(error), _) | (_, Some(Err(error))) => {
                return Err(error.to_error().within("a solver, with these tests"));
            }
        };
        let [reference, solver] = [reference, solver].map(|build| TestSpec { build, ..spec.clone() });
        let known = self.on_reference.get_or_init(|| self.try_out(runner, &reference, &test.plan));
        let OnReference { passing, failing, varies } = known.as_ref().map_err(Clone::clone)?;
        if *varies {
            return Ok(told(
                Verdict::Review,
                "the tests have other outcomes from one run on the reference to the next",
            ));
        }
        let (mut progress, mut result) = (
            Progress::new(0..passing.tests.len()),
            told(Verdict::Wa, "no test that passes on the reference fails on it"),
        );
        for place in 0..passing.tests.len() {
            let report = progress.reach(runner, &solver, passing, place)?.report;
            let fails = !report.end.earns() && report.end.outcome != Ending::Skipped;
            if fails || ending::failure(&solver, &report.outcome)?.is_some() {
                result = told(Verdict::Ac, "");
                break;
            }
        }
        let names = (!failing.is_empty()).then(|| HintDetail::Name(listed(failing, 20)));
        result.set_hint(names.map(|names| HintKind::FailsOnReference.with(names)));
        Ok(result)
    }

    fn try_out(&self, runner: &mut Runner, spec: &TestSpec<'_>, suite: &TestPlan) -> Result<OnReference> {
        let unknown = TestPlan { tests: vec![ListedTest::default(); EXPECTED_TESTS], ..suite.clone() };
        let mut run = || -> Result<_> {
            let Process { told, outcome } = process::run(runner, spec, &unknown, &[])?;
            ending::failure(spec, &outcome)?;
            let (mut passing, mut failing) = (Vec::new(), Vec::from_iter(told.open.map(|test| test.name.name)));
            for report in told.ended.into_iter().filter(|report| report.end.outcome != Ending::Skipped) {
                if report.end.earns() && ending::failure(spec, &report.outcome)?.is_none() {
                    passing.push(ListedTest::from(report.test.name));
                } else {
                    failing.push(report.test.name.name);
                }
            }
            failing.extend(told.faults.into_iter().filter_map(|(class, _)| Some(class.rsplit('.').next()?.to_owned())));
            Ok((passing, failing))
        };
        let ((tests, failing), (again, _)) = (run()?, run()?);
        let varies = !tests.iter().map(|test| &test.name.selector).eq(again.iter().map(|test| &test.name.selector));
        let function = |name: &String| {
            let function = name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            if self.words.contains(function) { function } else { "a file that does not load, or a test without a name" }
                .to_owned()
        };
        Ok(OnReference {
            passing: TestPlan { tests, ..unknown },
            failing: failing.iter().map(function).collect(),
            varies,
        })
    }
}
