//! Unit tests that the teacher wrote for a test framework.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Error, Millis, NamedFile, Points};

#[derive(Clone, Debug)]
pub struct Suite {
    /// Also the name of its group.
    pub name: String,
    pub framework: Framework,
    /// Built with the submission, apart from the build that the other cases run.
    pub files: Vec<NamedFile>,
    pub points: Option<Points>,
    /// Globs for the student's own tests, which are run on the problem's solvers.
    pub submitted: Vec<String>,
    pub listing: Listing,
    pub notes: Vec<TestNote>,
    /// The teacher's files from which only the tests were taken, since they may hold the solution.
    pub originals: Vec<PathBuf>,
    /// Those tests, for a problem that has no reference to tell them.
    pub taken: Vec<ListedTest>,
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
    GoogleTest,
    Catch2,
    Doctest,
    Nbgrader,
    /// It writes JUnit XML. Its own build, if it has one, takes the place of the problem's.
    Command {
        build: Option<Vec<String>>,
        run: Vec<String>,
    },
}

impl Framework {
    /// Whether its tests stand in a file that may also hold the solution.
    pub fn takes_only_tests(&self) -> bool {
        matches!(self, Self::Doctest | Self::Nbgrader)
    }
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

/// A test, with what its framework says of it and how the reference fared.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedTest {
    pub name: TestName,
    pub weight: Option<f64>,
    pub hidden: bool,
    /// The one of the suite's files that holds it.
    pub file: Option<PathBuf>,
    /// How the reference fails it.
    pub failure: Option<String>,
    /// What its driver holds against the reference's pass.
    pub doubt: Option<String>,
    /// What the reference took to pass it, in a run like a student's.
    pub took: Option<Took>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Took {
    pub cpu: Millis,
    pub wall: Millis,
}

impl From<TestName> for ListedTest {
    fn from(name: TestName) -> Self {
        Self { name, ..Self::default() }
    }
}

/// What the reference tells of a suite.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub tests: Vec<ListedTest>,
    pub is_isolated: bool,
}

/// All tests of a suite, whichever of them are chosen as cases.
#[derive(Clone, Debug)]
pub struct TestPlan {
    pub framework: Framework,
    pub tests: Vec<ListedTest>,
    /// Each test has a process of its own.
    pub is_isolated: bool,
}

impl TestPlan {
    /// Whether a file holds a hidden test.
    pub fn hides(&self, file: &std::path::Path) -> bool {
        self.tests.iter().any(|test| test.hidden && test.file.as_ref().is_none_or(|own| own == file))
    }
}

#[derive(Clone, Debug)]
pub struct SuiteTest {
    /// An index into the problem's suites.
    pub suite: usize,
    pub plan: Arc<TestPlan>,
    /// An index into the plan's tests.
    pub place: usize,
}

impl SuiteTest {
    /// Stands for tests that are not known yet.
    pub fn unknown(suite: usize, framework: Framework, is_isolated: bool) -> Self {
        Self {
            suite,
            plan: Arc::new(TestPlan { framework, tests: vec![ListedTest::default()], is_isolated }),
            place: 0,
        }
    }

    pub fn listed(&self) -> &ListedTest {
        &self.plan.tests[self.place]
    }
}
