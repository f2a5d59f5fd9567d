//! Whether a program uses what a check forbids or requires: first by its source, and then by what its runs did.

use std::collections::BTreeSet;

use super::code::Code;
use super::graph::{Graph, Link, Way};
use super::names::{FunctionId, Names};
use super::outline::{Certainty, Context, Function, FunctionKind, Opening, Outline, TOP};
use super::probes::{self, Event, UNCLEAR, Watch};
use super::reader::Reader;
use super::source::Source;
use super::suspects::{Proof, Search, Suspect, Use, parts_of};
use super::walk;
use crate::model::{Construct, Error, Result};

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    /// In the order of the sources and their lines.
    Used(Vec<Use>),
    /// It may be used there, and the runs cannot tell.
    Unclear(Use),
    /// The source can reach it there, but no run did.
    NeverRun(Use),
    Unused,
}

/// What the probes saw on the cases.
#[derive(Default)]
pub struct Trace {
    pub events: BTreeSet<Event>,
    pub coverage: Coverage,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Coverage {
    /// More cases are to come.
    #[default]
    Pending,
    Whole,
    /// Some case could not be followed to its end.
    Broken,
}

/// A program, and the places in it that bear on a check.
pub struct Inquiry<'a> {
    names: Names<'a>,
    graph: Graph,
    /// The number of each source's first probe.
    first_probes: Vec<usize>,
    /// Where a function without a probe is named, with that name.
    unprobed: Vec<((usize, Context), &'a str)>,
    forbidden: Vec<Rule<'a>>,
    required: Vec<Rule<'a>>,
}

struct Rule<'a> {
    /// What gives the construct away in a value's name or in a text.
    words: Vec<&'a str>,
    /// The word is the construct itself, and not just a sign of it.
    is_name: bool,
    suspects: Vec<Suspect>,
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Shown,
    Unclear,
    None,
}

