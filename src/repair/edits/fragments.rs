//! The expressions and statements of a solver, with holes where its variables were.

use std::ops::Range;

use super::expressions::{is_deed, is_target};
use super::gaps::{dedented, loops_around};
use super::precedence::{self, Tightness};
use crate::repair::document::Document;
use crate::repair::edit::{Splice, spliced, tokens};
use crate::syntax::parts::{Part, Role, Slot};

const LONGEST_RUN: usize = 4;
const MOST_TOKENS: usize = 90;
/// Stands between the three parts of a loop's header.
pub const BETWEEN: char = '\0';

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Condition(Tightness),
    Value(Tightness),
    Statements,
    Header,
}

/// A stretch of a source: one expression, a run of statements or a loop's header.
pub struct Stretch<'t> {
    pub kind: Kind,
    pub first: Part<'t>,
    pub last: Part<'t>,
    /// Its tokens in sorted order, with one and the same for every variable.
    pub shape: Vec<&'t str>,
    /// The variables that it uses and does not bring along.
    pub variables: Vec<usize>,
    /// How far through its function it is, from 0 to 1.
    pub position: f32,
}

/// The start's value, the condition and the step of a counting loop.
pub fn header_of(part: Part<'_>) -> Option<[Part<'_>; 3]> {
    let start = part.child(Slot::Start).filter(|_| part.role() == Role::Loop)?;
    let value = start.child(Slot::Right).or_else(|| start.child(Slot::Declared)?.child(Slot::Value))?;
    Some([value, part.child(Slot::Condition)?, part.child(Slot::Step)?])
}

pub fn position(source: &Document, part: Part<'_>, offset: usize) -> f32 {
    let whole = part.within(Role::Function).unwrap_or(source.tree.root()).span();
    offset.saturating_sub(whole.start) as f32 / whole.len().max(1) as f32
}

pub fn stretches(source: &Document) -> Vec<Stretch<'_>> {
    let mut found = Vec::new();
    for part in source.parts().filter(|part| part.statement().is_some()) {
        let is_operand = part.is_value() && part.role() != Role::Brackets && !is_deed(part);
        if source.is_condition(part) {
            found.push((Kind::Condition(precedence::of(part)), part, part));
        } else if is_operand && (!is_target(part) || part.role() == Role::Index) {
            found.push((Kind::Value(precedence::of(part)), part, part));
        }
        found.extend(header_of(part).map(|_| (Kind::Header, part, part)));
    }
    for first in source.statements().filter(|first| first.slot() != Slot::Alternative) {
        let run = std::iter::successors(Some(first), |last| {
            last.next().filter(|next| next.is_statement() && next.parent_role() == Role::Block)
        });
        found.extend(run.take(LONGEST_RUN).map(|last| (Kind::Statements, first, last)));
    }
    found.into_iter().filter_map(|(kind, first, last)| Stretch::new(source, kind, first, last)).collect()
}

impl<'t> Stretch<'t> {
    fn new(source: &'t Document, kind: Kind, first: Part<'t>, last: Part<'t>) -> Option<Self> {
        let mut stretch = Self {
            kind,
            first,
            last,
            shape: Vec::new(),
            variables: Vec::new(),
            position: position(source, first, first.span().start),
        };
        let (span, named) = (stretch.span(), Vec::from_iter(stretch.names(source)));
        let is_variable = |word: &str| named.iter().any(|(name, _)| name.text() == word);
        let words = tokens(&source.tree.code[span.clone()])
            .into_iter()
            .filter(|word| !["(", ")", "{", "}", ";", ":"].contains(word));
        stretch.shape = words.map(|word| if is_variable(word) { "_" } else { word }).collect();
        stretch.shape.sort_unstable();
        for &(_, variable) in &named {
            let is_inside = |part: Part<'_>| span.contains(&part.span().start);
            let declared = source.tree.part(source.variables.all[variable].declared);
            let stays_inside =
                || source.parts().filter(|part| source.variables.named_by(*part) == Some(variable)).all(is_inside);
            let is_its_own = kind != Kind::Header && is_inside(declared) && stays_inside();
            if !is_its_own && !stretch.variables.contains(&variable) {
                stretch.variables.push(variable);
            }
        }
        (stretch.shape.len() <= MOST_TOKENS).then_some(stretch)
    }

    pub fn span(&self) -> Range<usize> {
        let end = header_of(self.first).filter(|_| self.kind == Kind::Header).map_or(self.last, |[.., step]| step);
        self.first.span().start..end.span().end
    }

    pub fn parts(&self, source: &'t Document) -> impl Iterator<Item = Part<'t>> + use<'t> {
        let span = self.span();
        source.parts().skip(self.first.id).take_while(move |part| part.span().start < span.end)
    }

    fn names(&self, source: &'t Document) -> impl Iterator<Item = (Part<'t>, usize)> + use<'t> {
        self.parts(source).filter_map(|part| Some((part, source.variables.named_by(part)?)))
    }

    /// Whether it has a `break` or a `continue` for a loop that is not in it.
    pub fn needs_loop(&self, source: &'t Document) -> bool {
        self.parts(source).any(|part| part.role() == Role::Jump && loops_around(part) == loops_around(self.first))
    }

    /// Its text, with each name as `renamed` has it. A declaration of a variable that it does not bring along only assigns.
    pub fn text(&self, source: &'t Document, renamed: &dyn Fn(Part<'t>) -> Option<String>) -> String {
        let names = self.parts(source).filter(|part| part.role() == Role::Name);
        let mut splices = Vec::from_iter(names.filter_map(|part| Some(Splice::new(part.span(), renamed(part)?))));
        for declaration in
            self.parts(source).filter(|part| part.role() == Role::Declaration && self.kind == Kind::Statements)
        {
            let first = declaration.child(Slot::Declared);
            let named =
                first.and_then(|first| first.all().find_map(|name| Some((name, source.variables.named_by(name)?))));
            let taken = named.filter(|(_, variable)| self.variables.contains(variable));
            splices.extend(taken.map(|(name, _)| Splice::new(declaration.span().start..name.span().start, "")));
        }
        let of = |span: Range<usize>| {
            let inside = splices.iter().filter(|splice| span.start <= splice.span.start && splice.span.end <= span.end);
            spliced(&source.tree.code, span.clone(), inside)
        };
        match header_of(self.first).filter(|_| self.kind == Kind::Header) {
            Some(header) => header.map(|part| of(part.span())).join(&BETWEEN.to_string()),
            None if self.kind == Kind::Statements => dedented(self.first, &of(self.span())),
            None => Vec::from_iter(of(self.span()).lines().map(str::trim)).join(" "),
        }
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(one), Some(another)) = (self.shape.get(ours), other.shape.get(theirs)) {
            shared += usize::from(one == another);
            (ours, theirs) = (ours + usize::from(one <= another), theirs + usize::from(one >= another));
        }
        2.0 * shared as f32 / (self.shape.len() + other.shape.len()).max(1) as f32
    }
}
