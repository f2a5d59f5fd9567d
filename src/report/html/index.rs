//! The teacher's overview.

use std::collections::{BTreeSet, HashSet};

use askama::Template;

use super::charts::{Bar, Entry, TimePlot, distribution};
use super::page::{CLASS_TITLE, DETAILS, or_dash, with_code};
use crate::analyse::mistake::{self, CommonMistake};
use crate::grade::{self, Decision, Grade};
use crate::model::{CaseResult, Command, Insight, ProblemResult, Results, Verdict, counted, rounded};
use crate::model::{Points, SubmissionResult, Unfixed};
use crate::report::remedy::{self, Paste};
use crate::report::so_far;

/// How many of each fit across a sheet of paper.
const MOST_PRINTED_PROBLEMS: usize = 6;
const MOST_PRINTED_CASES: usize = 28;

/// More than these are folded away under a decision.
const MOST_LISTED_STUDENTS: usize = 12;
const MOST_MISTAKES: usize = 8;

#[derive(Template)]
#[template(path = "index.html")]
pub struct Index<'a> {
    results: &'a Results,
    title: &'static str,
    /// What a row is about.
    noun: &'static str,
    decisions: Vec<Decision<'a>>,
    /// Those that call for no decision.
    insights: Vec<&'a Insight>,
    rows: Vec<Row<'a>>,
    verdicts: BTreeSet<Verdict>,
    figures: Vec<(String, &'static str)>,
    bars: Vec<Bar>,
    problems: Vec<Problem<'a>>,
}

struct Row<'a> {
    student: &'a Grade<'a>,
    link: String,
    remarks: String,
    /// While marks are awaited, it is the total so far.
    total: Option<Points>,
    /// One for each problem.
    works: Vec<Option<Entry<'a>>>,
}

struct Problem<'a> {
    facts: &'a ProblemResult,
    /// Those that came as far as the cases.
    entries: Vec<Entry<'a>>,
    verdicts: BTreeSet<Verdict>,
    plot: Option<TimePlot>,
}

impl<'a> Index<'a> {
    pub fn new(results: &'a Results, students: &'a [Grade<'a>], file_names: &[String]) -> Self {
        let rows: Vec<Row<'a>> = students
            .iter()
            .zip(file_names)
            .enumerate()
            .map(|(row, (student, name))| Row::new(results, student, row, name))
            .collect();
        let problems = results.problems.iter().enumerate().map(|(place, facts)| Problem::new(facts, &rows, place));
        let (title, noun) = match results.command {
            Command::Grade => (CLASS_TITLE, "student"),
            Command::Run => ("Run report", "program"),
            Command::Verify => ("Verification report", "solver"),
        };
        let share = |student: &Grade<'_>| {
            let most = Some(student.max_total().0).filter(|most| *most > 0.0);
            student.share().or_else(|| Some(so_far::total(student)?.0 / most?))
        };
        let shares: Vec<f64> = students.iter().filter_map(share).collect();
        let (figures, bars, problems) = (figures(results, students), distribution(&shares), problems.collect());
        let verdicts = results.submissions.iter().map(|work| work.verdict).collect();
        let decisions =
            if results.command == Command::Grade { grade::decisions(results, students) } else { Vec::new() };
        let insights =
            results.insights.iter().filter(|insight| !matches!(insight, Insight::SuspectTest { .. })).collect();
        Self { results, title, noun, decisions, insights, rows, verdicts, figures, bars, problems }
    }

    /// By problem, for those that have any.
    fn mistakes(&self) -> Vec<(&'a str, Vec<CommonMistake<'a>>)> {
        let problems = self.results.problems.iter().filter(|_| self.results.command == Command::Grade);
        let all = problems.map(|problem| (problem.name.as_str(), mistake::commonest(self.results, problem)));
        all.filter(|(_, mistakes)| !mistakes.is_empty()).collect()
    }

    fn link_to(&self, student: &str) -> &str {
        self.rows.iter().find(|row| row.student.id == student).map_or("", |row| &row.link)
    }

    fn pastes(&self, decision: &Decision<'_>) -> Vec<Paste> {
        remedy::pastes(decision)
    }

