//! Which of a program's variables play the parts of a solver's.

use std::collections::BTreeMap;

use super::gaps::loops_around;
use crate::repair::document::Document;
use crate::repair::edit::tokens;
use crate::syntax::parts::{Part, Role, Slot};

/// How a variable is used, whatever it is called.
#[derive(Default)]
struct Usage {
    contexts: BTreeMap<String, f32>,
    /// Its place among its function's parameters, or among the variables that are read from the input.
    parameter: Option<usize>,
    read: Option<usize>,
}

fn context(part: Part<'_>) -> Vec<String> {
    let Some(parent) = part.parent() else { return Vec::new() };
    let operator = match parent.operator() {
        "<=" => "<",
        ">=" => ">",
        other => other,
    };
    let callee = parent.parent().and_then(Part::callee).map_or("", Part::text);
    let mut found = vec![format!("{:?} {operator} {} {callee}", parent.role(), part.previous().is_none())];
    let in_header = |outer: &Part<'_>| outer.parent_role() == Role::Loop && outer.slot() != Slot::Body;
    let header =
        std::iter::once(part).chain(part.ancestors()).take_while(|outer| !outer.is_statement()).find(in_header);
    found.extend(
        header.map(|header| format!("{:?} {} {}", header.slot(), loops_around(header), part.previous().is_none())),
    );
    let given = parent
        .child(Slot::Right)
        .or(parent.child(Slot::Value))
        .filter(|value| *value != part && parent.role() != Role::Binary);
    found.extend(given.map(|value| {
        if value.is_literal() || value.text().len() <= 2 {
            format!("= {}", value.text())
        } else {
            format!("= {:?}", value.role())
        }
    }));
    found.extend(part.statement().map(|statement| format!("{:?}", statement.role())));
    found
}

fn usages(source: &Document) -> Vec<Usage> {
    let mut all = Vec::from_iter(source.variables.all.iter().map(|_| Usage::default()));
    let mut read = 0;
    for (part, index) in source.parts().filter_map(|part| Some((part, source.variables.named_by(part)?))) {
        let (usage, statement) = (&mut all[index], part.statement());
        context(part).into_iter().for_each(|context| *usage.contexts.entry(context).or_default() += 1.0);
        let is_simple = |statement: &Part<'_>| matches!(statement.role(), Role::Simple | Role::Declaration);
        let reads =
            |statement: Part<'_>| tokens(statement.code()).iter().any(|word| source.mending.reading.contains(word));
        let is_subscript = part.parent_role() == Role::Index && part.previous().is_some();
        if usage.read.is_none() && !is_subscript && statement.filter(is_simple).is_some_and(reads) {
            (usage.read, read) = (Some(read), read + 1);
        }
        if source.variables.all[index].declared == part.id && statement.is_none() {
            let in_list = std::iter::once(part)
                .chain(part.ancestors())
                .find(|outer| outer.role() == Role::Parameter)
                .unwrap_or(part);
            usage.parameter = Some(std::iter::successors(in_list.previous(), |other| other.previous()).count());
        }
    }
    all
}

/// For each of the donor's variables, how like it each of the source's is, from 0 to about 1.5.
pub fn affinities(donor: &Document, source: &Document) -> Vec<Vec<f32>> {
    let (theirs, ours) = (usages(donor), usages(source));
    let length = |usage: &Usage| usage.contexts.values().sum::<f32>().sqrt().max(1.0);
    let likeness = |(one, other): (usize, usize)| {
        let ([donors, own], [their_use, our_use]) =
            ([&donor.variables.all[one], &source.variables.all[other]], [&theirs[one], &ours[other]]);
        let shared = their_use
            .contexts
            .iter()
            .filter_map(|(context, count)| Some((count * our_use.contexts.get(context)?).sqrt()));
        let same = |one: Option<usize>, other: Option<usize>| match (one, other) {
            (None, None) => 0.1,
            _ if one == other => 0.4,
            (Some(_), Some(_)) => 0.05,
            _ => 0.0,
        };
        0.6 * shared.sum::<f32>() / (length(their_use) * length(our_use))
            + same(their_use.parameter, our_use.parameter)
            + same(their_use.read, our_use.read)
            + if donors.name == own.name { 0.15 } else { 0.0 }
            + if donors.sort == own.sort { 0.15 } else { 0.0 }
    };
    (0..theirs.len()).map(|one| (0..ours.len()).map(|other| likeness((one, other))).collect()).collect()
}
