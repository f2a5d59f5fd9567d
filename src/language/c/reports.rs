//! Puts a sanitizer's report into plain sentences about the student's own line.

use std::ops::RangeInclusive;

use regex::Captures;

use crate::files::text::{self, pattern};
use crate::language::own_files::OwnFiles;
use crate::language::staged::Staging;
use crate::model::{Diagnosis, FaultKind, Place, RECURSES, Warning, counted};
use crate::sandbox::Ends;

/// Standard error from the first thing that a sanitizer, an assertion or the C++ runtime printed.
pub fn report_in(errors: &Ends) -> Option<String> {
    let opening = pattern!(
        r"(?m)ERROR: (?:Address|Leak)Sanitizer: |^[^\n]*:\d+:\d+: runtime error: |^[^\n]*Assertion [`'].*' failed|terminate called after"
    );
    [&errors.start, errors.end()].into_iter().find_map(|part| {
        let part = String::from_utf8_lossy(part);
        // A report that begins at the end of the first part is whole in the second.
        let report = &part[opening.find(&part)?.start()..];
        report.contains("#").then(|| report.to_owned())
    })
}

struct Report<'a> {
    text: &'a str,
    sources: &'a Staging,
    own: &'a OwnFiles,
    place: Option<Place>,
}

/// `report` has its addresses turned into lines. `warnings` are those of its build.
pub fn finding(report: &str, sources: &Staging, own: &OwnFiles, warnings: &[Warning]) -> Option<Diagnosis> {
    // Later stacks tell where the memory came from.
    let first_stack = if report.contains("LeakSanitizer") { report } else { report.split("\n\n").next()? };
    let place = first_stack.lines().find_map(|line| own.place_in(line));
    let report = Report { text: report, sources, own, place };
    let first = report.text.lines().next()?;
    let (kind, says) = match first.split_once(": runtime error: ") {
        Some((at, what)) => report.undefined(what, at.rsplit(':').next()?.parse().ok()),
        None if first.contains("Sanitizer") => report.of_memory(first)?,
        None => report.aborted(first),
    };
    let is_bad_pointer = kind == FaultKind::NullPointer || says == WILD || says == MISALIGNED;
    let (kind, says) = report.why_no_pointer(warnings).filter(|_| is_bad_pointer).unwrap_or((kind, says));
    Some(Diagnosis::new(kind, report.place, says))
}

