//! A summary in Markdown, for a CI job's page.

use std::io::{self, Write};

use super::account;
use crate::analyse::Standing;
use crate::files::text;
use crate::grade::Grade;
use crate::model::{Results, SubmissionResult, counted};

/// GitHub drops a summary that is over a megabyte.
const ROWS: usize = 300;
const EXPLAINED: usize = 30;

pub fn write(results: &Results, _: &[Grade<'_>], out: &mut dyn Write) -> io::Result<()> {
    let (failing, fine): (Vec<&SubmissionResult>, Vec<_>) =
        results.submissions.iter().partition(|work| account::is_failing(results, work));
    let outcome = match Standing::of(results) {
        Standing::Error => "judge error",
        Standing::No => "failed",
        Standing::Yes if results.complete => "passed",
        Standing::Yes => "incomplete",
    };
    writeln!(out, "## ojgrade {}: {outcome}\n", format!("{:?}", results.command).to_lowercase())?;
    let (programs, problems) =
        (counted(results.submissions.len(), "program"), counted(results.problems.len(), "problem"));
    writeln!(out, "{programs} on {problems}, {} failing. Sandbox: {}.", failing.len(), results.sandbox)?;

    if let Some(changes) = &results.changes {
        let lines = changes.iter().map(|change| format!("**{}** {}", change.kind, inert(change)));
        list("Since the baseline", lines.chain(changes.is_empty().then(|| "no change".to_owned())), out)?;
    }
    let faults = results
        .problems
        .iter()
        .flat_map(|problem| problem.faults.iter().map(|fault| inert(format!("{}: {fault}", problem.name))));
    list("Faults in the problems", faults, out)?;
    list("Across the class", results.insights.iter().map(inert), out)?;
    list("Warnings", results.warnings.iter().map(inert), out)?;

    writeln!(
        out,
        "\n| program | problem | verdict | passed | score | slowest | limit |\n|---|---|---|--:|--:|--:|--:|"
    )?;
    for work in failing.iter().chain(&fine).take(ROWS) {
        let shown = |value: Option<String>| value.unwrap_or_default();
        let declared = work
            .as_expected
            .filter(|_| !work.is_declared_correct())
            .map(|met| if met { ", as declared" } else { ", not as declared" });
        let stress = if account::is_failing(results, work) { "**" } else { "" };
        let (name, problem, verdict) = (
            inert(&work.name),
            inert(&work.problem),
            format!("{stress}{}{}{stress}", work.verdict, declared.unwrap_or_default()),
        );
        let (score, slowest) = (
            shown(work.score.map(|score| score.to_string())),
            shown(work.slowest().map(|case| case.cpu_ms.to_string())),
        );
        let limit = shown(work.time_limit_ms.map(|limit| limit.to_string()));
        writeln!(
            out,
            "| {name} | {problem} | {verdict} | {}/{} | {score} | {slowest} | {limit} |",
            work.passed(),
            work.cases.len()
        )?;
    }
    if results.submissions.len() > ROWS {
        writeln!(out, "\nAnd {} more.", results.submissions.len() - ROWS)?;
    }
    for work in failing.iter().take(EXPLAINED) {
        // Indented, so that no text in it can end the block.
        let block = account::explanation(results, work).replace('\n', "\n    ");
        writeln!(out, "\n### {}\n\n    {block}", inert(format!("{}: {}", work.name, account::headline(work))))?;
    }
    Ok(())
}

fn list(title: &str, lines: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    for (index, line) in lines.take(ROWS).enumerate() {
        if index == 0 {
            writeln!(out, "\n### {title}\n")?;
        }
        writeln!(out, "- {line}")?;
    }
    Ok(())
}

/// Anybody's text on one line, with nothing in it that Markdown would act on.
fn inert(text: impl ToString) -> String {
    let text = text.to_string();
    let chars: Vec<char> = text::visible(&text).chars().collect();
    let inside_word = |index: usize| {
        index > 0 && chars[index - 1].is_alphanumeric() && chars.get(index + 1).is_some_and(|c| c.is_alphanumeric())
    };
    let escaped = chars.iter().enumerate().map(|(index, &c)| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '_' if inside_word(index) => c.into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => format!("\\{c}"),
        c => c.into(),
    });
    escaped.collect()
}
