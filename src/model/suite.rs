//! Unit tests that the teacher wrote for a test framework.

use serde::{Deserialize, Serialize};

use super::{Error, NamedFile, Points};

#[derive(Clone, Debug)]
pub struct Suite {
    /// Also the name of its group.
    pub name: String,
    pub framework: Framework,
    /// Built with the submission, apart from the build that the other cases run.
    pub files: Vec<NamedFile>,
    pub points: Option<Points>,
    pub listing: Listing,
    pub notes: Vec<TestNote>,
}

/// What the settings say of those of a suite's tests whose names as cases match a glob.
#[derive(Clone, Debug)]
pub struct TestNote {
    pub glob: String,
    pub label: Option<String>,
    pub points: Option<Points>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Framework {
    Pytest,
    Junit,
    /// It writes JUnit XML. Its own build, if it has one, takes the place of the problem's.
    Command {
        build: Option<Vec<String>>,
        run: Vec<String>,
    },
}

/// Whether a suite's tests are known. Until they are, one case stands for them all.
#[derive(Clone, Debug)]
pub enum Listing {
    /// The reference has yet to tell.
    Pending,
    Done,
    Failed(Error),
}

/// A test, as its suite's report names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TestName {
    /// The test's class, as the suite's report names it.
    pub class: String,
    /// The test's name in that report.
    pub name: String,
    /// What makes the framework run this test alone.
    pub selector: String,
}

#[derive(Clone, Debug)]
pub struct SuiteTest {
    /// An index into the problem's suites.
    pub suite: usize,
    pub name: TestName,
}
