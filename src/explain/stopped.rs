//! Says where a program was when it was stopped.

use crate::language::{FAMILIES, OwnFiles, Staging};
use crate::model::{Diagnosis, FaultKind, Place};
use crate::sandbox::Breach;

const WAITS: &str = "was waiting when the program was stopped. It may need to flush its output before it reads.";
const KEEPS_READING: &str = "begins a loop that keeps trying to read, and gets nothing that it can use. Check what the reading returns, and stop at the end of the input.";
const STILL_RECURSES: &str = "is part of a recursion that was still going on when the program was stopped. It never ends, or it makes too many calls.";

/// `is_out_of_input` says that it has had the time to read all of its input many times over.
pub fn stopped_at(
    errors: &str,
    breach: Breach,
    is_out_of_input: bool,
    sources: &Staging,
    own: &OwnFiles,
) -> Option<Diagnosis> {
    let start =
        FAMILIES.iter().flat_map(|rules| rules.phrases().stack_dump).find_map(|opening| errors.find(opening))?;
    let start = errors[..start].rfind('\n').map_or(0, |end| end + 1);
    let frames: Vec<Place> = errors[start..].lines().filter_map(|line| own.place_in(line)).take(200).collect();
    let innermost = frames.first()?.clone();
    let said = |kind, place, says: &str| Some(Diagnosis::new(kind, Some(place), says));
    if breach == Breach::Idle {
        let text = sources.own_text(&innermost.file);
        if text.lines().nth(own.row_of(&innermost)?.checked_sub(1)?)?.to_lowercase().contains("sleep") {
            return said(FaultKind::Loop, innermost, "was asleep when the program was stopped.");
        }
        if !is_out_of_input {
            return said(FaultKind::WaitsForInput, innermost, WAITS);
        }
    }
    let mut loops = Vec::new();
    for (depth, frame) in frames.iter().enumerate().filter(|(depth, frame)| !frames[..*depth].contains(frame)) {
        let text = sources.own_text(&frame.file);
        let around = sources.language.parse(&text).loops_around(own.row_of(frame)?).into_iter();
        loops.extend(around.map(|found| (depth, own.place(&frame.file, found.line), found)));
    }
    let is_repeated = |frame: &Place| frames.iter().filter(|other| *other == frame).count() > 2;
    let recursion =
        frames.iter().position(is_repeated).filter(|_| frames.iter().filter(|it| is_repeated(it)).count() > 4);
    // A loop that counts to an end is the less likely one to have gone on and on, and so is one around a recursion.
    let likely =
        loops.iter().filter(|(depth, _, found)| recursion.is_none_or(|start| *depth <= start && !found.counts));
    match (likely.min_by_key(|(.., found)| found.counts), recursion) {
        (Some((0, place, found)), _) if found.only_reads && !found.counts && is_out_of_input => {
            said(FaultKind::WaitsForInput, place.clone(), KEEPS_READING)
        }
        (Some((_, place, _)), _) => {
            let culprit = if loops.len() > 1 { "It, or another that was running," } else { "It" };
            let says = format!(
                "begins a loop that the program was still in when it was stopped. {culprit} never ends or has too much to do."
            );
            said(FaultKind::Loop, place.clone(), &says)
        }
        (None, Some(start)) => said(FaultKind::Loop, frames[start].clone(), STILL_RECURSES),
        (None, None) => said(FaultKind::Loop, innermost, "is where the program was when it was stopped."),
    }
}
