//! Builds for finding faults, and what a program with `-fsanitize` needs in order to run confined.

use super::warnings::telling_flags;
use crate::language::row::Language;
use crate::language::tool::{Toolchain, on_path};
use crate::model::{Error, Profile, Result, Size};

pub(super) const COMPILERS: &[&str] = &["cc", "gcc", "c++", "g++", "clang", "clang++"];
/// Freed memory is held back to catch its use, by default more of it than most memory limits allow. A failed `malloc`
/// gives a null pointer, as it does without the sanitizer.
const ADDRESS_OPTIONS: &str = "quarantine_size_mb=32:allocator_may_return_null=1:print_legend=0";
const PTRACE_POLICY: &str = "/proc/sys/kernel/yama/ptrace_scope";

/// The tools that causes are found with, each with what it gives and its Debian package.
pub const CAUSE_TOOLS: [(&str, &str, &str); 2] = [
    ("addr2line", "the lines in C and C++", "binutils"),
    ("valgrind", "values that were never set, and `memory` checks, in C and C++", "valgrind"),
];

/// The status with which a sanitizer ends a run. It tells of a fault even if standard error has been closed.
pub const STATUS: i32 = 86;

#[rustfmt::skip]
const VALGRIND_OPTIONS: [&str; 11] = [
    "--vgdb=no", "--error-exitcode=1", "--exit-on-first-error=yes", "--read-inline-info=no", "--trace-children=yes",
    "--leak-check=full", "--show-leak-kinds=definite", "--errors-for-leak-kinds=definite", "--num-callers=30",
    // Without these, valgrind takes a large local array for a switch to another stack.
    "--main-stacksize=1073741824", "--max-stackframe=1073741824",
];

/// The compiler's flags for a profile.
pub(super) fn instrument(
    commands: &mut Language,
    profile: Profile,
    toolchain: &Toolchain,
) -> Result<Vec<&'static str>> {
    match profile {
        Profile::Release => Ok(Vec::new()),
        Profile::Warnings => {
            // Some warnings come only as code is made, so a library is compiled and not just read.
            let is_library = commands.build.extract_if(.., |word| word == "-fsyntax-only").count() > 0;
            let unlinked = ["-r", "-nostdlib", "-Wl,-z,muldefs"].into_iter().filter(|_| is_library);
            Ok(["-Wall", "-Wextra"].into_iter().chain(unlinked).collect())
        }
        Profile::Diagnose => {
            // A sanitizer that names lines itself first reads the debugging data of every library, which takes longer than the build.
            let shared = format!("symbolize=0:exitcode={STATUS}");
            let address = format!("{}:{shared}:handle_abort=1:handle_sigill=1", address_options(commands));
            commands.environment.insert("ASAN_OPTIONS".to_owned(), address);
            commands.environment.insert("UBSAN_OPTIONS".to_owned(), format!("{shared}:print_stacktrace=1"));
            // Optimising would remove the very accesses and allocations that are at fault.
            let mut flags = vec![
                "-O0",
                "-g1",
                "-fsanitize=address,undefined",
                "-fno-sanitize-recover=all",
                "-D_GLIBCXX_ASSERTIONS",
            ];
            flags.extend(telling_flags(commands, toolchain));
            if commands.is_built_directly(COMPILERS) {
                let gold = on_path("ld.gold").filter(|linker| linker.starts_with("/usr/bin")).map(|_| "-fuse-ld=gold");
                flags.extend(["-no-pie"].into_iter().chain(gold));
            } else {
                commands.environment.insert("OJGRADE_LIBRARIES".to_owned(), "-lasan -lubsan".to_owned());
            }
            Ok(flags)
        }
        Profile::Valgrind => {
            let absent = || Error::new("valgrind is not installed").fix("install it (apt install valgrind)");
            let valgrind = on_path("valgrind").ok_or_else(absent)?;
            commands
                .run
                .splice(..0, [&*valgrind.to_string_lossy()].into_iter().chain(VALGRIND_OPTIONS).map(String::from));
            commands.extra_memory = commands.extra_memory + Size::mib(512);
            Ok(vec!["-O0", "-gdwarf-4", "-fno-sanitize=all"])
        }
    }
}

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
    if language.rules().has_sanitizers() {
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
    if is_sanitized { &["-g", "-no-pie"] } else { &[] }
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
