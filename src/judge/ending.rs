//! Puts the way that a run ended into a verdict and words. A limit outranks a crash.

use super::spec::{Check, Mode, TestSpec};
use crate::files::text;
use crate::language::OwnFiles;
use crate::model::{Diagnosis, Error, Millis, Result, Verdict};
use crate::sandbox::{Breach, Ends, Exit, Outcome};

const SHOWN_ERRORS: usize = 1200;
const SHOWN_REPORT_LINES: usize = 12;

/// Nothing, if the run ended well.
pub fn failure(spec: &TestSpec<'_>, outcome: &Outcome) -> Result<Option<(Verdict, String)>> {
    let (usage, bounds) = (&outcome.usage, spec.bounds());
    let (cpu, limit, memory) = (Millis::from(usage.cpu), spec.limits.time, spec.limits.memory);
    let judges_status = spec.case.checks.iter().any(|check| matches!(check, Check::Status(_)));
    let mentions = |phrases: &[String]| phrases.iter().any(|phrase| outcome.errors.mentions(phrase));
    let crashed = match usage.exit {
        Exit::Status(0) => false,
        // A test's own report tells how it went, whatever it printed.
        Exit::Status(_) if matches!(spec.case.run.mode, Mode::Test(_)) => false,
        Exit::Status(_) => !judges_status || mentions(&spec.build.crash),
        Exit::Signal(_) => true,
    };
    check_display(|phrase| crashed && outcome.errors.mentions(phrase))?;
    Ok(Some(match usage.breach {
        Some(Breach::Denied) => {
            return Err(Error::new("the machine refused it a thread, a process or memory")
                .fix("raise `ulimit -u`, `-v` and `-d`, or run again with a lower -j"));
        }
        Some(Breach::Output) => (Verdict::Ole, format!("wrote more than the limit of {}", bounds.output)),
        Some(Breach::Scratch) => (Verdict::Ole, format!("filled its scratch folder, which holds {}", bounds.scratch)),
        Some(Breach::Memory) => (Verdict::Mle, format!("used more than the limit of {memory}")),
        Some(Breach::Stack) => (Verdict::Mle, format!("its stack grew past the memory limit of {memory}")),
        Some(Breach::Processes) => {
            (Verdict::Re, format!("had more processes at once than the limit of {}", bounds.processes))
        }
        Some(Breach::Starved) if cpu <= limit => {
            let cause =
                format!("the machine is too busy: the run got only {cpu} of CPU in {}", Millis::from(usage.wall));
            return Err(Error::new(cause).fix("run again with less load or a lower -j"));
        }
        Some(Breach::Idle) if cpu <= limit => {
            let wall = Millis::from(usage.wall);
            (
                Verdict::Tle,
                format!("idle: stopped after {wall} with only {cpu} of CPU used; it sleeps, or waits for more input"),
            )
        }
        Some(Breach::Cpu | Breach::Idle | Breach::Starved) => {
            (Verdict::Tle, format!("stopped after {cpu} of CPU time; the limit is {limit}"))
        }
        None if crashed && mentions(&spec.build.out_of_memory) => {
            (Verdict::Mle, format!("ran out of memory; the limit is {memory}"))
        }
        None if cpu > limit => (Verdict::Tle, format!("took {cpu} of CPU time; the limit is {limit}")),
        None if crashed && judges_status && matches!(usage.exit, Exit::Status(_)) => {
            (Verdict::Re, format!("crashed, and so {}", usage.exit))
        }
        None if crashed => (Verdict::Re, usage.exit.to_string()),

        None => return Ok(None),
    }))
}

/// A program that opens a window would have worked on its author's machine.
pub fn check_display(is_said: impl Fn(&str) -> bool) -> Result<()> {
    if crate::language::any_phrase(|phrases| phrases.no_display, is_said) {
        return Err(Error::new("it opens a window, and the machine has no display")
            .fix("judge a copy without the drawing, or give it a score in the marks file"));
    }
    Ok(())
}

/// An exception that ends one thread leaves the exit status 0, and the output unfinished.
pub fn lost_a_thread(spec: &TestSpec<'_>, outcome: &Outcome) -> Option<String> {
    let thrown = spec.build.uncaught.iter().any(|phrase| outcome.errors.mentions(phrase));
    thrown.then(|| "one of its threads ended with an uncaught exception".to_owned())
}

