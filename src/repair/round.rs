//! One step of the search: which of a build's edits bring a program closer.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::budget::Allowance;
use super::edit::Edit;
use super::patch::Patch;
use super::switchboard::Switchboard;
use super::trials::{Bench, Mark, Trials};
use crate::model::Result;

/// So many failing tests are run first, of which each edit gets those that reach it.
const MOST_PROBES: usize = 6;
const PROBES_EACH: usize = 3;
/// So many of the edits that come closer are run on a few more tests, and so many on all.
const HEATS: [usize; 2] = [500, 70];

/// Some variants together, and how they fare.
#[derive(Clone)]
pub struct Node {
    pub set: Vec<usize>,
    /// From 0, where every guide passes, to 1.
    pub loss: f32,
    pub behaviour: u64,
    pub failures: Vec<usize>,
}

/// One build of one start's edits.
pub struct Round<'r> {
    pub base: &'r Patch,
    pub board: &'r Switchboard,
    pub bench: Bench<'r>,
}

impl Round<'_> {
    pub fn code(&self, set: &[usize]) -> String {
        Vec::from_iter(set.iter().map(|&index| self.board.variants[index].code.as_str())).join(self.board.between)
    }

    pub fn edits(&self, set: &[usize]) -> Vec<&Edit> {
        set.iter().map(|&index| &self.board.variants[index].edit).collect()
    }

    pub fn size(&self, set: &[usize]) -> usize {
        self.edits(set).iter().map(|edit| edit.size).sum()
    }

    fn node(trials: &Trials<'_>, set: Vec<usize>, marks: &[(usize, Mark)], parent: &BTreeMap<usize, Mark>) -> Node {
        let weight = |test: usize| if trials.tests[test].sample.is_some() { 0.5 } else { 1.0 };
        let lack = |(test, mark): &(usize, Mark)| {
            let is_broken = !mark.passes && parent.get(test).is_some_and(|before| before.passes);
            weight(*test) * (1.0 - mark.worth + if is_broken { 0.3 } else { 0.0 })
        };
        let loss =
            marks.iter().map(lack).sum::<f32>() / marks.iter().map(|(test, _)| weight(*test)).sum::<f32>().max(1.0);
        let behaviour = marks
            .iter()
            .fold(0_u64, |sum, (test, mark)| sum.wrapping_add(mark.outcome.wrapping_mul(2 * *test as u64 + 1)));
        Node {
            set,
            loss,
            behaviour,
            failures: marks.iter().filter(|(_, mark)| !mark.passes).map(|(test, _)| *test).collect(),
        }
    }

    /// The node with each further variant that brings it closer, and with some that only change it. The best come first.
    pub fn expand(
        &mut self,
        trials: &mut Trials<'_>,
        guides: &[usize],
        node: &Node,
        among: &[usize],
        allowance: Allowance,
    ) -> Result<Vec<Node>> {
        let (guides, variants) = (guides.to_vec(), &self.board.variants);
        let code = [self.code(&node.set)];
        let runs = trials.runs(&mut self.bench, &code, &guides, Some(0))?;
        let before = BTreeMap::from_iter(guides.iter().copied().zip(runs.iter().map(|(mark, _)| *mark)));
        // Tests that reach other places come first, since they may fail for other reasons.
        let mut failing = Vec::from_iter(
            guides.iter().zip(&runs).filter(|(_, (mark, _))| !mark.passes).map(|(test, (_, run))| (*test, &run.places)),
        );
        let mut paths = HashSet::new();
        failing.sort_by_cached_key(|(test, places)| (!paths.insert(*places), trials.tests[*test].sample.is_some()));
        let mut probes = Vec::new();
        for (test, places) in failing {
            if probes.len() < MOST_PROBES && trials.counts(test) {
                probes.push((test, BTreeSet::from_iter(places.iter().copied())));
            }
        }
        let each = if self.bench.has_driver() { PROBES_EACH } else { 1 };
        let with = |index: usize| [&node.set[..], &[index]].concat();
        let gain =
            |marks: &[(usize, Mark)]| marks.iter().map(|(test, mark)| mark.worth - before[test].worth).sum::<f32>();
        let (mut closer, mut sideways) = (Vec::new(), Vec::new());
        let fitting = Vec::from_iter(
            among
                .iter()
                .copied()
                .filter(|&index| node.set.iter().all(|&own| variants[own].goes_with(&variants[index]))),
        );
        for some in fitting.chunks((150_000 / trials.price(&self.bench)).max(1) as usize) {
            let mut groups: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
            for &index in some.iter().filter(|_| !trials.budget.is_over(allowance)) {
                let reaches = |places: &BTreeSet<u32>| {
                    !self.bench.has_driver() || variants[index].places.iter().any(|place| places.contains(place))
                };
                groups
                    .entry(
                        probes.iter().filter(|(_, places)| reaches(places)).map(|(test, _)| *test).take(each).collect(),
                    )
                    .or_default()
                    .push(index);
            }
            for (tests, members) in groups.into_iter().filter(|(tests, _)| !tests.is_empty()) {
                let codes = Vec::from_iter(members.iter().map(|&index| self.code(&with(index))));
                for (index, marks) in members.into_iter().zip(trials.marks(&mut self.bench, &codes, &tests)?) {
                    let marks = Vec::from_iter(tests.iter().copied().zip(marks));
                    let passes_one = marks.iter().any(|(_, mark)| mark.passes);
                    if passes_one || gain(&marks) > 0.005 {
                        closer.push((index, marks));
                    } else if marks.iter().any(|(test, mark)| mark.outcome != before[test].outcome)
                        && gain(&marks) > -0.2
                    {
                        sideways.push((index, marks));
                    }
                }
            }
        }
        sideways.sort_by_key(|(index, _)| variants[*index].edit.doubt);
        // A few tests that passed, and then all the rest.
        let is_stored = |test: &usize| trials.tests[*test].sample.is_none();
        let (passing, others): (Vec<usize>, Vec<usize>) = guides.iter().partition(|test| before[test].passes);
        let few = Vec::from_iter(
            passing
                .iter()
                .take(3)
                .chain(others.iter().rev().filter(|test| is_stored(test)).take(2))
                .chain(others.last())
                .copied(),
        );
        let thrift = (trials.price(&self.bench) / 400).max(1) as usize;
        for (heat, (most, tests)) in HEATS.into_iter().zip([few, guides.clone()]).enumerate() {
            let standing = |(index, marks): &(usize, Vec<(usize, Mark)>)| {
                let (edit, is_flawless) = (&variants[*index].edit, marks.iter().all(|(_, mark)| mark.passes));
                let gained = (gain(marks) / marks.len() as f32 * 100.0) as i32
                    - edit.size.min(20) as i32
                    - edit.doubt as i32 / 8;
                (!is_flawless, if is_flawless { 0 } else { -gained }, edit.rank())
            };
            closer.sort_by_cached_key(standing);
            let flawless = closer.iter().take_while(|(_, marks)| marks.iter().all(|(_, mark)| mark.passes)).count();
            closer.truncate((most / thrift).max(4) + flawless.min(most / thrift.min(8)));
            if heat == 1 && node.set.is_empty() {
                closer.extend(sideways.drain(..).take(most / 3 / thrift));
            }
            let tests = Vec::from_iter(BTreeSet::from_iter(tests));
            let codes = Vec::from_iter(closer.iter().map(|(index, _)| self.code(&with(*index))));
            for ((_, known), marks) in closer.iter_mut().zip(trials.marks(&mut self.bench, &codes, &tests)?) {
                known.retain(|(test, _)| !tests.contains(test));
                known.extend(tests.iter().copied().zip(marks));
            }
        }
        let mut nodes =
            Vec::from_iter(closer.into_iter().map(|(index, marks)| Self::node(trials, with(index), &marks, &before)));
        nodes.sort_by(|one, other| self.promise(one).total_cmp(&self.promise(other)));
        Ok(nodes)
    }

    /// Lower is better. A large or an unlikely edit may come closer by chance.
    pub fn promise(&self, node: &Node) -> f32 {
        let edits = self.edits(&node.set);
        node.loss + edits.iter().map(|edit| 0.002 * edit.size.min(30) as f32 + 0.001 * edit.doubt as f32).sum::<f32>()
    }
}
