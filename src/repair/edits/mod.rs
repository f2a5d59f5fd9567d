//! The edits that are worth a try in one source. Each file here has one kind.

mod affinity;
mod borrowed;
mod expressions;
mod fragments;
mod gaps;
mod misprints;
mod output;
mod precedence;
mod proposals;
mod statements;
mod tokens;
mod types;

pub use misprints::Misprint;
pub use proposals::Clues;
use proposals::Proposals;

use super::document::Document;
use super::edit::Edit;

/// Small edits are few, and quick to find.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Small,
    All,
}

pub fn propose(source: &Document, file: usize, clues: Clues<'_>, reach: Reach) -> Vec<Edit> {
    let mut all = Proposals::new(source, file);
    output::add(&mut all, clues);
    tokens::add(&mut all, clues);
    expressions::add(&mut all);
    statements::add(&mut all);
    types::add(&mut all);
    if reach == Reach::All {
        expressions::add_guards(&mut all);
        borrowed::add(&mut all, clues);
    }
    all.found
}
