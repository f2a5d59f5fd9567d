//! Tells a student's own files from what their tools made.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::discover::Matcher;
use crate::files::paths;
use crate::model::NamedFile;

/// In the order in which they are looked at for a solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Own,
    /// Likely to be build output or a build script, but the solution if nothing else is.
    Output,
    Test,
    /// Never the solution.
    Generated,
}

const GENERATED_FOLDERS: [&str; 5] = ["cmakefiles", "venv", "site-packages", "nbproject", "meta-inf"];
const GENERATED_FILES: [&str; 5] = ["gradlew", "gradlew.bat", "mvnw", "mvnw.cmd", "mavenwrapperdownloader.java"];
const GENERATED_ENDINGS: [&str; 12] =
    ["class", "o", "obj", "a", "so", "dll", "exe", "pdb", "pyc", "jar", "rlib", "iml"];
const OUTPUT_FOLDERS: [&str; 9] = ["target", "build", "out", "bin", "obj", "dist", "debug", "release", "x64"];
const OUTPUT_FILES: [&str; 8] =
    ["build.rs", "setup.py", "build.sh", "compile.sh", "make.sh", "run.sh", "configure", "makefile"];
const TEST_FOLDERS: [&str; 4] = ["test", "tests", "__tests__", "workers"];

/// Whether a folder of this name is not worth looking into.
pub fn is_generated_folder(name: &str) -> bool {
    GENERATED_FOLDERS.contains(&name.to_lowercase().as_str())
}

impl FileKind {
    pub fn of(file: &NamedFile, matcher: &Matcher) -> Self {
        let (name, stem) = (paths::file_name(&file.name).to_lowercase(), paths::stem(&file.name));
        // A problem may be called `target` or `primality-test`.
        let no_problem = |name: &str| matcher.named(name).is_err();
        let folders: Vec<String> =
            file.name.ancestors().skip(1).map(|folder| paths::file_name(folder).to_lowercase()).collect();
        let within = |is_one: &dyn Fn(&str) -> bool| folders.iter().any(|folder| is_one(folder) && no_problem(folder));
        let is_test = name.starts_with("test_")
            || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.len() > end.len() && stem.ends_with(end))
            || matches!(name.as_str(), "conftest.py" | "test.sh");
        // Cargo keeps programs' sources in src/bin.
        let is_output = |folder: &str| {
            (OUTPUT_FOLDERS.contains(&folder) || folder.starts_with("cmake-build-"))
                && !(folder == "bin" && paths::extension(&file.name) == "rs")
        };
        if is_generated_folder(&name)
            || GENERATED_FILES.contains(&name.as_str())
            || GENERATED_ENDINGS.contains(&paths::extension(&file.name).as_str())
        {
            Self::Generated
        } else if (is_test && no_problem(&stem)) || within(&|folder| TEST_FOLDERS.contains(&folder)) {
            Self::Test
        } else if (OUTPUT_FILES.contains(&name.as_str()) && no_problem(&stem))
            || within(&is_output)
            || is_binary(&file.path)
        {
            Self::Output
        } else {
            Self::Own
        }
    }

    /// Why such a file is not judged.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Self::Own => None,
            Self::Test => Some("is taken for the student's own test"),
            Self::Output | Self::Generated => Some("is taken for build output or a tool's file"),
        }
    }
}

fn is_binary(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"\x7fELF"
}
