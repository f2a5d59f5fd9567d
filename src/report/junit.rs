//! JUnit XML: a suite for each program, a test for each case. A failure is the program's, and an error is ours.

use std::error::Error;
use std::io::{self, Write};
use std::sync::Arc;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::account;
use super::terminal::failure;
use crate::files::text;
use crate::grade::Grade;
use crate::model::{CaseResult, Change, ChangeKind, Results, SubmissionResult, Verdict};

pub fn write(results: &Results, _: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("ojgrade");
    report.add_test_suites(results.submissions.iter().map(|work| suite(results, work)));
    for problem in results.problems.iter().filter(|problem| !problem.faults.is_empty()) {
        let mut suite = TestSuite::new(line(&problem.name));
        let fault = |(index, fault): (usize, &String)| {
            let failure = status(NonSuccessKind::Failure, "fault", fault, fault);
            let mut test = test(&problem.name, &format!("fault {}", index + 1), failure);
            if account::is_known_fault(results, problem, fault) {
                excuse(&mut test);
            }
            test
        };
        suite.add_test_cases(problem.faults.iter().enumerate().map(fault));
        report.add_test_suite(suite);
    }
    if !results.has_finished() {
        let mut suite = TestSuite::new("ojgrade");
        suite.add_test_case(test(
            "ojgrade",
            "complete",
            status(NonSuccessKind::Error, "incomplete", "the run did not finish", ""),
        ));
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(with_its_kind)
}

/// The kind of a failure to write tells a reader that has seen enough from a full disk.
fn with_its_kind(error: SerializeError) -> io::Error {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let kind = causes.find_map(|cause| {
        let shared = || cause.downcast_ref::<Arc<io::Error>>().map(Arc::as_ref);
        cause.downcast_ref::<io::Error>().or_else(shared).map(io::Error::kind)
    });
    kind.map_or_else(|| io::Error::other(error), io::Error::from)
}

/// XML cannot hold most control characters, even escaped.
fn line(text: &str) -> String {
    text::visible(text).into_owned()
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(line(name), status);
    test.set_classname(line(class));
    test
}

fn status(kind: NonSuccessKind, label: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(label)
        .set_message(line(message.lines().next().unwrap_or_default()))
        .set_description(text::visible_lines(details));
    status
}

fn of_verdict(verdict: Verdict, message: Option<&str>, details: impl FnOnce() -> String) -> TestCaseStatus {
    let message = message.unwrap_or(verdict.meaning());
    match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip | Verdict::Missing => {
            let mut skipped = TestCaseStatus::skipped();
            skipped.set_message(line(message));
            skipped
        }
        Verdict::Je | Verdict::Review => status(NonSuccessKind::Error, verdict.code(), message, &details()),
        _ => status(NonSuccessKind::Failure, verdict.code(), message, &details()),
    }
}

fn is_failure(test: &TestCase) -> bool {
    matches!(test.status, TestCaseStatus::NonSuccess { kind: NonSuccessKind::Failure, .. })
}

/// A failure that the baseline has too does not fail the run, so it is a skipped test that says how it fails.
fn excuse(test: &mut TestCase) {
    if let TestCaseStatus::NonSuccess { kind: NonSuccessKind::Failure, message, ty, description, .. } = &test.status {
        let message = Some(format!("fails in the baseline too: {}", message.as_deref().unwrap_or_default()).into());
        test.status = TestCaseStatus::Skipped { message, ty: ty.clone(), description: description.clone() };
    }
}

fn suite(results: &Results, work: &SubmissionResult) -> TestSuite {
    let (slower, worse): (Vec<_>, Vec<_>) =
        account::setbacks(results, work).partition(|change| change.kind == ChangeKind::Slower);
    let mut suite = TestSuite::new(line(&work.name));
    for mut test in tests(results, work).chain(checks(work)) {
        if account::is_compared(results) && is_failure(&test) {
            let case = work.cases.iter().map(|case| &case.name).find(|name| line(name) == test.name.as_str());
            let concerns =
                |change: &&Change| change.cases.is_empty() || case.is_none_or(|case| change.cases.contains(case));
            if !worse.iter().any(concerns) {
                excuse(&mut test);
            }
        }
        suite.add_test_case(test);
    }
    // What fails the run fails a test, even where no other test shows it.
    let unshown = worse.first().filter(|_| account::is_compared(results) && suite.failures == 0);
    let changes =
        unshown.map(|change| ("baseline", change)).into_iter().chain(slower.iter().map(|change| ("speed", change)));
    suite.add_test_cases(changes.map(|(name, change)| {
        test(&work.name, name, status(NonSuccessKind::Failure, &change.kind.to_string(), &change.to_string(), ""))
    }));
    suite.set_time(work.cases.iter().map(|case| case.cpu_ms.duration()).sum());
    suite
}

fn tests(results: &Results, work: &SubmissionResult) -> impl Iterator<Item = TestCase> {
    // Its failing cases are what a known-bad solver is for, so it is one test: whether it fails as declared.
    let as_a_whole = work.expected.is_some()
        && work.verdict != Verdict::Je
        && (!work.is_declared_correct() || work.as_expected == Some(true) && work.verdict != Verdict::Ac);
    let explanation = || account::explanation(results, work);
    let only = if as_a_whole {
        let status = match work.as_expected {
            Some(true) => TestCaseStatus::success(),
            Some(false) => {
                status(NonSuccessKind::Failure, work.verdict.code(), &account::headline(work), &explanation())
            }
            None => of_verdict(Verdict::Skip, work.message.as_deref(), String::new),
        };
        Some(test(&work.name, &format!("is {}", work.expected.as_deref().unwrap_or_default()), status))
    } else if work.cases.is_empty() {
        Some(test(&work.name, "build", of_verdict(work.verdict, work.message.as_deref(), explanation)))
    } else {
        None
    };
    let cases = if only.is_some() { &[] } else { work.cases.as_slice() };
    only.into_iter().chain(cases.iter().enumerate().map(|(place, case)| of_case(results, work, case, place)))
}

fn checks(work: &SubmissionResult) -> impl Iterator<Item = TestCase> {
    work.checks.iter().filter(|_| !work.cases.is_empty()).map(|check| {
        let message = check.message.as_deref().unwrap_or_default();
        let status = match check.passed {
            Some(true) => TestCaseStatus::success(),
            Some(false) => status(NonSuccessKind::Failure, "check", message, message),
            None if check.awaits_decision() => status(NonSuccessKind::Failure, "undecided", message, message),
            None if check.score.is_some() => of_verdict(Verdict::Skip, Some("not checked"), String::new),
            None if message.is_empty() => of_verdict(Verdict::Skip, Some("marked by the teacher"), String::new),
            None => status(NonSuccessKind::Error, Verdict::Je.code(), message, message),
        };
        test(&work.name, &format!("check: {}", check.name), status)
    })
}

fn of_case(results: &Results, work: &SubmissionResult, case: &CaseResult, place: usize) -> TestCase {
    // A search by name for each of many failures would take longer than the judging.
    let facts = || {
        let problem = results.problem(&work.problem)?;
        problem.cases.get(place).filter(|facts| facts.name == case.name).or_else(|| problem.case(&case.name))
    };
    let details = || account::uncoloured(|out| failure::write_case(results, work, (case, facts()), out));
    let mut test = test(&work.name, &case.name, of_verdict(case.verdict, case.message.as_deref(), details));
    test.set_time(case.cpu_ms.duration());
    test
}
