//! Statements that are too many, missing, in the wrong place, or joined wrongly to the next.

use super::gaps::{Gap, body_of, dedented, gaps, indented, loops_around, removal};
use super::proposals::{Proposals, filled};
use crate::repair::edit::{Splice, spliced, tokens};
use crate::syntax::parts::{Part, Role, Slot};

/// How many gaps away a statement is moved, beside those around the statements that it is in.
const FURTHEST_MOVE: usize = 4;

pub fn add(all: &mut Proposals<'_>) {
    let source = all.source;
    let gaps = gaps(source);
    for part in source.statements() {
        if part.role() == Role::Declaration {
            initialise(all, part);
            continue;
        }
        all.add(11, vec![removal(source, part)]);
        shift(all, part, &gaps);
        recast(all, part);
        if matches!(part.role(), Role::If | Role::Loop) {
            restructure(all, part);
            test_sooner(all, part);
        }
    }
    for part in source.parts().filter(|part| part.role() == Role::Else) {
        all.add(18, vec![removal(source, part)]);
    }
    gaps.iter().for_each(|gap| insert(all, *gap));
}

fn initialise(all: &mut Proposals<'_>, declaration: Part<'_>) {
    let (source, after) = (all.source, Gap { beside: declaration, is_after: true });
    for declared in
        declaration.children().filter(|child| child.slot() == Slot::Declared && child.child(Slot::Value).is_none())
    {
        let Some(name) = declared.all().find(|name| source.variables.named_by(*name).is_some()) else { continue };
        let is_number = source.variables.sort_of(name).is_number();
        let values: &[&str] = if is_number { &["0", "1"] } else { &["{0}"] };
        for value in values {
            let edit = all.add(
                if is_number { 5 } else { 12 },
                vec![Splice::new(declared.span(), format!("{} = {value}", declared.text()))],
            );
            if let Some(edit) = edit.filter(|_| is_number) {
                edit.stand_in = vec![after.splice(source, &format!("{} = {value};", name.text()))];
            }
        }
    }
}

