//! Hints from the way that a run ended, and from all of a program's runs together.

use super::hint::Hint;
use crate::files::text::pattern;
use crate::model::{CaseResult, Verdict};
use crate::sandbox::{Breach, Exit, Outcome};
use crate::toolchain::{Habit, Runnable};

/// Two equal outputs may be chance.
const LEAST_EQUAL_OUTPUTS: usize = 3;
const STACK_PHRASES: [&str; 5] = [
    "java.lang.StackOverflowError",
    "\nRecursionError",
    "has overflowed its stack",
    "Maximum call stack size exceeded",
    "goroutine stack exceeds",
];

/// Where a case gives a program its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputPlace {
    StandardInput,
    /// In its working folder too.
    Files,
}

/// How what a run printed stands to the answer, however the run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputIs {
    Right,
    WrongOrUnknown,
}

pub fn of_run(
    verdict: Verdict,
    outcome: &Outcome,
    program: &Runnable,
    input: InputPlace,
    output: OutputIs,
) -> Option<String> {
    let errors = &outcome.errors;
    let crashed = matches!(verdict, Verdict::Re | Verdict::Mle);
    if let Some(advice) = String::from_utf8_lossy(errors.end())
        .lines()
        .find(|line| crashed && Hint::of(line) == Some(Hint::AsksWhileLoading))
    {
        return Some(advice.to_owned());
    }
    let own_files = &program.file_names;
    let thrown = [errors.end(), &errors.start]
        .into_iter()
        .filter(|_| crashed)
        .find_map(|part| exception(&String::from_utf8_lossy(part), own_files));
    if outcome.usage.breach == Some(Breach::Stack) || (crashed && STACK_PHRASES.iter().any(|it| errors.mentions(it))) {
        let place = thrown.map(|thrown| format!(" ({thrown})")).unwrap_or_default();
        return Some(format!(
            "{}{place}: the recursion is too deep or never ends, or a local array is too large",
            Hint::StackOverflow
        ));
    }
    if let Some(hint) =
        (output == OutputIs::Right).then(|| despite_output(verdict, outcome, program, thrown.as_deref())).flatten()
    {
        return Some(hint);
    }
    if crashed && scanner_ran_dry(outcome) && program.habit == Some(Habit::SeveralScanners) {
        return Some(format!("{}; make one Scanner, and use it for every read", Hint::SeveralScanners));
    }
    if input == InputPlace::Files || !matches!(verdict, Verdict::Wa | Verdict::Re) {
        return thrown;
    }
    let missed_a_file = errors.mentions("No such file or directory") || errors.mentions("NoSuchFileException");
    let named = program.opens.as_deref().filter(|_| missed_a_file || thrown.is_none());
    let opened = named.or((missed_a_file && errors.mentions("input.txt")).then_some("input.txt"));
    let advise = |name| {
        format!(
            "{}, {name}, but the input is on standard input; a problem that reads a file sets input_file",
            Hint::OpensFile
        )
    };
    opened.map(advise).or(thrown)
}

fn scanner_ran_dry(outcome: &Outcome) -> bool {
    outcome.errors.mentions("java.util.NoSuchElementException") && outcome.errors.mentions("java.util.Scanner.")
}

/// Why a run fails although it has printed the answer.
fn despite_output(verdict: Verdict, outcome: &Outcome, program: &Runnable, thrown: Option<&str>) -> Option<String> {
    const ALLOWED: &str = "A problem allows any status with `status = \"any\"`";
    let (usage, errors) = (&outcome.usage, &outcome.errors);
    let place = thrown.map(|thrown| format!(" ({thrown})")).unwrap_or_default();
    let has_crashed =
        !matches!(usage.exit, Exit::Status(_)) || program.crash.iter().any(|words| errors.mentions(words));
    Some(match (verdict, usage.breach) {
        (Verdict::Tle, Some(_)) => Hint::RightButRunsOn.to_string(),
        (Verdict::Re, None) if errors.mentions("EOFError: EOF when reading") || scanner_ran_dry(outcome) => {
            format!("{}{place}; remove that read, as nobody is there to press Enter", Hint::RightButReadsOn)
        }
        (Verdict::Re, None) if has_crashed || thrown.is_some() => format!("{}{place}", Hint::RightButCrashes),
        (Verdict::Re, None) if program.habit == Some(Habit::VoidMain) => format!(
            "{}: `void main` leaves it to chance, so write `int main` and return 0. \
             {ALLOWED}, and `void main` with `dialect = \"msvc\"`",
            Hint::RightButStatus
        ),
        (Verdict::Re, None) if !usage.succeeded() => {
            format!("{}, which means failure. {ALLOWED}", Hint::RightButStatus)
        }
        _ => return None,
    })
}

