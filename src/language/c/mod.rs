//! C and C++.

mod calls;
mod dialect;
pub(super) mod headers;
mod linker;
mod mending;
pub(super) mod reader;
pub mod reports;
pub mod sanitizer;
mod suites;
pub mod valgrind;
mod warnings;

use std::path::{Path, PathBuf};

use regex::Regex;
pub use sanitizer::CAUSE_TOOLS;
pub use warnings::telling_warnings;

use super::own_main;
use super::row::{Language, Linking};
use super::rules::{Caller, Phrases, Pool, Rules, beside};
use super::staged::Staging;
use super::tool::{Toolchain, on_path};
use super::warm::{Bench, Prelude};
use crate::files::paths;
use crate::files::text::pattern;
use crate::model::{Driver, Framework, Habit, Inputs, Profile, ProgramKind, Result};
use crate::sandbox::{LastSignal, Launch, Outcome};
use crate::syntax::{Import, Reader, has_main};

const ROWS: &str = r#"
[c]
extensions = ["c"]
companions = ["h", "inc"]
family = "c"
build = ["gcc", "-std=gnu17", "-O2", "-DONLINE_JUDGE", "-I.", "-o", "{program}", "{sources}", "-lm", "-pthread"]
run = ["{program}"]
crash = ["ERROR: AddressSanitizer", "ERROR: LeakSanitizer", ": runtime error: "]
install = "a C compiler (apt install gcc)"

[cpp]
extensions = ["cpp", "cc", "cxx", "c++", "cp"]
companions = ["h", "hpp", "hh", "hxx", "inc", "tpp", "ipp"]
family = "c"
build = ["g++", "-std=gnu++20", "-O2", "-DONLINE_JUDGE", "-I.", "-o", "{program}", "{sources}", "-lm", "-pthread"]
run = ["{program}"]
out_of_memory = ["std::bad_alloc", "AddressSanitizer: allocator is out of memory", "AddressSanitizer: out of memory"]
crash = ["ERROR: AddressSanitizer", "ERROR: LeakSanitizer", ": runtime error: "]
install = "a C++ compiler (apt install g++)"
"#;

const UNBUFFERED: &str =
    "#include <stdio.h>\n__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

#[derive(Debug)]
pub struct C;

fn is_plain_c(language: &Language) -> bool {
    language.is_source(Path::new("a.c"))
}

