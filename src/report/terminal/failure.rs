//! Explains a failure: what differed, where, and the command that reruns just that.

use std::collections::HashMap;
use std::io::{self, Write};

use super::figures::Detail;
use crate::compare::window;
use crate::files::text;
use crate::model::{
    CaseFacts, CaseResult, Command, Counterexample, Diagnosis, Diff, Results, Size, Start, SubmissionResult, Verdict,
    counted, listed,
};
use crate::report::style::{self, BAD, BOLD, DIM, DOUBT, GOOD, PLAIN, paint};

const LIBRARY_HINT: &str = "name the folder of a library's headers with --flag -IDIR, or in `flags` in ojgrade.toml";
const EXAMPLE_LINES: usize = 30;
const INPUT_LINES: usize = 8;
const ERROR_LINES: usize = 12;
/// Of each stream, under `-v`.
pub(super) const PRINTED_LINES: usize = 30;

/// Explains a submission that did not pass. `alike` names others that fail in just the same way.
pub fn write(
    results: &Results,
    submission: &SubmissionResult,
    alike: &[&str],
    detail: Detail,
    out: &mut dyn Write,
) -> io::Result<()> {
    let names = listed([submission.name.as_str()].into_iter().chain(alike.iter().copied()), 6);
    let heading =
        |verdict: Verdict| format!("{} {}", paint(style::of_verdict(verdict).bold(), verdict), paint(BOLD, &names));
    if submission.cases.is_empty() {
        let inspection =
            || Vec::from_iter(crate::report::remedy::inspection(results, submission).map(|line| paint(PLAIN, line)));
        writeln!(out, "{}: {}", heading(submission.verdict), submission.verdict.meaning())?;
        let most = if detail == Detail::All { usize::MAX } else { ERROR_LINES };
        if let Some(error) = submission.first_error.as_deref().filter(|_| detail == Detail::Brief) {
            writeln!(out, "  {}", paint(PLAIN, format!("{}: {}", error.place(), error.text)))?;
            writeln!(out, "  {} {}", paint(DIM, format!("{} |", error.line)), paint(PLAIN, &error.code))?;
            let lacks_header = results.command != Command::Grade && error.text.ends_with("No such file or directory");
            let hint = submission.hint.as_deref().or(lacks_header.then_some(LIBRARY_HINT));
            section("hint", hint.iter().map(|hint| paint(DOUBT, hint)).collect(), out)?;
            section("inspect", inspection(), out)?;
            return writeln!(out, "  {}\n", paint(DIM, "-v shows all that the compiler said"));
        }
        let message = text::visible_lines(submission.message.as_deref().unwrap_or_default());
        message.lines().take(most).try_for_each(|line| writeln!(out, "  {line}"))?;
        if submission.verdict == Verdict::Review {
            // It may end in lines to paste.
            writeln!(out)?;
        }
        section("inspect", inspection(), out)?;
        return writeln!(out);
    }
    let shown = if detail == Detail::All { submission.failures().collect() } else { examples(results, submission) };
    for case in shown {
        let others = submission.failures().filter(|other| other.verdict == case.verdict).count() - 1;
        let others = if others > 0 && detail == Detail::Brief {
            format!(" and {}", counted(others, "other case"))
        } else {
            String::new()
        };
        let facts = results.problem(&submission.problem).and_then(|problem| problem.case(&case.name));
        let title = facts.map_or_else(|| case.name.to_string(), CaseFacts::title);
        writeln!(out, "{} on {}{others}", heading(case.verdict), paint(BOLD, title))?;
        write_case(results, submission, (case, facts), out)?;
    }
    let mut told = Vec::new();
    for (case, cause) in submission
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::Ac)
        .filter_map(|case| Some((case, case.cause()?)))
    {
        if !told.contains(&cause.without_values()) {
            writeln!(out, "{} on {}, but only by luck", heading(Verdict::Ac), paint(BOLD, &case.name))?;
            write_evidence(case, PRINTED_LINES, out).and_then(|()| writeln!(out))?;
            told.push(cause.without_values());
        }
    }
    write_warnings(submission, &names, out)?;
    for check in submission.checks.iter().filter(|check| check.passed != Some(true)) {
        let Some(message) = &check.message else { continue };
        let lead = match (check.has_failed(), check.open) {
            (true, _) => paint(BAD.bold(), "FAILED"),
            _ if check.score.is_some() => continue,
            (false, None) => paint(style::OURS.bold(), Verdict::Je),
            (false, Some(_)) => paint(style::OURS.bold(), "UNDECIDED"),
        };
        writeln!(out, "{lead} {} on the check {}", paint(BOLD, &names), paint(BOLD, &check.name))?;
        let most = if detail == Detail::All { usize::MAX } else { ERROR_LINES };
        text::visible_lines(message).lines().take(most).try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    submission.counterexample.iter().try_for_each(|example| write_counterexample(example, out))?;
    // Programs that fail alike may each need another fix.
    super::fix::write(submission, &submission.name, out)
}

