//! Says where a program was when it was stopped.

use crate::model::{Diagnosis, FaultKind, Place};
use crate::sandbox::Breach;
use crate::toolchain::Sources;

/// How runtimes begin the stack that they print when asked, innermost frame first.
const DUMPS: [&str; 6] = [
    "AddressSanitizer: ABRT",
    "(most recent call first):",
    "Full thread dump",
    "KEYBOARD_INTERRUPT",
    "SIGABRT: abort",
    ": Interrupt",
];

/// `is_out_of_input` says that it has had the time to read all of its input many times over.
pub fn stopped_at(errors: &str, breach: Breach, is_out_of_input: bool, sources: &Sources<'_>) -> Option<Diagnosis> {
    let start = DUMPS.iter().find_map(|opening| errors.find(opening))?;
    let (own, start) = (sources.own_files(), errors[..start].rfind('\n').map_or(0, |end| end + 1));
    let frames: Vec<Place> = errors[start..].lines().filter_map(|line| own.place_in(line)).take(200).collect();
    let innermost = frames.first()?.clone();
    let mut loops = Vec::new();
    for (depth, frame) in frames.iter().enumerate().filter(|(depth, frame)| !frames[..*depth].contains(frame)) {
        let text = sources.own_text(&frame.file);
        loops.extend(
            sources
                .language
                .parse(&text)
                .loops_around(frame.line)
                .into_iter()
                .map(|(found, counts)| (counts, depth, found, &frame.file)),
        );
    }
    // A loop that counts to an end is the less likely one to have gone on and on.
    let chosen = loops.iter().min_by_key(|(counts, ..)| *counts);
    let is_alone = chosen.is_some_and(|chosen| std::ptr::eq(chosen, &loops[0]));
    let recurses = frames.iter().filter(|frame| frames.iter().filter(|other| other == frame).count() > 2).count() > 4;
    let stopped = if breach == Breach::Memory { "its memory ran out" } else { "it was stopped" };
    Some(
        match chosen
            .map(|(counts, _, found, file)| (*counts, found.reads, Place { file: (*file).clone(), line: found.line }))
        {
            _ if breach == Breach::Idle
                && sources
                    .own_text(&innermost.file)
                    .lines()
                    .nth(innermost.line - 1)
                    .is_some_and(|code| code.to_lowercase().contains("sleep")) =>
            {
                Diagnosis::new(FaultKind::Loop, Some(innermost), "was asleep when the program was stopped.")
            }
            _ if breach == Breach::Idle && !is_out_of_input => Diagnosis::new(
                FaultKind::WaitsForInput,
                Some(innermost),
                "was waiting when the program was stopped. It may need to flush its output before it reads.",
            ),
            Some((false, true, place)) if is_out_of_input && is_alone => Diagnosis::new(
                FaultKind::WaitsForInput,
                Some(place),
                "begins a loop that keeps trying to read, and gets nothing that it can use. Check what the reading returns, and stop at the end of the input.",
            ),
            Some((counts, _, place)) if !(counts && recurses) => Diagnosis::new(
                FaultKind::Loop,
                Some(place),
                format!(
                    "begins a loop that the program was still in when {stopped}. It never ends, or it has too much to do."
                ),
            ),
            _ if recurses => Diagnosis::new(
                FaultKind::Loop,
                Some(innermost),
                format!(
                    "is part of a recursion that was still going on when {stopped}. It never ends, or it makes too many calls."
                ),
            ),
            _ => Diagnosis::new(FaultKind::Loop, Some(innermost), format!("is where the program was when {stopped}.")),
        },
    )
}
