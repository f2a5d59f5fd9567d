//! Puts many edits into one build, each behind a switch, so that trying one costs a run and no compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::budget::Budget;
use super::document::Document;
use super::edit::{Edit, Splice, clash, spliced};
use super::subject::Subject;
use crate::files::text::pattern;
use crate::language::mending::Switches;
use crate::model::{BuildError, Result};
use crate::sandbox::Runner;
use crate::syntax::parts::{Part, Role, Slot, Tree};
use crate::toolchain::TrialBuild;

/// Each build drops the edits that the compiler complains of.
const MOST_BUILDS: usize = 6;

pub struct Switchboard {
    pub build: TrialBuild,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub edit: Edit,
    /// How the driver is told of it.
    pub code: String,
    /// The driver's numbers for the places that it changes.
    pub places: Vec<u32>,
    claims: Vec<Range<usize>>,
}

/// What is switched. The types of its choices must not matter to what is around it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Host {
    Gap,
    Statement,
    Condition,
    Unused,
    /// The first value of a variable, with its name and type.
    Value(String, String),
}

/// A file, the two ends of a stretch of it, and what that is.
type Site = (usize, usize, usize, Host);

impl Variant {
    pub fn goes_with(&self, other: &Self) -> bool {
        self.edit.file != other.edit.file
            || !self.claims.iter().any(|one| other.claims.iter().any(|other| clash(one, other)))
    }
}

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
fn sites_of(source: &Document, edit: &Edit) -> Option<Vec<(Site, String)>> {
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

impl Switchboard {
    /// Nothing, if the program cannot be built so. `sources` are its files as they are edited so far.
    pub fn build(
        subject: &Subject<'_>,
        sources: &[Document],
        edits: Vec<Edit>,
        budget: &Budget,
        runner: &mut Runner,
    ) -> Result<Option<Self>> {
        let Some(switches) = subject.mending.switches() else { return Self::of_texts(subject, sources, edits, runner) };
        let mut placed =
            Vec::from_iter(edits.into_iter().filter_map(|edit| Some((sites_of(&sources[edit.file], &edit)?, edit))));
        for _ in 0..MOST_BUILDS {
            let mut sites: BTreeMap<&Site, Vec<(usize, &str)>> = BTreeMap::new();
            for (index, (site, text)) in
                placed.iter().enumerate().flat_map(|(index, (own, _))| own.iter().map(move |own| (index, own)))
            {
                sites.entry(site).or_default().push((index, text));
            }
            let written = Vec::from_iter(
                (0..sources.len()).map(|file| Writer::write(subject, &sources[file], file, &sites, switches)),
            );
            let Some(staging) = subject.with_driver(written.iter().map(|file| file.text.clone())) else {
                return Ok(None);
            };
            let costs = subject.mending.costs;
            let said = match subject.builder.build_for_trial(&staging, runner) {
                Ok(build) => {
                    budget.charge(costs.build + costs.edit * placed.len() as u64);
                    let mut codes = vec![(Vec::new(), Vec::new()); placed.len()];
                    for (place, choices) in (0..).zip(sites.values()) {
                        for (choice, (index, _)) in (1..).zip(choices) {
                            codes[*index].0.push(format!("{place} {choice}"));
                            codes[*index].1.push(place);
                        }
                    }
                    let variant =
                        |((own, edit), (code, places)): ((Vec<(Site, String)>, Edit), (Vec<String>, _))| Variant {
                            edit,
                            code: code.join(" "),
                            places,
                            claims: own.iter().map(|((_, start, end, _), _)| *start..*end).collect(),
                        };
                    return Ok(Some(Self { build, variants: placed.into_iter().zip(codes).map(variant).collect() }));
                }
                Err(BuildError::Compile(said)) => said,
                Err(error) => return Err(error.to_error()),
            };
            budget.charge((costs.build + costs.edit * placed.len() as u64) / 2);
            let errors = pattern!(
                r"(?m)^(?:\./)?([^:\n]+):(\d+)[:\d]*\s+(?:(?:fatal )?error|required from here|note: in expansion)"
            );
            let blamed = errors.captures_iter(&said).filter_map(|error| {
                let file = subject.files.iter().position(|file| file.name.as_os_str() == &error[1])?;
                written[file].blame(error[2].parse().ok()?)
            });
            let (blamed, count) = (BTreeSet::from_iter(blamed.flatten().copied()), placed.len());
            if count == 0 || budget.is_over(Budget::ALL) {
                break;
            }
            // An error that is at no edit comes from their number, or from a statement that they add.
            let is_kept = |index: usize, own: &[(Site, String)]| match blamed.is_empty() {
                true => index < count / 2 && own.iter().all(|((.., host), _)| *host != Host::Gap),
                false => !blamed.contains(&index),
            };
            placed = placed
                .into_iter()
                .enumerate()
                .filter(|(index, (own, _))| is_kept(*index, own))
                .map(|(_, kept)| kept)
                .collect();
        }
        Ok(None)
    }

    fn of_texts(
        subject: &Subject<'_>,
        sources: &[Document],
        edits: Vec<Edit>,
        runner: &mut Runner,
    ) -> Result<Option<Self>> {
        let Some(staging) = subject.with_driver(sources.iter().map(|source| source.tree.text.clone())) else {
            return Ok(None);
        };
        let build = subject.builder.build_for_trial(&staging, runner).map_err(|error| error.to_error())?;
        let variant = |edit: Edit| {
            let (tree, number) = (&sources[edit.file].tree, subject.files[edit.file].number);
            let changes = edit
                .splices
                .iter()
                .map(|Splice { span, text }| serde_json::json!([number, span.start, span.end, text]).to_string());
            let statement = tree.around(&(edit.anchor..(edit.anchor + 1).min(tree.text.len()))).statement();
            let line = tree.line_at(statement.map_or(edit.anchor, |statement| statement.span().start));
            let (code, claims) =
                (Vec::from_iter(changes).join(","), edit.splices.iter().map(|splice| splice.span.clone()).collect());
            Variant { code, places: vec![(number << 20 | line) as u32], claims, edit }
        };
        Ok(Some(Self { build, variants: edits.into_iter().map(variant).collect() }))
    }
}

/// One source with its switches.
#[derive(Default)]
struct Writer {
    text: String,
    lines: usize,
    /// Stretches of lines, each with the edits that an error there is held against.
    owners: Vec<(Range<usize>, Vec<usize>)>,
}

/// What is put in at an offset. At one offset they come in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Insert<'a> {
    /// The inner of two sites starts later.
    Close(std::cmp::Reverse<usize>, usize),
    Ahead(String),
    Gap(usize),
    Behind(&'a str),
    Step,
    Open(std::cmp::Reverse<usize>, usize),
}

fn loop_bodies(tree: &Tree) -> impl Iterator<Item = usize> {
    tree.root()
        .all()
        .filter(|part| part.role() == Role::Loop)
        .filter_map(|part| Some(part.child(Slot::Body)?.span().start))
}

impl Writer {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
    }

    fn blame(&self, line: usize) -> Option<&Vec<usize>> {
        let around = self.owners.iter().filter(|(lines, _)| lines.contains(&(line - line.min(1))));
        around.min_by_key(|(lines, _)| lines.len()).map(|(_, edits)| edits)
    }

    fn write(
        subject: &Subject<'_>,
        source: &Document,
        file: usize,
        sites: &BTreeMap<&Site, Vec<(usize, &str)>>,
        switches: &Switches,
    ) -> Self {
        let (tree, sites) = (&source.tree, Vec::from_iter(sites));
        let mut inserts = Self::framework(source, switches);
        for (place, ((_, start, end, host), _)) in sites.iter().enumerate().filter(|(_, (site, _))| site.0 == file) {
            match host {
                Host::Gap => inserts.push((*start, Insert::Gap(place))),
                _ => inserts.extend([
                    (*start, Insert::Open(std::cmp::Reverse(*end), place)),
                    (*end, Insert::Close(std::cmp::Reverse(*start), place)),
                ]),
            }
        }
        inserts.sort();
        let (mut made, mut at, mut opened) = (Self::default(), 0, BTreeMap::new());
        let (reach, step) = (switches.reach, format!(" if ({}) {{}} else ", switches.step));
        let counted = |text: &str| {
            let parsed = (text.contains("for") || text.contains("while"))
                .then(|| Tree::of(&subject.staging.language.parse(text), source.mending.roles));
            let steps =
                Vec::from_iter(parsed.flatten().iter().flat_map(loop_bodies).map(|at| Splice::new(at..at, &step)));
            spliced(text, 0..text.len(), &steps)
        };
        for (offset, insert) in inserts {
            made.push(&tree.text[std::mem::replace(&mut at, offset)..offset]);
            let (Insert::Open(_, place) | Insert::Close(_, place) | Insert::Gap(place)) = insert else {
                made.push(match &insert {
                    Insert::Ahead(text) => text,
                    Insert::Behind(text) => text,
                    _ => &step,
                });
                continue;
            };
            let ((.., host), choices) = sites[place];
            let (each, all) = match host {
                Host::Gap | Host::Statement => ("{@}".to_owned(), "{@}"),
                Host::Condition => (switches.truth.to_owned(), "(@)"),
                Host::Unused => (switches.unused[0].to_owned(), switches.unused[1]),
                Host::Value(name, kind) => (switches.typed.replace('$', name).replace('#', kind), "(@)"),
            };
            let [each, all] = [&each, all].map(|pattern| pattern.split_once('@').unwrap_or_default());
            let words = if matches!(host, Host::Gap | Host::Statement) {
                ["if (", ") ", " else ", "{", "}"]
            } else {
                ["", " ? ", " : ", "(", ")"]
            };
            if !matches!(insert, Insert::Close(..)) {
                opened.insert(place, made.lines);
                let line = if *host == Host::Gap { "\n" } else { "" };
                made.push(&format!("{line}{}{}{reach}({place}) == 0{}{}", all.0, words[0], words[1], each.0));
            }
            if !matches!(insert, Insert::Open(..)) {
                made.push(&format!("{}{}", each.1, words[2]));
                made.choose(1, choices, (each, &words), (switches.choice, &counted));
                made.push(all.1);
                made.owners.push((opened[&place]..made.lines + 1, choices.iter().map(|(edit, _)| *edit).collect()));
            }
        }
        made.push(&tree.text[at..]);
        made
    }

    /// What counts the steps of loops and calls, and lets each variant compile whatever the others do.
    fn framework<'s>(source: &Document, switches: &'s Switches) -> Vec<(usize, Insert<'s>)> {
        let tree = &source.tree;
        let mut inserts = Vec::from_iter(loop_bodies(tree).map(|at| (at, Insert::Step)));
        let top = |function: Part<'_>| {
            function.ancestors().filter(|outer| outer.parent().is_some()).last().unwrap_or(function).span().start
        };
        let starts = BTreeSet::from_iter(source.functions().map(top));
        inserts.extend(
            starts
                .into_iter()
                .map(|at| (at, Insert::Ahead(switches.declarations.to_owned())))
                .filter(|(at, _)| !tree.text[*at..].starts_with('#')),
        );
        for (function, body) in
            source.functions().filter_map(|function| Some((function, function.child(Slot::Body)?.span())))
        {
            if let Some([start, end]) = (switches.enclosure)(&tree.code[function.span().start..body.start])
                .filter(|_| tree.code[body.clone()].starts_with('{'))
            {
                inserts
                    .extend([(body.start + 1, Insert::Ahead(start.to_owned())), (body.end - 1, Insert::Behind(end))]);
            }
        }
        for declaration in
            source.statements().filter(|part| part.role() == Role::Declaration && !part.code().starts_with("final"))
        {
            let kind = declaration.child(Slot::Type).map_or("", Part::code);
            for unset in declaration
                .children()
                .filter(|child| child.slot() == Slot::Declared && child.child(Slot::Value).is_none())
            {
                let value = (switches.first_value)(if unset.code().contains('[') { "" } else { kind });
                inserts.extend(value.map(|value| (unset.span().end, Insert::Ahead(format!(" = {value}")))));
            }
        }
        inserts
    }

    /// A balanced tree of tests, with each choice on lines of its own, so that an error names it.
    fn choose(
        &mut self,
        first: usize,
        choices: &[(usize, &str)],
        form: ((&str, &str), &[&str; 5]),
        with: (&str, &dyn Fn(&str) -> String),
    ) {
        let (((before, after), [test, then, otherwise, open, close]), (choice, counted)) = (form, with);
        if let [(edit, text)] = choices {
            self.push("\n");
            let start = self.lines;
            self.push(&format!("{before}{}\n{after}\n", counted(text)));
            return self.owners.push((start..self.lines, vec![*edit]));
        }
        let (low, high) = choices.split_at(choices.len() / 2);
        self.push(&format!("{open}{test}{choice} < {}{then}", first + low.len()));
        self.choose(first, low, form, with);
        self.push(otherwise);
        self.choose(first + low.len(), high, form, with);
        self.push(close);
    }
}
