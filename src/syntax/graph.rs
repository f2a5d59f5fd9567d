//! Which of a program's functions lead to which. All of it takes time in proportion to the program's size.

use std::collections::HashMap;

use super::code::Origin;
use super::names::{FunctionId, Meaning, Names};
use super::outline::{Certainty, FunctionKind, Mention, TOP};
use super::reader::Linking;

/// A mention, with its source and what it stands for.
pub struct Link<'a, 'n> {
    pub source: usize,
    pub mention: &'n Mention<'a>,
    pub meaning: Meaning<'a>,
}

/// How a call is made, from the most evident way to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Sure,
    /// By a name that may be another function's.
    Named,
    /// Through a variable, an operator or a library.
    Indirect,
}

/// Its nodes are the functions, then one for all that is called indirectly, then one for each name of a function.
/// Through these, many callers and many callees need no edge for each pair.
pub struct Graph {
    /// The node of each source's first function.
    firsts: Vec<usize>,
    edges: Vec<Vec<(usize, Way)>>,
}

impl Graph {
    pub fn new(names: &Names<'_>, links: &[Link<'_, '_>]) -> Self {
        let (mut firsts, mut indirect) = (Vec::new(), 0);
        for outline in &names.outlines {
            firsts.push(indirect);
            indirect += outline.functions.len();
        }
        let mut graph = Self { firsts, edges: vec![Vec::new(); indirect + 1] };
        let has_opening = links.iter().any(|link| link.mention.opening.is_some() && link.meaning.outside.is_some());
        let mut groups = HashMap::new();
        for (node, function) in names.outlines.iter().flat_map(|outline| &outline.functions).enumerate() {
            let group = *groups.entry(function.name).or_insert(graph.edges.len());
            graph.edges.resize(graph.edges.len().max(group + 1), Vec::new());
            graph.edges[group].extend((!function.name.is_empty()).then_some((node, Way::Named)));
            if matches!(function.kind, FunctionKind::Indirect | FunctionKind::Implicit) || has_opening {
                graph.edges[indirect].push((node, Way::Indirect));
            }
            if function.makes_calls || function.kind == FunctionKind::Implicit {
                graph.edges[node].push((indirect, Way::Indirect));
            }
        }
        for Link { source, mention, meaning } in links {
            let from = graph.node(mention.site.function(*source));
            let way = if mention.site.context.certainty == Certainty::Sure { Way::Sure } else { Way::Named };
            for callee in meaning.callee.into_iter().chain(meaning.module.map(|module| FunctionId(module, TOP))) {
                let to = graph.node(callee);
                graph.edges[from].push((to, way));
            }
            let is_only = meaning.callee.is_some_and(|callee| names.function(callee).kind != FunctionKind::Method);
            if let Some(&group) = meaning.namesakes.and_then(|name| groups.get(name)).filter(|_| !is_only) {
                graph.edges[from].push((group, Way::Named));
                graph.edges[indirect].extend((!mention.is_call()).then_some((group, Way::Indirect)));
            }
        }
        graph
    }

    pub fn node(&self, FunctionId(source, index): FunctionId) -> usize {
        self.firsts[source] + index
    }

    /// By node, whether it can be come to from `starts`. The search goes on only through nodes that `enters` accepts.
    pub fn reached(&self, starts: Vec<usize>, most: Way, enters: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut reached, mut waiting) = (vec![false; self.edges.len()], starts);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                waiting
                    .extend(self.edges[node].iter().filter(|(to, way)| *way <= most && enters(*to)).map(|(to, _)| to));
            }
        }
        reached
    }

    /// The functions that surely run, or that the teacher's code or `called`, the names in the cases' calls, lead to.
    pub fn surely_reached(&self, names: &Names<'_>, called: &dyn Fn(&str) -> bool) -> Vec<bool> {
        let mut starts = Vec::new();
        for (source, outline) in names.outlines.iter().enumerate() {
            for (index, function) in outline.functions.iter().enumerate() {
                let is_only =
                    || outline.bindings.get(&(TOP, function.name)).is_some_and(|own| own.functions == [index]);
                let is_start = match (names.code[source].origin, names.reader.linking) {
                    (Origin::Teachers, _) => !function.is_macro(),
                    (Origin::Started, Linking::ByName) => index == TOP || function.name == "main",
                    (_, Linking::ByName) | (Origin::Started, _) => index == TOP,
                    (Origin::Loaded, _) => index == TOP || (called(function.name) && is_only()),
                    (Origin::Own, _) => false,
                };
                starts.extend(is_start.then(|| self.node(FunctionId(source, index))));
            }
        }
        self.reached(starts, Way::Sure, |_| true)
    }

    /// By node, the number of the cycle that it lies on, if it does. This is Kosaraju's algorithm.
    pub fn cycles(&self, most: Way) -> Vec<Option<usize>> {
        let count = self.edges.len();
        let (mut is_seen, mut order, mut callers) = (vec![false; count], Vec::new(), vec![Vec::new(); count]);
        let mut waiting: Vec<_> = (0..count).map(|node| (node, false)).collect();
        while let Some((node, is_done)) = waiting.pop() {
            if is_done {
                order.push(node);
            } else if !std::mem::replace(&mut is_seen[node], true) {
                waiting.push((node, true));
                for &(to, _) in self.edges[node].iter().filter(|(_, way)| *way <= most) {
                    callers[to].push(node);
                    waiting.push((to, false));
                }
            }
        }
        let mut components = vec![None; count];
        for &root in order.iter().rev() {
            let mut waiting = vec![root];
            while let Some(node) = waiting.pop() {
                if components[node].is_none() {
                    components[node] = Some(root);
                    waiting.extend(&callers[node]);
                }
            }
        }
        let is_cyclic = |node: usize| callers[node].iter().any(|&caller| components[caller] == components[node]);
        (0..count).map(|node| components[node].filter(|_| is_cyclic(node))).collect()
    }
}
