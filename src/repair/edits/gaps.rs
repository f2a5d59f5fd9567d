//! The places where a statement can be inserted, and how one is taken out.

use crate::repair::document::Document;
use crate::repair::edit::Splice;
use crate::syntax::parts::{Part, Role, Slot};

#[derive(Clone, Copy)]
pub struct Gap<'t> {
    pub beside: Part<'t>,
    pub is_after: bool,
}

/// Whether it is the body of a statement by itself, with no block around it.
pub fn is_bare_body(part: Part<'_>) -> bool {
    part.parent_role() != Role::Block
        && (matches!(part.slot(), Slot::Body | Slot::Alternative) || part.parent_role() == Role::Else)
}

/// In the order of the text.
pub fn gaps(source: &Document) -> Vec<Gap<'_>> {
    let mut found = Vec::new();
    for beside in source.statements() {
        let is_chained =
            beside.role() == Role::If && (beside.slot() == Slot::Alternative || beside.parent_role() == Role::Else);
        let is_placed = if source.has_braces() {
            beside.parent_role() == Role::Block || is_bare_body(beside)
        } else {
            beside.starts_line()
        };
        if is_placed && !is_chained {
            let is_first = is_bare_body(beside) || beside.previous().is_none_or(|previous| !previous.is_statement());
            found.extend(is_first.then_some(Gap { beside, is_after: false }));
            found.extend(
                (!matches!(beside.role(), Role::Return | Role::Jump)).then_some(Gap { beside, is_after: true }),
            );
        }
    }
    found.sort_by_key(|gap| (gap.offset(), std::cmp::Reverse(gap.beside.id)));
    found
}

/// A statement's text, with its further lines as if it had no indentation.
pub fn dedented(part: Part<'_>, text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    Vec::from_iter(lines.map(|line| line.strip_prefix(part.indentation()).unwrap_or(line).trim_end())).join("\n")
}

/// Such a text, as it stands where `part` does.
pub fn indented(part: Part<'_>, text: &str) -> String {
    text.replace('\n', &format!("\n{}", part.indentation()))
}

/// The statements of a body.
pub fn body_of(part: Part<'_>) -> Vec<Part<'_>> {
    let body = part.child(Slot::Body).or(part.children().next().filter(|_| part.role() == Role::Else));
    body.map(|body| if body.role() == Role::Block { body.children().collect() } else { vec![body] }).unwrap_or_default()
}

pub fn loops_around(part: Part<'_>) -> usize {
    part.ancestors().filter(|outer| outer.role() == Role::Loop).count()
}

impl Gap<'_> {
    pub fn offset(self) -> usize {
        if self.is_after { self.beside.span().end } else { self.beside.span().start }
    }

    pub fn splice(self, source: &Document, statement: &str) -> Splice {
        let (tree, beside, at) = (&source.tree, self.beside, self.offset());
        let (text, indentation) = (indented(beside, statement), beside.indentation());
        if source.has_braces() && is_bare_body(beside) {
            let [first, second] = if self.is_after { [beside.text(), &text] } else { [&text, beside.text()] };
            return Splice::new(beside.span(), format!("{{ {first} {second} }}"));
        }
        let end = tree.lines_around(&(at..at)).end;
        let ends_line = tree.code[at..end].trim().is_empty()
            && tree.text[at..end].matches("/*").count() <= tree.text[at..end].matches("*/").count();
        match self.is_after {
            true if ends_line => Splice::new(end..end, format!("\n{indentation}{text}")),
            true => Splice::new(at..at, format!(" {text}")),
            false if beside.starts_line() => Splice::new(at..at, format!("{text}\n{indentation}")),
            false => Splice::new(at..at, format!("{text} ")),
        }
    }
}

/// Takes out a statement or a branch. An `else` that it leaves empty goes too.
pub fn removal(source: &Document, part: Part<'_>) -> Splice {
    let is_alone = part.parent().is_some_and(|block| block.children().count() == 1);
    let branch = part.ancestors().take(2).find(|outer| outer.role() == Role::Else).filter(|_| is_alone);
    match branch
        .or(Some(part).filter(|part| part.slot() == Slot::Alternative))
        .and_then(|branch| Some((branch.previous()?, branch)))
    {
        Some((previous, branch)) if source.has_braces() => Splice::new(previous.span().end..branch.span().end, ""),
        Some((_, branch)) => Splice::new(branch.span(), ""),
        None if source.has_braces() => Splice::new(part.span(), if is_bare_body(part) { ";" } else { "" }),
        None => Splice::new(part.span(), if is_alone { "pass" } else { "" }),
    }
}
