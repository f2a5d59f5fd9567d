//! What `grade` prints: the failures, each once, then the class table.

use std::collections::HashMap;
use std::io::{self, Write};

use super::figures::{self, Detail, tally};
use super::{failure, programs};
use crate::analyse::mistake::{self, Signature};
use crate::grade::{self, DecisionKind, Grade};
use crate::model::{Insight, Lateness, Points, Results, SubmissionResult, Verdict, counted, listed};
use crate::report::remedy::{self, Paste};
use crate::report::style::{BOLD, DIM, DOUBT, PLAIN, of_verdict, paint};
use crate::report::table::Align::{Left, Right};
use crate::report::table::{Cell, Table};

/// How many different failures of students are explained. What needs the teacher is always explained.
const EXPLAINED: usize = 8;
/// With more problems, each has one column of the table in place of four, and the table is kept within `WIDTH`.
const MOST_IN_FULL: usize = 3;
const WIDTH: usize = 100;

/// Returns the summary.
pub fn write(results: &Results, grades: &[Grade<'_>], detail: Detail, out: &mut dyn Write) -> io::Result<String> {
    if detail == Detail::All {
        for submission in results.submissions.iter().filter(|submission| !submission.cases.is_empty()) {
            writeln!(out, "{}", paint(BOLD, &submission.name))?;
            programs::write_cases(submission, detail, out)?;
        }
    }
    write_failures(results, detail, out)?;
    super::intake::write_not_graded(&results.unmatched, detail, out)?;
    write_mistakes(results, detail, out)?;
    const INSIGHTS: usize = 10;
    let insights = Vec::from_iter(results.insights.iter().filter(|insight| !insight.repeats_a_commonest_mistake()));
    for &insight in insights.iter().take(if detail == Detail::All { usize::MAX } else { INSIGHTS }) {
        writeln!(
            out,
            "{}",
            paint(if matches!(insight, Insight::SameMistake { .. }) { PLAIN } else { DOUBT.bold() }, insight)
        )?;
    }
    if !insights.is_empty() {
        writeln!(out)?;
    }
    write_table(results, grades, out)?;
    // The other kinds are explained above the table.
    let decisions = grade::decisions(results, grades);
    for decision in decisions.iter().filter(|decision| decision.kind >= DecisionKind::Mark) {
        let students = listed(&decision.students, if detail == Detail::All { usize::MAX } else { 8 });
        let matter = format!("{} ({students})", decision.what);
        writeln!(out, "\n{} {}", paint(DOUBT.bold(), "no total:"), paint(PLAIN, matter))?;
        writeln!(out, "  fix: {}", decision.remedy)?;
    }
    // The lines are not indented, since a space in front of a quoted cell would change it.
    for Paste { lead, lines } in remedy::marks(&decisions) {
        writeln!(out, "\n{}\n{lines}", paint(DOUBT, lead))?;
    }
    super::timeouts::write(results, out)?;
    Ok(format!(
        "\n{}: {}",
        counted(grades.len(), "student"),
        tally(results.submissions.iter().map(|submission| submission.verdict))
    ))
}

fn write_failures(results: &Results, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let mut kinds: Vec<Vec<&SubmissionResult>> = Vec::new();
    let mut places = HashMap::new();
    let failed = results.submissions.iter().filter(|submission| {
        submission.has_remarks()
            && !matches!(submission.verdict, Verdict::Missing | Verdict::Skip)
            && !submission.is_settled()
            && submission.set_score().is_none()
    });
    for submission in failed {
        // One explanation stands for all of a kind, so its lines and words have to be true of each.
        let cases: Vec<_> = submission
            .failures()
            .map(|case| (case.diff.as_ref().map(|diff| &diff.actual), &case.evidence().stderr, &case.hint))
            .collect();
        let checks: Vec<_> = submission.failed_checks().map(|check| &check.message).collect();
        let causes: Vec<_> = submission.cases.iter().filter_map(|case| Some(case.cause()?.to_string())).collect();
        let warnings: Vec<_> = submission.warnings.iter().map(ToString::to_string).collect();
        let kind =
            (&submission.problem, &submission.message, Signature::of(submission), cases, checks, causes, warnings);
        let place = *places.entry(kind).or_insert(kinds.len());
        kinds.resize_with(kinds.len().max(place + 1), Vec::new);
        kinds[place].push(submission);
    }
    let (ours, mut theirs): (Vec<_>, Vec<_>) =
        kinds.iter().partition(|kind| matches!(kind[0].verdict, Verdict::Je | Verdict::Review));
    theirs.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
    let unexplained: usize =
        if detail == Detail::Brief { theirs.drain(EXPLAINED.min(theirs.len())..).map(Vec::len).sum() } else { 0 };
    for kind in theirs.into_iter().chain(ours) {
        let alike: Vec<&str> = kind[1..].iter().map(|submission| submission.name.as_str()).collect();
        failure::write(results, kind[0], &alike, detail, out)?;
    }
    if unexplained > 0 {
        writeln!(
            out,
            "{}\n",
            paint(DIM, format!("… and {}; -v explains them all", counted(unexplained, "other failing submission")))
        )?;
    }
    Ok(())
}

/// Those that several students made.
fn write_mistakes(results: &Results, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let most = if detail == Detail::All { usize::MAX } else { 5 };
    for problem in &results.problems {
        let mut shared = mistake::commonest(results, problem);
        shared.retain(|common| common.members.len() > 1);
        if shared.is_empty() {
            continue;
        }
        writeln!(out, "{}", paint(BOLD, format!("Commonest mistakes in {}", problem.name)))?;
        for common in shared.iter().take(most) {
            let first = &common.members[0];
            let example = paint(DIM, format!("(such as {}, {})", first.student, first.shows_at()));
            writeln!(out, "  {}: {} {example}", counted(common.members.len(), "student"), paint(PLAIN, common))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_table(results: &Results, grades: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let is_brief = results.problems.len() > MOST_IN_FULL;
    let columns = if is_brief { 1 } else { 4 };
    let per_problem = results.problems.iter().flat_map(|problem| {
        [(problem.name.as_str(), Left), ("passed", Right), ("score", Right), ("slowest", Right)]
            .into_iter()
            .take(columns)
    });
    type Correction = fn(&Grade<'_>) -> Option<Points>;
    let corrections: [(&str, Correction); 2] =
        [("penalty", |student| student.penalty()), ("adjustments", |student| Some(student.adjusted_by()))];
    let is_used = |(_, of): &(&str, Correction)| grades.iter().any(|student| of(student) != Some(Points(0.0)));
    let corrections: Vec<_> = corrections.into_iter().filter(is_used).collect();
    let headings = per_problem.chain(corrections.iter().map(|(heading, _)| (*heading, Right)));
    let mut table = Table::new([("student", Left)].into_iter().chain(headings).chain([("total", Right), ("", Left)]));
    for student in grades {
        let cells = results.problems.iter().flat_map(|problem| match student.submission(&problem.name) {
            Some(work) if is_brief => {
                let score = student.score(work).filter(|_| work.is_handed_in()).map(|score| format!(" {score}"));
                vec![Cell::styled(of_verdict(work.verdict), format!("{}{}", work.verdict, score.unwrap_or_default()))]
            }
            Some(work) => vec![
                Cell::verdict(work.verdict),
                figures::passed(work),
                Cell::maybe(student.score(work)),
                figures::slowest(work),
            ],
            None => vec![Cell::default(); columns],
        });
        let cells = cells.chain(corrections.iter().map(|(_, of)| match of(student) {
            Some(Points(0.0)) => Cell::default(),
            points => Cell::maybe(points),
        }));
        let is_flagged = student.is_late() && !matches!(student.lateness(), Some(Lateness::Late { .. }));
        let remarks = student
            .name()
            .into_iter()
            .chain(is_flagged.then_some("late"))
            .map(str::to_owned)
            .chain(student.remarks_on_marks())
            .chain(student.remarks_on_time())
            .chain(student.notes().iter().cloned());
        let remarks = Cell::styled(DIM, remarks.collect::<Vec<_>>().join("; "));
        table.row([Cell::new(student.id)].into_iter().chain(cells).chain([Cell::maybe(student.total()), remarks]));
    }
    let dim = |value: Option<String>| Cell::styled(DIM, value.unwrap_or_default());
    let references = results.problems.iter().map(|problem| figures::reference_time(results, &problem.name));
    if !is_brief && references.clone().any(|time| time.is_some()) {
        let cells = references.flat_map(|time| [None, None, None, time.map(|time| time.to_string())].map(dim));
        table.row([Cell::styled(DIM, "reference")].into_iter().chain(cells));
    }
    let limits = results.problems.iter().flat_map(|problem| {
        let most = figures::bound(problem.max_score).map(|most| most.to_string());
        let time = problem.time_limit_ms.map(|limit| limit.to_string());
        if is_brief { vec![dim(most)] } else { [None, None, most, time].map(dim).into() }
    });
    let limits = limits.chain(corrections.iter().map(|_| Cell::default()));
    let most: Option<Points> = results.problems.iter().map(|problem| figures::bound(problem.max_score)).sum();
    table.row([Cell::styled(DIM, "limit")].into_iter().chain(limits).chain([dim(most.map(|most| most.to_string()))]));
    if is_brief { table.write_within(WIDTH, out) } else { table.write(out, "") }
}
