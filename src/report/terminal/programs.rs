//! What `run` prints: each program's cases, then its failures.

use std::io::{self, Write};

use super::failure;
use super::figures::{self, Detail, tally};
use crate::model::{CaseResult, Points, Results, Size, SubmissionResult, Verdict, counted};
use crate::report::style::{self, BOLD, DIM, paint};
use crate::report::table::Align::{Left, Right};
use crate::report::table::{Cell, Table};

/// With more cases than this, only the first failures and the slowest are listed.
const LISTED: usize = 20;
const SLOWEST_LISTED: usize = 3;

/// Returns the summary.
pub fn write(results: &Results, detail: Detail, out: &mut dyn Write) -> io::Result<String> {
    for submission in &results.submissions {
        if !submission.cases.is_empty() && (rivals(results, submission).len() == 1 || detail == Detail::All) {
            let toolchain =
                submission.toolchain.as_ref().map(|toolchain| format!(" ({toolchain})")).unwrap_or_default();
            writeln!(
                out,
                "{} on {}{}",
                paint(BOLD, &submission.name),
                paint(BOLD, &submission.problem),
                paint(DIM, toolchain)
            )?;
            write_cases(submission, detail, out)?;
            write_groups(submission, out)?;
            write_checks(results, submission, out)?;
        }
        if detail == Detail::All {
            write_passes(submission, out)?;
        }
        if submission.has_remarks() {
            failure::write(results, submission, &[], detail, out)?;
        }
    }
    if let [only] = results.submissions.as_slice() {
        return Ok(summary(results, only));
    }
    for submission in &results.submissions {
        let rivals = rivals(results, submission);
        if rivals.len() > 1 && std::ptr::eq(rivals[0], submission) {
            write_side_by_side(&rivals, detail, out)?;
        }
    }
    let mut table = Table::new([
        ("program", Left),
        ("problem", Left),
        ("verdict", Left),
        ("passed", Right),
        ("score", Right),
        ("slowest", Right),
        ("reference", Right),
        ("limit", Right),
        ("memory", Right),
    ]);
    for submission in &results.submissions {
        table.row([
            Cell::new(&submission.name),
            Cell::new(&submission.problem),
            Cell::verdict(submission.verdict),
            figures::passed(submission),
            Cell::maybe(submission.score),
            figures::slowest(submission),
            Cell::maybe(figures::reference_time(results, &submission.problem)),
            Cell::maybe(submission.time_limit_ms),
            figures::memory(submission),
        ]);
    }
    table.write(out, "")?;
    let verdicts = tally(results.submissions.iter().map(|submission| submission.verdict));
    Ok(format!("\n{}: {verdicts}", counted(results.submissions.len(), "program")))
}

/// What it printed on the cases that it passed. Those that it passed by luck are told with the failures.
fn write_passes(submission: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    for case in submission.cases.iter().filter(|case| case.verdict == Verdict::Ac && case.cause().is_none()) {
        if case.evidence().printed.as_ref().is_some_and(|all| !all.stdout.is_empty() || !all.stderr.is_empty()) {
            let verdict = paint(style::GOOD.bold(), case.verdict);
            writeln!(out, "{verdict} {} on {}", paint(BOLD, &submission.name), paint(BOLD, &case.name))?;
            failure::write_evidence(case, failure::PRINTED_LINES, out)?;
            writeln!(out)?;
        }
    }
    Ok(())
}

/// The programs that ran on the same cases as this one, itself included.
fn rivals<'a>(results: &'a Results, submission: &SubmissionResult) -> Vec<&'a SubmissionResult> {
    let alike = |other: &&SubmissionResult| {
        other.problem == submission.problem && !other.cases.is_empty() && other.cases.len() == submission.cases.len()
    };
    results.submissions.iter().filter(alike).filter(|other| other.cases[0].name == submission.cases[0].name).collect()
}

/// Of many cases, those on which some program fails come first, then the slowest.
fn write_side_by_side(rivals: &[&SubmissionResult], detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let on = |index: usize| rivals.iter().map(move |rival| &rival.cases[index]);
    let mut listed: Vec<usize> = (0..rivals[0].cases.len()).collect();
    if detail == Detail::Brief && listed.len() > LISTED {
        listed.sort_by_key(|&index| {
            std::cmp::Reverse((
                on(index).any(|case| case.verdict.is_failure()),
                on(index).map(|case| case.cpu_ms.duration()).max(),
            ))
        });
        listed.truncate(LISTED / 2);
    }
    let columns = rivals.iter().map(|rival| (rival.name.as_str(), Right));
    let mut table =
        Table::new([(rivals[0].problem.as_str(), Left)].into_iter().chain(columns).chain([("reference", Right)]));
    for &index in &listed {
        let cell = |case: &CaseResult| match case.verdict {
            Verdict::Skip | Verdict::Je => Cell::verdict(case.verdict),
            verdict => Cell::styled(
                style::of_verdict(verdict),
                format!(
                    "{verdict} {:>7}{}",
                    case.cpu_ms,
                    spread(case).map(|spread| format!(" ({spread})")).unwrap_or_default()
                ),
            ),
        };
        let case = &rivals[0].cases[index];
        table.row(
            [Cell::new(&case.name)].into_iter().chain(on(index).map(cell)).chain([Cell::maybe(case.reference_cpu_ms)]),
        );
    }
    table.write(out, "")?;
    if listed.len() < rivals[0].cases.len() {
        writeln!(
            out,
            "{}",
            paint(
                DIM,
                format!("… and {}; -v lists them all", counted(rivals[0].cases.len() - listed.len(), "other case"))
            )
        )?;
    }
    writeln!(out)
}

