//! The `results.json` of a Gradescope autograder, for one student's work.

use std::io::{self, Write};

use serde::Serialize;

use super::view::{CaseView, CheckState, GradeView, StudentView, WorkView};
use crate::model::{Points, Verdict, Visibility};

#[derive(Serialize)]
struct Report {
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    stdout_visibility: &'static str,
    test_name_format: &'static str,
    test_output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<Test>>,
}

#[derive(Serialize)]
struct Test {
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Points>,
    name: String,
    output: Box<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    status: Status,
    visibility: Visibility,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
}

pub fn write(grades: &[StudentView<GradeView<'_>>], out: &mut dyn Write) -> io::Result<()> {
    let works = || grades.iter().flat_map(|grade| &grade.works);
    let with_steps = grades.iter().flat_map(|grade| grade.works.iter().zip(&grade.steps));
    let mut tests: Vec<Test> = with_steps.flat_map(|(work, step)| entries(work, step.comment.as_deref())).collect();
    // A penalty is a share of the whole score, so its points would give away those of the hidden cases.
    let latest = works().map(|work| work.visibility).max().unwrap_or(Visibility::Visible);
    tests.extend(grades.iter().flat_map(|grade| grade.corrections()).map(|step| {
        let (points, comment) = (step.points.unwrap_or_default(), step.comment.as_deref().unwrap_or_default());
        test(step.label.clone(), points.0 >= 0.0, latest, comment, Some((points, Points(0.0))))
    }));
    let total: Option<Points> = grades.iter().map(|grade| grade.total).sum();
    let output = if total.is_some() {
        let remarks = grades.iter().flat_map(|grade| grade.remarks_on_time.iter().chain(grade.comments));
        remarks.map(String::as_str).collect::<Vec<_>>().join("\n")
    } else {
        // With no score, Gradescope says that the autograder failed, and records no grade.
        let reviews = works().filter(|work| work.verdict == Verdict::Review).filter_map(|work| work.message);
        let lead = "This submission could not be graded, and has no score. Please tell your teacher.";
        let reasons = grades.iter().flat_map(|grade| &grade.why_blank).map(String::as_str);
        [lead].into_iter().chain(reasons).chain(reviews).collect::<Vec<_>>().join("\n")
    };
    let report = Report {
        output,
        output_format: "text",
        score: total,
        stdout_visibility: "hidden",
        test_name_format: "text",
        test_output_format: "text",
        tests: total.map(|_| tests),
    };
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

fn test(name: String, passed: bool, visibility: Visibility, output: &str, score: Option<(Points, Points)>) -> Test {
    let (status, (score, max_score)) = (if passed { Status::Passed } else { Status::Failed }, score.unzip());
    Test { max_score, name, output: output.into(), score, status, visibility }
}

/// All of one problem. `rulings` tell what the teacher changed in it.
fn entries(work: &WorkView<'_>, rulings: Option<&str>) -> Vec<Test> {
    let ruled = |score| {
        test(
            format!("{}: the teacher's marks", work.problem),
            true,
            work.visibility,
            rulings.unwrap_or_default(),
            score,
        )
    };
    if work.is_set {
        return vec![ruled(Some((work.score.unwrap_or_default(), work.max_score)))];
    }
    let ruled = rulings.filter(|_| work.verdict != Verdict::Missing).map(|_| ruled(None));
    tests(work).into_iter().chain(checks(work)).chain(ruled).collect()
}

/// The rubric, and what a failed gate takes, so that the entries add up to the score.
fn checks(work: &WorkView<'_>) -> Vec<Test> {
    let entries = work.checks.iter().map(|check| {
        let unmade = check.state.word().filter(|_| check.state == CheckState::Unmade);
        let output: Vec<&str> = [check.rule].into_iter().chain(unmade).chain(check.message).collect();
        let (name, score) =
            (format!("{}: {}", work.problem, check.name), check.score.map(|score| (score, check.max_score)));
        let is_met = matches!(check.state, CheckState::Passed | CheckState::Marked);
        test(name, is_met, Visibility::Visible, &output.join("\n"), score)
    });
    let gate = work.failed_gate().map(|gate| {
        let earned: Points = work.checks.iter().filter_map(|check| check.score).chain(work.cases_score).sum();
        let name = format!("{}: no points without `{}`", work.problem, gate.name);
        test(name, false, work.visibility, "", Some((Points(0.0 - earned.0), Points(0.0))))
    });
    entries.chain(gate).collect()
}

fn tests(work: &WorkView<'_>) -> Vec<Test> {
    let named = |title: &str| format!("{}: {title}", work.problem);
    if work.cases.is_empty() {
        let first = work.first_error.iter().map(|error| format!("{}: {}\n\n", error.place(), error.text));
        let (first, message) = (first.collect::<String>(), work.message.unwrap_or_default());
        let output = format!("{}\n{first}{message}", work.verdict.meaning());
        let score = Some((Points(0.0), work.cases_max_score));
        return vec![test(work.problem.to_owned(), false, Visibility::Visible, output.trim(), score)];
    }
    let cases = work.cases.iter().map(|case| {
        let score = case.score.filter(|_| work.cases_add_up).map(|score| (score, case.max_score));
        test(named(&case.title), case.verdict == Verdict::Ac, case.visibility, &account(case), score)
    });
    let innermost = work.groups.iter().filter(|_| !work.cases_add_up).filter_map(|group| {
        Some(test(named(&group.title), group.passed, group.visibility?, "", Some((group.score, group.max_score))))
    });
    let warnings: Vec<String> = work.warnings.iter().map(ToString::to_string).collect();
    // They are kept only beside a failure, so they would give a hidden case's verdict away.
    let shown = work.cases.iter().filter(|case| case.verdict.is_failure()).map(|case| case.visibility).min();
    let warnings = shown
        .filter(|_| !warnings.is_empty())
        .map(|shown| test(named("the compiler's warnings"), false, shown, &warnings.join("\n"), None));
    let fix = shown.zip(work.where_to_look());
    let fix = fix.map(|(shown, places)| test(named("where to look first"), false, shown, &places, None));
    fix.into_iter().chain(innermost).chain(cases).chain(warnings).collect()
}

fn account(case: &CaseView<'_>) -> String {
    let mut text = case.verdict.meaning().to_owned();
    text.extend(case.time.map(|time| format!(" ({time})")));
    let whole_cause = case.run.as_ref().and_then(|run| run.cause).map(ToString::to_string);
    let cause = whole_cause.as_ref().or(case.cause.as_ref().map(|cause| &cause.text));
    text.extend(cause.map(|cause| format!("\ncause: {cause}")));
    if let Some(run) = case.run.as_ref().filter(|_| case.verdict != Verdict::Ac) {
        let blank = super::view::spelt_out(run.input);
        let parts = [
            ("", run.message),
            ("hint: ", run.hint),
            ("arguments: ", Some(run.arguments.as_str()).filter(|line| !line.is_empty())),
            ("input:\n", blank.as_deref().or(Some(run.input)).filter(|input| !input.is_empty())),
            ("screen:\n", run.screen),
            ("stderr:\n", run.stderr),
        ];
        text.extend(parts.into_iter().filter_map(|(label, part)| Some(format!("\n{label}{}", part?.trim_end()))));
    }
    text
}
