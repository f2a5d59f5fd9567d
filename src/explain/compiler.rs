//! Picks out of a compiler's words the ones that matter.

use crate::files::text::{self, pattern};
use crate::model::{FirstError, Warning};
use crate::toolchain::Sources;

/// Words of the warnings that usually are the bug.
#[rustfmt::skip]
const TELLING: [&str; 25] = [
    "uninitialized]", "[-Wreturn-type]", "[-Wformat=]", "[-Wformat]", "[-Wformat-extra-args]", "[-Wformat-overflow", "assignment used as truth value",
    "assignment as a condition", "do not have their mathematical meaning", "[-Wempty-body]", "[-Wmisleading-indentation]", "with no effect",
    "has no effect", "[-Waddress]", "[-Wsequence-point]", "[-Warray-bounds", "[-Wint-conversion]", "[-Wincompatible-pointer-types]", "[-Wdiv-by-zero]",
    "[-Wreturn-local-addr]", "[-Wsizeof-array-argument]", "[-Waggressive-loop-optimizations]", "[-Woverflow]", "[-Wmultichar]",
    "comparison between pointer and integer",
];
const MOST_WARNINGS: usize = 10;

pub fn telling_warnings(warnings: &[Warning]) -> Vec<Warning> {
    // Before C99, `main` had to return, and old compilers still say so.
    let tells = |warning: &&Warning| {
        TELLING.iter().any(|words| warning.text.contains(words)) && !warning.text.contains("return type defaults")
    };
    warnings.iter().filter(tells).take(MOST_WARNINGS).cloned().collect()
}

/// Nothing, if it is not at a line of the program's own, as a linker's is not.
pub fn first_error(errors: &str, sources: &Sources<'_>) -> Option<FirstError> {
    let forms = [
        // GCC, Clang, javac, Kotlin and Mono.
        pattern!(r"(?m)^(?<place>.*(?::\d+|\(\d+,\d+\))): (?:fatal )?error(?: CS\d+)?: (?<text>.*)$"),
        pattern!(r"(?m)^error(?:\[\w+\])?: (?<text>.*)\n *--> (?<place>.*)$"),
        // Python and Node put the source between the place and the error.
        pattern!(r#"(?m)^(?<place> *File ".*", line \d+|.*\.[cm]?js:\d+)\n(?:.*\n){0,4}?(?<text>\w+Error: .*)$"#),
        pattern!(r"(?m)^(?<place>.*\.(?:go|rb):\d+)(?::\d+)?: (?<text>.*)$"),
    ];
    let found = forms.iter().find_map(|form| form.captures(errors))?;
    let place = sources.own_files().place_in(&found["place"])?;
    let code = sources
        .own_text(&place.file)
        .lines()
        .nth(place.line.checked_sub(1)?)
        .map(|code| text::clip(code.trim().as_bytes(), 200));
    // javac names what it cannot find a few lines further on.
    let symbol = errors[found.get(0)?.end()..].lines().take(4).find_map(|line| line.trim().strip_prefix("symbol:"));
    let text = symbol.map_or(found["text"].to_owned(), |symbol| format!("{}: {}", &found["text"], symbol.trim()));
    Some(FirstError { file: place.file, line: place.line, text, code: code.unwrap_or_default() })
}
