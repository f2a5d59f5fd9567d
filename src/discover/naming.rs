//! Tells inputs and answers by their file names.

use std::path::Path;

use crate::files::paths;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Input,
    Answer,
}

/// Templates of build tools, which end in `.in` too.
const BUILD_FILES: [&str; 8] =
    ["makefile", "gnumakefile", "configure", "manifest", "requirements", "constraints", "doxyfile", "cmakelists.txt"];
const BUILD_ENDINGS: [&str; 11] =
    [".h", ".hpp", ".pc", ".cmake", ".sh", ".py", ".spec", ".conf", ".xml", ".am", "-requirements"];

/// Which side of a case a file is, and that case's name, from the file's path below the problem.
pub fn classify(path: &Path) -> Option<(Side, String)> {
    let side = match paths::extension(path).as_str() {
        "in" if !is_build_file(path) => Side::Input,
        "out" | "ans" => Side::Answer,
        _ => return None,
    };
    Some((side, paths::readable(path.with_extension(""))))
}

fn is_build_file(path: &Path) -> bool {
    let stem = paths::stem(path).to_lowercase();
    BUILD_FILES.contains(&stem.as_str())
        || stem.starts_with("requirements-")
        || BUILD_ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

pub fn is_input(path: &Path) -> bool {
    matches!(classify(path), Some((Side::Input, _)))
}