impl<'a> Inquiry<'a> {
    /// `called` tells whether the cases' calls call a function of that name.
    pub fn new(
        reader: &'static Reader,
        code: &'a [Code],
        called: &dyn Fn(&str) -> bool,
        (forbid, require): (&'a [Construct], &'a [Construct]),
    ) -> Result<Self> {
        let outline = |code: &'a Code| {
            let read = |text| walk::outline(code, &Source::parse(Some(reader.grammar), text), reader.visit);
            // A teacher's file that is so large is a library or a framework.
            let outline = read(&code.text).or_else(|| read("").filter(|_| !code.is_own()));
            outline.ok_or_else(|| Error::new(format!("{} is too large to be parsed", code.path.display())))
        };
        let names = Names::new(reader, code, code.iter().map(outline).collect::<Result<_>>()?);
        let mentions = names
            .outlines
            .iter()
            .enumerate()
            .flat_map(|(source, outline)| outline.mentions.iter().map(move |mention| (source, mention)));
        let links: Vec<_> = mentions
            .map(|(source, mention)| Link { source, mention, meaning: names.meaning(source, mention) })
            .collect();
        let graph = Graph::new(&names, &links);
        let search =
            Search { names: &names, links: &links, graph: &graph, is_reached: graph.surely_reached(&names, called) };
        let rule = |construct: &'a Construct| {
            let words = match construct {
                Construct::Name(name) => Vec::from_iter(parts_of(name).pop()),
                Construct::Loop => reader.loop_words.to_vec(),
                Construct::Recursion => reader.function_words.to_vec(),
                Construct::Goto | Construct::Global => Vec::new(),
            };
            Rule { words, is_name: matches!(construct, Construct::Name(_)), suspects: search.suspects(construct) }
        };
        let (forbidden, mut required): (Vec<_>, Vec<_>) =
            (forbid.iter().map(rule).collect(), require.iter().map(rule).collect());
        required.iter_mut().for_each(|rule| rule.suspects.retain(|suspect| !suspect.only_declares));

        let functions = names.outlines.iter().flat_map(|outline| &outline.functions);
        let blind: BTreeSet<_> =
            functions.filter(|function| function.probe.is_none()).map(|function| function.name).collect();
        let naming =
            links.iter().filter_map(|link| Some(((link.source, link.mention.site.context), link.meaning.namesakes?)));
        let unprobed = naming.filter(|(_, name)| blind.contains(name)).collect();
        let first_probes = names
            .outlines
            .iter()
            .scan(0, |next, outline| Some(std::mem::replace(next, *next + outline.probes.len())))
            .collect();
        Ok(Self { names, graph, first_probes, unprobed, forbidden, required })
    }

    /// What is known of each forbidden construct, and of each required one.
    pub fn findings(&self, trace: &Trace) -> (Vec<Finding>, Vec<Finding>) {
        let has_run = self.functions_run(trace);
        let weigh = |rule: &Rule<'_>, is_required: bool| {
            let evidence: Vec<_> =
                rule.suspects.iter().map(|suspect| self.evidence(suspect, rule, trace, &has_run)).collect();
            let those = |counts: &dyn Fn(&Suspect, Evidence) -> bool| {
                let chosen =
                    rule.suspects.iter().zip(&evidence).filter(|(suspect, evidence)| counts(suspect, **evidence));
                let mut uses: Vec<_> = chosen.map(|(suspect, _)| suspect.found.clone()).collect();
                uses.sort();
                uses.dedup_by_key(|found| (found.source, found.line));
                uses
            };
            // The source cannot show that a required thing is more than dead code. It counts where no run can tell.
            let trusts_source = !is_required || trace.coverage == Coverage::Broken;
            let used = those(&|suspect, evidence| evidence == Evidence::Shown || (suspect.is_sure && trusts_source));
            let unclear = those(&|_, evidence| evidence == Evidence::Unclear || trace.coverage != Coverage::Whole);
            match (unclear.into_iter().next(), those(&|suspect, _| suspect.is_sure).into_iter().next()) {
                _ if !used.is_empty() => Finding::Used(used),
                (Some(found), _) => Finding::Unclear(found),
                (None, Some(found)) => Finding::NeverRun(found),
                (None, None) => Finding::Unused,
            }
        };
        let of = |rules: &[Rule<'_>], is_required| rules.iter().map(|rule| weigh(rule, is_required)).collect();
        (of(&self.forbidden, false), of(&self.required, true))
    }

    /// The text of each of the student's sources with the probes that the check needs, by the source's index.
    pub fn probed(&self) -> Vec<(usize, String)> {
        let rules = || self.forbidden.iter().chain(&self.required);
        let words: BTreeSet<&str> = rules().flat_map(|rule| &rule.words).copied().collect();
        let (mut wanted, mut cyclic, mut namesakes) = (BTreeSet::new(), Vec::new(), Vec::new());
        let mut is_blind = false;
        for Suspect { place: (source, context), proof, .. } in rules().flat_map(|rule| &rule.suspects) {
            let (witness, probe) = match *proof {
                Proof::Runs => (context.witness, None),
                Proof::Outside(probe) | Proof::Opening(Opening { probe, .. }) => (context.witness, probe),
                Proof::Reentry(probe) => {
                    cyclic.push(self.first_probes[*source] + probe);
                    (None, None)
                }
            };
            wanted.extend(witness.into_iter().chain(probe).map(|probe| (*source, probe)));
            is_blind |=
                context.function != TOP && self.names.function(FunctionId(*source, context.function)).probe.is_none();
        }
        wanted.extend(
            self.unprobed
                .iter()
                .filter(|_| is_blind)
                .filter_map(|((source, context), _)| Some((*source, context.witness?))),
        );
        let own = || self.names.outlines.iter().enumerate().filter(|(source, _)| self.names.code[*source].is_own());
        for (source, outline) in own() {
            for (probe, name) in outline.functions.iter().filter_map(|function| Some((function.probe?, function.name)))
            {
                wanted.insert((source, probe));
                namesakes.extend(words.contains(name).then_some(self.first_probes[source] + probe));
            }
            // Some probe has to run, or a program that does nothing could not be told from probes that do not work.
            wanted.extend(outline.first_probe.map(|probe| (source, probe)));
        }
        let count = self.names.outlines.iter().map(|outline| outline.probes.len()).sum();
        let probed = |(source, outline): (usize, &Outline<'_>)| {
            let watch = Watch { source, probes: count, words: &words, namesakes: &namesakes, cyclic: &cyclic };
            let mut chosen = wanted.range((source, 0)..(source + 1, 0)).peekable();
            chosen.peek()?;
            let chosen = chosen.map(|&(_, probe)| (self.first_probes[source] + probe, &outline.probes[probe]));
            let tracer = (outline.tracer_at, (self.names.reader.tracer)(&watch));
            Some((source, probes::insert(&self.names.code[source].text, source, tracer, chosen)))
        };
        own().filter_map(probed).collect()
    }

    fn has_seen(&self, trace: &Trace, source: usize, probe: usize, event: impl Fn(usize) -> Event) -> bool {
        trace.events.contains(&event(self.first_probes[source] + probe))
    }

    fn is_witnessed(&self, trace: &Trace, (source, context): (usize, Context)) -> bool {
        !self.names.code[source].is_own()
            || context.witness.is_none_or(|probe| self.has_seen(trace, source, probe, Event::Ran))
    }

    /// By node of the graph. A function without a probe is taken to have run if code that names it did.
    fn functions_run(&self, trace: &Trace) -> Vec<bool> {
        let (mut probed, mut entered) = (Vec::new(), Vec::new());
        for (source, outline) in self.names.outlines.iter().enumerate() {
            for (index, function) in outline.functions.iter().enumerate() {
                let is_given = index == TOP || !(self.names.code[source].is_own() || function.is_macro());
                let has_run = function.probe.is_some_and(|probe| self.has_seen(trace, source, probe, Event::Ran));
                probed.push(index == TOP || function.probe.is_some());
                entered.push(is_given || has_run);
            }
        }
        let is_live = |(source, context): (usize, Context)| {
            entered[self.graph.node(FunctionId(source, context.function))]
                && self.is_witnessed(trace, (source, context))
        };
        let named: BTreeSet<_> =
            self.unprobed.iter().filter(|(place, _)| is_live(*place)).map(|(_, name)| *name).collect();
        let functions = self.names.outlines.iter().flat_map(|outline| &outline.functions).enumerate();
        // A lambda of Java's has its statement for a witness.
        let is_start = |(node, function): &(usize, &Function<'_>)| {
            !probed[*node] && (named.contains(function.name) || function.kind == FunctionKind::Indirect)
        };
        let starts = functions.filter(is_start).map(|(node, _)| node).collect();
        let reached = self.graph.reached(starts, Way::Named, |node| probed.get(node) != Some(&true));
        entered.iter().zip(reached).map(|(entered, reached)| *entered || reached).collect()
    }

    fn evidence(&self, suspect: &Suspect, rule: &Rule<'_>, trace: &Trace, has_run: &[bool]) -> Evidence {
        let (source, context) = suspect.place;
        let has_run =
            has_run[self.graph.node(FunctionId(source, context.function))] && self.is_witnessed(trace, suspect.place);
        let saw = |probe: usize, event: fn(usize, String) -> Event, word: &str| {
            self.has_seen(trace, source, probe, |probe| event(probe, word.to_owned()))
        };
        let saw_any = |probe, event| rule.words.iter().any(|word| saw(probe, event, word));
        let (is_shown, is_unclear) = match suspect.proof {
            Proof::Runs => (has_run && (context.certainty == Certainty::Sure || context.witness.is_some()), has_run),
            Proof::Outside(Some(probe)) => (saw_any(probe, Event::Outside), false),
            Proof::Reentry(probe) => (self.has_seen(trace, source, probe, Event::Reentered), false),
            Proof::Opening(Opening { probe: Some(probe), .. }) => {
                // A word in a text may have come from the case, or be the name of the student's own function.
                let is_written = |word: &&str| {
                    saw(probe, Event::Text, word)
                        && self.names.code[source].text.contains(word)
                        && !self.names.is_own_name(word)
                };
                let is_unclear = saw_any(probe, Event::Text)
                    || saw(probe, Event::Text, UNCLEAR)
                    || saw(probe, Event::Outside, UNCLEAR);
                (saw_any(probe, Event::Outside) || (rule.is_name && rule.words.iter().any(is_written)), is_unclear)
            }
            Proof::Outside(None) | Proof::Opening(_) => (false, has_run),
        };
        match (is_shown, is_unclear) {
            (true, _) => Evidence::Shown,
            (_, true) => Evidence::Unclear,
            _ => Evidence::None,
        }
    }
}
