//! The lines that settle the teacher's decisions, as they are to be pasted.

use super::csv;
use crate::grade::{Decision, SET_PASSED, SET_SCORE, Wanted};
use crate::model::{OVERRIDE_LEAD, Results, SubmissionResult, Verdict};

/// Lines that work as they are, and the words that lead to them.
pub struct Paste {
    pub lead: &'static str,
    pub lines: String,
}

const SCORES: &str = "To give a score yourself, add these lines to the end of the --marks file, with that score in place \
                      of 0, or `missing` if there is no work:";
const CHECKS: &str =
    "To decide a check, add these lines to the end of the --marks file, with no in place of yes where it fails:";

/// Each is a remedy on its own.
pub fn pastes(decision: &Decision<'_>) -> Vec<Paste> {
    let settings = decision.settings.map(|lines| Paste { lead: OVERRIDE_LEAD, lines: lines.to_owned() });
    settings.into_iter().chain(marks(std::slice::from_ref(decision))).collect()
}

/// Rows for the marks file, under headers of their own so that they fit below any others.
pub fn marks(decisions: &[Decision<'_>]) -> Vec<Paste> {
    let wanted: Vec<&Wanted<'_>> = decisions.iter().flat_map(|decision| &decision.wanted).collect();
    let kinds = [
        (SCORES, &["student", "problem"][..], SET_SCORE, "0"),
        (CHECKS, &["student", "problem", "check"], SET_PASSED, "yes"),
    ];
    let pastes = kinds.into_iter().filter_map(|(lead, known, column, value)| {
        // A quoted first cell would lose its quotes in a file with other separators, so the value leads.
        let header = [&column].into_iter().chain(known).map(|&heading| heading.to_owned()).collect();
        let cells = |row: &&Wanted<'_>| {
            [value].into_iter().chain(known.iter().map(|column| row.cell(column))).map(csv::inert).collect()
        };
        let rows = wanted.iter().filter(|row| row.column == column).map(cells);
        let (rows, mut lines): (Vec<Vec<String>>, _) = ([header].into_iter().chain(rows).collect(), Vec::new());
        csv::write_rows(&rows, &mut lines).ok().filter(|()| rows.len() > 1)?;
        Some(Paste { lead, lines: String::from_utf8_lossy(&lines).trim_matches(['\u{feff}', '\n']).to_owned() })
    });
    pastes.collect()
}

/// The command that shows which files were taken for a `CE` or a `REVIEW`.
pub fn inspection(results: &Results, work: &SubmissionResult) -> Option<String> {
    let mut words = vec!["ojgrade", "inspect"];
    match results.class.as_deref().zip(work.author.as_deref()) {
        _ if !matches!(work.verdict, Verdict::Ce | Verdict::Review) => return None,
        Some((class, id)) => words.extend(
            [class, "--student", id].into_iter().chain(results.roster_file.iter().flat_map(|file| ["--roster", file])),
        ),
        None => words.push(work.path.as_deref()?),
    }
    words.extend(["-p", &work.problem].into_iter().chain(results.rerun_flags.iter().map(String::as_str)));
    shlex::try_join(words).ok()
}
