//! Expressions and statements of the problem's solvers, and of the program itself, with the program's own variables.

use super::affinity::affinities;
use super::expressions::join;
use super::fragments::{BETWEEN, Kind, Stretch, header_of, position, stretches};
use super::gaps::{Gap, gaps, indented, is_bare_body, loops_around, removal};
use super::precedence::{Tightness, in_place_of};
use super::proposals::{Clues, Proposals};
use crate::repair::document::Document;
use crate::repair::edit::Splice;
use crate::syntax::parts::{Part, Role, Slot};

/// So many of the likeliest pairs of a place and a fragment are looked at, each with so many choices of variables.
const MOST_PAIRS: usize = 3000;
const MOST_CHOICES: usize = 5;
/// Of a long source, only so many places and fragments are taken, spread evenly over it.
const MOST_STRETCHES: usize = 500;

fn thinned<T>(all: Vec<T>) -> Vec<T> {
    let step = all.len().div_ceil(MOST_STRETCHES).max(1);
    all.into_iter().step_by(step).collect()
}

#[derive(Clone, Copy)]
enum Use<'a> {
    Replaces(&'a Stretch<'a>),
    /// It is joined to this condition.
    Joins(&'a Stretch<'a>),
    /// It is the condition under which these statements run.
    Guards(&'a Stretch<'a>),
    Fills(Gap<'a>),
}

struct Donor<'a> {
    document: &'a Document,
    fragments: Vec<Stretch<'a>>,
    affinities: Vec<Vec<f32>>,
    doubt: f32,
}

pub fn add(all: &mut Proposals<'_>, clues: Clues<'_>) {
    let source = all.source;
    let donor = |document, doubt| {
        let mut fragments = thinned(stretches(document));
        fragments.retain(|fragment| can_be_taken(source, document, fragment));
        Donor { document, fragments, affinities: affinities(document, source), doubt }
    };
    let donors = Vec::from_iter(clues.donors.iter().map(|document| donor(*document, 0.0)).chain([donor(source, 12.0)]));
    let (own, gaps) = (thinned(stretches(source)), thinned(gaps(source)));
    let mut pairs = Vec::new();
    for (donor, fragment) in
        donors.iter().flat_map(|donor| donor.fragments.iter().map(move |fragment| (donor, fragment)))
    {
        let (needs_loop, home) =
            (fragment.needs_loop(donor.document), fragment.first.within(Role::Function).and_then(Part::name));
        let has_namesake = source.functions().any(|function| function.name() == home && home != Some("main"));
        let is_present = own.iter().any(|site| site.kind == fragment.kind && site.shape == fragment.shape);
        let uses = own.iter().flat_map(|site| [Use::Replaces(site), Use::Joins(site), Use::Guards(site)]);
        for usage in uses.chain(gaps.iter().map(|gap| Use::Fills(*gap))) {
            let Some(doubt) = doubt(source, usage, fragment).filter(|_| !needs_loop || loops_around(usage.part()) > 0)
            else {
                continue;
            };
            let is_away = has_namesake && usage.part().within(Role::Function).and_then(Part::name) != home;
            let extra = if is_away { 18.0 } else { 0.0 } + if is_present { 5.0 } else { 0.0 };
            pairs.push((doubt + extra + donor.doubt, donor, fragment, usage));
        }
    }
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    for (doubt, donor, fragment, usage) in pairs.into_iter().take(MOST_PAIRS) {
        for (misfit, chosen) in choices(source, donor, fragment, usage) {
            let text = fragment
                .text(donor.document, &|name| renamed(source, donor.document, (fragment, &chosen), name, usage));
            place(all, (doubt + 28.0 * misfit) as u32, usage, fragment, &text);
        }
    }
}

impl<'a> Use<'a> {
    fn part(self) -> Part<'a> {
        match self {
            Self::Replaces(site) | Self::Joins(site) | Self::Guards(site) => site.first,
            Self::Fills(gap) => gap.beside,
        }
    }
}

/// The program's function that stands for one of the donor's: that of the same name, or else of as many parameters.
fn counterpart<'s>(source: &'s Document, donor: &Document, name: &str) -> Option<&'s str> {
    let arity = |function: Part<'_>| {
        function.all().take_while(|part| part.slot() != Slot::Body).filter(|part| part.role() == Role::Name).count()
    };
    let theirs = donor.functions().find(|function| function.name() == Some(name))?;
    let named = source.functions().filter_map(Part::name).find(|own| *own == name);
    named.or_else(|| {
        source.functions().filter(|own| arity(*own) == arity(theirs)).filter_map(Part::name).find(|own| *own != "main")
    })
}

