//! The places where a program may use a construct, each with what would prove it.

use std::collections::HashSet;

use super::graph::{Graph, Link, Way};
use super::names::{FunctionId, Names, Outside};
use super::outline::{Certainty, Context, Name, Opening, Outline, Role, Site, TOP, Variable};
use super::reader::Linking;
use crate::model::Construct;

/// One use, by the index of its source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub source: usize,
    pub line: usize,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Loops,
    Jumps,
    /// It has this global variable.
    Shares(String),
    Imports,
    Calls,
    /// It names the construct without calling it.
    Names,
    /// This call leads back to the function that it stands in.
    CallsBack(String),
    /// This function, if it has a name, calls itself.
    Recurses(String),
    /// It reaches the construct through this, such as `eval`.
    Hides(String),
}

pub struct Suspect {
    pub found: Use,
    /// The source of the code that has to run, and its place there.
    pub place: (usize, Context),
    pub proof: Proof,
    /// The source alone shows that the program can reach it, and that it is such a use.
    pub is_sure: bool,
    /// It brings or declares something, which is a use to forbid, but not yet one to require.
    pub only_declares: bool,
}

/// Probes go by their index in the suspect's source.
#[derive(Clone, Copy)]
pub enum Proof {
    /// It is a use if it runs.
    Runs,
    /// It is one if this probe sees something from outside. Without a probe, nothing can tell.
    Outside(Option<usize>),
    /// It is one if the function of this probe is entered twice over.
    Reentry(usize),
    Opening(Opening),
}

pub struct Search<'a, 'n> {
    pub names: &'n Names<'a>,
    pub links: &'n [Link<'a, 'n>],
    pub graph: &'n Graph,
    /// By node of the graph.
    pub is_reached: Vec<bool>,
}

/// The parts of a name as a rubric writes it.
pub fn parts_of(name: &str) -> Name<'_> {
    name.split(['.', ':', '/', '<', '>', '(', ')']).filter(|part| !part.is_empty()).collect()
}

impl<'a, 'n> Search<'a, 'n> {
    pub fn suspects(&self, construct: &Construct) -> Vec<Suspect> {
        let sites = |deed: Deed, of: for<'o> fn(&'o Outline<'a>) -> &'o [Site]| {
            let own = self.names.outlines.iter().enumerate().filter(|(source, _)| self.names.code[*source].is_own());
            let sites = own.flat_map(|(source, outline)| of(outline).iter().map(move |site| (source, site)));
            sites.map(|(source, site)| self.suspect(source, *site, deed.clone(), Proof::Runs)).collect::<Vec<_>>()
        };
        let mut suspects = match construct {
            Construct::Loop => sites(Deed::Loops, |outline| &outline.loops),
            Construct::Goto => sites(Deed::Jumps, |outline| &outline.gotos),
            Construct::Global => self.globals(),
            Construct::Recursion => self.recursion(),
            Construct::Name(name) => self.uses_of(name),
        };
        let hides = |opening: &Opening| match construct {
            Construct::Name(_) => true,
            Construct::Loop | Construct::Recursion => opening.runs_code,
            Construct::Goto | Construct::Global => false,
        };
        for (link, opening) in self.openings().filter(|(_, opening)| hides(opening)) {
            let deed = Deed::Hides(link.mention.last().to_owned());
            suspects.push(self.suspect(link.source, link.mention.site, deed, Proof::Opening(opening)));
        }
        // A macro that nothing names, such as one of a contest template, is no part of the program.
        let named: HashSet<_> = self.links.iter().filter_map(|link| link.meaning.namesakes).collect();
        suspects.retain(|Suspect { place: (source, context), .. }| {
            let function = self.names.function(FunctionId(*source, context.function));
            !function.is_macro() || named.contains(function.name)
        });
        suspects
    }

    fn suspect(&self, source: usize, site: Site, deed: Deed, proof: Proof) -> Suspect {
        let is_reached = self.is_reached[self.graph.node(site.function(source))];
        Suspect {
            found: Use { source, line: site.line, deed },
            place: (source, site.context),
            is_sure: is_reached && site.context.certainty == Certainty::Sure && matches!(proof, Proof::Runs),
            proof,
            only_declares: false,
        }
    }

