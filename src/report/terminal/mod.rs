//! Results as text for a terminal or a log.

mod changes;
mod class;
pub mod failure;
mod figures;
mod fix;
mod given;
pub mod holes;
pub mod intake;
pub mod plan;
pub mod problems;
mod programs;
mod solvers;
mod timeouts;

use std::io::{self, Write};

pub use self::figures::Detail;
use super::style::{self, DIM, paint};
use crate::grade::Grade;
use crate::model::{Command, Millis, Results, Verdict, counted, listed};

/// `elapsed` is how long the judging took, if it has just happened.
pub fn write(
    results: &Results,
    grades: &[Grade<'_>],
    detail: Detail,
    elapsed: Option<Millis>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let summary = match results.command {
        Command::Run => match &results.input {
            Some(input) => given::write(results, input, detail, out),
            None => programs::write(results, detail, out),
        },
        Command::Grade => class::write(results, grades, detail, out),
        Command::Verify => solvers::write(results, detail, out),
    }?;
    let cases = || results.submissions.iter().flat_map(|submission| &submission.cases);
    let mut facts =
        vec![counted(cases().filter(|case| !matches!(case.verdict, Verdict::Skip | Verdict::Je)).count(), "run")];
    let special = [
        (cases().filter(|case| case.cached).count(), "reused"),
        (cases().filter(|case| case.retimed).count(), "timed again alone"),
    ];
    facts.extend(special.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    // `verify` marks them in its table.
    let references = results.problems.iter().filter_map(|problem| problem.reference.as_ref());
    if results.command != Command::Verify && references.clone().next().is_some() {
        facts.push(format!("against {}", listed(references, 2)));
    }
    facts.extend(elapsed.map(|elapsed| elapsed.to_string()));
    facts.push(format!("sandbox {}", results.sandbox));
    writeln!(out, "{summary} {}", paint(DIM, format!("({})", facts.join(", "))))?;
    if !results.complete {
        let shard = results
            .shard
            .as_ref()
            .filter(|notes| notes.finished)
            .map(|notes| format!("This is shard {}; `ojgrade report` merges the shards.", notes.shard));
        writeln!(out, "{}", paint(style::DOUBT.bold(), shard.as_deref().unwrap_or("These results are incomplete.")))?;
    }
    results.changes.iter().try_for_each(|changes| changes::write(changes, detail, out))?;
    Ok(())
}
