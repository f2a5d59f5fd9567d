//! What a program that is built with `-fsanitize` needs in order to run confined.

use super::Language;
use crate::model::{Error, Family, Result};

/// Freed memory is held back to catch its use, by default more of it than most memory limits allow. A failed `malloc`
/// gives a null pointer, as it does without the sanitizer.
const ADDRESS_OPTIONS: &str = "quarantine_size_mb=32:allocator_may_return_null=1:print_legend=0";
const PTRACE_POLICY: &str = "/proc/sys/kernel/yama/ptrace_scope";

/// The sanitizers that the language's build asks for, in its command or in a variable such as `CFLAGS`.
fn asked(language: &Language) -> impl Iterator<Item = &str> {
    let words = language.build.iter().chain(language.environment.values()).flat_map(|word| word.split([' ', '"']));
    words.filter_map(|word| Some(word.split_once("-fsanitize=")?.1)).flat_map(|list| list.split(','))
}

/// Whether its programs have a sanitizer's allocator, and so look for leaks as they end.
pub fn watches_memory(language: &Language) -> bool {
    asked(language).any(|name| matches!(name, "address" | "leak"))
}

pub fn address_options(language: &Language) -> &str {
    language.environment.get("ASAN_OPTIONS").map_or(ADDRESS_OPTIONS, String::as_str)
}

/// The defaults, which the language's own `environment` replaces.
pub fn environment(language: &Language) -> Vec<(&'static str, &'static str)> {
    let mut variables = Vec::new();
    if language.family == Family::C {
        // A Makefile can add the sanitizer unannounced, and its search for leaks would then be refused and end the run.
        variables.push(("ASAN_OPTIONS", if watches_memory(language) { ADDRESS_OPTIONS } else { "detect_leaks=0" }));
    }
    if asked(language).next().is_some() {
        variables.push(("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"));
    }
    variables
}

/// For a C or C++ compiler. Reports need line numbers, and where addresses are very random, a position-independent
/// program sometimes lands on the sanitizer's own memory.
pub fn compiler_flags(language: &Language) -> &'static [&'static str] {
    let is_sanitized = language.build.iter().any(|word| word.starts_with("-fsanitize="));
    if is_sanitized && language.family == Family::C { &["-g", "-no-pie"] } else { &[] }
}

/// On a machine that forbids all tracing, the search for leaks would end every correct program.
pub fn check_machine(language: &Language) -> Result<()> {
    let is_declined = || language.environment.values().any(|options| options.contains("detect_leaks=0"));
    let is_forbidden = || std::fs::read_to_string(PTRACE_POLICY).is_ok_and(|scope| matches!(scope.trim(), "2" | "3"));
    if watches_memory(language) && !is_declined() && is_forbidden() {
        let fix = format!("set environment = {{ ASAN_OPTIONS = \"detect_leaks=0\" }} in [language.{}]", language.id);
        return Err(Error::new(format!("{PTRACE_POLICY} forbids what the sanitizer needs to find leaks")).fix(fix));
    }
    Ok(())
}