/// Other runs can slow a program, and the kernel or a batch system can kill one.
pub fn is_doubtful(verdict: Verdict, outcome: &Outcome) -> bool {
    let from_outside = outcome.usage.exit.is_from_outside();
    outcome.usage.breach.is_none() && (verdict == Verdict::Tle || (verdict == Verdict::Re && from_outside))
}

/// What a sanitizer found, and where. Its report ends in a map of memory, which tells a student nothing.
fn sanitizer_report(errors: &Ends) -> Option<String> {
    let printed = [errors.end(), &errors.start].map(text::lossless);
    let start = text::pattern!(r"ERROR: (Address|Leak)Sanitizer");
    let report = printed.iter().find_map(|printed| Some(&printed[start.find(printed)?.start()..]))?;
    let is_the_runtimes =
        |line: &&str| ["libsanitizer", "__libc_start", " in _start", "/libc.so"].iter().any(|mark| line.contains(mark));
    let lines =
        report.lines().take_while(|line| !line.starts_with("Shadow bytes")).filter(|line| !is_the_runtimes(line));
    // Addresses differ from run to run.
    let addresses = text::pattern!(r" (on address|at pc|bp|sp|at) 0x[0-9a-f]+| 0x[0-9a-f]+\b");
    let shown: Vec<_> = lines
        .take(SHOWN_REPORT_LINES)
        .map(|line| text::clip(addresses.replace_all(line, "").as_bytes(), 200))
        .collect();
    Some(shown.join("\n").trim_end().to_owned())
}

/// Of a long trace: its heading, the program's own line, and its end. What lies between is a library's.
fn trace_around(errors: &Ends, own: &OwnFiles, cause: &Diagnosis) -> Option<String> {
    const LAST_LINES: usize = 4;
    let printed = [errors.end(), &errors.start].map(text::lossless);
    printed.iter().find_map(|printed| {
        let lines: Vec<&str> = printed.trim_end().lines().collect();
        let is_the_place = |line: &&str| own.place_in(line).is_some_and(|place| Some(place) == cause.place());
        let place = lines.iter().position(is_the_place)?;
        let heading = lines[..place].iter().rposition(|line| !line.starts_with([' ', '\t'])).unwrap_or(place);
        let is_in_view =
            heading + SHOWN_REPORT_LINES >= lines.len() && lines[heading..].concat().len() < SHOWN_ERRORS / 2;
        let kept = |index: usize| {
            index == heading || (place..=place + 1).contains(&index) || index + LAST_LINES >= lines.len()
        };
        let shown = lines.iter().enumerate().filter(|(index, _)| kept(*index) || *index == 0 || kept(index - 1));
        let shown =
            shown.map(|(index, line)| if kept(index) { text::clip(line.as_bytes(), 240) } else { "…".to_owned() });
        let is_long = lines.len() > SHOWN_REPORT_LINES || printed.len() > SHOWN_ERRORS;
        Some((is_long && !is_in_view).then(|| shown.collect::<Vec<_>>().join("\n")))
    })?
}

/// What a run had printed when it was cut short: the first lines and, if they are known, the last.
pub fn output_to_show(outcome: &Outcome) -> String {
    const FIRST: usize = 3;
    const LAST: usize = 4;
    let mut lines: Vec<&[u8]> = outcome.output.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    if lines.len() > FIRST + LAST + 1 {
        let gap = if outcome.whole_output().is_some() { FIRST..lines.len() - LAST } else { FIRST + LAST..lines.len() };
        lines.splice(gap, ["…".as_bytes()]);
    }
    lines.into_iter().map(|line| text::clip(line, 200) + "\n").collect()
}

/// The last whole lines of standard error, a sanitizer's report, or the part of a trace that names `cause`.
pub fn errors_to_show(errors: &Ends, own: &OwnFiles, cause: Option<&Diagnosis>) -> Option<String> {
    if let Some(report) = sanitizer_report(errors).or_else(|| trace_around(errors, own, cause?)) {
        return Some(report);
    }
    let (all, mut end) = (errors.end(), text::tail(errors.end(), SHOWN_ERRORS));
    let cut = end.len() < all.len();
    if let Some(line_end) = memchr::memchr(b'\n', end.trim_ascii_end()).filter(|_| cut) {
        end = &end[line_end + 1..];
    }
    let shown = text::lossless(end.trim_ascii_end());
    (!shown.is_empty()).then(|| if cut { format!("…\n{shown}") } else { shown })
}
