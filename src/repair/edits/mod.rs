//! The edits that are worth a try in one source. Each file here has one kind.

mod affinity;
mod borrowed;
mod expressions;
mod fragments;
mod gaps;
mod output;
mod precedence;
mod statements;
mod tokens;
mod types;

use std::collections::HashMap;

pub use output::Misprint;

use super::document::Document;
use super::edit::{Edit, Splice, changed, clash, difference};
use crate::syntax::parts::Part;

/// What the edits draw on, beside the source.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    /// The problem's own solvers, in the same family of languages.
    pub donors: &'a [&'a Document],
    pub misprints: &'a [Misprint],
    /// All the text of the problem's solvers, in any language.
    pub vocabulary: &'a str,
}

/// Small edits are few, and quick to find.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Small,
    All,
}

struct Proposals<'a> {
    source: &'a Document,
    file: usize,
    found: Vec<Edit>,
    /// Their places in `found`, by what they change.
    known: HashMap<Vec<(usize, String)>, usize>,
}

pub fn propose(source: &Document, file: usize, clues: Clues<'_>, reach: Reach) -> Vec<Edit> {
    let mut all = Proposals { source, file, found: Vec::new(), known: HashMap::new() };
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

impl Proposals<'_> {
    fn replace(&mut self, doubt: u32, part: Part<'_>, text: impl Into<String>) {
        self.add(doubt, vec![Splice::new(part.span(), text)]);
    }

    /// Adds it, and gives it for further changes, unless it is known or changes nothing.
    fn add(&mut self, doubt: u32, mut splices: Vec<Splice>) -> Option<&mut Edit> {
        let tree = &self.source.tree;
        let anchor = splices.first()?.span.start;
        splices.retain(|splice| tree.text[splice.span.clone()] != splice.text);
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        if splices.windows(2).any(|pair| clash(&pair[0].span, &pair[1].span)) {
            return None;
        }
        let (mut key, mut sums, mut letters) = (Vec::new(), [0; 2], 0);
        for Splice { span, text } in &splices {
            let before = &tree.code[span.clone()];
            let tokens = difference(before, text);
            let [taken, put] = changed(&tokens);
            sums = [sums[0] + taken, sums[1] + put];
            let [old, new] = tokens.each_ref().map(|tokens| tokens.concat());
            let (start, end) = super::closeness::shared_ends(old.as_bytes(), new.as_bytes());
            letters += old.len().max(new.len()) - start - end;
            // Many edits are found in several ways, with more or less around them.
            key.push(match tokens[0].first() {
                Some(first) if !text.contains('\n') => {
                    (first.as_ptr().addr() - tree.code.as_ptr().addr(), format!("{old}\n{}", tokens[1].join(" ")))
                }
                _ if text.contains('\n') => (span.start, format!("{}\n{text}", span.end)),
                _ => (span.start, format!("{}\n{}", span.end, super::edit::tokens(text).join(" "))),
            });
        }
        let size = Some(sums[0].max(sums[1])).filter(|size| *size > 0)?;
        if let Some(&known) = self.known.get(&key) {
            self.found[known].doubt = self.found[known].doubt.min(doubt);
            return None;
        }
        self.known.insert(key, self.found.len());
        let line = tree.line_at(splices[0].span.start);
        self.found.push(Edit { file: self.file, splices, stand_in: Vec::new(), anchor, line, size, letters, doubt });
        self.found.last_mut()
    }

    /// The names of the variables that can be used at a part, each with what it holds.
    fn variables_at(&self, offset: usize) -> Vec<(String, crate::syntax::variables::Sort)> {
        let source = self.source;
        source.variables.at(&source.tree, offset).map(|(_, own)| (own.name.clone(), own.sort.clone())).collect()
    }
}

/// A pattern of `Mending`, with each choice of its variables.
fn filled(pattern: &str, variables: &[&str]) -> Vec<String> {
    let with = |mark: char, texts: Vec<String>| -> Vec<String> {
        let each = |text: String| {
            let fill = variables.iter().filter(|_| text.contains(mark)).map(|name| text.replace(mark, name));
            let filled = Vec::from_iter(fill);
            if text.contains(mark) { filled } else { vec![text] }
        };
        texts.into_iter().flat_map(each).collect()
    };
    with('#', with('$', vec![pattern.to_owned()]))
}
