//! The build is a suite's. It runs one test, and writes JUnit XML.

use std::io::Read;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::files::text;
use crate::judge::execute::Detail;
use crate::judge::result::{Judged, Trial};
use crate::judge::spec::TestSpec;
use crate::judge::worker::Worker;
use crate::judge::{ending, protocol};
use crate::model::{Error, Result, TestName, Verdict};
use crate::sandbox::{Outcome, Runner};
use crate::staging::REPORT;

const LARGEST: u64 = 16 << 20;
const LONGEST_MESSAGE: usize = 1500;

enum Ending {
    Passed,
    Skipped,
    Failed(Verdict, String),
}

/// Nothing, if there is no report that can be read.
fn read(outcome: &Outcome) -> Option<Vec<(TestName, Ending)>> {
    let mut bytes = Vec::new();
    outcome.scratch.as_ref()?.take(Path::new(REPORT))?.take(LARGEST).read_to_end(&mut bytes).ok()?;
    // Frameworks quote a program's control characters, which XML cannot hold.
    let text = text::decode(&bytes).replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    let document = Document::parse(&text).ok()?;
    Some(document.descendants().filter(|node| node.has_tag_name("testcase")).map(test).collect())
}

fn test(node: Node<'_, '_>) -> (TestName, Ending) {
    let [class, name] = ["classname", "name"].map(|key| node.attribute(key).unwrap_or_default().to_owned());
    let selector = node.attribute("selector").unwrap_or(&name).to_owned();
    let child = |tag: &str| node.children().find(|child| child.has_tag_name(tag));
    let message = |fault: Node<'_, '_>| {
        let (short, long) =
            (fault.attribute("message").unwrap_or_default().trim(), fault.text().unwrap_or_default().trim());
        let whole = if long.contains(short) { long.to_owned() } else { format!("{short}\n{long}") };
        text::clip(whole.trim().as_bytes(), LONGEST_MESSAGE)
    };
    let was_not_run = child("skipped").is_some() || matches!(node.attribute("status"), Some("notrun" | "disabled"));
    let ending = match (child("error"), child("failure")) {
        (Some(error), _) => Ending::Failed(Verdict::Re, message(error)),
        (None, Some(failure)) => Ending::Failed(Verdict::Wa, message(failure)),
        (None, None) if was_not_run => Ending::Skipped,
        (None, None) => Ending::Passed,
    };
    (TestName { class, name, selector }, ending)
}

pub fn run(worker: &mut Worker, spec: &TestSpec<'_>, test: &TestName, detail: Detail) -> Result<Judged> {
    let (outcome, _) = worker.runner.confirming(
        |runner| spec.execute(runner, detail, |_| Ok(())),
        |ran| ran.as_ref().map_or(true, |(outcome, _)| spec.is_close_call(&outcome.usage)),
    )?;
    let mut trial = Trial::of_ending(spec, &outcome)?;
    if let Some((verdict, message)) = failure(&outcome, test).filter(|_| trial.passes()) {
        ending::check_display(|phrase| message.contains(phrase))?;
        trial.fail(verdict, message);
    }
    Ok(trial.finish(&outcome, detail))
}

/// Nothing passes by default: a test that is not reported has failed.
fn failure(outcome: &Outcome, test: &TestName) -> Option<(Verdict, String)> {
    let reported = read(outcome).unwrap_or_default();
    let is_it = |name: &TestName| (&name.class, &name.name) == (&test.class, &test.name);
    // An error that belongs to no test, such as a failed import, is why this one did not run.
    let (own, others): (Vec<_>, Vec<_>) = reported.into_iter().partition(|(name, _)| is_it(name));
    let fault = |(_, ending): (TestName, Ending)| match ending {
        Ending::Passed => None,
        Ending::Skipped => Some((Verdict::Wa, "the test was skipped".to_owned())),
        Ending::Failed(verdict, message) if message.is_empty() => Some((verdict, "the test failed".to_owned())),
        Ending::Failed(verdict, message) => Some((verdict, message)),
    };
    if !own.is_empty() {
        return own.into_iter().find_map(fault);
    }
    let before =
        others.into_iter().filter(|(name, _)| name.name.is_empty()).find_map(fault).map(|(_, message)| message);
    Some((Verdict::Re, before.unwrap_or_else(|| format!("{} before the test was reported", outcome.usage.exit))))
}

/// The tests that a whole suite runs on the reference, which is the build of `spec`.
pub fn list_tests(runner: &mut Runner, spec: &TestSpec<'_>) -> Result<Vec<TestName>> {
    let (outcome, _) = spec.execute(runner, Detail::Verdict, |_| Ok(()))?;
    if let Some((verdict, how)) = ending::failure(spec, &outcome)? {
        return Err(protocol::failure(&format!("it gets {verdict} on the reference ({how})"), &outcome));
    }
    let reported =
        read(&outcome).ok_or_else(|| protocol::failure("it wrote no JUnit XML report on the reference", &outcome))?;
    let mut tests = Vec::new();
    for (name, ending) in reported {
        match ending {
            Ending::Failed(_, message) if name.name.is_empty() => {
                return Err(Error::new(format!("it does not load on the reference: {message}")));
            }
            Ending::Skipped => {}
            _ if tests.iter().any(|test: &TestName| (&test.class, &test.name) == (&name.class, &name.name)) => {}
            _ => tests.push(name),
        }
    }
    if tests.is_empty() { Err(protocol::failure("it has no tests on the reference", &outcome)) } else { Ok(tests) }
}
