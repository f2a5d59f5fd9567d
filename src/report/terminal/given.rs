//! What `run --input` prints: all that each program printed.

use std::io::{self, Write};

use super::failure;
use super::figures::{Detail, tally};
use crate::files::text;
use crate::model::{GivenInput, Results, Size, Verdict};
use crate::report::style::{self, BOLD, DIM, paint};

/// Returns the summary.
pub fn write(results: &Results, input: &GivenInput, detail: Detail, out: &mut dyn Write) -> io::Result<String> {
    for submission in &results.submissions {
        let Some(case) = submission.cases.first() else {
            failure::write(results, submission, &[], detail, out)?;
            continue;
        };
        let verdict = match case.verdict {
            Verdict::Ac if !input.checked => paint(BOLD, "RAN"),
            verdict => paint(style::of_verdict(verdict).bold(), verdict),
        };
        let reference = case.reference_cpu_ms.map(|time| format!(", reference {time}")).unwrap_or_default();
        let usage = match case.verdict {
            Verdict::Je | Verdict::Skip => String::new(),
            _ => format!(" ({}, {}{reference})", case.cpu_ms, Size::from_kib(case.memory_kib)),
        };
        let (program, input) = (paint(BOLD, &submission.name), paint(BOLD, &input.name));
        writeln!(out, "{verdict} {program} on {input}{}", paint(DIM, usage))?;
        let message = text::visible_lines(case.message.as_deref().unwrap_or_default());
        message.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        failure::write_evidence(case, usize::MAX, out)?;
        writeln!(out)?;
        failure::write_warnings(submission, &submission.name, out)?;
        submission.counterexample.iter().try_for_each(|example| failure::write_counterexample(example, out))?;
    }
    let verdicts = || results.submissions.iter().map(|submission| submission.verdict);
    Ok(match input.checked || verdicts().all(|verdict| verdict != Verdict::Ac) {
        true => tally(verdicts()),
        false => "The output is not checked; --reference gives a program to compare with".to_owned(),
    })
}
