//! Writes a source with a switch at each site, and with code that counts its steps.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::document::Document;
use super::edit::{Splice, spliced};
use super::sites::{Host, Site};
use super::subject::Subject;
use crate::language::mending::Switches;
use crate::syntax::parts::{Part, Role, Slot, Tree};

/// One source with its switches.
#[derive(Default)]
pub struct Writer {
    pub text: String,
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

    pub fn blame(&self, line: usize) -> Option<&Vec<usize>> {
        let around = self.owners.iter().filter(|(lines, _)| lines.contains(&(line - line.min(1))));
        around.min_by_key(|(lines, _)| lines.len()).map(|(_, edits)| edits)
    }

    pub fn write(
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
