//! Has a program's runtime say where it is, and turns a sanitizer's addresses into lines.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::Runnable;
use crate::files::text::pattern;
use crate::language::{PROGRAM, on_path};
use crate::model::Size;
use crate::sandbox::{Bounds, Launch, Request, Runner};

impl Runnable {
    /// Whether there is a build of it with sanitizers.
    pub fn can_be_sanitized(&self) -> bool {
        self.rules.has_sanitizers()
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

    /// The same sanitized program, which holds no output back that a crash would lose.
    pub fn unbuffered(&self) -> Option<Self> {
        let stdbuf = on_path("stdbuf").filter(|_| self.can_be_sanitized())?;
        let mut unbuffered = self.with_sanitizer_option("verify_asan_link_order=0");
        unbuffered.launch.command.splice(..0, [stdbuf.into(), "-o0".into()]);
        Some(unbuffered)
    }

    /// The same program, which prints its stack when it is stopped, if its runtime can. C's has to be a sanitizer.
    pub fn with_stack_dump(&self) -> Option<Self> {
        let mut dumping = self.clone();
        dumping.last_signal = Some(self.rules.dump_stack(&mut dumping.launch)?);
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
        let binary = self.inside.join(copied.map_or(Path::new(PROGRAM), |name| name));
        let mut lines = || {
            let command = vec![on_path("addr2line")?.into(), "-e".into(), binary.clone().into()];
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
