//! The compiler's warnings that usually are the bug.

use crate::language::row::Language;
use crate::language::tool::Toolchain;
use crate::model::Warning;

/// These turn on the warnings that usually are the bug. They cost a build nothing, and never change its program.
#[rustfmt::skip]
const TELLING_FLAGS: [&str; 10] = [
    "-Wuninitialized", "-Wreturn-type", "-Wformat", "-Wparentheses", "-Wempty-body", "-Wmisleading-indentation", "-Wunused-value",
    "-Waddress", "-Wsequence-point", "-Warray-bounds",
];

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

/// None where a warning could fail the build, or the compiler might not know them.
pub fn telling_flags(language: &Language, toolchain: &Toolchain) -> &'static [&'static str] {
    let is_known = ["gcc ", "g++ ", "clang"].iter().any(|name| toolchain.version.starts_with(name));
    let is_strict = language.build.iter().any(|word| crate::language::profile::is_fatal(word));
    if is_known && !is_strict { &TELLING_FLAGS } else { &[] }
}
