//! What differs from the baseline.

use std::collections::HashSet;
use std::io::{self, Write};

use super::figures::Detail;
use crate::model::{Change, ChangeKind, counted};
use crate::report::style::{BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::report::table::Align::Left;
use crate::report::table::{Cell, Table};

/// Of each kind, but for moved grades, which are all somebody's.
const LISTED: usize = 20;

pub fn write(changes: &[Change], detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let kinds = || changes.chunk_by(|a, b| a.kind == b.kind);
    let count = |same: &[Change]| match same[0].kind {
        ChangeKind::GradeMoved => {
            let students: HashSet<_> = same.iter().map(|change| &change.student).collect();
            format!("{} moved", counted(students.len(), "grade"))
        }
        kind => format!("{} {kind}", same.len()),
    };
    let counts: Vec<String> = kinds().map(count).collect();
    writeln!(
        out,
        "\n{} {}",
        paint(BOLD, "Since the baseline:"),
        if counts.is_empty() { "no change".to_owned() } else { counts.join(", ") }
    )?;
    let mut table = Table::new([("", Left), ("", Left)]);
    for same in kinds() {
        let kind = same[0].kind;
        let style = match kind {
            _ if kind.is_bad() => BAD,
            ChangeKind::GradeMoved => DOUBT,
            ChangeKind::Fixed => GOOD,
            _ => DIM,
        };
        let shown =
            if detail == Detail::All || kind == ChangeKind::GradeMoved { same.len() } else { LISTED.min(same.len()) };
        same[..shown].iter().for_each(|change| table.row([Cell::styled(style, kind), Cell::new(change)]));
        if shown < same.len() {
            table.row([
                Cell::default(),
                Cell::styled(DIM, format!("… and {} more; -v lists them all", same.len() - shown)),
            ]);
        }
    }
    table.write(out, "  ")
}