impl Rules for C {
    fn family(&self) -> &'static str {
        "c"
    }

    fn title(&self) -> &'static str {
        "C or C++"
    }

    fn rows(&self) -> &'static str {
        ROWS
    }

    fn reader(&self, language: &Language) -> Option<&'static Reader> {
        Some(if is_plain_c(language) { &reader::C } else { &reader::CPP })
    }

    fn linking(&self) -> Linking {
        Linking::ByHeader
    }

    fn empty_program(&self) -> Option<&'static str> {
        Some("int main(void) { return 0; }\n")
    }

    fn starts(&self, source: &str) -> Option<bool> {
        Some(has_main(Some(reader::CPP.grammar), source, None))
    }

    fn references(&self, name: &Path, source: &str) -> Vec<PathBuf> {
        // Most sources include only the standard headers, which a plain search tells far sooner than a parse.
        let has_any = source.lines().any(|line| line.contains("include") && line.contains('"'));
        let quoted = |import| if let Import::File(file) = import { Some(file) } else { None };
        beside(name, has_any.then(|| headers::INCLUDES.find(source)).into_iter().flatten().filter_map(quoted))
    }

    fn modules(&self, language: &Language, name: &Path, source: &str, _: &[String]) -> Vec<PathBuf> {
        let mut files = self.references(name, &headers::unconditional(source));
        files.retain(|file| language.uses(file) && !headers::is_installed(file, language));
        files
    }

    fn wanted(&self, staging: &Staging, name: &Path, pool: Pool<'_>) -> Vec<PathBuf> {
        headers::wanted(staging, name, pool)
    }

    /// `.C` is C++ by tradition, and C from a system that shouts. Only the text can tell.
    fn other_language(&self, name: &Path, source: &dyn Fn() -> String) -> Option<&'static str> {
        let is_cpp = || pattern!("std::|namespace |<iostream>|<cstdio>|<bits/").is_match(&source());
        (name.extension().is_some_and(|ending| ending == "C") && is_cpp()).then_some("cpp")
    }

    fn name_for(&self, language: &Language, name: PathBuf) -> PathBuf {
        match language.extensions.first() {
            _ if language.is_source(&name) => name.with_extension(paths::extension(&name)),
            Some(ending) if paths::extension(&name) == "c" => name.with_extension(ending),
            _ => name,
        }
    }

    /// C++ takes the teacher's C too.
    fn is_code(&self, language: &Language, name: &Path) -> bool {
        language.uses(name) || paths::extension(name) == "c"
    }

    fn forwarding(&self, way: &Path) -> Option<String> {
        Some(format!("#include \"{}\"\n", way.display()))
    }

    fn yield_to(&self, caller: &Caller<'_>, staging: &mut Staging) {
        let included = staging.referenced();
        own_main::rename(staging, None, |staging, name, free| {
            if caller.has_entry && !included.iter().any(|other| other == name) {
                // A weak one yields to the provided one, and keeps the right to fall off its end, which -Werror would miss.
                return Some("__attribute__((weak)) main".to_owned());
            }
            // Without a provided one, a framework's library has it, and a linker would not look there.
            is_linked_with_tests(caller, staging, name).then_some(free)
        });
    }

    fn finish(&self, staging: &mut Staging) {
        if let Some(ending) = staging.language.extensions.first().filter(|_| staging.unbuffered) {
            staging.add_source(format!("ojgrade_unbuffered.{ending}"), UNBUFFERED);
        }
        let build = &mut staging.commands.build;
        if staging.kind == ProgramKind::Library && staging.driver.is_none() && !build.is_empty() {
            build.retain(|word| !word.starts_with("-l") && !word.starts_with("-Wl,"));
            build.push("-fsyntax-only".to_owned());
        }
        dialect::install(staging);
    }

    fn add_libraries(&self, commands: &mut Language, libraries: &[PathBuf]) {
        ["CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"].into_iter().for_each(|name| commands.extend_path(name, libraries));
    }

    fn on_site(&self, language: &Language) -> Option<&'static dyn super::sites::OnSite> {
        if is_plain_c(language) { None } else { Some(&super::sites::cpp::Cpp) }
    }

    fn serves(&self, driver: &Driver) -> bool {
        matches!(
            driver,
            Driver::Calls { setup: None, inputs: Inputs::Literal }
                | Driver::Tests { framework: Framework::GoogleTest | Framework::Catch2, .. }
        )
    }

    fn equip(&self, commands: &mut Language, staging: &Staging, _: &Toolchain) -> Result<()> {
        suites::equip(commands, staging);
        Ok(())
    }

    fn counts_truths(&self, language: &crate::model::LanguageId) -> bool {
        language.as_str() == "c"
    }

    fn drive(&self, driver: &Driver, staging: &mut Staging) {
        if let Driver::Tests { framework, .. } = driver {
            return suites::drive(framework, staging);
        }
        calls::drive(staging, if is_plain_c(&staging.language) { calls::Flavour::C } else { calls::Flavour::Cpp });
    }

    fn tune(&self, build: &mut Launch, staging: &Staging, toolchain: &Toolchain) {
        let language = &staging.language;
        if !staging.has_own_build() {
            let sanitizing = sanitizer::compiler_flags(language).iter().map(|&flag| flag.to_owned());
            build.command.extend(sanitizing.chain(dialect::compiler_flags(language)).map(Into::into));
            if staging.profile == Profile::Release && language.build.first().is_some_and(|tool| !tool.starts_with('/'))
            {
                build.command.splice(1..1, warnings::telling_flags(language, toolchain).iter().map(Into::into));
            }
        }
        headers::search(build, staging);
    }

    fn prelude(&self, language: &Language, source: &str) -> Option<&'static Prelude> {
        (!is_plain_c(language) && headers::can_be_precompiled(language, source)).then_some(&headers::PRECOMPILED)
    }

    fn has_quick_build(&self, staging: &Staging) -> bool {
        is_plain_c(&staging.language) && !staging.has_own_build()
    }

    fn build_quickly(&self, staging: &Staging, plain: &Launch, bench: &mut dyn Bench) -> Result<Option<Outcome>> {
        linker::build(staging, plain, bench)
    }

    fn instrument(
        &self,
        commands: &mut Language,
        profile: Profile,
        toolchain: &Toolchain,
    ) -> Result<Option<Vec<&'static str>>> {
        sanitizer::instrument(commands, profile, toolchain).map(Some)
    }

    fn mending(&self, language: &Language) -> Option<&'static super::mending::Mending> {
        Some(if is_plain_c(language) { &mending::C } else { &mending::CPP })
    }

    fn compilers(&self) -> &'static [&'static str] {
        sanitizer::COMPILERS
    }

    /// GCC asks `COMPILER_PATH` for its parts, however it was called itself.
    fn stand_ins(&self) -> Vec<&'static str> {
        ["cc1", "cc1plus", "collect2"]
            .into_iter()
            .chain(["clang", "clang++"].into_iter().filter(|name| on_path(name).is_some()))
            .collect()
    }

    fn silencer(&self, profile: Profile) -> Option<&'static Regex> {
        Some(if profile == Profile::Warnings {
            pattern!(r"(?m)(?:GCC|clang)\s+(?:diagnostic\s+ignored|system_header)|^[ \t]*#[ \t]*(?:line\b|\d)")
        } else {
            pattern!(
                r"(?i)\b__(?:[al]san|ubsan|sanitizer)_\w+|\w*no_(?:sanitize|address_safety)\w*|__SANITIZE_\w+|\w+_sanitizer\b|\b[AL]SAN_OPTIONS|valgrind/\w+\.h"
            )
        })
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    /// javac, Kotlin and Mono word theirs in the same way.
    fn error_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^(?<place>.*(?::\d+|\(\d+,\d+\))): (?:fatal )?error(?: CS\d+)?: (?<text>.*)$"))
    }

    fn warning_form(&self) -> Option<&'static Regex> {
        Some(pattern!(r"(?m)^(?<place>[^:\n]+:\d+)(?::\d+)?: warning: (?<text>.*)$"))
    }

    fn compile_hint(&self, staging: &Staging, errors: &str) -> Option<String> {
        dialect::refused_feature(staging, errors, self.habit(staging))
    }

    fn habit(&self, staging: &Staging) -> Option<Habit> {
        pattern!(r"(?m)^\s*void\s+main\s*\(").is_match(&staging.text(&staging.main)).then_some(Habit::VoidMain)
    }

    fn starts_tasks_silently(&self, staging: &Staging) -> bool {
        staging.mentions(&["pthread_create", "thrd_create"])
    }

    fn phrases(&self) -> Phrases {
        Phrases {
            no_file: &["No such file or directory"],
            stack_dump: &["AddressSanitizer: ABRT"],
            ..Phrases::default()
        }
    }

    fn dump_stack(&self, _: &mut Launch) -> Option<LastSignal> {
        Some(LastSignal::Abort)
    }
}

/// A problem's own build may also make the student's program, which needs its `main`.
fn is_linked_with_tests(caller: &Caller<'_>, staging: &Staging, name: &Path) -> bool {
    let Some(build) = staging.project.as_ref().and_then(|project| project.build.as_ref()) else { return true };
    let framework = pattern!(r#"#\s*include\s*["<].*\b(gtest|gmock|catch2?|doctest)\b"#);
    // Under an `#if`, the build has its own way to leave it out.
    let is_tested = || {
        let source = staging.text(name);
        let defined = staging.language.parse(&source).definitions();
        !source.contains("#if") && defined.iter().any(|(name, _)| *name != "main" && caller.words.contains(*name))
    };
    build.iter().any(|word| pattern!("gtest_main|gmock_main|Catch2Main").is_match(word))
        || (staging.teachers_sources().any(|(_, text)| framework.is_match(&text)) && is_tested())
}
