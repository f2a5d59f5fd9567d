//! For any scores, policy and marks, every report has the same total.

use jiff::SignedDuration;
use proptest::option::{of, weighted};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::lab::Lab;

#[derive(Clone, Copy, Debug)]
enum Work {
    Scored(f64),
    Missing,
    Unjudged(&'static str),
}

/// One student, with the problems `a`, which has a manual check, and `b`. Times are in minutes after the deadline.
#[derive(Debug)]
struct Scenario {
    work: [Work; 2],
    mark: Option<u8>,
    adjustments: Vec<f64>,
    /// The grace, the penalty, and whether that is for each day.
    late: Option<(i64, u8, bool)>,
    flag: Option<bool>,
    submitted: Option<i64>,
    extension: Option<i64>,
    missing_is_zero: bool,
}

fn scenarios() -> impl Strategy<Value = Scenario> {
    let work = || {
        prop_oneof![
            12 => (0.0..=100.0).prop_map(Work::Scored),
            3 => Just(Work::Missing),
            1 => prop::sample::select(&["JE", "REVIEW"][..]).prop_map(Work::Unjudged),
        ]
    };
    let marks = (weighted(0.9, 0..=10u8), prop::collection::vec(-150.0..60.0, 0..3));
    let late = weighted(0.8, (prop_oneof![Just(0), Just(600)], 1..60u8, any::<bool>()));
    let times = (of(any::<bool>()), weighted(0.6, -500..6000i64), weighted(0.3, 0..3000i64));
    ([work(), work()], marks, late, times, any::<bool>()).prop_map(
        |(work, (mark, adjustments), late, (flag, submitted, extension), missing_is_zero)| Scenario {
            work,
            mark,
            adjustments,
            late,
            flag,
            submitted,
            extension,
            missing_is_zero,
        },
    )
}

fn time(minutes: i64) -> String {
    (jiff::civil::date(2026, 3, 2).at(23, 59, 59, 0) + SignedDuration::from_mins(minutes)).to_string()
}

impl Scenario {
    /// The total by the manual's rules.
    fn expected(&self) -> Option<f64> {
        let mut score = 0.0;
        for (work, mark) in self.work.into_iter().zip([self.mark, Some(0)]) {
            match work {
                Work::Scored(cases) => score += cases + f64::from(mark?),
                Work::Missing => {}
                Work::Unjudged(_) => return None,
            }
        }
        let is_absent = matches!(self.work, [Work::Missing, Work::Missing]);
        if let Some((grace, penalty, daily)) = self.late.filter(|_| !is_absent) {
            let periods = match self.submitted.map(|time| time - self.extension.unwrap_or(0)) {
                Some(late) if late > grace && daily => (late + 1439) / 1440,
                Some(late) => i64::from(late > grace),
                None if self.flag != Some(true) => 0,
                None if daily || grace > 0 || self.extension.is_some() => return None,
                None => 1,
            };
            score *= 1.0 - (periods as f64 * f64::from(penalty) / 100.0).min(1.0);
        }
        (!is_absent || self.missing_is_zero).then(|| (score + self.adjustments.iter().sum::<f64>()).max(0.0))
    }

    fn results(&self, mut results: Value) -> String {
        for (place, work) in self.work.into_iter().enumerate() {
            let submission = &mut results["submissions"][place];
            let verdict = match work {
                Work::Scored(score) => {
                    submission[["cases_score", "score"][place]] = json!(score);
                    continue;
                }
                Work::Missing => "MISSING",
                Work::Unjudged(verdict) => verdict,
            };
            let unjudged = json!({ "verdict": verdict, "score": null, "cases_score": null, "cases": [], "checks": [] });
            submission.as_object_mut().unwrap().extend(unjudged.as_object().unwrap().clone());
        }
        results["students"][0]["late"] = json!(self.flag);
        results["late"] = json!(self.late.map(|(grace, penalty, daily)| {
            json!({ "due": time(0), "grace_seconds": grace * 60, "penalty": penalty, "per": daily.then_some("day") })
        }));
        results.to_string()
    }

