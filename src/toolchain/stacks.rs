//! Has a program's runtime say where it is, and turns a sanitizer's addresses into lines.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::family::Family;
use super::{Builder, Runnable, Sources, locate};
use crate::files::text::pattern;
use crate::model::{Error, Profile, Result, Size};
use crate::sandbox::{Bounds, LastSignal, Launch, Request, Runner};

/// The tools that causes are found with, each with what it gives and its Debian package.
pub const CAUSE_TOOLS: [(&str, &str, &str); 2] = [
    ("addr2line", "the lines in C and C++", "binutils"),
    ("valgrind", "values that were never set, and `memory` checks, in C and C++", "valgrind"),
];

impl Runnable {
    /// Whether there is a build of it with sanitizers.
    pub fn can_be_sanitized(&self) -> bool {
        self.family == Family::C
    }

    pub fn without_leak_search(&self) -> Self {
        self.with_sanitizer_option("detect_leaks=0")
    }

    fn with_sanitizer_option(&self, option: &str) -> Self {
        let mut changed = self.clone();
        for (_, options) in changed.launch.environment.iter_mut().filter(|(name, _)| name == "ASAN_OPTIONS") {
            options.push(format!(":{option}"));
        }
        changed
    }

    /// The same C or C++ program, which holds no output back that a crash would lose.
    pub fn unbuffered(&self) -> Option<Self> {
        let stdbuf = locate::on_path("stdbuf").filter(|_| self.can_be_sanitized())?;
        let mut unbuffered = self.with_sanitizer_option("verify_asan_link_order=0");
        unbuffered.launch.command.splice(..0, [stdbuf.into(), "-o0".into()]);
        Some(unbuffered)
    }

    /// The same program, which prints its stack when it is stopped, if its runtime can. C's has to be a sanitizer.
    pub fn with_stack_dump(&self) -> Option<Self> {
        let (signal, flag) = match self.family {
            Family::C | Family::Python | Family::Go => (LastSignal::Abort, None),
            Family::Java | Family::Kotlin => (LastSignal::QuitThenTerminate, Some("-XX:+DisplayVMOutputToStderr")),
            Family::Javascript => (LastSignal::Interrupt, Some("--trace-sigint")),
            Family::Ruby => (LastSignal::Interrupt, None),
            Family::Rust | Family::Csharp | Family::Executable | Family::Other => return None,
        };
        let mut dumping = Self { last_signal: Some(signal), ..self.clone() };
        let runtime = Path::new(self.launch.command.first()?).file_name()?;
        dumping
            .launch
            .command
            .splice(1..1, flag.filter(|_| runtime == "java" || runtime == "node").map(OsString::from));
        dumping.launch.environment.push(("PYTHONFAULTHANDLER".into(), "1".into()));
        Some(dumping)
    }

    /// A sanitizer's report, with `FILE:LINE` for each address in the program. Without `addr2line`, it stays as it is.
    pub fn with_lines(&self, report: &str, runner: &mut Runner) -> String {
        let frame = pattern!(r"(?m)^ +#\d+ 0x[0-9a-f]+ +\((/[^\n]*)\+(0x[0-9a-f]+)\)");
        let is_own = |found: &regex::Captures<'_>| !found[1].contains(".so");
        let mut frames = frame.captures_iter(report).filter(is_own).peekable();
        let Some(module) = frames.peek().map(|found| found[1].to_owned()) else { return report.to_owned() };
        let mut addresses: Vec<OsString> = frames.map(|found| found[2].into()).collect();
        addresses.sort();
        addresses.dedup();
        // A project runs in a copy of its build.
        let copied = self
            .files
            .iter()
            .map(|file| &file.name)
            .filter(|name| Path::new(&module).ends_with(name))
            .max_by_key(|name| name.iter().count());
        let binary = self.inside.join(copied.map_or(Path::new(super::command::PROGRAM), |name| name));
        let mut lines = || {
            let command = vec![locate::on_path("addr2line")?.into(), "-e".into(), binary.clone().into()];
            let launch = Launch {
                command,
                folder: self.launch.folder.clone(),
                toolchain: self.launch.toolchain.clone(),
                // With any other setting, it would cost a new helper, and so would the next run.
                tracing: self.launch.tracing,
                ..Launch::default()
            };
            let request = Request::new(&launch, Bounds::for_tool(Duration::from_secs(10), Size::mib(1024)));
            Some(
                String::from_utf8_lossy(&runner.run(Request { arguments: &addresses, ..request }).ok()?.output)
                    .into_owned(),
            )
        };
        let lines = lines().unwrap_or_default();
        let places: HashMap<&str, &str> =
            addresses.iter().filter_map(|address| address.to_str()).zip(lines.lines()).collect();
        let named = |found: &regex::Captures<'_>| match places.get(&found[2]).filter(|_| is_own(found)) {
            Some(place) => format!("    # {place}"),
            None => found[0].to_owned(),
        };
        frame.replace_all(report, named).into_owned()
    }
}

impl Builder<'_> {
    /// Builds an empty C program in the diagnose profile.
    pub fn check_sanitizers(&self, runner: &mut Runner) -> Result<()> {
        let language = self.languages.get(&"c".into())?;
        let mut sources = language
            .family
            .empty_program()
            .and_then(|text| Sources::of_text(language, text))
            .ok_or_else(|| Error::new("there is no C"))?;
        sources.profile = Profile::Diagnose;
        self.build(&sources, runner).map(drop).map_err(|error| error.to_error())
    }
}
