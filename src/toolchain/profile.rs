//! Builds that are for finding faults: with warnings on, with sanitizers, or for valgrind.

use std::io::Read;
use std::path::Path;

use super::entry::Draft;
use super::family::Family;
use super::probe::Toolchain;
use super::sources::files::{DRIVER_FOLDER, Manifest};
use super::{BuildError, Language, Runnable, Sources, is_build_file, locate, sanitizer};
use crate::files::paths;
use crate::files::text::{self, pattern};
use crate::model::{Coverage, Error, Place, Profile, Size, Warning};
use crate::sandbox::Outcome;

/// Takes what the compiler prints, which may be more than a run's outcome keeps.
const LOG: &str = ".ojgrade-compiler-log";
const LARGEST_LOG: u64 = 8 << 20;
const STAND_IN: &str = include_str!("stand_in.sh");
/// How the stand-in begins its line in the log for each command that it passes on.
const SEEN: &str = "ojgrade saw: ";

/// These turn on the warnings that usually are the bug. They cost a build nothing, and never change its program.
#[rustfmt::skip]
const TELLING_FLAGS: [&str; 10] = [
    "-Wuninitialized", "-Wreturn-type", "-Wformat", "-Wparentheses", "-Wempty-body", "-Wmisleading-indentation", "-Wunused-value",
    "-Waddress", "-Wsequence-point", "-Warray-bounds",
];

#[rustfmt::skip]
const VALGRIND_OPTIONS: [&str; 11] = [
    "--vgdb=no", "--error-exitcode=1", "--exit-on-first-error=yes", "--read-inline-info=no", "--trace-children=yes",
    "--leak-check=full", "--show-leak-kinds=definite", "--errors-for-leak-kinds=definite", "--num-callers=30",
    // Without these, valgrind takes a large local array for a switch to another stack.
    "--main-stacksize=1073741824", "--max-stackframe=1073741824",
];

/// None where a warning could fail the build, or the compiler might not know them.
pub(super) fn telling_flags(language: &Language, toolchain: &Toolchain) -> &'static [&'static str] {
    let is_known = ["gcc ", "g++ ", "clang"].iter().any(|name| toolchain.version.starts_with(name));
    let is_strict = language.build.iter().any(|word| is_fatal(word));
    if language.family == Family::C && is_known && !is_strict { &TELLING_FLAGS } else { &[] }
}

fn is_fatal(flag: &str) -> bool {
    flag.starts_with("-Werror") || flag == "-pedantic-errors"
}

/// Nothing, if there is no such build of the language.
fn flags(profile: Profile, family: Family) -> Option<&'static [&'static str]> {
    match (profile, family) {
        (Profile::Release, _) | (Profile::Warnings, Family::Rust) => Some(&[]),
        (Profile::Warnings, Family::C) => Some(&["-Wall", "-Wextra"]),
        (Profile::Warnings, Family::Java) => Some(&["-Xlint:all,-serial,-path,-options", "-Xmaxwarns", "10000"]),
        // Optimising would remove the very accesses and allocations that are at fault.
        (Profile::Diagnose, Family::C) => {
            Some(&["-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"])
        }
        (Profile::Valgrind, Family::C) => Some(&["-O0", "-gdwarf-4", "-fno-sanitize=all"]),
        _ => None,
    }
}

/// Whether the build is one call of a compiler, which takes further flags at its end.
fn is_direct(sources: &Sources<'_>) -> bool {
    let own = sources.project.as_ref().and_then(|project| project.build.as_ref());
    let compiler = pattern!(r"(^|[/-])(cc|gcc|c\+\+|g\+\+|clang|clang\+\+|javac|rustc)(-[\d.]+)?$");
    sources.manifest == Some(Manifest::Cargo)
        || own.unwrap_or(&sources.language.build).first().is_none_or(|tool| compiler.is_match(tool))
}

