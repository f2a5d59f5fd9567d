//! Tells the teacher what time-outs cost, and which settings would cut that.

use std::io::{self, Write};

use crate::analyse::timeouts::{self, LowerLimit, MAX_TIMEOUTS, Skipping, Suggested};
use crate::model::{Results, counted};
use crate::report::style::{DOUBT, PLAIN, paint};

pub fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    for timeouts in timeouts::costly(results) {
        let cost = format!(
            "in {}, {} of {} took {}, which is {:.0}% of the time of all runs",
            timeouts.problem,
            counted(timeouts.runs, "time-out"),
            counted(timeouts.students, "student"),
            timeouts.cost,
            timeouts.share * 100.0
        );
        writeln!(out, "\n{} {}", paint(DOUBT.bold(), "slow:"), paint(PLAIN, cost))?;
        for remedy in timeouts.lower_limit.iter().map(lower_limit).chain(timeouts.skipping.iter().map(skipping)) {
            writeln!(out, "  {remedy}")?;
        }
    }
    Ok(())
}

fn lower_limit(LowerLimit { slowest_passed, suggested }: &LowerLimit) -> String {
    let passed =
        slowest_passed.map(|time| format!(", and the slowest run that passed took {time}")).unwrap_or_default();
    match suggested {
        Some(Suggested { reference, limit, cost }) => format!(
            "`time_limit = \"{}s\"` in problem.toml would cut that to about {cost}; the reference takes {reference}{passed}",
            limit.0 / 1e3
        ),
        None => format!(
            "a lower `time_limit` in problem.toml would cut that; there is no reference to suggest one by{passed}"
        ),
    }
}

fn skipping(Skipping { cost, losers }: &Skipping) -> String {
    let effect = match losers {
        0 => "no score would change".to_owned(),
        _ => format!("{} would lose cases that they passed", counted(*losers, "student")),
    };
    format!(
        "`max_timeouts = {MAX_TIMEOUTS}` in problem.toml would cut that to about {cost}, by skipping a program's later cases; {effect}"
    )
}
