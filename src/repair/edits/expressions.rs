//! Small changes to an expression: one more or less, something around it or taken off, its parts in another order.

use super::precedence::{self, COMPARISONS, Tightness, at_least, in_place_of};
use super::proposals::{Proposals, filled};
use crate::repair::edit::Splice;
use crate::syntax::parts::{Part, Role, Slot};
use crate::syntax::variables::Sort;

/// Whether it is written to, and so has to stay a place.
pub fn is_target(part: Part<'_>) -> bool {
    let is_addressed = part.parent().is_some_and(|parent| parent.role() == Role::Unary && parent.operator() == "&");
    is_addressed
        || part.parent_role() == Role::Update
        || (part.slot() == Slot::Left && part.parent_role() != Role::Binary)
}

/// Whether its value is not used.
pub fn is_deed(part: Part<'_>) -> bool {
    part.parent_role() == Role::Simple
        || matches!(part.slot(), Slot::Start | Slot::Step)
        || part.role() == Role::Assignment
}

pub fn add(all: &mut Proposals<'_>) {
    for part in all
        .source
        .parts()
        .filter(|part| part.is_value() && part.slot() != Slot::Condition || all.source.is_condition(*part))
    {
        reorder(all, part);
        if !is_target(part) && !is_deed(part) {
            simplify(all, part);
            surround(all, part);
        }
    }
}

fn put(all: &mut Proposals<'_>, doubt: u32, part: Part<'_>, text: &str, tightness: Tightness) {
    all.replace(doubt, part, in_place_of(part, text, tightness));
}

fn simplify(all: &mut Proposals<'_>, part: Part<'_>) {
    let is_compared = part.role() == Role::Binary && precedence::of(part) == Tightness::Comparison;
    let inner = match part.role() {
        Role::Binary | Role::Unary | Role::Expression if !is_compared => part.children().collect(),
        Role::Call | Role::Collection => part.arguments().into_iter().chain(part.children().take(1)).collect(),
        Role::Index => part.children().collect(),
        _ => Vec::new(),
    };
    for inner in inner.into_iter().filter(|inner| inner.is_value()) {
        let is_step = part.children().any(|child| child.text() == "1");
        put(all, if is_step && !inner.is_literal() { 7 } else { 19 }, part, inner.text(), precedence::of(inner));
    }
    if part.role() == Role::Brackets && part.parent_role() == Role::Binary {
        // Without its brackets it binds otherwise, so the edit is of all that is around it.
        let outer = part.parent().unwrap_or(part);
        let opened = Splice::new(part.span(), part.bare().text());
        all.replace(24, outer, crate::repair::edit::spliced(&all.source.tree.text, outer.span(), [&opened]));
    }
    let sort = all.source.variables.sort_of(part);
    if !part.is_literal() && !matches!(part.role(), Role::Name | Role::Brackets) && !all.source.is_condition(part) {
        for (name, other) in all.variables_at(part.span().start) {
            if other.suits(&sort) {
                all.replace(36, part, name);
            }
        }
    }
}

fn surround(all: &mut Proposals<'_>, part: Part<'_>) {
    let (source, own) = (all.source, precedence::of(part));
    let (mending, sort) = (source.mending, source.variables.sort_of(part));
    let inner = precedence::of(part.bare());
    let is_truth = inner <= Tightness::Comparison && inner != Tightness::Loose;
    if source.is_condition(part) || (is_truth && part.parent_role() == Role::Return) {
        let (needed, made) =
            if source.has_braces() { (Tightness::Prefix, Tightness::Prefix) } else { (Tightness::Not, Tightness::Not) };
        put(all, 17, part, &format!("{}{}", mending.logic[2], at_least(needed, part.text(), own)), made);
    }
    if is_truth || source.is_condition(part) || matches!(part.role(), Role::Constant | Role::Text) {
        return;
    }
    let is_owner = matches!(part.parent_role(), Role::Index | Role::Member | Role::Call) && part.previous().is_none();
    let is_term =
        part.parent().is_some_and(|parent| parent.role() == Role::Binary && precedence::of(parent) == Tightness::Sum);
    let mut patterns: Vec<(u32, &str)> = Vec::new();
    // Adding to a number as it is read makes up for a slip further on, and would point away from that.
    let is_read = crate::repair::edit::tokens(part.code()).iter().any(|word| mending.reading.contains(word));
    if sort.is_number() && !is_owner && !is_read && part.role() != Role::Number {
        let is_bound =
            part.ancestors().take(2).any(|outer| outer.slot() == Slot::Condition || outer.role() == Role::Arguments);
        let ends_in_constant =
            own == Tightness::Sum && part.children().last().is_some_and(|last| last.role() == Role::Number);
        for step in ["+ 1", "- 1"].into_iter().filter(|_| !is_term && !ends_in_constant && sort != Sort::Real) {
            let text = format!("{} {step}", at_least(Tightness::Sum, part.text(), own));
            put(all, if is_bound { 10 } else { 14 }, part, &text, Tightness::Sum);
        }
        for factor in ["/ 2", "* 2"] {
            put(
                all,
                42,
                part,
                &format!("{} {factor}", at_least(Tightness::Product, part.text(), own)),
                Tightness::Product,
            );
        }
        let is_divided = part.parent().is_some_and(|parent| parent.operator() == "/");
        patterns.extend(mending.exactly.iter().filter(|_| is_divided).map(|pattern| (8, *pattern)));
        let is_whole_value = part.parent_role() != Role::Binary
            || part.parent().is_some_and(|parent| COMPARISONS.contains(&parent.operator()));
        let doubt = if is_whole_value { 26 } else { 38 };
        patterns.extend(mending.around_numbers.iter().chain(&["-@"]).map(|pattern| (doubt, *pattern)));
    }
    if (!sort.is_number() || sort == Sort::Unknown) && part.role() != Role::Number {
        patterns.extend(mending.around_others.iter().map(|pattern| (if is_owner { 44 } else { 33 }, *pattern)));
    }
    let variables = all.variables_at(part.span().start);
    let names = Vec::from_iter(variables.iter().map(|(name, _)| name.as_str()));
    let is_read_into =
        part.within(Role::Call).and_then(Part::callee).is_some_and(|callee| mending.reading.contains(&callee.text()));
    for (doubt, pattern) in patterns {
        if pattern.starts_with('&') && (part.parent_role() != Role::Arguments || own != Tightness::Atom) {
            continue;
        }
        let is_enclosed = ["(@", "[@"].iter().any(|opening| pattern.contains(opening));
        let is_prefixed = pattern.ends_with('@');
        let needed = if is_enclosed {
            Tightness::Loose
        } else if is_prefixed {
            Tightness::Prefix
        } else {
            Tightness::Atom
        };
        let doubt =
            if pattern.starts_with('&') && is_read_into { 2 } else { doubt + 8 * u32::from(pattern.contains('$')) };
        for text in filled(pattern, &names) {
            let made = if is_prefixed { Tightness::Prefix } else { Tightness::Atom };
            put(all, doubt, part, &text.replace('@', &at_least(needed, part.text(), own)), made);
        }
    }
}

