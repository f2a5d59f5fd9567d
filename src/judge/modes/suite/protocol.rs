//! What a suite's driver and the judge say to each other. `language/python/ojgrade_reporting.py` speaks it for Python.
//!
//! Before it loads any of the student's code, the driver reads lines from standard input up to an empty one: a secret
//! word, then the selectors of the tests to run. With no selector it runs them all. It writes each event to standard
//! output as a line break, the secret, one JSON object and a line break, and waits for one byte of input after `ready`
//! and `end`. Any other output is what the present test printed. The tests are those that end on the reference.
//!
//! - `{"ready": "CLASS"}`: the time so far is no test's. Until the next `start`, a hang or a crash costs the tests whose
//!   class is CLASS or lies within it. The empty class holds them all.
//! - `{"start": {"name": {"class", "name", "selector"}, "weight", "hidden", "file"}}`: only `name` is needed. The selector
//!   is one line, which is unique and the same in every run.
//! - `{"end": {"outcome", "message", "share", "doubt"}}`: the outcome is `passed`, `failed`, `error`, `skipped` or
//!   `unbuilt`. A `share` from 0 to 1 is the part of its points that the test earns, whatever its outcome. A `doubt`
//!   says why a pass cannot be believed, and leaves it to the teacher.
//! - `{"fault": ["CLASS", {"outcome", "message"}]}`: a failure outside any test, which is that of the class's tests.
//! - `"done"`: nothing is left to run. After a process that ends sooner, a new one gets the tests that are left.

use serde::Deserialize;

use crate::model::{ListedTest, TestName, Verdict};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Ready(String),
    Start(ListedTest),
    End(End),
    Fault(String, End),
    Done,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct End {
    pub outcome: Ending,
    #[serde(default)]
    pub message: String,
    pub share: Option<f64>,
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Passed,
    Failed,
    #[default]
    Error,
    Skipped,
    /// It does not compile with the program.
    Unbuilt,
}

impl End {
    pub fn new(outcome: Ending, message: String) -> Self {
        Self { outcome, message, ..Self::default() }
    }

    pub fn verdict(&self) -> Verdict {
        match (self.share, self.outcome) {
            (Some(1.0..), _) | (None, Ending::Passed) => Verdict::Ac,
            (Some(share), _) if share > 0.0 => Verdict::Pc,
            (_, Ending::Passed | Ending::Failed | Ending::Skipped) => Verdict::Wa,
            (_, Ending::Error) => Verdict::Re,
            (_, Ending::Unbuilt) => Verdict::Ce,
        }
    }

    pub fn earns(&self) -> bool {
        matches!(self.verdict(), Verdict::Ac | Verdict::Pc)
    }
}

pub fn order(secret: &str, only: &[&TestName]) -> String {
    let selectors = only.iter().map(|test| test.selector.as_str()).filter(|selector| !selector.is_empty());
    [secret].into_iter().chain(selectors).chain([""]).flat_map(|line| [line, "\n"]).collect()
}

pub fn is_within(test: &TestName, class: &str) -> bool {
    class.is_empty()
        || test.class.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
}