pub(super) fn write_warnings(submission: &SubmissionResult, names: &str, out: &mut dyn Write) -> io::Result<()> {
    if submission.warnings.is_empty() {
        return Ok(());
    }
    writeln!(out, "{} {}", paint(DOUBT.bold(), "The compiler warns of"), paint(BOLD, names))?;
    submission.warnings.iter().try_for_each(|warning| writeln!(out, "  {}", paint(PLAIN, warning)))?;
    writeln!(out)
}

/// For each way in which it fails, the case with the smallest input among those whose cause is known.
pub fn examples<'a>(results: &Results, submission: &'a SubmissionResult) -> Vec<&'a CaseResult> {
    let facts = results.problem(&submission.problem).into_iter().flat_map(|problem| &problem.cases);
    let sizes: HashMap<&str, u64> = facts.map(|case| (case.name.as_str(), case.input_bytes)).collect();
    let rank = |case: &CaseResult| (case.cause().is_none(), sizes.get(case.name.as_str()));
    let mut examples: Vec<&CaseResult> = Vec::new();
    for case in submission.failures() {
        match examples.iter_mut().find(|example| example.verdict == case.verdict) {
            Some(example) if rank(case) < rank(example) => *example = case,
            Some(_) => {}
            None => examples.push(case),
        }
    }
    examples
}

pub fn write_case(
    results: &Results,
    submission: &SubmissionResult,
    (case, facts): (&CaseResult, Option<&CaseFacts>),
    out: &mut dyn Write,
) -> io::Result<()> {
    let retimed = if case.retimed { " (also when run again alone)" } else { "" };
    let message = text::visible_lines(case.message.as_deref().unwrap_or(case.verdict.meaning()));
    writeln!(out, "  {}{}", message.replace('\n', "\n  "), if case.verdict == Verdict::Tle { retimed } else { "" })?;
    if case.verdict == Verdict::Je {
        return writeln!(out);
    }
    if let Some(facts) = facts {
        let mut lines = input_lines(&facts.input_preview, INPUT_LINES);
        if facts.input_preview.ends_with('…') || facts.input_preview.lines().count() > INPUT_LINES {
            lines.push(paint(DIM, format!("({} in all)", Size(facts.input_bytes))));
        }
        section("args", clipped(&facts.command_line(), 1), out)?;
        section("files", clipped(&listed(&facts.extras().files, 8), 1), out)?;
        section("input", lines, out)?;
    }
    write_evidence(case, PRINTED_LINES, out)?;
    let command = rerun(results, submission, case).map(|command| paint(PLAIN, command));
    section("rerun", command.into_iter().collect(), out)?;
    writeln!(out)
}

/// What the run itself showed, with up to `most` lines of each stream that was kept whole.
pub(super) fn write_evidence(case: &CaseResult, most: usize, out: &mut dyn Write) -> io::Result<()> {
    section("diff", case.diff.as_deref().map(diff_lines).unwrap_or_default(), out)?;
    let printed = case.evidence().printed.as_ref();
    // What a crash left in the program's buffer is known only from a second run.
    let output = match printed.filter(|printed| !printed.stdout.is_empty()) {
        Some(printed) => first_lines(&printed.stdout, most),
        None => clipped(case.evidence().output_preview.as_deref().unwrap_or_default(), INPUT_LINES),
    };
    section("output", output, out)?;
    section("screen", clipped(case.evidence().screen.as_deref().unwrap_or_default(), usize::MAX), out)?;
    let legend = case
        .evidence()
        .transcript
        .as_ref()
        .map(|_| paint(DIM, "< to the program, > from it, as they came in a second run"));
    section(
        "talk",
        legend
            .into_iter()
            .chain(clipped(case.evidence().transcript.as_deref().unwrap_or_default(), usize::MAX))
            .collect(),
        out,
    )?;
    let errors = case.evidence().stderr.as_deref().unwrap_or_default();
    let skipped = errors.trim().lines().count().saturating_sub(ERROR_LINES);
    let errors = match printed.filter(|printed| errors.is_empty() || printed.stderr.lines().count() <= most) {
        Some(printed) => first_lines(&printed.stderr, most),
        None => text::visible_lines(errors.trim()).lines().skip(skipped).map(str::to_owned).collect(),
    };
    section("stderr", errors, out)?;
    case.cause().into_iter().try_for_each(|cause| write_cause(cause, out))?;
    section("hint", case.hint_beside_cause().iter().map(|hint| paint(style::DOUBT, hint)).collect(), out)
}

fn write_cause(cause: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    section("cause", vec![paint(DOUBT, cause)], out)
}

fn first_lines(printed: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = text::visible_lines(printed).lines().map(str::to_owned).collect();
    if lines.len() > most {
        // Only a part of a long text is kept, so what is left out cannot be counted.
        lines.truncate(most);
        lines.push(paint(DIM, "… more lines follow; `run --input` shows more"));
    }
    lines
}

