//! Builds that are for finding faults: with warnings on, or with sanitizers.

use std::io::Read;
use std::path::Path;

use super::family::Family;
use super::probe::Toolchain;
use super::sources::files::DRIVER_FOLDER;
use super::{BuildError, Language, Sources, locate, sanitizer};
use crate::files::text::{self, pattern};
use crate::model::{Error, Profile, Size, Warning};
use crate::sandbox::Outcome;

/// Takes what the compiler prints, which may be more than a run's outcome keeps.
const LOG: &str = ".ojgrade-compiler-log";
const LARGEST_LOG: u64 = 8 << 20;
/// What a project's own build may call.
const COMPILERS: [&str; 4] = ["cc", "gcc", "c++", "g++"];

/// These turn on the warnings that usually are the bug. They cost a build nothing, and never change its program.
#[rustfmt::skip]
const TELLING_FLAGS: [&str; 10] = [
    "-Wuninitialized", "-Wreturn-type", "-Wformat", "-Wparentheses", "-Wempty-body", "-Wmisleading-indentation", "-Wunused-value",
    "-Waddress", "-Wsequence-point", "-Warray-bounds",
];

/// None where a warning could fail the build, or the compiler might not know them.
pub(super) fn telling_flags(language: &Language, toolchain: &Toolchain) -> &'static [&'static str] {
    let is_known = ["gcc ", "g++ ", "clang"].iter().any(|name| toolchain.version.starts_with(name));
    let is_strict = language
        .build
        .iter()
        .any(|word| word == "-Werror" || word.starts_with("-Werror=") || word == "-pedantic-errors");
    if language.family == Family::C && is_known && !is_strict { &TELLING_FLAGS } else { &[] }
}

/// Nothing, if there is no such build of the language.
fn flags(profile: Profile, family: Family) -> Option<&'static [&'static str]> {
    match (profile, family) {
        (Profile::Release, _) | (Profile::Warnings, Family::Rust) => Some(&[]),
        (Profile::Warnings, Family::C) => Some(&["-Wall", "-Wextra", "-Wno-error"]),
        (Profile::Warnings, Family::Java) => Some(&["-Xlint:all,-serial,-path,-options", "-Xmaxwarns", "10000"]),
        // Optimising would remove the very accesses and allocations that are at fault.
        (Profile::Diagnose, Family::C) => Some(&[
            "-O0",
            "-g1",
            "-no-pie",
            "-Wno-error",
            "-fsanitize=address,undefined",
            "-fno-sanitize-recover=all",
            "-D_GLIBCXX_ASSERTIONS",
        ]),
        (Profile::Valgrind, Family::C) => Some(&["-O0", "-gdwarf-4", "-Wno-error", "-fno-sanitize=all"]),
        _ => None,
    }
}

fn has_own_build(sources: &Sources<'_>) -> bool {
    sources.project.as_ref().is_some_and(|project| project.build.is_some())
}

/// A Makefile chooses its own flags, so ours are added by stand-ins for the compilers that it may call.
pub(super) fn add_stand_ins(sources: &mut Sources<'_>) {
    if sources.profile != Profile::Release && has_own_build(sources) {
        let script =
            format!("#!/bin/sh\nPATH=${{PATH#*:}} exec \"${{0##*/}}\" \"$@\" $OJGRADE_FLAGS 2>>\"$HOME/{LOG}\"\n");
        sources.files.extend(
            COMPILERS.map(|name| (Path::new(DRIVER_FOLDER).join("bin").join(name), script.clone().into_bytes())),
        );
    }
}