/// What ended the program, and the innermost place in its own files.
fn exception(errors: &str, own_files: &[String]) -> Option<String> {
    let own = |found: regex::Captures<'_>| {
        let name = found[1].rsplit('/').next()?;
        own_files.iter().any(|own| own == name).then(|| format!("{name}:{}", &found[2]))
    };
    let (kind, place) = if let Some((_, trace)) = errors.split_once("Exception in thread \"") {
        let trace = trace.rsplit_once("\nCaused by:").map_or(&trace[trace.find("\" ")? + 1..], |(_, cause)| cause);
        let kind = pattern!(r"^ (?:[\w$]+\.)*([\w$]+)").captures(trace)?.get(1)?.as_str();
        // The runtime's own frames start with their module and a slash.
        (kind, pattern!(r"\tat [^\s/(]+\(([^:()\n]+):(\d+)\)").captures_iter(trace).find_map(own)?)
    } else if let Some((_, trace)) = errors.rsplit_once("Traceback (most recent call last):\n") {
        let kind = pattern!(r"(?m)^(?:\w+\.)*(\w+)(?::|$)").captures(trace)?.get(1)?.as_str();
        (kind, pattern!(r#"(?m)^  File "([^"\n]+)", line (\d+)"#).captures_iter(trace).filter_map(own).last()?)
    } else {
        let (_, report) = errors.split_once(" panicked at ")?;
        let causes = ["index out of bounds", "divide by zero", "unwrap()", "out of range"];
        let message = report.lines().nth(1).unwrap_or_default();
        let place = own(pattern!(r"^([^:\n]+):(\d+):").captures(report).filter(|found| !found[1].starts_with('/'))?)?;
        let cause = causes.into_iter().find(|cause| message.contains(cause));
        return Some(format!("panic{} at {place}", cause.map(|cause| format!(" ({cause})")).unwrap_or_default()));
    };
    Some(format!("{kind} at {place}"))
}

/// Gives and takes back the hints that need all of a program's cases.
pub fn of_all_cases(cases: &mut [CaseResult]) {
    withdraw_opened_file(cases);
    mark_constant_output(cases);
}

/// A source may open a file only in code that never runs. One whose outputs differ, or that mostly passes, reads its input.
fn withdraw_opened_file(cases: &mut [CaseResult]) {
    let mut outputs = cases.iter().filter_map(|case| case.evidence().output_hash);
    let varies = outputs.next().is_some_and(|first| outputs.any(|other| other != first));
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
    if varies || passed * 2 >= cases.len() {
        for case in cases {
            case.hint.take_if(|hint| Hint::of(hint) == Some(Hint::OpensFile));
        }
    }
}

/// Decides afresh each time, since a shard's part of the cases may look constant when the whole is not.
fn mark_constant_output(cases: &mut [CaseResult]) {
    let hashes: Vec<_> =
        cases.iter().filter(|case| case.verdict != Verdict::Skip).map(|case| case.evidence().output_hash).collect();
    let constant =
        hashes.len() >= LEAST_EQUAL_OUTPUTS && hashes.iter().all(|hash| hash.is_some() && *hash == hashes[0]);
    for case in cases
        .iter_mut()
        .filter(|case| case.hint.as_deref().is_none_or(|hint| Hint::of(hint) == Some(Hint::ConstantOutput)))
    {
        case.hint = (constant && case.verdict != Verdict::Skip).then(|| Hint::ConstantOutput.to_string());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_java_thread_may_have_any_name() {
        for name in ["main", "", "my \"w\""] {
            let errors = format!("Exception in thread \"{name}\" java.lang.Error: x\n\tat Main.run(Main.java:3)\n");
            assert_eq!(super::exception(&errors, &["Main.java".into()]).as_deref(), Some("Error at Main.java:3"));
        }
    }
}