/// A Makefile or a script chooses its own compiler and flags, so ours are added by stand-ins for what it may call.
pub(super) fn add_stand_ins(sources: &mut Sources<'_>) {
    let names: &[&str] = match sources.language.family {
        _ if sources.profile == Profile::Release || is_direct(sources) => &[],
        Family::C => &["cc1", "cc1plus", "collect2", "clang", "clang++"],
        Family::Java => &["javac"],
        _ => &["rustc"],
    };
    let is_callable = |name: &&&str| !name.starts_with("clang") || locate::on_path(name).is_some();
    let folder = Path::new(DRIVER_FOLDER).join("bin");
    sources.files.extend(names.iter().filter(is_callable).map(|name| (folder.join(name), STAND_IN.into())));
}

pub(super) fn apply(language: &mut Language, sources: &Sources<'_>, toolchain: &Toolchain) -> Result<(), BuildError> {
    if sources.profile == Profile::Release {
        return Ok(());
    }
    let flags = flags(sources.profile, language.family).ok_or_else(|| {
        let lack = if sources.profile == Profile::Warnings { "counts no warnings" } else { "has no sanitizer" };
        BuildError::Unavailable(Error::new(format!("ojgrade {lack} for {}", language.id)))
    })?;
    let (mut flags, is_sanitized) = (flags.to_vec(), sources.profile == Profile::Diagnose);
    if is_sanitized {
        // A sanitizer that names lines itself first reads the debugging data of every library, which takes longer than the build.
        let shared = format!("symbolize=0:exitcode={}", Runnable::SANITIZER_STATUS);
        let address = format!("{}:{shared}:handle_abort=1:handle_sigill=1", sanitizer::address_options(language));
        language.environment.insert("ASAN_OPTIONS".to_owned(), address);
        language.environment.insert("UBSAN_OPTIONS".to_owned(), format!("{shared}:print_stacktrace=1"));
        flags.extend(telling_flags(language, toolchain));
    }
    if sources.profile == Profile::Valgrind {
        let absent = || Error::new("valgrind is not installed").fix("install it (apt install valgrind)");
        let valgrind = locate::on_path("valgrind").ok_or_else(absent).map_err(BuildError::Unavailable)?;
        language.run.splice(..0, [&*valgrind.to_string_lossy()].into_iter().chain(VALGRIND_OPTIONS).map(String::from));
        language.extra_memory = language.extra_memory + Size::mib(512);
    }
    let Some(tool) = language.build.first_mut() else { return Ok(()) };
    if let Some(found) = toolchain.tools.get(tool) {
        *tool = found.path.to_string_lossy().into_owned();
    }
    let start = if is_direct(sources) {
        let gold = locate::on_path("ld.gold").filter(|linker| linker.starts_with("/usr/bin")).map(|_| "-fuse-ld=gold");
        flags.extend(["-no-pie"].into_iter().chain(gold).filter(|_| is_sanitized));
        // Some warnings come only as code is made, so a library is compiled and not just read.
        if sources.profile == Profile::Warnings && language.build.iter().any(|word| word == "-fsyntax-only") {
            language.build.retain(|word| word != "-fsyntax-only");
            flags.extend(["-r", "-nostdlib", "-Wl,-z,muldefs"]);
        }
        language.build.retain(|word| !["-w", "-nowarn", "-s", "-static"].contains(&word.as_str()) && !is_fatal(word));
        language.build.extend(flags.iter().map(|&flag| flag.to_owned()));
        format!("\"$0\" \"$@\" 2>{LOG}")
    } else {
        let variables = [
            ("OJGRADE_FLAGS", flags.join(" ")),
            ("OJGRADE_LIBRARIES", if is_sanitized { "-lasan -lubsan" } else { "" }.to_owned()),
            ("OJGRADE_OVERRULES", if sources.has_own_build_file() { "yes" } else { "" }.to_owned()),
        ];
        language.environment.extend(variables.map(|(name, value)| (name.to_owned(), value)));
        let folder = format!("\"$HOME\"/{DRIVER_FOLDER}/bin");
        format!("OJGRADE_LOG=\"$HOME\"/{LOG} COMPILER_PATH={folder} PATH={folder}:$PATH \"$0\" \"$@\"")
    };
    let script = format!("{start} || {{ status=$?; grep -v '^{SEEN}' {LOG} >&2; exit $status; }}");
    language.build.splice(..0, ["/bin/sh".to_owned(), "-c".to_owned(), script]);
    Ok(())
}