impl Report<'_> {
    /// What is used as a pointer may be null only by chance. The compiler has then warned of its line.
    fn why_no_pointer(&self, warnings: &[Warning]) -> Option<(FaultKind, String)> {
        let place = self.place.as_ref()?;
        let mut on_line = warnings.iter().filter(|warning| warning.file == place.file && warning.line == place.line);
        on_line.find_map(|Warning { text, .. }| {
            let format = pattern!(
                r"format .(%\S+). expects argument of type .[^*’']*\*., but argument \d+ has type .([^*’']*).( |$)"
            );
            match format.captures(text) {
                Some(found) if self.line().contains("scanf") => Some((
                    FaultKind::Undefined,
                    format!(
                        "gives `scanf` a value where `{}` needs an address. Write `&` before the variable.",
                        &found[1]
                    ),
                )),
                Some(found) => Some((
                    FaultKind::Undefined,
                    format!("gives `{}` a value of type `{}`, which it takes for an address.", &found[1], &found[2]),
                )),
                None => text
                    .contains("is used uninitialized")
                    .then(|| (FaultKind::Uninitialised, "uses a pointer that was never set.".to_owned())),
            }
        })
    }

    /// The source line of the fault.
    fn line(&self) -> String {
        let line = |place: &Place| {
            Some(self.sources.own_text(&place.file).lines().nth(place.line.checked_sub(1)?)?.to_owned())
        };
        self.place.as_ref().and_then(line).unwrap_or_default()
    }

    fn undefined(&self, what: &str, column: Option<usize>) -> (FaultKind, String) {
        if let Some(found) = pattern!(r"^index (-?\d+) out of bounds for type '[^\[]*\[(\d+|\*)\]").captures(what) {
            let (index, length) = (&found[1], found[2].parse::<usize>().ok());
            let (verb, array) = self.element(column).map_or(("uses", None), |(verb, array, _)| (verb, Some(array)));
            let element =
                array.as_ref().map_or(format!("element {index} of an array"), |array| format!("`{array}[{index}]`"));
            let array = array.map_or("the array".to_owned(), |array| format!("`{array}`"));
            return (
                FaultKind::OutOfBounds,
                match length {
                    Some(length @ 1..) => format!(
                        "{verb} {element}, but {array} has {}. Its indexes run from 0 to {}.",
                        counted(length, "element"),
                        length - 1
                    ),
                    _ => format!("{verb} {element}, which is outside {array}."),
                },
            );
        }
        if let Some(found) =
            pattern!(r"^signed integer overflow: (.*) cannot be represented in type '(.*)'").captures(what)
        {
            return (
                FaultKind::Overflow,
                format!("computes {}, which does not fit in `{}`. The result is then undefined.", &found[1], &found[2]),
            );
        }
        let (kind, says) = match what {
            _ if what.contains("division by zero") => (FaultKind::DivisionByZero, "divides by zero."),
            _ if what.contains("null pointer") => (FaultKind::NullPointer, NULL),
            _ if what.contains("without returning a value") => {
                (FaultKind::Undefined, "begins a function that reaches its end without returning a value.")
            }
            _ if what.contains("misaligned address") => (FaultKind::Undefined, MISALIGNED),
            _ if what.contains("insufficient space") => {
                (FaultKind::OutOfBounds, "uses memory past the end of an array or a block.")
            }
            _ => {
                let kind =
                    if what.contains("cannot be represented") { FaultKind::Overflow } else { FaultKind::Undefined };
                return (
                    kind,
                    format!("does something undefined: {}.", pattern!(r" 0x[0-9a-f]+").replace_all(what, "")),
                );
            }
        };
        (kind, says.to_owned())
    }

    /// The element at a column, or the only one on the line: the verb for its use, its array, and all of it.
    fn element(&self, column: Option<usize>) -> Option<(&'static str, String, String)> {
        let place = self.place.as_ref()?;
        let text = self.sources.own_text(&place.file);
        let elements = self.sources.language.parse(&text).elements_on(place.line);
        // GCC names the bracket, and Clang the start. An element in a macro has a column that fits none.
        let is_only =
            |columns: &RangeInclusive<usize>| elements.len() == 1 && column.is_none_or(|at| columns.contains(&at));
        let element = elements.iter().find(|it| Some(*it.columns.end()) == column || is_only(&it.columns))?;
        let is_given = text.lines().nth(place.line - 1)?.contains(&format!("&{}", element.text));
        let verb = if element.is_assigned {
            "writes"
        } else if is_given {
            "uses"
        } else {
            "reads"
        };
        Some((verb, text::clip(element.array.as_bytes(), 60), text::clip(element.text.as_bytes(), 60)))
    }

    /// The program's own line in the stack that follows `heading`.
    fn line_after(&self, heading: &str) -> Option<String> {
        let place =
            self.text.split_once(heading)?.1.split("\n\n").next()?.lines().find_map(|line| self.own.place_in(line))?;
        let is_same_file = self.place.as_ref().is_some_and(|own| own.file == place.file);
        Some(if is_same_file {
            format!("line {}", place.line)
        } else {
            format!("line {} of {}", place.line, place.file)
        })
    }

    /// Nothing for a signal that says no more than the verdict does.
    fn of_memory(&self, first: &str) -> Option<(FaultKind, String)> {
        let has = |words: &str| first.contains(words);
        let verb = if self.text.contains("WRITE ") { "writes" } else { "reads" };
        let freed =
            self.line_after("freed by thread").map(|line| format!(" It was freed on {line}.")).unwrap_or_default();
        Some(match () {
            () if has("memory leaks") => (FaultKind::Leak, "allocates memory that is never freed.".to_owned()),
            () if has("heap-use-after-free") => (FaultKind::UseAfterFree, format!("{verb} memory that is no longer allocated.{freed}")),
            // What lies before a variable can look like the mark of a freed block.
            () if (has("attempting") || has("mismatch")) && !self.text.contains("allocated by thread") => {
                (FaultKind::Undefined, NOT_ALLOCATED.to_owned())
            }
            () if has("double-free") => (FaultKind::UseAfterFree, format!("frees memory a second time.{freed}")),
            () if has("use-after") => (FaultKind::UseAfterFree, format!("{verb} a local variable whose block or function has ended.")),
            () if has("stack-overflow") && self.text.matches("    #").count() > 50 => (FaultKind::StackOverflow, RECURSES.to_owned()),
            () if has("stack-overflow") => (FaultKind::StackOverflow, "needs more stack than there is. Its local variables may be too large.".to_owned()),
            () if has("-overflow") || has("-underflow") => (FaultKind::OutOfBounds, format!("{verb} {}", self.outside())),
            () if has("SEGV") && self.text.contains("zero page") => (FaultKind::NullPointer, NULL.to_owned()),
            () if has("SEGV") || has("BUS") => (FaultKind::Undefined, WILD.to_owned()),
            () if has("FPE") => (FaultKind::DivisionByZero, "divides by zero.".to_owned()),
            () if has("not malloc") => (FaultKind::Undefined, NOT_ALLOCATED.to_owned()),
            () if has("mismatch") => (FaultKind::Undefined, "frees memory in another way than it was allocated. `new[]` needs `delete[]`, and `malloc` needs `free`.".to_owned()),
            () if has("negative-size") => (FaultKind::OutOfBounds, "gives a negative size to a function that copies or fills memory.".to_owned()),
            () if has("overlap") => (FaultKind::Undefined, "copies between two pieces of memory that overlap.".to_owned()),
            () if has("ABRT") && self.line().contains("abort") => (FaultKind::Exception, "calls `abort`, which ends the program as a crash.".to_owned()),
            () if has("ABRT") || has("ILL") || has("out of memory") || has("allocation size") => return None,
            () => (FaultKind::Undefined, "uses memory in a way that is undefined.".to_owned()),
        })
    }

    /// A sanitizer knows only what lies near the address, so a variable is named only if the address is next to it.
    fn outside(&self) -> String {
        const NEXT_TO: i64 = 8;
        let number = |found: &Captures<'_>, part: usize| found[part].parse::<i64>().unwrap_or_default();
        let bytes = |size: i64| counted(size.try_into().unwrap_or_default(), "byte");
        let mut near: Vec<(i64, &str, String)> = Vec::new();
        if let Some(at) = pattern!(r"at offset (\d+) in frame").captures(self.text).map(|found| number(&found, 1)) {
            for found in pattern!(r"\[(\d+), (\d+)\) '(\w+)'").captures_iter(self.text) {
                let (start, end) = (number(&found, 1), number(&found, 2));
                let what = format!("`{}`, which has {}.", &found[3], bytes(end - start));
                near.push(if at < start { (start - at, BEFORE, what) } else { ((at - end).max(0), PAST, what) });
            }
        }
        let beside = pattern!(
            r"located (\d+) bytes ([a-z ]+) (?:(\d+)-byte region|global variable '(\w+)'[^\n]* of size (\d+))"
        );
        near.extend(beside.captures_iter(self.text).map(|found| {
            let what = match found.get(4) {
                Some(name) => format!("`{}`, which has {}.", name.as_str(), bytes(number(&found, 5))),
                None => {
                    let origin = self.line_after("allocated by thread");
                    let origin = origin.map(|line| format!(" The block was allocated on {line}."));
                    format!("a block of {}.{}", bytes(number(&found, 3)), origin.unwrap_or_default())
                }
            };
            let is_before = ["left", "before"].iter().any(|word| found[2].contains(word));
            (number(&found, 1), if is_before { BEFORE } else { PAST }, what)
        }));
        match near.into_iter().min() {
            Some((..=NEXT_TO, side, what)) => format!("{side} of {what}"),
            _ => "outside the array or the block that it means to use.".to_owned(),
        }
    }

    fn aborted(&self, first: &str) -> (FaultKind, String) {
        if let Some(found) = pattern!(r"instance of '(.*)'(?:\n +what\(\): +(.*))?").captures(self.text) {
            let message =
                found.get(2).map_or(".".to_owned(), |what| format!(": {}", text::clip(what.as_str().as_bytes(), 200)));
            return (FaultKind::Exception, format!("throws {}{message}", text::clip(found[1].as_bytes(), 80)));
        }
        let condition = pattern!(r"Assertion [`'](.*)' failed")
            .captures(first)
            .map(|found| text::clip(found[1].as_bytes(), 200))
            .unwrap_or_default();
        match first.starts_with("/usr/") {
            true if condition.contains("empty()") => {
                (FaultKind::OutOfBounds, "takes an element from a container that is empty.".to_owned())
            }
            true if condition.contains("size()") => {
                let element = self.element(None).map_or("an element".to_owned(), |(.., whole)| format!("`{whole}`"));
                (
                    FaultKind::OutOfBounds,
                    format!(
                        "uses {element} outside its container. The index has to be at least 0 and less than `size()`."
                    ),
                )
            }
            true => (FaultKind::Undefined, format!("breaks a rule of the standard library: `{condition}`.")),
            false => (FaultKind::Exception, format!("fails the assertion `{condition}`.")),
        }
    }
}

const NULL: &str = "uses a pointer that is null.";
const MISALIGNED: &str = "uses a pointer to where no value of its type can be. It may never have been set.";
const WILD: &str = "uses memory that is not the program's to use. A pointer may be unset or point to a constant, or an index may be far out of range.";
const NOT_ALLOCATED: &str = "frees memory that did not come from `malloc` or `new`.";
const BEFORE: &str = "before the start";
const PAST: &str = "past the end";