fn spread(case: &CaseResult) -> Option<String> {
    let repeats = case.repeats.as_ref()?;
    let varies = if repeats.varies { "; the output varies" } else { "" };
    Some(format!(
        "median {} of {}, {} to {}{varies}",
        repeats.median_cpu_ms, repeats.runs, repeats.min_cpu_ms, repeats.max_cpu_ms
    ))
}

pub fn write_cases(submission: &SubmissionResult, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let cases = &submission.cases;
    let mut listed: Vec<usize> = (0..cases.len()).collect();
    if detail == Detail::Brief && cases.len() > LISTED {
        let (mut passed, mut failed): (Vec<usize>, Vec<usize>) = listed
            .iter()
            .filter(|&&index| cases[index].verdict != Verdict::Skip)
            .partition(|&&index| cases[index].verdict == Verdict::Ac);
        passed.sort_by(|&a, &b| cases[b].cpu_ms.0.total_cmp(&cases[a].cpu_ms.0));
        passed.truncate(SLOWEST_LISTED);
        failed.truncate(LISTED / 2);
        listed = [failed, passed].concat();
    }
    let mut table = Table::new([
        ("case", Left),
        ("verdict", Left),
        ("time", Right),
        ("reference", Right),
        ("memory", Right),
        ("", Left),
    ]);
    listed.iter().for_each(|&index| table.row(case_row(&cases[index])));
    table.write(out, "  ")?;
    if listed.len() < cases.len() {
        let rest =
            tally(cases.iter().enumerate().filter(|(index, _)| !listed.contains(index)).map(|(_, case)| case.verdict));
        writeln!(out, "  … and {rest}{}", paint(DIM, "; the passes above are the slowest, and -v lists every case"))?;
    }
    writeln!(out)
}

fn case_row(case: &CaseResult) -> [Cell; 6] {
    let ran = !matches!(case.verdict, Verdict::Skip | Verdict::Je);
    let note = if case.retimed {
        "timed again alone"
    } else {
        case.message.as_deref().filter(|_| case.verdict == Verdict::Skip).unwrap_or_default()
    };
    [
        Cell::new(&case.name),
        Cell::verdict(case.verdict),
        Cell::maybe(ran.then_some(case.cpu_ms)),
        Cell::maybe(case.reference_cpu_ms),
        Cell::maybe(ran.then_some(Size::from_kib(case.memory_kib))),
        Cell::styled(DIM, spread(case).as_deref().unwrap_or(note)),
    ]
}

fn write_groups(submission: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    let scoring: Vec<_> =
        submission.groups.iter().filter(|group| group.max_score.0 > 0.0 || group.score.0 > 0.0).collect();
    if scoring.len() < 2 {
        return Ok(());
    }
    let mut table = Table::new([("group", Left), ("score", Right)]);
    for group in scoring {
        let style = if group.score.reaches(group.max_score) { style::GOOD } else { style::BAD };
        table.row([Cell::new(&group.name), Cell::styled(style, out_of(group.score, group.max_score))]);
    }
    table.write(out, "  ")?;
    writeln!(out)
}

fn write_checks(results: &Results, submission: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    let Some(problem) = results.problem(&submission.problem).filter(|_| !submission.checks.is_empty()) else {
        return Ok(());
    };
    let mut table = Table::new([("check", Left), ("", Left), ("score", Right), ("", Left)]);
    for (check, facts) in submission.checks.iter().zip(&problem.checks) {
        let state = match check.passed {
            Some(true) => Cell::styled(style::GOOD, "ok"),
            Some(false) => Cell::styled(style::BAD, "FAILED"),
            None if facts.manual => Cell::default(),
            None if check.awaits_decision() => Cell::styled(style::OURS, "UNDECIDED"),
            None if check.score.is_some() => Cell::styled(DIM, "not checked"),
            None => Cell::verdict(Verdict::Je),
        };
        let score = check.score.map_or("-".to_owned(), |score| score.to_string());
        let gate = if facts.gate { "; failing it makes the score 0" } else { "" };
        table.row([
            Cell::new(&check.name),
            state,
            Cell::new(format!("{score}/{}", check.max_score)),
            Cell::styled(DIM, format!("{}{gate}", facts.rule)),
        ]);
    }
    table.write(out, "  ")?;
    writeln!(out)
}

pub(super) fn out_of(score: Points, most: Points) -> String {
    figures::bound(most).map_or_else(|| score.to_string(), |most| format!("{score}/{most}"))
}

fn summary(results: &Results, submission: &SubmissionResult) -> String {
    let mut parts = vec![submission.verdict.meaning().to_owned()];
    if !submission.cases.is_empty() {
        parts = vec![format!("{} of {} passed", submission.passed(), counted(submission.cases.len(), "case"))];
    }
    let failed = submission.failed_checks().count();
    parts.extend((failed > 0 && !submission.cases.is_empty()).then(|| format!("{} failed", counted(failed, "check"))));
    parts.extend(submission.score.map(|score| format!("score {}", out_of(score, submission.max_score))));
    if let Some((case, limit)) = submission.slowest().zip(submission.time_limit_ms) {
        let reference = figures::reference_time(results, &submission.problem)
            .map(|time| format!("reference {time}, "))
            .unwrap_or_default();
        parts.push(format!("slowest {} ({reference}limit {limit})", case.cpu_ms));
    }
    format!("{} {}", paint(style::of_verdict(submission.verdict).bold(), submission.verdict), parts.join(", "))
}
