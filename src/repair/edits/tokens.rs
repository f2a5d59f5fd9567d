//! One token for another: an operator, a constant, a name.

use std::collections::BTreeSet;

use super::precedence::COMPARISONS;
use super::proposals::{Clues, Proposals};
use crate::repair::edit::Splice;
use crate::syntax::parts::{Part, Role, Slot};
use crate::syntax::variables::Sort;

const OPERATORS: [&[&str]; 6] = [
    &COMPARISONS,
    &["+", "-", "*", "/"],
    &["=", "+=", "-=", "*=", "/="],
    &["++", "--"],
    &["&", "|", "^"],
    &["<<", ">>"],
];

pub fn add(all: &mut Proposals<'_>, clues: Clues<'_>) {
    let source = all.source;
    let literals = |role: Role| {
        let parts = clues.donors.iter().copied().chain([source]).flat_map(|document| document.parts());
        BTreeSet::from_iter(parts.filter(|part| part.role() == role).map(Part::text))
    };
    let (numbers, characters) = (literals(Role::Number), literals(Role::Character));
    let functions = Vec::from_iter(source.functions().filter_map(Part::name));
    let members = source.parts().filter(|part| part.slot() == Slot::Label && part.parent_role() == Role::Member);
    let members = BTreeSet::from_iter(members.map(Part::text));
    for part in source.parts() {
        let confused = source.mending.confusions.iter().filter(|group| group.contains(&part.text()));
        if part.is_value() || matches!(part.slot(), Slot::Callee | Slot::Label) {
            confused.copied().flatten().for_each(|word| all.replace(12, part, *word));
        }
        match part.role() {
            Role::Binary | Role::Assignment | Role::Update => operator(all, part),
            Role::Name if part.slot() == Slot::Callee && functions.contains(&part.text()) => {
                functions.iter().filter(|name| **name != "main").for_each(|name| all.replace(20, part, *name));
            }
            Role::Name if part.slot() == Slot::Label && part.parent_role() == Role::Member => {
                members.iter().for_each(|name| all.replace(22, part, *name));
            }
            _ if !part.is_value() => {}
            Role::Name => name(all, part),
            Role::Number => number(all, part, &numbers),
            Role::Character => characters.iter().for_each(|other| all.replace(16, part, *other)),
            _ => {}
        }
    }
}

fn operator(all: &mut Proposals<'_>, part: Part<'_>) {
    let (Some(span), own, mending) = (part.operator_span(), part.operator(), all.source.mending) else { return };
    let is_stream = part.code().starts_with(['c', 's']) && ["<<", ">>"].contains(&own) && part.code().contains("cout");
    if own == "=" && part.parent_role() != Role::Simple && !matches!(part.slot(), Slot::Start | Slot::Step) {
        all.add(2, vec![Splice::new(span.clone(), "==")]);
    }
    if own == "==" && part.parent_role() == Role::Simple {
        all.add(2, vec![Splice::new(span.clone(), "=")]);
    }
    let whole = part.ancestors().take_while(|outer| outer.is_value()).last().unwrap_or(part);
    let alike = whole.all().filter(|other| other.role() == Role::Binary && other.operator() == own);
    let alike = Vec::from_iter(alike.filter_map(Part::operator_span));
    let groups = OPERATORS.iter().copied().chain(mending.confusions.iter().copied()).chain([&mending.logic[..2]]);
    for other in groups.filter(|group| group.contains(&own) && !is_stream).flatten() {
        let is_near = other.starts_with(own) || own.starts_with(other);
        let doubt = match part.role() {
            Role::Assignment if own == "=" => 20,
            _ if is_near => 3,
            _ => 9,
        };
        all.add(doubt, vec![Splice::new(span.clone(), *other)]);
        // One misunderstanding shows in each part of a condition, and no part alone may bring the output closer.
        if alike.len() > 1 && alike[0] == span {
            all.add(doubt + 4, alike.iter().map(|span| Splice::new(span.clone(), *other)).collect());
        }
    }
}

fn name(all: &mut Proposals<'_>, part: Part<'_>) {
    let source = all.source;
    let sort = source.variables.sort_of(part);
    let is_variable = source.variables.named_by(part).is_some();
    if !is_variable
        && source.has_braces()
        && part.parent().is_some_and(|parent| matches!(parent.role(), Role::Member | Role::Call))
    {
        return;
    }
    let is_owner = matches!(part.parent_role(), Role::Index | Role::Member) && part.previous().is_none();
    for (name, other) in all.variables_at(part.span().start) {
        if other.suits(&sort) {
            all.replace(if other == sort { 15 } else { 32 }, part, name);
        }
    }
    if sort.is_number()
        && part.slot() != Slot::Left
        && !is_owner
        && !matches!(part.parent_role(), Role::Update | Role::Unary)
    {
        ["0", "1"].into_iter().for_each(|constant| all.replace(34, part, constant));
    }
}

fn number(all: &mut Proposals<'_>, part: Part<'_>, numbers: &BTreeSet<&str>) {
    if let Ok(own) = part.text().parse::<i32>().map(i64::from) {
        let near = [(6, own + 1), (6, own - 1), (14, 0), (14, 1), (18, -1), (20, own + 2), (20, own - 2), (24, -own)];
        for (doubt, other) in near {
            let sum = part.parent().filter(|parent| ["-", "+"].contains(&parent.operator()));
            let rest = sum.and(part.previous()).filter(|_| other == 0);
            if let Some((sum, rest)) = sum.zip(rest) {
                // It is the one token of `n - 0`, written as a person would.
                let splice = Splice::new(sum.span(), rest.text());
                all.add(if own == 1 { 2 } else { doubt }, vec![splice]).into_iter().for_each(|edit| edit.size = 1);
            } else if other >= 0 || sum.is_none() {
                all.replace(doubt, part, other.to_string());
            }
        }
        if part.ancestors().take(3).any(|outer| outer.operator() == "/") && !all.source.mending.exactly.is_empty() {
            all.replace(6, part, format!("{own}.0"));
        }
    }
    numbers.iter().for_each(|other| all.replace(21, part, *other));
    for (name, sort) in all.variables_at(part.span().start) {
        if matches!(sort, Sort::Whole | Sort::Real | Sort::Unknown) {
            // Starting a sum at `n` makes up for a loop that stops early, and would point away from that loop.
            let is_first_value = matches!(part.slot(), Slot::Right | Slot::Value)
                && part.parent_role() != Role::Binary
                && part.within(Role::Loop).is_none();
            all.replace(if is_first_value { 46 } else { 27 }, part, name);
        }
    }
}
