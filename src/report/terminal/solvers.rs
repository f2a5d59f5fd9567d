//! What `verify` prints: each solver beside what it is declared to be.

use std::io::{self, Write};

use super::figures::{self, Detail};
use super::{failure, programs};
use crate::model::{Leniency, Results, SubmissionResult, Verdict, counted};
use crate::report::style::{BAD, BOLD, DIM, GOOD, paint};
use crate::report::table::Align::{Left, Right};
use crate::report::table::{Cell, Table};

/// With more solvers than this, only those that need attention are listed.
const LISTED: usize = 40;

/// Returns the summary.
pub fn write(results: &Results, detail: Detail, out: &mut dyn Write) -> io::Result<String> {
    let solvers = &results.submissions;
    let with = |verdict: Option<bool>| solvers.iter().filter(move |solver| solver.as_expected == verdict);
    for solver in solvers.iter().filter(|solver| detail == Detail::All && !solver.cases.is_empty()) {
        writeln!(out, "{}", paint(BOLD, &solver.name))?;
        programs::write_cases(solver, detail, out)?;
    }
    // Under `--debug`, a correct solver may have passed by luck.
    let is_lucky = |solver: &&SubmissionResult| solver.verdict == Verdict::Ac && solver.has_remarks();
    for solver in with(Some(false)).chain(with(Some(true)).filter(is_lucky)) {
        failure::write(results, solver, &[], detail, out)?;
    }

    let mut table = Table::new([
        ("solver", Left),
        ("declared", Left),
        ("verdict", Left),
        ("passed", Right),
        ("slowest", Right),
        ("limit", Right),
        ("", Left),
    ]);
    let listed: Vec<_> = solvers
        .iter()
        .filter(|solver| detail == Detail::All || solvers.len() <= LISTED || solver.as_expected != Some(true))
        .collect();
    listed.iter().for_each(|solver| table.row(row(solver, is_chosen_reference(results, solver))));
    if !listed.is_empty() {
        table.write(out, "")?;
        writeln!(out)?;
    }
    write_leniencies(solvers, out)?;
    let faults: Vec<_> = results
        .problems
        .iter()
        .flat_map(|problem| problem.faults.iter().map(move |fault| (&problem.name, fault)))
        .collect();
    for (problem, fault) in &faults {
        writeln!(
            out,
            "{} {}: {}\n",
            paint(BAD.bold(), "FAULT"),
            paint(BOLD, problem),
            crate::files::text::visible_lines(fault)
        )?;
    }

    let counts = [
        (with(Some(true)).count(), GOOD, "as declared"),
        (with(Some(false)).count(), BAD, "not as declared"),
        (with(None).filter(|solver| solver.verdict != Verdict::Skip).count(), DIM, "undecided"),
        (with(None).filter(|solver| solver.verdict == Verdict::Skip).count(), DIM, "skipped"),
        (faults.len(), BAD, if faults.len() == 1 { "fault in the problems" } else { "faults in the problems" }),
    ];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, style, what)| paint(*style, format!("{count} {what}")))
        .collect();
    Ok(format!(
        "{} of {}: {}",
        counted(solvers.len(), "solver"),
        counted(results.problems.len(), "problem"),
        counts.join(", ")
    ))
}

/// Judges often accept what the samples that were saved from them do not: `YES` for `Yes`, or more decimals.
fn write_leniencies(solvers: &[SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let mut failing: Vec<_> =
        solvers.iter().filter(|solver| solver.is_declared_correct() && solver.verdict == Verdict::Wa).collect();
    for setting in [Leniency::IgnoreCase, Leniency::WithinAMillionth, Leniency::WithinAThousandth] {
        let is_forgiven = |solver: &mut &SubmissionResult| {
            solver.failures().all(|case| case.evidence().accepted_under.contains(&setting))
        };
        let forgiven = failing.extract_if(.., is_forgiven).count();
        if forgiven > 0 {
            let (who, what, line) = (counted(forgiven, "solver"), setting.forgives(), setting.settings().concat());
            writeln!(out, "For {who}, only the {what} differs. To accept that, put `{line}` under")?;
            writeln!(out, "[defaults.compare] in ojgrade.toml, or under [compare] in a problem.toml.\n")?;
        }
    }
    Ok(())
}

/// Whether it is the reference, and another correct solver could have been.
fn is_chosen_reference(results: &Results, solver: &SubmissionResult) -> bool {
    let mut correct =
        results.submissions.iter().filter(|other| other.problem == solver.problem && other.is_declared_correct());
    let reference = results.problem(&solver.problem).and_then(|problem| problem.reference.as_ref());
    reference == Some(&solver.name) && correct.nth(1).is_some()
}

fn row(solver: &SubmissionResult, is_reference: bool) -> [Cell; 7] {
    let reason = solver.message.as_deref().filter(|_| !matches!(solver.verdict, Verdict::Ce | Verdict::Je));
    // With subtasks, the score is what such a solver is there to show.
    let part = solver.score.filter(|score| !solver.groups.is_empty() && score.0 > 0.0 && score.0 < solver.max_score.0);
    let remark = match solver.as_expected {
        Some(true) => Cell::styled(
            GOOD,
            part.map_or("ok".to_owned(), |score| format!("ok, scores {}", programs::out_of(score, solver.max_score))),
        ),
        Some(false) => Cell::styled(BAD, format!("FAILED: {}", reason.unwrap_or(solver.verdict.meaning()))),
        None => Cell::styled(DIM, reason.unwrap_or_default()),
    };
    [
        Cell::new(&solver.name),
        if is_reference { Cell::new("the reference") } else { Cell::maybe(solver.expected.as_ref()) },
        Cell::verdict(solver.verdict),
        figures::passed(solver),
        figures::slowest(solver),
        Cell::maybe(solver.time_limit_ms),
        remark,
    ]
}