pub(super) fn apply(language: &mut Language, sources: &Sources<'_>, toolchain: &Toolchain) -> Result<(), BuildError> {
    if sources.profile == Profile::Release {
        return Ok(());
    }
    let known =
        flags(sources.profile, language.family).filter(|_| language.family == Family::C || !has_own_build(sources));
    let flags = known.ok_or_else(|| {
        let lack = if sources.profile == Profile::Warnings { "counts no warnings" } else { "has no sanitizer" };
        BuildError::Unavailable(Error::new(format!("ojgrade {lack} for {}", language.id)))
    })?;
    let mut flags = flags.to_vec();
    if sources.profile == Profile::Diagnose {
        // A sanitizer that names lines itself first reads the debugging data of every library, which takes longer than the build.
        language.environment.insert(
            "ASAN_OPTIONS".to_owned(),
            format!("{}:symbolize=0:handle_abort=1:handle_sigill=1", sanitizer::address_options(language)),
        );
        language.environment.insert("UBSAN_OPTIONS".to_owned(), "print_stacktrace=1:symbolize=0".to_owned());
        flags.extend(telling_flags(language, toolchain));
        flags.extend(
            locate::on_path("ld.gold").filter(|linker| linker.starts_with("/usr/bin")).map(|_| "-fuse-ld=gold"),
        );
    }
    if sources.profile == Profile::Valgrind {
        let valgrind = locate::on_path("valgrind")
            .ok_or_else(|| BuildError::Unavailable(Error::new("valgrind is not installed")))?;
        let options = [
            "-q",
            "--vgdb=no",
            "--error-exitcode=1",
            "--exit-on-first-error=yes",
            "--read-inline-info=no",
            "--trace-children=yes",
        ];
        language.run.splice(..0, [valgrind.to_string_lossy().as_ref()].into_iter().chain(options).map(String::from));
        language.extra_memory = language.extra_memory + Size::mib(512);
    }
    let Some(tool) = language.build.first_mut() else { return Ok(()) };
    if let Some(found) = toolchain.tools.get(tool) {
        *tool = found.path.to_string_lossy().into_owned();
    }
    let start = if has_own_build(sources) {
        language.environment.insert("OJGRADE_FLAGS".to_owned(), flags.join(" "));
        format!("PATH=$HOME/{DRIVER_FOLDER}/bin:$PATH \"$0\" \"$@\"")
    } else {
        language.build.retain(|word| word != "-w" && word != "-nowarn");
        language.build.extend(flags.iter().map(|&flag| flag.to_owned()));
        format!("\"$0\" \"$@\" 2>{LOG}")
    };
    let script = format!("{start} || {{ status=$?; cat {LOG} >&2; exit $status; }}");
    language.build.splice(..0, ["/bin/sh".to_owned(), "-c".to_owned(), script]);
    Ok(())
}

/// Those of a build's warnings that are about the program's own sources, each once.
pub(super) fn warnings(outcome: &Outcome, sources: &Sources<'_>) -> Vec<Warning> {
    let mut log = outcome.errors.start.clone();
    if let Some(file) = outcome
        .scratch
        .as_ref()
        .filter(|_| sources.profile != Profile::Release)
        .and_then(|scratch| scratch.take(Path::new(LOG)))
    {
        file.take(LARGEST_LOG).read_to_end(&mut log).ok();
    }
    if log.is_empty() {
        return Vec::new();
    }
    let log = text::lossless(&log);
    let of_gcc = pattern!(r"(?m)^(?<file>[^:\n]+):(?<line>\d+)(?::\d+)?: warning: (?<text>.*)$").captures_iter(&log);
    let of_rustc = pattern!(r"(?m)^warning: (?<text>.*)\n *--> (?<file>[^:\n]+):(?<line>\d+)").captures_iter(&log);
    let own = sources.own_files();
    let warning = |found: regex::Captures<'_>| {
        let file = own.name_of(&found["file"])?.to_owned();
        Some(Warning { file, line: found["line"].parse().ok()?, text: found["text"].to_owned() })
    };
    let mut warnings: Vec<Warning> = of_gcc.chain(of_rustc).filter_map(warning).collect();
    warnings.sort();
    warnings.dedup();
    warnings
}
