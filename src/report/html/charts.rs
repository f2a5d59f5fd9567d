//! The geometry of the charts. Positions and lengths are percentages.

use crate::model::{Millis, Points, ProblemResult, SubmissionResult, Verdict};

/// A submission, and where its details are.
#[derive(Clone)]
pub struct Entry<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    /// Its place in the class table.
    pub row: usize,
    pub link: String,
    pub score: Option<Points>,
    pub work: &'a SubmissionResult,
}

pub struct Bar {
    pub label: String,
    pub count: usize,
    pub height: usize,
}

/// A bar for each tenth of the points, and one for full marks. There are none without scores.
pub fn distribution(shares: &[f64]) -> Vec<Bar> {
    let mut counts = [0; 11];
    for share in shares {
        counts[(1..=10).filter(|&tenth| Points(share * 10.0).reaches(Points(f64::from(tenth)))).count()] += 1;
    }
    let Some(tallest) = counts.into_iter().max().filter(|&count| count > 0) else { return Vec::new() };
    let label = |tenth: usize| if tenth == 10 { "100".to_owned() } else { format!("{}+", tenth * 10) };
    let bar = |(tenth, count)| Bar { label: label(tenth), count, height: count * 100 / tallest };
    counts.into_iter().enumerate().map(bar).collect()
}

/// Each submission's slowest case on a logarithmic scale, the fastest on top.
pub struct TimePlot {
    pub ticks: Vec<Rule>,
    pub reference: Option<Rule>,
    pub limit: Option<Rule>,
    pub dots: Vec<Dot>,
}

pub struct Rule {
    pub x: f64,
    pub time: Millis,
}

pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub timed_out: bool,
    pub label: String,
    pub link: String,
}

impl TimePlot {
    pub fn new(problem: &ProblemResult, entries: &[Entry<'_>]) -> Option<Self> {
        let mut slowest: Vec<_> = entries.iter().filter_map(|entry| Some((entry, entry.work.slowest()?))).collect();
        slowest.sort_by(|(_, a), (_, b)| a.cpu_ms.0.total_cmp(&b.cpu_ms.0));
        let cases = entries.iter().flat_map(|entry| &entry.work.cases);
        let reference = cases.filter_map(|case| case.reference_cpu_ms).reduce(Millis::max);
        let extremes = [slowest.first()?.1.cpu_ms, slowest.last()?.1.cpu_ms];
        let power = |time: Millis| time.0.max(0.1).log10();
        let powers = extremes.into_iter().chain(reference).chain(problem.time_limit_ms).map(power);
        let low = powers.clone().reduce(f64::min)?.floor();
        let high = powers.reduce(f64::max)?.ceil().max(low + 1.0);
        let x = |time| 5.0 + 90.0 * (power(time) - low) / (high - low);
        let rule = |time| Rule { x: x(time), time };
        let dots = slowest.iter().enumerate().map(|(rank, (entry, case))| {
            let limit = entry.work.time_limit_ms.map(|limit| format!(", limit {limit}")).unwrap_or_default();
            Dot {
                x: x(case.cpu_ms),
                y: 22.0 + 62.0 * (rank as f64 + 0.5) / slowest.len() as f64,
                timed_out: entry.work.failures().any(|case| case.verdict == Verdict::Tle),
                label: format!("{}: {} on {}{limit}", entry.id, case.cpu_ms, case.name),
                link: entry.link.clone(),
            }
        });
        Some(Self {
            ticks: (low as i32..=high as i32).map(|power| rule(Millis(10f64.powi(power)))).collect(),
            reference: reference.map(rule),
            limit: problem.time_limit_ms.map(rule),
            dots: dots.collect(),
        })
    }
}
