//! How one test of a suite is asked for, and where it reports.

use crate::model::TestName;
use crate::sandbox::Launch;

/// In the working folder.
pub const REPORT: &str = ".ojgrade-report.xml";

/// Makes a suite's build run this test alone. A test without a name stands for them all.
pub fn select_test(launch: &mut Launch, test: &TestName) {
    if !test.name.is_empty() {
        let variables = [
            ("OJGRADE_TEST", test.selector.clone()),
            ("OJGRADE_CLASS", test.class.clone()),
            ("GTEST_FILTER", format!("{}.{}", test.class, test.name)),
        ];
        launch.environment.extend(variables.map(|(name, value)| (name.into(), value.into())));
    }
}