    fn marks(&self) -> String {
        let [submitted, due] = [self.submitted, self.extension].map(|minutes| minutes.map(time).unwrap_or_default());
        let mark = self.mark.map(|mark| mark.to_string()).unwrap_or_default();
        let adjustments: String = self.adjustments.iter().map(|points| format!("101,,{points}\n")).collect();
        format!("student,check,points,submitted,due\n101,style,{mark},{submitted},{due}\n{adjustments}")
    }
}

/// The total in each report, by the report's name.
fn reported(lab: &Lab, scenario: &Scenario) -> Vec<(&'static str, Option<f64>)> {
    let mut command = "report in.json --marks marks.csv --json out.json --csv out.csv --html pages".to_owned();
    command += " --roster export.csv --gradebook upload.csv";
    // An autograder counts missing work as zero.
    command += if scenario.missing_is_zero { " --missing zero --gradescope gradescope.json" } else { "" };
    let terminal = lab.run(&command.split(' ').collect::<Vec<_>>()).stdout;
    let file = |name| serde_json::from_str::<Value>(&lab.read(name)).unwrap();
    let cell = |name, column| lab.read(name).lines().last().unwrap().split(',').nth(column).unwrap().parse().ok();
    let row = |start| terminal.lines().find(|line| line.starts_with(start) && line.contains("  ")).unwrap();
    let end = row("student ").rfind("total").unwrap() + "total".len();
    let shown: String = row("101 ").chars().take(end).collect();
    let on_page = |name, pattern| {
        let page = lab.read(name);
        regex::Regex::new(pattern).unwrap().captures(&page).unwrap_or_else(|| panic!("{page}"))[1].parse().ok()
    };
    let mut totals = vec![
        ("JSON", file("out.json")["students"][0]["total"].as_f64()),
        ("terminal", shown.rsplit(' ').next().unwrap().parse().ok()),
        ("CSV", cell("out.csv", 3)),
        ("gradebook", cell("upload.csv", 3)),
        ("teacher's page", on_page("pages/index.html", r#"<td class="total[^>]*>(?:<b>)?([^<]*)"#)),
        ("student's page", on_page("pages/students/101.html", r"<b>(?:Total|No total:) ?([^ <]*)")),
    ];
    totals.extend(scenario.missing_is_zero.then(|| ("Gradescope", file("gradescope.json")["score"].as_f64())));
    totals
}

#[test]
fn every_report_has_the_same_total_which_is_never_negative_and_blank_if_a_part_is_unknown() {
    let lab = Lab::new();
    for problem in ["a", "b"] {
        lab.case(&format!("cases/{problem}/1"), "", "3\n").script(&format!("class/101/{problem}.sh"), "echo 3");
    }
    lab.write("cases/a/problem.toml", "[[check]]\nname = 'style'\npoints = 10\nmanual = true\n");
    lab.write("export.csv", "Student,ID,Section,Lab (8)\nPoints Possible,,,210\nA,101,S,\n");
    let judged = lab.judge(&["grade", "class", "--roster", "export.csv"]).exits(0).json();
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 80,
        max_shrink_iters: 50,
        ..Default::default()
    };
    let outcome = TestRunner::new(config).run(&scenarios(), |scenario| {
        lab.write("in.json", scenario.results(judged.clone())).write("marks.csv", scenario.marks());
        let (totals, expected) = (reported(&lab, &scenario), scenario.expected());
        let total = totals[0].1;
        prop_assert!(totals.iter().all(|(_, other)| *other == total), "{totals:?}");
        prop_assert_eq!(total.is_some(), expected.is_some());
        prop_assert!(total.zip(expected).is_none_or(|(total, exact)| total >= 0.0 && (total - exact).abs() < 0.00501));
        Ok(())
    });
    outcome.unwrap();
}
