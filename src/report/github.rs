//! Annotations under GitHub Actions.

use std::io::{self, Write};

use super::account;
use crate::files::text;
use crate::model::{Command, Digest, Results, SubmissionResult, Verdict};

/// GitHub shows no more than this many of a step's.
const MOST: usize = 50;

pub fn is_running() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Writes `report` so that nothing that a program printed is taken for a command to the runner.
pub fn shielded(out: &mut dyn Write, report: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if !is_running() {
        return report(out);
    }
    let token = Digest::of_value(&std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()));
    writeln!(out, "::stop-commands::{token}")?;
    report(out)?;
    writeln!(out, "::{token}::")
}

pub fn annotate(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let worse = |work: &SubmissionResult| {
        let mut changes = results.changes.iter().flatten();
        changes.find(|change| {
            change.kind.is_bad() && change.submission.as_ref() == Some(&work.name) && change.problem == work.problem
        })
    };
    let noted = results.submissions.iter().filter(|work| account::is_failing(results, work) || worse(work).is_some());
    for work in noted.take(MOST) {
        let ours = matches!(work.verdict, Verdict::Je | Verdict::Review);
        let fails_the_job = results.command != Command::Grade && (results.changes.is_none() || worse(work).is_some());
        let (title, details) = match worse(work).filter(|_| !account::is_failing(results, work)) {
            Some(change) => (change.kind.to_string(), change.to_string()),
            None => (account::headline(work), account::explanation(results, work)),
        };
        let file = work
            .sources
            .first()
            .map(|source| format!("file={},", property(&in_workspace(&source.path))))
            .unwrap_or_default();
        let level = if ours || fails_the_job { "error" } else { "warning" };
        writeln!(out, "::{level} {file}title={}::{}", property(&format!("{}: {title}", work.name)), data(&details))?;
    }
    for (problem, fault) in
        results.problems.iter().flat_map(|problem| problem.faults.iter().map(move |fault| (problem, fault))).take(MOST)
    {
        writeln!(out, "::error title={}::{}", property(&problem.name), data(fault))?;
    }
    results
        .warnings
        .iter()
        .take(MOST)
        .try_for_each(|warning| writeln!(out, "::warning title=ojgrade::{}", data(warning)))
}

/// GitHub wants a path from the root of the repository, wherever the step runs.
fn in_workspace(path: &str) -> String {
    let absolute = crate::files::paths::absolute(path.as_ref());
    let inside = std::env::var_os("GITHUB_WORKSPACE").and_then(|root| absolute.strip_prefix(root).ok());
    inside.map_or_else(|| path.to_owned(), crate::files::paths::readable)
}

fn data(text: &str) -> String {
    text::visible_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