/// All that the compiler printed.
pub(super) fn log(outcome: &Outcome, sources: &Sources<'_>) -> String {
    let mut log = outcome.errors.start.clone();
    let scratch = outcome.scratch.as_ref().filter(|_| sources.profile != Profile::Release);
    if let Some(file) = scratch.and_then(|scratch| scratch.take(Path::new(LOG))) {
        file.take(LARGEST_LOG).read_to_end(&mut log).ok();
    }
    text::lossless(&log)
}

/// Those of a build's warnings that are about the program's own sources, each once.
pub(super) fn warnings(log: &str, sources: &Sources<'_>) -> Vec<Warning> {
    if log.is_empty() {
        return Vec::new();
    }
    let of_gcc = pattern!(r"(?m)^(?<file>[^:\n]+):(?<line>\d+)(?::\d+)?: warning: (?<text>.*)$").captures_iter(log);
    let of_rustc = pattern!(r"(?m)^warning: (?<text>.*)\n *--> (?<file>[^:\n]+):(?<line>\d+)").captures_iter(log);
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

/// A source that the stand-ins did not see may just be a draft. It is in the program if a binary holds its name.
pub(super) fn coverage(log: &str, sources: &Sources<'_>, built: &Draft) -> Coverage {
    if sources.profile == Profile::Release || is_direct(sources) {
        return Coverage::Whole;
    }
    let commands: Vec<&str> = log.lines().filter(|line| line.starts_with(SEEN)).collect();
    let binaries = || {
        let made = built.files().filter(|(name, _)| !sources.files.contains_key(*name));
        made.filter_map(|(_, path)| std::fs::read(path).ok()).filter(|bytes| bytes.starts_with(b"\x7fELF"))
    };
    let compiled = sources.compiled();
    let mut own = sources.own_files().0.into_iter().filter(|(name, _)| sources.language.is_source(name));
    let escaped = own.find(|(path, _)| {
        let name = paths::file_name(path);
        let is_included = || !compiled.contains(&path.as_path()) || sources.referenced().contains(path);
        let is_unseen = sources.language.family == Family::C && !commands.iter().any(|line| line.contains(&name));
        let symbol = format!("{name}\0");
        is_unseen && !is_included() && binaries().any(|bytes| memchr::memmem::find(&bytes, symbol.as_bytes()).is_some())
    });
    match escaped {
        Some((_, known)) => Coverage::Without(known),
        None if commands.is_empty() => Coverage::Nothing,
        None => Coverage::Whole,
    }
}

impl Sources<'_> {
    /// Whether its author handed in a Makefile or the like, which the build may follow.
    pub fn has_own_build_file(&self) -> bool {
        self.own_files().0.iter().any(|(name, _)| is_build_file(name))
    }

    /// The first thing in its own code that could keep a fault from the tools of its profile, and what that is.
    pub fn silencer(&self) -> Option<(Place, String)> {
        let silencing = match self.profile {
            Profile::Warnings => pattern!(
                r#"(?m)(?:GCC|clang)\s+(?:diagnostic\s+ignored|system_header)|^[ \t]*#[ \t]*(?:line\b|\d)|#!\[allow\("#
            ),
            _ => pattern!(
                r"(?i)\b__(?:[al]san|ubsan|sanitizer)_\w+|\w*no_(?:sanitize|address_safety)\w*|__SANITIZE_\w+|\w+_sanitizer\b|\b[AL]SAN_OPTIONS|valgrind/\w+\.h"
            ),
        };
        let mut own = self.own_files().0.into_iter().filter(|(name, _)| self.language.uses(name));
        own.find_map(|(name, file)| {
            let text = self.text(&name);
            // `_Pragma` has its words in a string.
            let is_comment = |range: &std::ops::Range<usize>| text[range.clone()].starts_with('/');
            let comments = std::cell::LazyCell::new(|| self.language.parse(&text).comments_and_literals());
            let is_live = |at: usize| !comments.iter().any(|range| range.contains(&at) && is_comment(range));
            let found = silencing.find_iter(&text).find(|found| is_live(found.start()))?;
            let line = text[..found.start()].matches('\n').count() + 1;
            Some((Place { file, line }, found.as_str().trim().to_owned()))
        })
    }
}
