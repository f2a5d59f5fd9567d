//! The teacher's overview.

use std::collections::BTreeSet;

use askama::Template;

use super::charts::{Bar, Entry, TimePlot, distribution};
use super::page::{CLASS_TITLE, DETAILS, or_dash};
use crate::grade::Grade;
use crate::model::{CaseResult, Command, Insight, ProblemResult, Results, Verdict, counted, rounded};

#[derive(Template)]
#[template(path = "index.html")]
pub struct Index<'a> {
    results: &'a Results,
    title: &'static str,
    /// What a row is about.
    noun: &'static str,
    rows: Vec<Row<'a>>,
    figures: Vec<(String, &'static str)>,
    bars: Vec<Bar>,
    problems: Vec<Problem<'a>>,
}

struct Row<'a> {
    student: &'a Grade<'a>,
    link: String,
    remarks: String,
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
        let rows: Vec<Row<'a>> =
            students.iter().zip(file_names).map(|(student, name)| Row::new(results, student, name)).collect();
        let problems = results.problems.iter().enumerate().map(|(place, facts)| Problem::new(facts, &rows, place));
        let (title, noun) = match results.command {
            Command::Grade => (CLASS_TITLE, "student"),
            Command::Run => ("Run report", "program"),
            Command::Verify => ("Verification report", "solver"),
        };
        let shares: Vec<f64> = students.iter().filter_map(Grade::share).collect();
        let (figures, bars, problems) = (figures(results, students), distribution(&shares), problems.collect());
        Self { results, title, noun, rows, figures, bars, problems }
    }

    fn is_suspect(insight: &Insight) -> bool {
        matches!(insight, Insight::SuspectTest { .. })
    }
}

fn figures(results: &Results, students: &[Grade<'_>]) -> Vec<(String, &'static str)> {
    let mut totals: Vec<f64> = students.iter().filter_map(Grade::total).map(|total| total.0).collect();
    totals.sort_by(f64::total_cmp);
    let count = totals.len();
    let median = (count > 0).then(|| rounded(totals[(count - 1) / 2].midpoint(totals[count / 2])));
    let mean = (count > 0).then(|| rounded(totals.iter().sum::<f64>() / count as f64));
    let with =
        |verdicts: &[Verdict]| results.submissions.iter().filter(|work| verdicts.contains(&work.verdict)).count();
    vec![
        (or_dash(median), "median total"),
        (or_dash(mean), "mean total"),
        (format!("{} / {}", with(&[Verdict::Ac]), results.submissions.len()), "accepted"),
        (with(&[Verdict::Missing]).to_string(), "not handed in"),
        (with(&[Verdict::Je, Verdict::Review]).to_string(), "need your look"),
    ]
}

impl<'a> Row<'a> {
    fn new(results: &Results, student: &'a Grade<'a>, file_name: &str) -> Self {
        let link = format!("{DETAILS}/{file_name}");
        let entry = |problem: &ProblemResult| {
            let (work, number) = student.submissions.iter().zip(1..).find(|(work, _)| work.problem == problem.name)?;
            Some(Entry { id: student.id, link: format!("{link}#p{number}"), work })
        };
        let works = results.problems.iter().map(entry).collect();
        let declared = student.submissions.iter().filter_map(|work| {
            let outcome = if work.as_expected == Some(false) { "NOT as declared" } else { "declared" };
            Some(format!("{outcome}: {}", work.expected.as_ref()?))
        });
        let late = student.is_late().then(|| "late".to_owned());
        let remarks: Vec<String> = late.into_iter().chain(student.notes().iter().cloned()).chain(declared).collect();
        Self { student, link, remarks: remarks.join("; "), works }
    }
}

impl<'a> Problem<'a> {
    fn new(facts: &'a ProblemResult, rows: &[Row<'a>], place: usize) -> Self {
        let entries = rows.iter().filter_map(|row| row.works[place].clone());
        let entries: Vec<Entry<'a>> = entries.filter(|entry| !entry.work.cases.is_empty()).collect();
        let verdicts = entries.iter().flat_map(|entry| &entry.work.cases).map(|case| case.verdict).collect();
        Self { facts, plot: TimePlot::new(facts, &entries), entries, verdicts }
    }

    /// The heat map's columns.
    fn cases(&self) -> &[CaseResult] {
        self.entries.first().map_or(&[], |entry| &entry.work.cases)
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