fn reorder(all: &mut Proposals<'_>, part: Part<'_>) {
    let operands = match part.role() {
        Role::Binary
            if ["+", "*", "==", "!=", "<", ">", "<=", ">=", "<<", ">>"].contains(&part.operator())
                && all.source.has_braces() =>
        {
            Vec::new()
        }
        Role::Binary | Role::Assignment | Role::Collection | Role::Expression => part.children().collect(),
        Role::Call => part.arguments(),
        _ => Vec::new(),
    };
    for (place, one) in operands.iter().enumerate().filter(|_| operands.len() <= 8) {
        for other in operands[place + 1..].iter().filter(|other| other.role() != Role::Text && one.role() != Role::Text)
        {
            let swapped = [(one, other), (other, one)]
                .map(|(at, own)| Splice::new(at.span(), in_place_of(*at, own.text(), precedence::of(*own))));
            all.replace(18, part, crate::repair::edit::spliced(&all.source.tree.text, part.span(), &swapped));
        }
    }
    if part.role() == Role::Call && operands.len() > 1 {
        for pair in operands.windows(2) {
            all.add(40, vec![Splice::new(pair[0].span().start..pair[1].span().end, pair[0].text())]);
        }
    }
    // `a + b / c` as `(a + b) / c`, and `a / b * c` as `a / (b * c)`.
    let (text, sides) = (&all.source.tree.text, Vec::from_iter(part.children()));
    let &[left, right] = &sides[..] else { return };
    let grouped = |from: usize, to: usize| {
        format!("{}({}){}", &text[part.span().start..from], &text[from..to], &text[to..part.span().end])
    };
    if part.role() == Role::Binary && precedence::of(part) != Tightness::Comparison {
        let inner = |side: Part<'_>| side.role() == Role::Binary && precedence::of(side) != Tightness::Comparison;
        if let Some(last) = left.children().last().filter(|_| inner(left)) {
            all.replace(16, part, grouped(last.span().start, right.span().end));
        }
        if let Some(first) = right.children().next().filter(|_| inner(right)) {
            all.replace(16, part, grouped(left.span().start, first.span().end));
        }
    }
}

/// Conditions that lack a comparison of two variables, or of one with a number.
pub fn add_guards(all: &mut Proposals<'_>) {
    let source = all.source;
    for part in source.parts().filter(|part| source.is_condition(*part)) {
        let is_whole = !part.ancestors().take(2).any(|outer| source.is_logical(outer));
        let variables = all.variables_at(part.span().start);
        let numbers = Vec::from_iter(variables.iter().filter(|(_, sort)| matches!(sort, Sort::Whole | Sort::Unknown)));
        let used = crate::repair::edit::tokens(part.code());
        for (name, _) in numbers.iter().filter(|(name, _)| used.contains(&name.as_str())) {
            // A test that is wrong for one value, as `n % 2 == 0` is for the prime 2.
            for number in part.all().filter(|own| own.role() == Role::Number && own.text() != "0") {
                join(all, 38, part, &format!("{name} != {}", number.text()), Tightness::Comparison);
            }
            let others = numbers.iter().map(|(other, _)| other.as_str()).filter(|other| other != name);
            let others = others.chain(["0", "1"]).filter(|_| is_whole);
            for (other, operator) in others.flat_map(|other| COMPARISONS.map(|operator| (other, operator))) {
                let is_bound = part.statement().is_some_and(|own| own.role() == Role::Loop);
                join(
                    all,
                    if is_bound { 44 } else { 50 },
                    part,
                    &format!("{name} {operator} {other}"),
                    Tightness::Comparison,
                );
            }
        }
    }
}

/// Puts another condition before one with `and`, and with `or`.
pub fn join(all: &mut Proposals<'_>, doubt: u32, part: Part<'_>, text: &str, own: Tightness) {
    for (extra, word, joined) in
        [(0, all.source.mending.logic[0], Tightness::And), (6, all.source.mending.logic[1], Tightness::Or)]
    {
        let both =
            format!("{} {word} {}", at_least(joined, text, own), at_least(joined, part.text(), precedence::of(part)));
        put(all, doubt + extra, part, &both, joined);
    }
}
