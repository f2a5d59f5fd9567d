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

/// A suite's command, with a shell to fill in the report's place and the test, which only a run knows.
pub(super) fn through_shell(command: &[String]) -> Vec<String> {
    let word = |word: &String| {
        let report = format!("'\"$HOME\"/{REPORT}'");
        let values =
            [("{report}", report.as_str()), ("{test}", "'\"$OJGRADE_TEST\"'"), ("{class}", "'\"$OJGRADE_CLASS\"'")];
        let quoted = format!("'{}'", word.replace('\'', r"'\''"));
        let filled = values.iter().fold(quoted, |word, (name, value)| word.replace(name, value));
        let selects = word.contains("{test}") || word.contains("{class}");
        if selects { format!("${{OJGRADE_TEST:+{filled}}}") } else { filled }
    };
    let script = format!("exec {}", command.iter().map(word).collect::<Vec<_>>().join(" "));
    vec!["/bin/sh".to_owned(), "-c".to_owned(), script]
}
