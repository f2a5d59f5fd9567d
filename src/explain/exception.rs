//! Reads what a runtime prints of an exception or a panic.

use crate::files::text::{self, pattern};
use crate::model::{Diagnosis, FaultKind, Place};
use crate::sandbox::Ends;
use crate::toolchain::OwnFiles;

const TOO_DEEP: [&str; 5] =
    ["StackOverflow", "RecursionError", "SystemStackError", "Maximum call stack size exceeded", "stack overflow"];
pub(super) const RECURSES: &str = "is part of a recursion that goes too deep. It needs a case that ends it, and every call has to come closer to that.";

/// The exception that ended a run, at the innermost line of the program's own.
pub fn uncaught(errors: &Ends, own: &OwnFiles) -> Option<Diagnosis> {
    [errors.end(), &errors.start].into_iter().find_map(|part| read(&String::from_utf8_lossy(part), own))
}

/// The same, from the message of a suite's test.
pub fn in_test(message: &str, own: &OwnFiles) -> Option<Diagnosis> {
    let place = message.lines().filter(|line| line.starts_with("at ")).find_map(|line| own.place_in(line))?;
    Some(raised(message.lines().next()?, place))
}

fn read(errors: &str, own: &OwnFiles) -> Option<Diagnosis> {
    let first_own = |trace: &str| trace.lines().find_map(|line| own.place_in(line));
    if let Some((_, trace)) = errors.split_once("Exception in thread \"") {
        let trace = trace.rsplit_once("\nCaused by: ").map_or(trace.split_once("\" ")?.1, |(_, cause)| cause);
        let (what, frames) = trace.split_once("\n\tat ")?;
        return Some(raised(what.lines().next()?, first_own(&format!("\tat {frames}"))?));
    }
    if let Some((_, trace)) = errors.rsplit_once("Traceback (most recent call last):\n") {
        let what = pattern!(r"(?m)^[\w.]+(?::.*)?$").find(trace)?;
        let frames = trace[..what.start()].lines().rev().filter(|line| line.starts_with("  File "));
        // A call of a function that the program lacks has no line of its own.
        return Some(raised_at(what.as_str(), frames.into_iter().find_map(|line| own.place_in(line))));
    }
    if let Some((_, report)) = errors.split_once(" panicked at ") {
        return Some(panicked(report.lines().nth(1)?, own.place_in(report.lines().next()?)?));
    }
    if let Some(found) = pattern!(r"(?m)^(?:panic|fatal error): (?:runtime error: )?(.*)$").captures(errors) {
        return Some(panicked(&found[1], first_own(errors.split_once("\ngoroutine ")?.1)?));
    }
    if let Some((_, trace)) = errors.split_once("Unhandled Exception:\n") {
        return Some(raised(trace.lines().next()?, first_own(trace)?));
    }
    if let Some(found) =
        pattern!(r"(?m)^(\w*Error\b.*)\n    at ").captures(errors).filter(|_| errors.contains("\nNode.js v"))
    {
        return Some(raised(&found[1], first_own(&errors[found.get(1)?.end()..])?));
    }
    let ruby = pattern!(r"(?m)^.*:\d+:in [`'][^\n]*?': (.*) \(([\w:]+)\)$").captures(errors)?;
    Some(raised(&format!("{}: {}", &ruby[2], &ruby[1]), first_own(&errors[ruby.get(0)?.start()..])?))
}

/// `what` is the exception's name, perhaps with its package before it and its message after it.
fn raised(what: &str, place: Place) -> Diagnosis {
    raised_at(what, Some(place))
}

fn raised_at(what: &str, place: Option<Place>) -> Diagnosis {
    let (name, message) = what.split_once(": ").unwrap_or((what, ""));
    let name = text::clip(name.rsplit('.').next().unwrap_or(name).trim().as_bytes(), 80);
    let message =
        if message.is_empty() { ".".to_owned() } else { format!(": {}", text::clip(message.as_bytes(), 200)) };
    let diagnosis = described(what, place, format!("raises {name}{message}"));
    Diagnosis { exception: Some(name), ..diagnosis }
}

fn panicked(message: &str, place: Place) -> Diagnosis {
    described(message, Some(place), format!("panics: {}", text::clip(message.as_bytes(), 200)))
}

fn described(what: &str, place: Option<Place>, says: String) -> Diagnosis {
    if TOO_DEEP.iter().any(|words| what.contains(words)) {
        Diagnosis::new(FaultKind::StackOverflow, place, RECURSES)
    } else {
        Diagnosis::new(FaultKind::Exception, place, says)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtimes_own_file_is_never_taken_for_the_programs() {
        let rows = [
            (
                "Stack.java",
                "Exception in thread \"main\" java.util.EmptyStackException\n\tat java.base/java.util.Stack.peek(Stack.java:101)\n\tat Stack.main(Stack.java:3)\n",
            ),
            (
                "lab 1.py",
                "Traceback (most recent call last):\n  File \"/program/lab 1.py\", line 3, in <module>\n  File \"/usr/lib/python3.11/lab 1.py\", line 9, in f\nKeyError: 'lab 1.py:7'\n",
            ),
        ];
        for (name, errors) in rows {
            assert_eq!(read(errors, &OwnFiles::named(name)).and_then(|found| found.line), Some(3), "{errors}");
        }
    }
}