fn can_be_taken(source: &Document, donor: &Document, fragment: &Stretch<'_>) -> bool {
    let is_known = |name: Part<'_>| match name.slot() {
        _ if donor.variables.named_by(name).is_some() => true,
        Slot::Callee if donor.functions().any(|function| function.name() == Some(name.text())) => {
            counterpart(source, donor, name.text()).is_some()
        }
        Slot::Callee | Slot::Label => true,
        // A class of the library, unless it is all in capitals, as a macro is.
        _ => {
            source.tree.code.contains(name.text())
                || !source.has_braces()
                || (name.text().starts_with(char::is_uppercase) && name.text().contains(char::is_lowercase))
        }
    };
    let only_declares =
        |part: Part<'_>| part.role() == Role::Declaration && !part.code().contains('=') && part == fragment.last;
    fragment.first.role() != Role::Name
        && fragment.parts(donor).all(|part| (part.role() != Role::Name || is_known(part)) && !only_declares(part))
}

/// Nothing, if the fragment cannot be used so.
fn doubt(source: &Document, usage: Use<'_>, fragment: &Stretch<'_>) -> Option<f32> {
    let (here, there) = (usage.part(), fragment.first);
    let depth = 5.0 * loops_around(here).abs_diff(loops_around(there)) as f32;
    let length = fragment.shape.len() as f32;
    let site = match usage {
        Use::Replaces(site) | Use::Joins(site) | Use::Guards(site) => site,
        Use::Fills(gap) => {
            let away = (position(source, here, gap.offset()) - fragment.position).abs();
            let is_last = gap.is_after && here.next().is_none_or(|next| !next.is_statement());
            let can_follow = is_last || !matches!(fragment.last.role(), Role::Return | Role::Jump);
            return (fragment.kind == Kind::Statements && can_follow)
                .then_some(27.0 + 24.0 * away + 1.5 * depth + length / 5.0);
        }
    };
    let (unlike, away) = (1.0 - site.likeness(fragment), 10.0 * (site.position - fragment.position).abs());
    let context = |part: Part<'_>| (part.slot(), part.parent_role(), part.statement().map(Part::role));
    let elsewhere = if context(here) == context(there) { 0.0 } else { 11.0 };
    let declares = || site.parts(source).any(|part| part.role() == Role::Declaration && part.parent() == here.parent());
    Some(
        away + match (usage, site.kind, fragment.kind) {
            (Use::Replaces(_), Kind::Condition(_), Kind::Condition(_)) => {
                14.0 + 18.0 * unlike + elsewhere + depth / 2.0
            }
            (Use::Replaces(_), Kind::Value(_), Kind::Value(_)) => {
                let is_part = here.parent_role() == Role::Binary && there.parent_role() == Role::Binary;
                (!there.is_literal() || !here.is_literal())
                    .then_some(15.0 + 22.0 * unlike + 1.4 * elsewhere + if is_part { 6.0 } else { 0.0 })?
            }
            (Use::Replaces(_), Kind::Condition(_), Kind::Value(tightness))
            | (Use::Replaces(_), Kind::Value(tightness), Kind::Condition(_)) => (tightness <= Tightness::Comparison
                || here.parent_role() == Role::Return)
                .then_some(28.0 + 18.0 * unlike)?,
            (Use::Replaces(_), Kind::Header, Kind::Header) => 14.0 + 14.0 * unlike + depth,
            (Use::Replaces(_), Kind::Statements, Kind::Statements) if !declares() => {
                20.0 + 26.0 * unlike + depth + length / 8.0 + if here.role() == there.role() { 0.0 } else { 8.0 }
            }
            (Use::Joins(_), Kind::Condition(_), Kind::Condition(_)) => 30.0 + depth,
            (Use::Guards(_), Kind::Statements, Kind::Condition(_)) if here == site.last && !declares() => 36.0 + depth,
            _ => return None,
        },
    )
}

