//! What `strengthen` prints for one problem.

use std::io::{self, Write};

use super::figures::Detail;
use crate::analyse::pace::{Pace, Timed};
use crate::files::text;
use crate::model::{counted, listed};
use crate::report::style::{BOLD, DIM, DOUBT, PLAIN, paint};
use crate::stress::{Holes, NewCase};

const SHOWN_LINES: usize = 12;

pub fn write(problem: &str, holes: &Holes, pace: Option<&Pace>, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let wrong = holes.caught + holes.survivors.len();
    let share = (holes.caught * 100).checked_div(wrong).map(|share| format!(" ({share}%)")).unwrap_or_default();
    writeln!(
        out,
        "{}: the cases catch {} of {}{share}",
        paint(BOLD, problem),
        holes.caught,
        counted(wrong, "wrong mutant")
    )?;
    let mut changes = holes.survivors.iter().map(|change| (PLAIN, change)).collect::<Vec<_>>();
    changes.extend(holes.inseparable.iter().filter(|_| detail == Detail::All).map(|change| (DIM, change)));
    for (style, change) in changes {
        let [before, after] = [&change.before, &change.after].map(|line| text::clip(line.as_bytes(), 100));
        let place = crate::model::Place { file: change.file.clone(), cell: change.cell, line: change.line };
        writeln!(out, "  {}", paint(style, format!("{place}  {before}  =>  {after}")))?;
    }
    if !holes.inseparable.is_empty() {
        let (others, inputs) = (counted(holes.inseparable.len(), "other mutant"), counted(holes.tried, "input"));
        writeln!(
            out,
            "  {}",
            paint(
                DIM,
                format!("Not counted: {others} that none of {inputs} tells from the reference (-v lists them).")
            )
        )?;
    }
    for (number, case) in (1..).zip(&holes.cases) {
        write_case(number, case, detail, out)?;
    }
    writeln!(out)?;
    if holes.inferred && !holes.cases.is_empty() {
        writeln!(
            out,
            "{}",
            paint(
                DOUBT,
                "These inputs are inferred from the cases. Check that each is within the problem before you add it."
            )
        )?;
    }
    if holes.cut_short {
        writeln!(out, "{}", paint(DOUBT, "The search was interrupted or used up its --budget, so there may be more."))?;
    }
    pace.into_iter().try_for_each(|pace| write_pace(pace, out))?;
    writeln!(out)
}

fn write_case(number: usize, case: &NewCase, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{} catches {}", paint(BOLD, format!("New case {number}")), counted(case.mutants, "mutant"))?;
    let names = listed(&case.fails, if detail == Detail::All { usize::MAX } else { 8 });
    for (label, bytes) in [("input", &case.input[..]), ("answer", &case.answer), ("fails", names.as_bytes())] {
        let shown = text::clip(bytes, if label == "fails" { usize::MAX } else { 1000 });
        for (row, line) in shown.lines().enumerate().take(SHOWN_LINES + 1) {
            let line = if row == SHOWN_LINES { "…" } else { line };
            writeln!(
                out,
                "  {} {}",
                paint(DIM, format!("{:7}", if row == 0 { label } else { "" })),
                paint(PLAIN, line)
            )?;
        }
    }
    Ok(())
}

fn write_pace(pace: &Pace, out: &mut dyn Write) -> io::Result<()> {
    let told = |role: &str, solver: &Timed| {
        let (over, share) = (if solver.stopped { "over " } else { "" }, solver.cpu_ms.0 / pace.limit_ms.0 * 100.0);
        paint(PLAIN, format!("  the {role} solver, {}, takes {over}{} ({share:.1}% of it)", solver.name, solver.cpu_ms))
    };
    if pace.limit_ms == pace.suggested_ms {
        writeln!(out, "The time limit of {} suits.", pace.limit_ms)?;
    } else {
        writeln!(out, "The time limit is {}; {} is suggested.", pace.limit_ms, pace.suggested_ms)?;
    }
    writeln!(out, "{}", told("slowest correct", &pace.slowest_correct))?;
    pace.fastest_too_slow.iter().try_for_each(|slow| writeln!(out, "{}", told("fastest too-slow", slow)))
}