fn clipped(text: &str, most: usize) -> Vec<String> {
    text.split_terminator('\n').take(most).map(|line| paint(PLAIN, text::clip(line.as_bytes(), 100))).collect()
}

fn input_lines(input: &str, most: usize) -> Vec<String> {
    crate::report::view::spelt_out(input).map_or_else(|| clipped(input, most), |words| vec![words])
}

fn section(title: &str, lines: Vec<String>, out: &mut dyn Write) -> io::Result<()> {
    for (index, line) in lines.iter().enumerate() {
        writeln!(out, "  {} {line}", paint(DIM, format!("{:<7}", if index == 0 { title } else { "" })))?;
    }
    Ok(())
}

/// Each line with its number in the answer and in the output.
fn diff_lines(diff: &Diff) -> Vec<String> {
    let rows = window::rows(diff);
    let width =
        rows.iter().filter_map(|row| row.expected_line.max(row.actual_line)).max().unwrap_or(0).to_string().len();
    let number = |line: Option<u64>| format!("{:>width$}", line.map(|line| line.to_string()).unwrap_or_default());
    let line = |row: &window::Row| {
        let (sign, style) = match (row.expected_line, row.actual_line) {
            (Some(_), None) => ('-', GOOD),
            (None, Some(_)) => ('+', BAD),
            _ => (' ', PLAIN),
        };
        let pieces: String = row
            .pieces
            .iter()
            .map(|(emphasis, piece)| paint(if *emphasis { style.invert() } else { style }, piece))
            .collect();
        format!(
            "{} {} {pieces}",
            paint(DIM, format!("{} {}", number(row.expected_line), number(row.actual_line))),
            paint(style, sign)
        )
    };
    let legend = format!("{} {}", paint(GOOD, "- expected"), paint(BAD, "+ got"));
    (!rows.is_empty()).then_some(legend).into_iter().chain(rows.iter().map(line)).collect()
}

fn rerun(results: &Results, submission: &SubmissionResult, case: &CaseResult) -> Option<String> {
    let path = submission.path.as_deref()?;
    let is_command = results.command == Command::Run && submission.language == Some("command".into());
    let guarded = if path.starts_with('-') && !is_command { format!("./{path}") } else { path.to_owned() };
    let mut words = vec!["ojgrade".to_owned(), "run".to_owned()];
    let mut option = |flag: &str, value: &str| match value.starts_with('-') {
        true => words.push(format!("{flag}={value}")),
        false => words.extend([flag, value].into_iter().filter(|word| !word.is_empty()).map(str::to_owned)),
    };
    option(if is_command { "-c" } else { "" }, &guarded);
    option("-p", &submission.problem);
    option("--case", &case.name);
    shlex::try_join(words.iter().chain(&results.rerun_flags).map(String::as_str)).ok()
}

/// The small input on which a program fails.
pub fn write_counterexample(example: &Counterexample, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, size) = (example.result.verdict, Size(example.start_bytes));
    let start = match &example.start {
        Start::Generated => "a generated one".to_owned(),
        Start::Case(name) => name.to_string(),
        Start::File(name) => name.clone(),
    };
    let history = match (example.shrunk, example.minimal) {
        (true, true) => format!("shrunk from {start} of {size}"),
        (true, false) => format!("shrunk from {start} of {size}, as far as time allowed"),
        (false, true) => format!("from {start}; it shrinks no further"),
        (false, false) => format!("{start}, not shrunk"),
    };
    writeln!(
        out,
        "{} on this input {}",
        paint(style::of_verdict(verdict).bold(), verdict),
        paint(style::DIM, format!("({history})"))
    )?;
    if example.inferred {
        writeln!(
            out,
            "  {}",
            paint(DOUBT, "The input is inferred from the cases or the generator, and may be outside the problem.")
        )?;
    } else if !example.valid {
        writeln!(
            out,
            "  {}",
            paint(DOUBT, "The input is unchecked and may not be valid: the problem has no grammar or validator.")
        )?;
    }
    section("args", clipped(&example.command_line(), 1), out)?;
    let mut input = input_lines(&example.input, EXAMPLE_LINES);
    if example.input.ends_with('…') || example.input.lines().count() > EXAMPLE_LINES {
        input.push(paint(style::DIM, format!("({} in all)", Size(example.input_bytes))));
    }
    section("input", input, out)?;
    section("answer", clipped(&example.expected, EXAMPLE_LINES), out)?;
    section("fault", clipped(example.result.message.as_deref().unwrap_or_default(), EXAMPLE_LINES), out)?;
    write_evidence(&example.result, PRINTED_LINES, out)?;
    if let Some(input) = &example.generated_input {
        writeln!(out, "  It also fails on the generator's own input, which --save keeps too:")?;
        section("input", input_lines(input, EXAMPLE_LINES), out)?;
    }
    writeln!(out)
}
