//! Who and what was matched in a class, and what was not.

use std::collections::HashMap;
use std::io::{self, Write};

use super::figures::Detail;
use crate::model::{Author, LatePolicy, Lateness, Problem, Submission, Unmatched, Verdict, Work, counted};
use crate::report::style::{BOLD, DIM, PLAIN, of_verdict, paint};
use crate::report::table::Align::Left;
use crate::report::table::{Cell, Table};

/// How many of the files that are not graded are named without -v.
const LISTED: usize = 20;

/// What `grade --dry-run` prints above the files that are not graded.
pub fn write_matches(
    authors: &[Author],
    submissions: &[Submission],
    problems: &[Problem],
    policy: Option<&LatePolicy>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let authors: HashMap<&str, &Author> = authors.iter().map(|author| (author.id.as_str(), author)).collect();
    let mut table = Table::new(["student", "name", "problem", "file", "late", "notes"].map(|title| (title, Left)));
    for works in submissions.chunk_by(|a, b| a.author == b.author) {
        let Some(author) = works[0].author.as_deref().and_then(|id| authors.get(id)) else { continue };
        let is_late = match policy.map(|policy| policy.lateness(author)) {
            Some(Lateness::OnTime) => Some(false),
            Some(Lateness::Late { .. }) => Some(true),
            Some(Lateness::Unstated | Lateness::Unknown(_)) | None => author.late,
        };
        for (index, submission) in works.iter().enumerate() {
            let file = match &submission.work {
                Work::Settled(verdict, _) => Cell::verdict(*verdict),
                _ => Cell::new(&submission.name),
            };
            table.row([
                Cell::new(&author.id),
                Cell::maybe(author.name.as_ref()),
                Cell::new(&problems[submission.problem].name),
                file,
                Cell::maybe(is_late.map(|late| if late { "late" } else { "no" })),
                Cell::styled(DIM, if index == 0 { author.notes.join("; ") } else { String::new() }),
            ]);
        }
    }
    table.write(out, "")?;
    writeln!(out)?;
    for submission in submissions {
        if let Work::Settled(verdict @ Verdict::Review, Some(reason)) = &submission.work {
            writeln!(out, "{} {}", paint(of_verdict(*verdict), verdict), paint(BOLD, &submission.name))?;
            reason.lines().try_for_each(|line| writeln!(out, "  {}", paint(PLAIN, line)))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

pub fn write_not_graded(files: &[Unmatched], detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    // The rare reasons come first, so that a flood of build output hides none of them.
    let mut counts: HashMap<&str, usize> = HashMap::new();
    files.iter().for_each(|file| *counts.entry(&file.reason).or_default() += 1);
    let mut shown: Vec<&Unmatched> = files.iter().collect();
    if detail == Detail::Brief && files.len() > LISTED {
        shown.sort_by_key(|file| counts[file.reason.as_str()]);
        shown.truncate(LISTED);
    }
    writeln!(out, "{}", paint(BOLD, "Not graded:"))?;
    let mut table = Table::new([("", Left), ("", Left)]);
    shown.iter().for_each(|file| table.row([Cell::new(&file.file), Cell::new(&file.reason)]));
    table.write(out, "  ")?;
    if shown.len() < files.len() {
        let rest = counted(files.len() - shown.len(), "other file");
        writeln!(out, "  {}", paint(DIM, format!("… and {rest}; -v lists them all")))?;
    }
    writeln!(out)
}
