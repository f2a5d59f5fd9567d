//! Runs a compiler in the sandbox, and tells the program's failure from ours.

use std::time::{Duration, Instant};

use super::outside::LISTING;
use crate::files::text;
use crate::language::{Staging, Toolchain};
use crate::model::{Error, Millis, Result, Size};
use crate::sandbox::{
    Bounds, Breach, Exit, Furnish, Launch, Outcome, Request, Runner, Scratch, TASK_REFUSALS, interrupt,
    without_scratch_folder,
};

const BUILD_TIME: Duration = Duration::from_secs(60);
const BUILD_MEMORY: Size = Size::mib(2048);
const SHOWN_LINES: usize = 30;

/// The waits before a build that the machine failed is tried again, in which other jobs may give back what it lacked.
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(500)];
/// Enough for a build that stalls to be tried twice, but no more.
const PATIENCE: Duration = Duration::from_secs(180);

/// How compilers report that one of their own processes was killed from outside, or that the machine failed them.
#[rustfmt::skip]
const MACHINE_FAULTS: [&str; 19] = [
    "Killed signal terminated", "Terminated signal terminated", "Hangup signal terminated",
    "Interrupt signal terminated", "Killed (program", "[Killed]", "[Terminated]", "command: Killed",
    "command: Terminated", "SIGKILL: kill", "SIGTERM: termination", "signal: killed", "signal: terminated",
    "Cannot allocate memory", "No space left on device", "Disk quota exceeded", "Input/output error",
    "Stale file handle", "Too many open files in system",
];

/// Runs `launch` among the staged files, and whatever `more` places. What the machine spoils is tried again, and then an error.
pub fn run(runner: &mut Runner, launch: &Launch, staging: &Staging, more: Option<Furnish<'_>>) -> Result<Outcome> {
    let furnish = |scratch: &Scratch| {
        more.map_or(Ok(()), |more| more(scratch))?;
        staging.files.iter().try_for_each(|(name, file)| scratch.put(name, file.bytes.as_slice()))
    };
    let mut launch = launch.clone();
    launch.environment.extend(LISTING.map(|(name, value)| (name.into(), value.into())));
    let (started, mut pauses) = (Instant::now(), PAUSES.into_iter());
    loop {
        let request = Request::new(&launch, Bounds::for_tool(BUILD_TIME, BUILD_MEMORY));
        let tried = runner.run(Request { furnish: Some(&furnish), ..request }).and_then(|outcome| {
            let Some(fault) = machine_fault(&outcome, &|phrase| staging.mentions(&[phrase])) else {
                return Ok(outcome);
            };
            Err(Error::new(format!("the machine failed the build: {fault}"))
                .fix("run again with a lower -j, or with more memory, disk space or processes (`ulimit -u`)"))
        });
        match pauses.next().filter(|_| tried.is_err() && !interrupt::requested() && started.elapsed() < PATIENCE) {
            Some(pause) => std::thread::sleep(pause),
            None => return tried,
        }
    }
}

/// What went wrong, if the sources are not to blame. Using up the build's own limits is their doing.
fn machine_fault(outcome: &Outcome, quoted: &dyn Fn(&str) -> bool) -> Option<String> {
    let killed = |exit: Exit| exit.is_from_outside().then(|| format!("the compiler was stopped from outside ({exit})"));
    match (outcome.usage.breach, outcome.usage.exit) {
        (Some(Breach::Idle), _) => Some(format!("the compiler stalled for {}", Millis::from(outcome.usage.wall))),
        (Some(Breach::Starved), _) => Some("it is too busy to give the compiler a CPU".to_owned()),
        (Some(Breach::Denied), _) => Some("it refused the compiler a process or a thread".to_owned()),
        (Some(_), _) | (None, Exit::Status(0)) => None,
        (None, exit @ Exit::Signal(_)) => killed(exit),
        // A shell and the JVM pass a signal on as 128 plus its number.
        (None, Exit::Status(status)) => killed(Exit::Signal(status - 128)).or_else(|| {
            // A compiler quotes the source, which may hold the very same words.
            let printed = text::lossless(&[&outcome.errors.start, outcome.errors.end(), &outcome.output].join(&b'\n'));
            let mut phrases = MACHINE_FAULTS.into_iter().chain(TASK_REFUSALS);
            let phrase = phrases.find(|phrase| printed.contains(phrase) && !quoted(phrase))?;
            printed.lines().find(|line| line.contains(phrase)).map(|line| text::clip(line.trim().as_bytes(), 300))
        }),
    }
}

/// The compiler's first errors, or an error of ours if the failure was not the program's.
pub fn complaint(outcome: &Outcome, toolchain: &Toolchain) -> Result<String> {
    let compiler = &toolchain.version;
    let broken = match (outcome.usage.breach, outcome.usage.exit) {
        (Some(Breach::Cpu | Breach::Idle | Breach::Starved | Breach::Denied), _) => {
            format!("took more than {}", Millis::from(BUILD_TIME))
        }
        (Some(Breach::Memory | Breach::Stack), _) => format!("took more than {BUILD_MEMORY} of memory"),
        (Some(Breach::Output | Breach::Scratch), _) => "wrote too much".to_owned(),
        (Some(Breach::Processes), _) => "started too many processes".to_owned(),
        (None, Exit::Signal(signal)) => {
            return Err(Error::new(format!("the compiler ({compiler}) was killed by signal {signal}")));
        }
        (None, Exit::Status(status)) => {
            let printed = text::lossless(&[&outcome.errors.start, text::head(&outcome.output, 8 << 10)].concat());
            let printed = without_scratch_folder(&printed);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::{Ends, Usage};

    #[test]
    fn a_stall_is_the_machines_fault_and_a_bomb_is_not() {
        let is_machines = |breach| {
            let (cpu, wall, memory, busy) = Default::default();
            let usage = Usage { exit: Exit::Signal(libc::SIGKILL), breach: Some(breach), cpu, wall, memory, busy };
            let outcome =
                Outcome { usage, output: Vec::new(), output_hash: None, errors: Ends::default(), scratch: None };
            machine_fault(&outcome, &|_| false).is_some()
        };
        assert!([Breach::Idle, Breach::Starved, Breach::Denied].into_iter().all(is_machines));
        assert!(![Breach::Cpu, Breach::Memory, Breach::Output, Breach::Processes].into_iter().any(is_machines));
    }
}