    fn rows_of(&self, decision: &Decision<'_>) -> Vec<&Row<'a>> {
        let ids: HashSet<&str> = decision.students.iter().copied().collect();
        self.rows.iter().filter(|row| ids.contains(row.student.id)).collect()
    }
}

/// How far a failing program is from passing, if a fix was looked for.
fn distance(work: &SubmissionResult) -> Option<String> {
    let edits = work.fix.as_ref().map(|fix| format!("{} from passing", counted(fix.edits.len(), "edit")));
    edits.or_else(|| (work.unfixed == Some(Unfixed::NotFound)).then(|| "no small fix found".to_owned()))
}

fn students_of(common: &CommonMistake<'_>) -> String {
    crate::model::listed(common.members.iter().map(|member| member.student), MOST_LISTED_STUDENTS)
}

fn figures(results: &Results, students: &[Grade<'_>]) -> Vec<(String, &'static str)> {
    let mut totals: Vec<f64> = students.iter().filter_map(so_far::total).map(|total| total.0).collect();
    let settled = students.iter().filter_map(Grade::total).count();
    totals.sort_by(f64::total_cmp);
    let count = totals.len();
    let median = (count > 0).then(|| rounded(totals[(count - 1) / 2].midpoint(totals[count / 2])));
    let mean = (count > 0).then(|| rounded(totals.iter().sum::<f64>() / count as f64));
    let with =
        |verdicts: &[Verdict]| results.submissions.iter().filter(|work| verdicts.contains(&work.verdict)).count();
    vec![
        (or_dash(median), if settled < count { "median total so far" } else { "median total" }),
        (or_dash(mean), if settled < count { "mean total so far" } else { "mean total" }),
        (format!("{} / {}", with(&[Verdict::Ac]), results.submissions.len()), "accepted"),
        (with(&[Verdict::Missing]).to_string(), "not handed in"),
        ((students.len() - settled).to_string(), "without a total"),
    ]
}

impl<'a> Row<'a> {
    fn new(results: &Results, student: &'a Grade<'a>, row: usize, file_name: &str) -> Self {
        let link = format!("{DETAILS}/{file_name}");
        let entry = |problem: &ProblemResult| {
            let (work, number) = student.submissions.iter().zip(1..).find(|(work, _)| work.problem == problem.name)?;
            Some(Entry {
                id: student.id,
                name: student.name(),
                row,
                link: format!("{link}#p{number}"),
                score: so_far::score(student, work),
                work,
            })
        };
        let works = results.problems.iter().map(entry).collect();
        let declared = student.submissions.iter().filter_map(|work| {
            let outcome = if work.as_expected == Some(false) { "NOT as declared" } else { "declared" };
            Some(format!("{outcome}: {}", work.expected.as_ref()?))
        });
        let late = (student.is_late() && student.lateness().is_none()).then(|| "late".to_owned());
        let corrections = student.corrections().into_iter().map(|step| format!("{}: {}", step.label, step.amount()));
        let awaited = student.decisions().into_iter().map(|decision| decision.what.lines().take(1).collect());
        let blank = student
            .why_blank()
            .into_iter()
            .filter(|_| results.command == Command::Grade && student.decisions().is_empty());
        let failed = student
            .submissions
            .iter()
            .flat_map(|work| work.failed_checks().map(|check| format!("{}: fails `{}`", work.problem, check.name)));
        let notes = failed.chain(student.remarks_on_marks()).chain(student.notes().iter().cloned());
        let remarks: Vec<String> =
            awaited.chain(blank).chain(late).chain(corrections).chain(notes).chain(declared).collect();
        Self { student, link, remarks: remarks.join("; "), total: so_far::total(student), works }
    }
}

impl<'a> Problem<'a> {
    fn new(facts: &'a ProblemResult, rows: &[Row<'a>], place: usize) -> Self {
        let entries = rows.iter().filter_map(|row| row.works[place].clone());
        let entries: Vec<Entry<'a>> = entries.filter(|entry| !entry.work.cases.is_empty()).collect();
        let verdicts = entries.iter().flat_map(|entry| &entry.work.cases).map(|case| case.verdict).collect();
        Self { facts, plot: TimePlot::new(facts, &entries), entries, verdicts }
    }

    /// The heat map's columns in blocks that fit a sheet, each with the number of columns before it.
    fn blocks(&self) -> Vec<(usize, &[CaseResult])> {
        let cases = self.entries.first().map_or(&[][..], |entry| &entry.work.cases);
        (0..).step_by(MOST_PRINTED_CASES).zip(cases.chunks(MOST_PRINTED_CASES)).collect()
    }
}

/// A verdict in one character, so that the heat map can be read without its colours.
fn sign(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "·",
        Verdict::Skip => "–",
        other => &other.code()[..1],
    }
}
