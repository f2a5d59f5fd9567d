//! The `results.json` of a Gradescope autograder, for one student's work.

use std::io::{self, Write};

use serde::Serialize;

use crate::grade::Grade;
use crate::model::{
    CaseFacts, CaseResult, Points, ProblemResult, Results, Scoring, SubmissionResult, Verdict, Visibility,
};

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

pub fn write(results: &Results, grades: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let work = results.submissions.iter().filter_map(|work| Some((work, results.problem(&work.problem)?)));
    let mut tests: Vec<Test> =
        work.flat_map(|(work, problem)| tests(work, problem).into_iter().chain(checks(work, problem))).collect();
    // A penalty is a share of the whole score, so its points would give away those of the hidden cases.
    let latest = results.problems.iter().flat_map(last_shown).max().unwrap_or(Visibility::Visible);
    tests.extend(grades.iter().flat_map(Grade::corrections).map(|step| {
        let (points, comment) = (step.points.unwrap_or_default(), step.comment.unwrap_or_default());
        test(step.label, points.0 >= 0.0, latest, &comment, Some((points, Points(0.0))))
    }));
    let total: Option<Points> = grades.iter().map(Grade::total).sum();
    let output = if total.is_some() {
        let remarks = grades.iter().flat_map(|grade| grade.remarks_on_time().chain(grade.comments().iter().cloned()));
        remarks.collect::<Vec<_>>().join("\n")
    } else {
        // With no score, Gradescope says that the autograder failed, and records no grade.
        let reviews = results
            .submissions
            .iter()
            .filter(|work| work.verdict == Verdict::Review)
            .filter_map(|work| work.message.as_deref()?.lines().next());
        let lead = "This submission could not be graded, and has no score. Please tell your teacher.";
        let reasons: Vec<String> = grades.iter().flat_map(Grade::why_blank).collect();
        [lead].into_iter().chain(reasons.iter().map(String::as_str)).chain(reviews).collect::<Vec<_>>().join("\n")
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

fn visibility(facts: &CaseFacts, problem: &ProblemResult) -> Visibility {
    let group = problem.groups.iter().find(|group| facts.worth.group.as_ref() == Some(&group.name));
    let usual = if facts.public { Visibility::Visible } else { Visibility::AfterPublished };
    group.and_then(|group| group.visibility).unwrap_or(usual)
}

fn last_shown(problem: &ProblemResult) -> Option<Visibility> {
    problem.cases.iter().map(|facts| visibility(facts, problem)).max()
}

/// The rubric, and what a failed gate takes, so that the entries add up to the score.
fn checks(work: &SubmissionResult, problem: &ProblemResult) -> Vec<Test> {
    let each = || work.checks.iter().zip(&problem.checks);
    let entries = each().map(|(check, facts)| {
        let output: Vec<&str> = [facts.rule.as_str()].into_iter().chain(check.told_to_students()).collect();
        let (name, score) =
            (format!("{}: {}", problem.name, check.name), check.score.map(|score| (score, check.max_score)));
        test(name, !check.has_failed(), Visibility::Visible, &output.join("\n"), score)
    });
    let gate = each().find(|(check, facts)| facts.gate && check.has_failed()).map(|(gate, _)| {
        let earned: Points = work.checks.iter().filter_map(|check| check.score).chain(work.cases_score).sum();
        let name = format!("{}: no points without `{}`", problem.name, gate.name);
        test(
            name,
            false,
            last_shown(problem).unwrap_or(Visibility::Visible),
            "",
            Some((Points(0.0 - earned.0), Points(0.0))),
        )
    });
    entries.chain(gate).collect()
}

fn tests(work: &SubmissionResult, problem: &ProblemResult) -> Vec<Test> {
    if work.cases.is_empty() {
        let first = work.first_error.iter().map(|error| format!("{}:{}: {}\n\n", error.file, error.line, error.text));
        let (first, message) = (first.collect::<String>(), work.message.as_deref().unwrap_or_default());
        let output = format!("{}\n{first}{message}", work.verdict.meaning());
        return vec![test(
            problem.name.clone(),
            false,
            Visibility::Visible,
            output.trim(),
            Some((
                Points(0.0),
                Points(work.max_score.0 - work.checks.iter().map(|check| check.max_score.0).sum::<f64>()),
            )),
        )];
    }
    let visibility = |facts: &CaseFacts| visibility(facts, problem);
    // Where cases simply add up, each carries its own points. Otherwise the groups do.
    let adds_up = problem
        .groups
        .iter()
        .all(|group| group.scoring == Scoring::Sum && group.requires.is_empty() && group.parent.is_none());
    let cases = work.cases.iter().zip(&problem.cases).enumerate().map(|(index, (case, facts))| {
        let name = facts.title_for_students(index + 1);
        let score = case.score.filter(|_| adds_up).map(|score| (score, facts.worth.points));
        test(
            format!("{}: {name}", problem.name),
            case.verdict == Verdict::Ac,
            visibility(facts),
            &account(case, facts),
            score,
        )
    });
    let innermost = work.groups.iter().filter(|_| !adds_up).filter_map(|group| {
        let members = problem.cases.iter().filter(|facts| facts.worth.group.as_ref() == Some(&group.name));
        Some(test(
            format!("{}: {}", problem.name, group.name),
            group.passed,
            members.map(visibility).max()?,
            "",
            Some((group.score, group.max_score)),
        ))
    });
    let warnings: Vec<String> = work.warnings.iter().map(ToString::to_string).collect();
    // They are kept only beside a failure, so they would give a hidden case's verdict away.
    let shown = work.cases.iter().zip(&problem.cases).filter(|(case, _)| case.verdict.is_failure());
    let warnings = shown.map(|(_, facts)| visibility(facts)).min().filter(|_| !warnings.is_empty()).map(|shown| {
        test(format!("{}: the compiler's warnings", problem.name), false, shown, &warnings.join("\n"), None)
    });
    innermost.chain(cases).chain(warnings).collect()
}

/// A program can echo its input, so of a case that is not public only the verdict, the time, and the kind and the line
/// of the cause are told.
fn account(case: &CaseResult, facts: &CaseFacts) -> String {
    let mut text = format!("{} ({})", case.verdict.meaning(), case.cpu_ms);
    if let Some(cause) = case.cause() {
        text += &format!("\ncause: {}", if facts.public { cause.to_string() } else { cause.without_values() });
    }
    if facts.public && case.verdict != Verdict::Ac {
        let arguments = facts.command_line();
        let parts = [
            ("", case.told_to_students()),
            ("hint: ", case.hint.as_deref()),
            ("arguments: ", Some(arguments.as_str()).filter(|line| !line.is_empty())),
            ("input:\n", Some(facts.input_preview.as_str()).filter(|input| !input.is_empty())),
            ("stderr:\n", case.evidence().stderr.as_deref()),
        ];
        text.extend(parts.into_iter().filter_map(|(label, part)| Some(format!("\n{label}{}", part?.trim_end()))));
    }
    text
}
