//! The statement or the expression that a build switches for an edit.

use std::ops::Range;

use super::document::Document;
use super::edit::{Edit, clash, spliced};
use crate::syntax::parts::{Role, Slot};

/// What is switched. The types of its choices must not matter to what is around it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Host {
    Gap,
    Statement,
    Condition,
    Unused,
    /// The first value of a variable, with its name and type.
    Value(String, String),
}

/// A file, the two ends of a stretch of it, and what that is.
pub type Site = (usize, usize, usize, Host);

fn host_of(source: &Document, span: &Range<usize>) -> Option<(Range<usize>, Host)> {
    let inner = source.tree.around(span);
    inner.within(Role::Function)?;
    if span.is_empty() {
        return Some((span.clone(), Host::Gap));
    }
    for part in std::iter::once(inner).chain(inner.ancestors()) {
        let parent = part.parent()?;
        let is_tested = source.is_condition(part)
            && part.ancestors().find(|outer| outer.role() != Role::Brackets).is_some_and(|outer| match outer.role() {
                Role::If | Role::Loop => true,
                _ => {
                    outer.role() == Role::Binary
                        && source.is_logical(outer)
                        && !(part.role() == Role::Binary && source.is_logical(part))
                }
            });
        let host = match (part.role(), part.slot()) {
            _ if is_tested => Host::Condition,
            (_, Slot::Start | Slot::Step) if part.is_value() && parent.role() == Role::Loop => Host::Unused,
            (role, Slot::Value) if parent.role() == Role::Declarator => {
                let (declaration, name) = (parent.parent()?, parent.all().find(|name| name.role() == Role::Name)?);
                let is_fixed = declaration.code().starts_with("static")
                    || parent.code()[..part.span().start - parent.span().start].contains('[');
                Some(()).filter(|()| !is_fixed && part.is_value() && role != Role::Collection)?;
                Host::Value(name.text().to_owned(), declaration.child(Slot::Type)?.code().to_owned())
            }
            (Role::Declaration, slot) if slot != Slot::Start => return None,
            (Role::Function, _) => return None,
            (role, _)
                if part.is_statement()
                    || (role == Role::Block && parent.role() == Role::Block && part.operator() == "{") =>
            {
                Host::Statement
            }
            _ => continue,
        };
        return Some((part.span(), host));
    }
    None
}

/// Each site of an edit, with its text under the edit. Nothing, if it needs a build of its own.
pub fn sites_of(source: &Document, edit: &Edit) -> Option<Vec<(Site, String)>> {
    let splices = if edit.stand_in.is_empty() { &edit.splices } else { &edit.stand_in };
    let mut hosts = splices.iter().map(|splice| host_of(source, &splice.span)).collect::<Option<Vec<_>>>()?;
    hosts.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let holds = |outer: &Range<usize>, inner: &Range<usize>| {
        clash(outer, inner) && outer.start <= inner.start && inner.end <= outer.end
    };
    hosts.dedup_by(|(inner, _), (outer, _)| holds(outer, inner));
    let site = |(span, host): (Range<usize>, Host)| {
        let text = spliced(&source.tree.text, span.clone(), splices.iter().filter(|splice| holds(&span, &splice.span)));
        ((edit.file, span.start, span.end, host), text)
    };
    Some(hosts.into_iter().map(site).collect())
}

pub fn can_switch(source: &Document, edit: &Edit) -> bool {
    !source.has_braces() || sites_of(source, edit).is_some()
}
