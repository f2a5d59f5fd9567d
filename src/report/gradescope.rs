//! The `results.json` of a Gradescope autograder, for one student's work.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::grade::Grade;
use crate::model::{
    CaseFacts, CaseResult, Points, ProblemResult, Results, Scoring, SubmissionResult, Verdict, Visibility,
};

pub fn write(results: &Results, grades: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let work = results.submissions.iter().filter_map(|work| Some((work, results.problem(&work.problem)?)));
    let tests: Vec<Value> = work.flat_map(|(work, problem)| tests(work, problem)).collect();
    let total: Option<Points> = grades.iter().map(Grade::total).sum();
    let mut report = json!({ "output_format": "text", "test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden" });
    if let Some(total) = total {
        (report["score"], report["tests"]) = (json!(total), json!(tests));
    } else {
        // With no score, Gradescope says that the autograder failed, and records no grade.
        let reviews = results
            .submissions
            .iter()
            .filter(|work| work.verdict == Verdict::Review)
            .filter_map(|work| work.message.as_deref()?.lines().next());
        let lead = "This submission could not be graded, and has no score. Please tell your teacher.";
        report["output"] = json!([lead].into_iter().chain(reviews).collect::<Vec<_>>().join("\n"));
    }
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

fn test(name: String, passed: bool, visibility: Visibility, output: &str, score: Option<(Points, Points)>) -> Value {
    let mut test = json!({ "name": name, "status": if passed { "passed" } else { "failed" }, "visibility": visibility, "output": output });
    if let Some((score, most)) = score {
        (test["score"], test["max_score"]) = (json!(score), json!(most));
    }
    test
}

fn tests(work: &SubmissionResult, problem: &ProblemResult) -> Vec<Value> {
    if work.cases.is_empty() {
        let output = format!("{}\n{}", work.verdict.meaning(), work.message.as_deref().unwrap_or_default());
        return vec![test(
            problem.name.clone(),
            false,
            Visibility::Visible,
            output.trim(),
            Some((Points(0.0), work.max_score)),
        )];
    }
    let group_of =
        |facts: &CaseFacts| problem.groups.iter().find(|group| facts.worth.group.as_ref() == Some(&group.name));
    let visibility = |facts: &CaseFacts| {
        let usual = if facts.public { Visibility::Visible } else { Visibility::AfterPublished };
        group_of(facts).and_then(|group| group.visibility).unwrap_or(usual)
    };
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
    innermost.chain(cases).collect()
}

/// A program can echo its input, so of a case that is not public only the verdict and the time are told.
fn account(case: &CaseResult, facts: &CaseFacts) -> String {
    let mut text = format!("{} ({})", case.verdict.meaning(), case.cpu_ms);
    if facts.public && case.verdict != Verdict::Ac {
        let arguments = facts.command_line();
        let parts = [
            ("", case.message.as_ref()),
            ("hint: ", case.hint.as_ref()),
            ("arguments: ", Some(&arguments).filter(|line| !line.is_empty())),
            ("input:\n", Some(&facts.input_preview).filter(|input| !input.is_empty())),
            ("stderr:\n", case.evidence().stderr.as_ref()),
        ];
        text.extend(parts.into_iter().filter_map(|(label, part)| Some(format!("\n{label}{}", part?.trim_end()))));
    }
    text
}
