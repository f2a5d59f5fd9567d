//! GoogleTest and Catch2: their drivers, and what they are linked with.

use std::path::Path;

use crate::files::text::pattern;
use crate::language::row::Language;
use crate::language::staged::{SUPPORT, Staging};
use crate::model::{Driver, Framework};

/// Debian's build of Catch2 2, which saves compiling it for every student.
const BUILT_CATCH: &str = "/usr/lib/libCatch2WithMain.a";

pub fn drive(framework: &Framework, staging: &mut Staging) {
    let (driver, libraries) = if *framework == Framework::GoogleTest {
        let mocks = mentions(staging, "gmock/").then_some("-lgmock");
        (
            include_str!("googletest.cpp").to_owned(),
            Vec::from_iter(mocks.into_iter().chain(["-lgtest_main", "-lgtest"])),
        )
    } else {
        let header = catch_header(staging);
        let is_built = !header.contains("catch.hpp") && !header.contains("amalgamated");
        let start = if is_built { "<catch2/catch_test_macros.hpp>" } else { &header };
        let driver =
            format!("#define CATCH_CONFIG_EXTERNAL_INTERFACES\n{MAIN}#include {start}\n{}", include_str!("catch2.cpp"));
        (driver, if is_built { vec!["-lCatch2Main", "-lCatch2"] } else { Vec::new() })
    };
    staging.add_support("report.hpp", include_str!("report.hpp"));
    staging.add_source(format!("{SUPPORT}/ojgrade_suite.cpp"), driver);
    let commands = &mut staging.commands;
    commands.build.extend(libraries.into_iter().map(str::to_owned));
    // A death test forks.
    commands.processes = commands.processes.max(Language::MANY_PROCESSES);
}

const MAIN: &str = "#ifdef OJGRADE_CATCH_MAIN\n#define CATCH_CONFIG_MAIN\n#endif\n";

/// Catch2 2 is a header, whose code one source has to ask for.
pub fn equip(commands: &mut Language, staging: &Staging) {
    if !matches!(staging.driver, Some(Driver::Tests { framework: Framework::Catch2, .. })) {
        return;
    }
    let asks = pattern!(r"(?m)^\s*#\s*define\s+CATCH_CONFIG_(MAIN|RUNNER)");
    let header = catch_header(staging);
    if header.contains("catch.hpp") && !staging.teachers_sources().any(|(_, text)| asks.is_match(&text)) {
        let is_systems = !staging.files.keys().any(|name| name.ends_with("catch.hpp")) && commands.libraries.is_empty();
        let word = if is_systems && Path::new(BUILT_CATCH).is_file() { BUILT_CATCH } else { "-DOJGRADE_CATCH_MAIN" };
        commands.build.push(word.to_owned());
    }
}

fn mentions(staging: &Staging, word: &str) -> bool {
    staging.teachers_sources().any(|(_, text)| text.contains(word))
}

/// With its quotes or brackets.
fn catch_header(staging: &Staging) -> String {
    let include = pattern!(r#"(?m)^\s*#\s*include\s*(["<](?:[\w/]*/)?catch\w*\.hpp[">])"#);
    let found = staging.teachers_sources().find_map(|(_, text)| Some(include.captures(&text)?[1].to_owned()));
    found.unwrap_or_else(|| "<catch2/catch.hpp>".to_owned())
}
