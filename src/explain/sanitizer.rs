//! Reads a sanitizer's report.

use crate::files::text::pattern;
use crate::model::{Diagnosis, FaultKind};
use crate::sandbox::Outcome;
use crate::toolchain::OwnFiles;

/// Words of a report's first line, the most telling first.
const KINDS: [(&str, FaultKind); 15] = [
    ("memory leaks", FaultKind::Leak),
    ("leaked in", FaultKind::Leak),
    ("use-after", FaultKind::UseAfterFree),
    ("double-free", FaultKind::UseAfterFree),
    ("stack-overflow", FaultKind::StackOverflow),
    ("buffer-overflow", FaultKind::OutOfBounds),
    ("buffer-underflow", FaultKind::OutOfBounds),
    ("out of bounds", FaultKind::OutOfBounds),
    ("insufficient space", FaultKind::OutOfBounds),
    ("size()", FaultKind::OutOfBounds),
    ("null pointer", FaultKind::NullPointer),
    ("unknown address 0x000000000", FaultKind::NullPointer),
    ("division by zero", FaultKind::DivisionByZero),
    ("integer overflow", FaultKind::Overflow),
    ("cannot be represented", FaultKind::Overflow),
];

/// What a run in the diagnose profile was stopped for, at the innermost line of the program's own.
pub fn finding(outcome: &Outcome, own: &OwnFiles) -> Option<Diagnosis> {
    let opening = pattern!(
        r"(?m)(?:ERROR|SUMMARY): (?:Address|Leak)Sanitizer: (.*)$|[^\s:]+:\d+:\d+: runtime error: (.*)$|^/usr/.*: (Assertion '.*' failed)"
    );
    [&outcome.errors.start, outcome.errors.end()].into_iter().filter(|_| !outcome.usage.succeeded()).find_map(
        |errors| {
            let errors = String::from_utf8_lossy(errors);
            let found = opening.captures(&errors)?;
            let (report, what) = (&errors[found.get(0)?.start()..], found.iter().skip(1).flatten().next()?.as_str());
            let kind =
                KINDS.iter().find(|(words, _)| what.contains(words)).map_or(FaultKind::Undefined, |(_, kind)| *kind);
            let mut places = pattern!(r"([^\s:()]+):(\d+)").captures_iter(report);
            let place = places.find_map(|place| Some((own.name_of(&place[1])?.to_owned(), place[2].parse().ok()?)));
            let (file, line) = place.unzip();
            let text = pattern!(r" (?:on|at) (?:unknown )?(?:address|pc|0x).*").replace(what, "").into_owned();
            Some(Diagnosis { kind, file, line, text })
        },
    )
}