/// The likeliest variables for a fragment's, each choice with how far it is from the best.
fn choices(source: &Document, donor: &Donor<'_>, fragment: &Stretch<'_>, usage: Use<'_>) -> Vec<(f32, Vec<usize>)> {
    let (offset, near): (usize, &[usize]) = match usage {
        Use::Fills(gap) => (gap.offset(), &[]),
        Use::Replaces(site) if site.kind == Kind::Header => (site.span().end, &site.variables),
        Use::Replaces(site) | Use::Joins(site) | Use::Guards(site) => (site.span().start, &site.variables),
    };
    let may_bind = fragment.kind == Kind::Statements && !source.has_braces();
    let in_scope = source.variables.all.iter().enumerate().filter(|(_, own)| own.scope.contains(&offset));
    let usable = if may_bind { Vec::from_iter(in_scope) } else { source.variables.at(&source.tree, offset).collect() };
    let mut best = vec![(0.0, Vec::new())];
    for &variable in &fragment.variables {
        let sort = &donor.document.variables.all[variable].sort;
        let score = |own: usize| donor.affinities[variable][own] + if near.contains(&own) { 0.25 } else { 0.0 };
        let fitting =
            Vec::from_iter(usable.iter().filter(|(_, own)| own.sort.suits(sort)).map(|(own, _)| (*own, score(*own))));
        let top = fitting.iter().map(|(_, score)| *score).fold(0.0, f32::max);
        let extended = best.iter().flat_map(|(misfit, chosen): &(f32, Vec<usize>)| {
            let free = fitting.iter().filter(|(own, _)| !chosen.contains(own));
            free.map(move |(own, score)| {
                (misfit + top - score + 0.15 * (1.0 - top).max(0.0), [&chosen[..], &[*own]].concat())
            })
        });
        best = extended.collect();
        best.sort_by(|one, other| one.0.total_cmp(&other.0));
        best.truncate(2 * MOST_CHOICES);
    }
    best.truncate(MOST_CHOICES);
    best
}

fn renamed(
    source: &Document,
    donor: &Document,
    (fragment, chosen): (&Stretch<'_>, &[usize]),
    name: Part<'_>,
    usage: Use<'_>,
) -> Option<String> {
    let Some(variable) = donor.variables.named_by(name) else {
        return counterpart(source, donor, name.text()).filter(|_| name.slot() == Slot::Callee).map(str::to_owned);
    };
    if let Some(place) = fragment.variables.iter().position(|own| *own == variable) {
        return Some(source.variables.all[chosen[place]].name.clone());
    }
    // One that the fragment brings along must not hide one of the program's.
    let offset = usage.part().span().start;
    source
        .variables
        .at(&source.tree, offset)
        .any(|(_, own)| own.name == name.text())
        .then(|| format!("{}2", name.text()))
}

fn place(all: &mut Proposals<'_>, doubt: u32, usage: Use<'_>, fragment: &Stretch<'_>, text: &str) {
    let (source, here) = (all.source, usage.part());
    let is_several = fragment.first != fragment.last;
    match (usage, fragment.kind) {
        (Use::Fills(gap), _) => {
            let splice = gap.splice(source, text);
            all.add(doubt, vec![splice]).into_iter().for_each(|edit| edit.anchor = here.span().start);
        }
        (Use::Joins(_), Kind::Condition(tightness)) => join(all, doubt, here, text, tightness),
        (Use::Guards(_), _) if source.has_braces() => {
            let guarded = format!("if ({text}) {}", here.text());
            all.replace(doubt, here, if is_bare_body(here) { format!("{{ {guarded} }}") } else { guarded });
        }
        (Use::Guards(_), _) => {
            let body = super::gaps::dedented(here, here.text()).replace('\n', "\n    ");
            all.replace(doubt, here, indented(here, &format!("if {text}:\n    {body}")));
        }
        (_, Kind::Condition(tightness) | Kind::Value(tightness)) => {
            all.replace(doubt, here, in_place_of(here, text, tightness));
            let opposite = opposite(fragment.first, text).filter(|_| matches!(fragment.kind, Kind::Condition(_)));
            opposite.into_iter().for_each(|text| all.replace(doubt + 7, here, in_place_of(here, &text, tightness)));
        }
        (_, Kind::Header) => {
            let parts = header_of(here).into_iter().flatten().zip(text.split(BETWEEN));
            all.add(doubt, parts.map(|(part, text)| Splice::new(part.span(), text)).collect());
        }
        (Use::Replaces(site) | Use::Joins(site), Kind::Statements) => {
            let needs_block =
                source.has_braces() && is_bare_body(here) && (is_several || fragment.first.role() == Role::If);
            let text = if needs_block { format!("{{ {} }}", indented(here, text)) } else { indented(here, text) };
            let rest =
                std::iter::successors(here.next(), |part| part.next()).take_while(|part| part.id <= site.last.id);
            let switched = Vec::from_iter(
                [Splice::new(here.span(), &text)].into_iter().chain(rest.map(|part| removal(source, part))),
            );
            if let Some(edit) = all.add(doubt, vec![Splice::new(site.span(), text)]).filter(|_| switched.len() > 1) {
                edit.stand_in = switched;
            }
        }
    }
}

/// The comparison that holds where this one does not.
fn opposite(part: Part<'_>, text: &str) -> Option<String> {
    let pairs = [("<", ">="), ("<=", ">"), ("==", "!=")];
    let own = Some(part.operator()).filter(|own| part.role() == Role::Binary && text.matches(own).count() == 1)?;
    let other =
        pairs.iter().find_map(|&(one, other)| (own == one).then_some(other).or((own == other).then_some(one)))?;
    Some(text.replace(own, other))
}