    fn own_links(&self) -> impl Iterator<Item = &'n Link<'a, 'n>> {
        self.links.iter().filter(|link| self.names.code[link.source].is_own())
    }

    /// The student's own `eval` is none.
    fn openings(&self) -> impl Iterator<Item = (&'n Link<'a, 'n>, Opening)> {
        let is_real = |link: &&Link<'_, '_>| {
            let is_sure = |outside: &Outside<'_>| outside.certainty == Certainty::Sure;
            link.meaning
                .outside
                .as_ref()
                .is_some_and(|outside| is_sure(outside) || !self.names.is_own_name(link.mention.last()))
        };
        self.own_links().filter(is_real).filter_map(|link| Some((link, link.mention.opening?)))
    }

    fn globals(&self) -> Vec<Suspect> {
        // A script has nowhere else to keep its own variables, so one is global only if a function reaches for it.
        let is_script = self.names.reader.linking == Linking::ByImport;
        let mut suspects = Vec::new();
        for link in self.own_links().filter(|link| !is_script || link.mention.site.context.function != TOP) {
            if let Some((home, Variable::Global(declared))) =
                link.meaning.variable.filter(|(home, _)| self.names.code[*home].is_own())
            {
                let deed = Deed::Shares(link.mention.last().to_owned());
                let suspect = self.suspect(link.source, link.mention.site, deed, Proof::Runs);
                suspects.push(Suspect { found: Use { source: home, line: declared.line, ..suspect.found }, ..suspect });
            }
        }
        for (source, outline) in self.names.outlines.iter().enumerate() {
            for (&(_, name), binding) in
                outline.bindings.iter().filter(|_| !is_script && self.names.code[source].is_own())
            {
                if let Some(Variable::Global(site)) = binding.variable {
                    let suspect = self.suspect(source, site, Deed::Shares(name.to_owned()), Proof::Runs);
                    suspects.push(Suspect { only_declares: true, ..suspect });
                }
            }
        }
        suspects
    }

    fn recursion(&self) -> Vec<Suspect> {
        let [sure, named, indirect] = [Way::Sure, Way::Named, Way::Indirect].map(|way| self.graph.cycles(way));
        let (mut suspects, mut relays, mut passed_on) = (Vec::new(), HashSet::new(), HashSet::new());
        for Link { source, mention, meaning } in self.own_links() {
            let (id, site) = (mention.site.function(*source), mention.site);
            let (function, cycle) = (self.names.function(id), sure[self.graph.node(id)]);
            let callee = meaning.callee.filter(|callee| cycle.is_some() && sure[self.graph.node(*callee)] == cycle);
            let deed = || {
                Deed::CallsBack(
                    mention.name.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join("."),
                )
            };
            match (callee, function.probe) {
                _ if function.is_macro() || id.1 == TOP => {}
                // Only a run tells the library's overload from the program's own.
                (Some(_), Some(probe)) => {
                    let suspect = self.suspect(*source, site, deed(), Proof::Runs);
                    let is_sure =
                        suspect.is_sure && (meaning.outside.is_none() || !self.names.reader.overloads_library);
                    suspects.push(Suspect { proof: Proof::Reentry(probe), is_sure, ..suspect });
                }
                (Some(_), None) => suspects.push(self.suspect(*source, site, deed(), Proof::Runs)),
                (None, None) if !function.name.is_empty() && mention.name.contains(&function.name) => {
                    suspects.push(self.suspect(*source, site, deed(), Proof::Outside(None)))
                }
                (None, _) => {}
            }
            if matches!(meaning.variable, Some((_, Variable::Parameter))) && mention.role != Role::Owner {
                if mention.is_call() { &mut relays } else { &mut passed_on }.insert((id, mention.last()));
            }
        }
        // A function that runs what it is given, as a decorator's wrapper does, is entered again without recursing.
        let relays: HashSet<_> = relays.difference(&passed_on).map(|(id, _)| *id).collect();
        let reported: HashSet<_> =
            suspects.iter().map(|suspect| FunctionId(suspect.place.0, suspect.place.1.function)).collect();
        for (source, outline) in
            self.names.outlines.iter().enumerate().filter(|(source, _)| self.names.code[*source].is_own())
        {
            for (index, function) in outline.functions.iter().enumerate() {
                let (id, node) = (FunctionId(source, index), self.graph.node(FunctionId(source, index)));
                let may_recurse = named[node].is_some() || (indirect[node].is_some() && !relays.contains(&id));
                if let Some(probe) = function.probe.filter(|_| may_recurse && !reported.contains(&id)) {
                    let context = Context {
                        function: index,
                        scope: function.scope,
                        witness: Some(probe),
                        certainty: Certainty::Possible,
                    };
                    let (site, deed) =
                        (Site { line: function.line, context }, Deed::Recurses(function.name.to_owned()));
                    suspects.push(self.suspect(source, site, deed, Proof::Reentry(probe)));
                }
            }
        }
        suspects
    }

    fn uses_of(&self, name: &str) -> Vec<Suspect> {
        let wanted = parts_of(name);
        let Some((last, owners)) = wanted.split_last() else { return Vec::new() };
        // After `m = math`, any `m.sqrt` may be `math.sqrt`.
        let is_handed_on = |link: &Link<'_, '_>| {
            let is_owner =
                |outside: &Outside<'_>| owners.last().is_some_and(|owner| outside.name.last() == Some(owner));
            matches!(link.mention.role, Role::Value | Role::Import)
                && link.meaning.outside.as_ref().is_some_and(is_owner)
        };
        let is_loose = self.names.reader.linking == Linking::ByImport
            && (self.own_links().any(is_handed_on) || self.openings().next().is_some());
        // Calls of C++ are told apart by the probes in the program's own functions of that name.
        let mut functions = self.names.outlines.iter().flat_map(|outline| &outline.functions);
        let is_blind = self.names.reader.overloads_library
            && functions.any(|function| function.name == *last && function.probe.is_none());
        let suspect = |&Link { source, mention, ref meaning }: &Link<'a, 'n>| {
            let outside = meaning.outside.as_ref()?;
            let certainty = match self.matches(source, outside, &wanted, mention.is_import()) {
                true => outside.certainty,
                false if is_loose && !outside.is_qualified && mention.last() == *last => Certainty::Possible,
                false => return None,
            };
            let deed = match mention.role {
                _ if mention.is_import() => Deed::Imports,
                Role::Call(_) => Deed::Calls,
                _ => Deed::Names,
            };
            let proof = if certainty == Certainty::Sure {
                Proof::Runs
            } else {
                Proof::Outside(mention.probe.filter(|_| !is_blind))
            };
            let suspect = self.suspect(source, mention.site, deed, proof);
            Some(Suspect { only_declares: mention.role == Role::NamedImport, ..suspect })
        };
        self.own_links().filter_map(suspect).collect()
    }

    fn matches(&self, source: usize, outside: &Outside<'_>, wanted: &[&str], is_import: bool) -> bool {
        let name = &outside.name[..];
        if name.ends_with(wanted) {
            return true;
        }
        if is_import {
            // A header such as `string.h` goes by its whole name, since `string` is another.
            return name.starts_with(wanted) && !matches!(name.last(), Some(&("h" | "hpp")));
        }
        let wildcards = self.names.outlines[source].wildcards.iter().map(Vec::as_slice);
        let is_within = |package: &[&str]| [package, name].concat().ends_with(wanted);
        // `Math.sqrt` uses `Math`, and `std::ranges::sort` is `std::sort`.
        let is_part = name.windows(wanted.len()).any(|part| part == wanted);
        let is_nested = wanted.len() == 2 && name.len() > 2 && [name[0], name[name.len() - 1]] == wanted;
        outside.is_qualified
            && ((outside.certainty == Certainty::Sure && (is_part || is_nested))
                || wildcards.chain([self.names.reader.implied]).any(is_within))
    }
}
