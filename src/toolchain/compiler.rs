//! Runs a compiler in the sandbox, and tells the program's failure from ours.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::probe::Toolchain;
use crate::files::text;
use crate::model::{Error, Millis, Result, Size};
use crate::sandbox::{Bounds, Breach, Exit, Furnish, Launch, Outcome, Request, Runner, Scratch};

const BUILD_TIME: Duration = Duration::from_secs(60);
const BUILD_MEMORY: Size = Size::mib(2048);
const SHOWN_LINES: usize = 30;

/// Runs `launch` among `files`, and whatever `more` places.
pub fn run(
    runner: &mut Runner,
    launch: &Launch,
    files: &BTreeMap<PathBuf, Vec<u8>>,
    more: Option<Furnish<'_>>,
) -> Result<Outcome> {
    let furnish = |scratch: &Scratch| {
        more.map_or(Ok(()), |more| more(scratch))?;
        files.iter().try_for_each(|(name, bytes)| scratch.put(name, bytes.as_slice()))
    };
    runner.run(Request { furnish: Some(&furnish), ..Request::new(launch, Bounds::for_tool(BUILD_TIME, BUILD_MEMORY)) })
}

/// The compiler's first errors, or an error of ours if the failure was not the program's.
pub fn complaint(outcome: &Outcome, toolchain: &Toolchain) -> Result<String> {
    let compiler = &toolchain.version;
    let broken = match (outcome.usage.breach, outcome.usage.exit) {
        (Some(Breach::Starved | Breach::Denied), _) => {
            return Err(Error::new("the machine is too busy to build").fix("run again with less load"));
        }
        (Some(Breach::Cpu | Breach::Idle), _) => format!("took more than {}", Millis::from(BUILD_TIME)),
        (Some(Breach::Memory | Breach::Stack), _) => format!("took more than {BUILD_MEMORY} of memory"),
        (Some(Breach::Output | Breach::Scratch), _) => "wrote too much".to_owned(),
        (Some(Breach::Processes), _) => "started too many processes".to_owned(),
        (None, Exit::Signal(signal)) => {
            return Err(Error::new(format!("the compiler ({compiler}) was killed by signal {signal}")));
        }
        (None, _) if outcome.errors.mentions("No space left on device") => {
            return Err(
                Error::new("the disk filled up during the build").fix("free some space in the temporary folder")
            );
        }
        (None, Exit::Status(status)) => {
            let printed = text::lossless(&[&outcome.errors.start, text::head(&outcome.output, 8 << 10)].concat());
            let mut lines: Vec<&str> = printed.trim().lines().collect();
            // Warnings that come first would crowd out the error.
            let first_error =
                lines.iter().position(|line| line.contains("error")).filter(|&first| first > SHOWN_LINES / 2);
            lines.drain(..first_error.unwrap_or(0));
            let shown: Vec<String> =
                lines.iter().take(SHOWN_LINES).map(|line| text::clip(line.as_bytes(), 300)).collect();
            return Ok(if shown.is_empty() {
                format!("the compiler failed with status {status}")
            } else {
                shown.join("\n")
            });
        }
    };
    Ok(format!("the build {broken}"))
}
