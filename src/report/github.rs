//! Annotations under GitHub Actions.

use std::io::{self, Write};

use super::account;
use crate::files::text;
use crate::model::{ChangeKind, Command, Digest, Results, SubmissionResult, counted};

/// GitHub shows no more than this many of a step's annotations of one level.
const MOST: usize = 10;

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

#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// It fails the job.
    Error,
    Warning,
}

/// Within a level, what matters most comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The grader's own failure, or work that it could not place.
    Ours,
    /// It may be the cause of any number of failures.
    Fault,
    Worse(ChangeKind),
    Advice,
    Fails,
    /// A known-bad solver fares otherwise than declared.
    Misdeclared,
    KnownFault,
}

enum Subject<'a> {
    Work(&'a SubmissionResult),
    /// A title and a text.
    Plain(&'a str, &'a str),
}

fn findings(results: &Results) -> Vec<(Level, Rank, Subject<'_>)> {
    let mut all = Vec::new();
    for work in &results.submissions {
        let worse = account::setbacks(results, work).next();
        let rank = match worse {
            _ if work.awaits_teacher() => Rank::Ours,
            Some(change) => Rank::Worse(change.kind),
            None if !account::is_failing(results, work) => continue,
            None if work.expected.is_some() && !work.is_declared_correct() => Rank::Misdeclared,
            None => Rank::Fails,
        };
        let fails_the_job = results.command != Command::Grade && (results.changes.is_none() || worse.is_some());
        let level = if rank == Rank::Ours || fails_the_job { Level::Error } else { Level::Warning };
        all.push((level, rank, Subject::Work(work)));
    }
    for problem in &results.problems {
        all.extend(problem.faults.iter().map(|fault| {
            let is_known = account::is_known_fault(results, problem, fault);
            let (level, rank) = if is_known { (Level::Warning, Rank::KnownFault) } else { (Level::Error, Rank::Fault) };
            (level, rank, Subject::Plain(&problem.name, fault))
        }));
    }
    all.extend(results.warnings.iter().map(|text| (Level::Warning, Rank::Advice, Subject::Plain("ojgrade", text))));
    all.sort_by(|(_, a, _), (_, b, _)| a.cmp(b));
    all
}

pub fn annotate(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let all = findings(results);
    for (level, name) in [(Level::Error, "error"), (Level::Warning, "warning")] {
        let subjects: Vec<_> = all.iter().filter(|(own, ..)| *own == level).map(|(.., subject)| subject).collect();
        for subject in subjects.iter().take(MOST) {
            match subject {
                Subject::Work(work) => writeln!(out, "::{name} {}", of_work(results, work))?,
                Subject::Plain(title, text) => writeln!(out, "::{name} title={}::{}", property(title), data(text))?,
            }
        }
        // A notice has a level of its own, so the count takes no failure's place.
        if subjects.len() > MOST {
            let count = counted(subjects.len(), name);
            writeln!(out, "::notice title=ojgrade::{count}, of which the {MOST} that matter most are annotated")?;
        }
    }
    Ok(())
}

/// The properties and the text of an annotation.
fn of_work(results: &Results, work: &SubmissionResult) -> String {
    let (title, details) = match account::setbacks(results, work).next().filter(|_| !account::is_failing(results, work))
    {
        Some(change) => (change.kind.to_string(), change.to_string()),
        None => (account::headline(work), account::explanation(results, work)),
    };
    let file = work.sources.first().map(|source| format!("file={},", property(&in_workspace(&source.path))));
    format!("{}title={}::{}", file.unwrap_or_default(), property(&format!("{}: {title}", work.name)), data(&details))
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