fn shift(all: &mut Proposals<'_>, part: Part<'_>, gaps: &[Gap<'_>]) {
    let source = all.source;
    let is_chained = part.slot() == Slot::Alternative || (part.role() == Role::If && part.parent_role() == Role::Else);
    if is_chained || part.text().lines().count() > 8 {
        return;
    }
    let (text, taken) = (dedented(part, part.text()), removal(source, part));
    let others = Vec::from_iter(gaps.iter().filter(|gap| !(part.holds(&gap.beside.span()) && gap.beside != part)));
    let here = others.partition_point(|gap| gap.offset() < part.span().start);
    for (place, gap) in others.into_iter().enumerate() {
        let is_own = gap.beside == part || (gap.is_after && gap.beside.next() == Some(part));
        let is_around = part.ancestors().any(|outer| gap.beside == outer || gap.beside.next() == Some(outer));
        let is_near = place.abs_diff(here) <= FURTHEST_MOVE;
        let is_at_home = gap.beside.within(Role::Function) == part.within(Role::Function);
        let has_loop = part.role() != Role::Jump || loops_around(gap.beside) > 0;
        if !is_own && has_loop && is_at_home && (is_around || is_near) {
            let doubt = if is_around { 14 } else { 18 + 2 * place.abs_diff(here) as u32 };
            if let Some(edit) = all.add(doubt, vec![taken.clone(), gap.splice(source, &text)]) {
                // Its tokens stay as they are, so a move counts as little as a pair of braces.
                (edit.size, edit.letters) = (2, 2);
                edit.anchor = if is_around { gap.beside.span().start } else { edit.anchor };
            }
        }
    }
}

/// Those of the language's forgotten statements that can stand at a part.
fn forgotten(all: &Proposals<'_>, part: Part<'_>, offset: usize) -> Vec<(u32, String)> {
    let source = all.source;
    let scope = part.within(Role::Function);
    let in_scope = source.variables.all.iter().filter(|own| own.scope.contains(&offset) && own.sort.is_number());
    let own =
        in_scope.filter(|own| source.has_braces() || source.tree.part(own.declared).within(Role::Function) == scope);
    let names = Vec::from_iter(own.map(|variable| variable.name.as_str()));
    let can_stand = |pattern: &str| match pattern.trim_end_matches(';') {
        "break" | "continue" => loops_around(part) > 0 || part.parent().is_some_and(|block| block.operator() == "case"),
        returning => !returning.starts_with("return") || scope.is_some(),
    };
    let patterns = source.mending.forgotten.iter().zip(0..).filter(|(pattern, _)| can_stand(pattern));
    let doubt = |pattern: &str, place: u32| {
        12 + 2 * place + 8 * u32::from(pattern.contains('$')) + 14 * u32::from(pattern.contains('#'))
    };
    patterns
        .flat_map(|(pattern, place)| filled(pattern, &names).into_iter().map(move |text| (doubt(pattern, place), text)))
        .collect()
}

fn insert(all: &mut Proposals<'_>, gap: Gap<'_>) {
    let is_last =
        gap.is_after && gap.beside.next().is_none_or(|next| !next.is_statement() || next.slot() == Slot::Alternative);
    let is_ahead_of_loop =
        if gap.is_after { gap.beside.next() } else { Some(gap.beside) }.is_some_and(|next| next.role() == Role::Loop);
    for (doubt, text) in forgotten(all, gap.beside, gap.offset()) {
        let is_jump = ["break", "continue", "return"].iter().any(|word| text.starts_with(word));
        let is_in_place = if text.contains(" = ") { is_ahead_of_loop } else { is_last };
        if is_last || !is_jump {
            let splice = gap.splice(all.source, &text);
            if let Some(edit) = all.add(doubt + if is_in_place { 0 } else { 14 }, vec![splice]) {
                edit.anchor = gap.beside.span().start;
            }
        }
    }
}

/// One simple statement as another.
fn recast(all: &mut Proposals<'_>, part: Part<'_>) {
    let (source, value) = (all.source, part.children().next());
    let end = if source.has_braces() { ";" } else { "" };
    let printed =
        value.filter(|call| call.callee().map(Part::text).is_some_and(|name| Some(name) == source.mending.printing));
    match (part.role(), value) {
        (Role::Simple, Some(call)) if matches!(call.role(), Role::Call | Role::Binary | Role::Name) => {
            let results = printed.map_or(vec![call], Part::arguments);
            results.iter().for_each(|result| all.replace(10, part, format!("return {}{end}", result.text())));
            let used = tokens(call.code());
            for (name, _) in all.variables_at(part.span().start).into_iter().filter(|_| printed.is_none()) {
                all.replace(
                    if used.contains(&name.as_str()) { 22 } else { 40 },
                    part,
                    format!("{name} = {}", part.text()),
                );
            }
        }
        (Role::Simple, Some(assignment))
            if let Some(right) = assignment.child(Slot::Right).filter(|right| right.role() == Role::Call) =>
        {
            all.replace(24, part, format!("{}{end}", right.text()));
        }
        (Role::Return, Some(result)) => {
            all.replace(24, part, format!("{}{end}", result.text()));
            source
                .mending
                .printing
                .iter()
                .for_each(|print| all.replace(20, part, format!("{print}({})", result.text())));
        }
        _ => {}
    }
    if matches!(part.role(), Role::Jump | Role::Return) || value.is_none() {
        forgotten(all, part, part.span().start)
            .into_iter()
            .for_each(|(doubt, text)| all.replace(doubt + 2, part, text));
    }
}

fn restructure(all: &mut Proposals<'_>, part: Part<'_>) {
    let (source, Some(keyword), body) = (all.source, part.operator_span(), body_of(part)) else { return };
    let has_else = part.child(Slot::Alternative).is_some();
    let is_in_block = part.parent_role() == Role::Block;
    let words: &[&str] = match part.operator() {
        "if" if !has_else && is_in_block => &["while"],
        "while" | "elif" => &["if"],
        _ => &[],
    };
    words.iter().for_each(|word| _ = all.add(12, vec![Splice::new(keyword.clone(), *word)]));
    if let (Some(first), Some(last), true) = (body.first(), body.last(), is_in_block) {
        let inner = dedented(*first, &source.tree.text[first.span().start..last.span().end]);
        all.replace(28, part, indented(part, &inner));
    }
    let is_last_link =
        !has_else && (part.slot() == Slot::Alternative || (part.parent_role() == Role::Else && source.has_braces()));
    if let Some(block) = part.child(Slot::Body).filter(|_| is_last_link && part.role() == Role::If) {
        // Any token that makes its condition hold would do, and would hide that a plain `else` is meant.
        let colon = part.child(Slot::Condition).map_or(block.span().start, |condition| condition.span().end);
        let plain = if source.has_braces() {
            block.text().to_owned()
        } else {
            format!("else{}", &source.tree.text[colon..part.span().end])
        };
        all.add(1, vec![Splice::new(part.span(), plain)]).into_iter().for_each(|edit| edit.size = 1);
    }
    // The last `if` of a chain, and what follows the chain.
    let chain = std::iter::successors(Some(part), |link| {
        let branch = link.children().filter(|child| child.slot() == Slot::Alternative).last()?;
        Some(if branch.role() == Role::Else { branch.children().next()? } else { branch })
    });
    let is_open = chain.last().is_some_and(|last| last.role() == Role::If);
    let next = part.next().filter(|next| {
        is_in_block && (next.is_statement() || next.role() == Role::Block) && next.role() != Role::Declaration
    });
    match (next, &body[..]) {
        (Some(next), [empty]) if empty.text() == ";" => {
            join(all, Splice::new(empty.span(), ""), (*empty, next.text().to_owned()), next)
        }
        (Some(next), _) if is_open && source.has_braces() => {
            let shown = Splice::new(next.span(), format!("else {}", next.text()));
            join(all, shown, (part, format!("{}\nelse {}", part.text(), next.text())), next);
        }
        (Some(next), _) if is_open && next.role() == Role::If => all.replace(8, next, format!("el{}", next.text())),
        (Some(next), _) if is_open => all.replace(
            16,
            next,
            indented(next, &format!("else:\n    {}", dedented(next, next.text()).replace('\n', "\n    "))),
        ),
        _ => {}
    }
    // What follows an `else` is to run in any case.
    let Some(branch) = part.children().filter(|child| child.slot() == Slot::Alternative).last().filter(|_| is_in_block)
    else {
        return;
    };
    let text = &source.tree.text;
    if source.has_braces() {
        let from = branch.previous().map_or(0, |previous| previous.span().end);
        let word = source.tree.code[from..].find("else").map(|at| from + at);
        word.into_iter().for_each(|at| {
            _ = all.add(12, vec![Splice::new(at..at + 4 + usize::from(text[at + 4..].starts_with(' ')), "")])
        });
    } else if let ([first, ..], [.., last]) = (&body_of(branch)[..], &body_of(branch)[..]) {
        all.replace(20, branch, indented(branch, &dedented(*first, &text[first.span().start..last.span().end])));
    }
}

/// A later branch of a chain takes the place of the first, which has caught its inputs.
fn test_sooner(all: &mut Proposals<'_>, first: Part<'_>) {
    let sides =
        |branch: Part<'_>| Some([branch.child(Slot::Condition)?, branch.child(Slot::Body)?].map(|side| side.span()));
    let is_first = first.role() == Role::If && first.slot() != Slot::Alternative && first.parent_role() != Role::Else;
    let Some(own) = sides(first).filter(|_| is_first) else { return };
    let is_branch = |part: &Part<'_>| {
        let mut way = std::iter::once(*part).chain(part.ancestors()).take_while(|link| *link != first);
        part.role() == Role::If
            && way.all(|link| {
                link.slot() == Slot::Alternative || link.parent_role() == Role::Else && link.role() == Role::If
            })
    };
    let text = &all.source.tree.text;
    for later in first.all().filter(|part| *part != first).filter(is_branch).filter_map(sides) {
        let pairs = own.iter().zip(&later).flat_map(|(one, other)| [(one, other), (other, one)]);
        let splices = Vec::from_iter(pairs.map(|(at, with)| Splice::new(at.clone(), &text[with.clone()])));
        let whole = Splice::new(first.span(), spliced(text, first.span(), &splices));
        if let Some(edit) = all.add(30, splices) {
            (edit.size, edit.stand_in) = (4, vec![whole]);
        }
    }
}

/// Makes `next` a part of the statement before it. A build switches that as `rewritten`, with `next` left out.
fn join(all: &mut Proposals<'_>, shown: Splice, rewritten: (Part<'_>, String), next: Part<'_>) {
    if let Some(edit) = all.add(8, vec![shown]) {
        edit.stand_in = vec![Splice::new(rewritten.0.span(), rewritten.1), Splice::new(next.span(), ";")];
    }
}
