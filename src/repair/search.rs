//! The order of the search: single edits from the smallest up, then further edits to those that came closer.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::budget::{Allowance, Budget};
use super::document::Document;
use super::driver::Ending;
use super::edit::Edit;
use super::edits::{Clues, Misprint, Reach, propose};
use super::patch::{MOST_EDITS, Patch};
use super::proof::{self, Proof};
use super::round::{Node, Round};
use super::samples::NEEDED;
use super::sites::can_switch;
use super::subject::Subject;
use super::switchboard::Switchboard;
use super::trials::Trials;
use crate::model::Result;

/// So many small edits are tried before any is borrowed.
const MOST_SMALL: usize = 900;
const SMALL: usize = 2;
const LIKELY: u32 = 45;
/// So many edits that need a build of their own are tried.
const MOST_REBUILT: usize = 10;
const MOST_GUIDES: usize = 60;

/// A fix, and the generated inputs that it was checked on.
pub type Found = Option<(Patch, usize)>;

pub struct Search<'a> {
    pub subject: &'a Subject<'a>,
    pub trials: Trials<'a>,
    /// The tests that steer the search: some cases, some generated inputs, and each input that has refuted a fix.
    pub guides: Vec<usize>,
    /// Those that the program itself fails.
    pub suspects: Vec<usize>,
    /// Patches that came closer, each with its loss, to be edited further in a build of their own.
    starts: Vec<(f32, Patch)>,
    refuted: Vec<Patch>,
    /// What the starts that were taken did on the guides.
    behaviours: HashSet<u64>,
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a Subject<'a>, trials: Trials<'a>, guides: Vec<usize>, suspects: Vec<usize>) -> Self {
        Self {
            subject,
            trials,
            guides,
            suspects,
            starts: vec![(0.0, Patch::default())],
            refuted: Vec::new(),
            behaviours: HashSet::new(),
        }
    }

    pub fn run(&mut self) -> Result<Found> {
        while !self.trials.budget.is_over(Budget::ALL) {
            self.starts.sort_by(|one, other| other.0.total_cmp(&one.0));
            let Some((_, base)) = self.starts.pop() else { break };
            if let Some(found) = self.explore(&base)? {
                return proof::reduced(self.subject, &mut self.trials, found, &self.suspects).map(Some);
            }
        }
        Ok(None)
    }

    fn explore(&mut self, base: &Patch) -> Result<Found> {
        let (subject, budget, is_first) = (self.subject, self.trials.budget, base.count() == 0);
        let texts = subject.texts().into_iter().enumerate().map(|(file, text)| base.apply(file, text));
        let Some(sources) =
            texts.map(|text| Document::of(&subject.staging.language, &text)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let misprints = self.misprints(base)?;
        let donors = self.trials.workshop.donors_for(subject);
        let clues = Clues { donors: &donors, misprints: &misprints, vocabulary: &self.trials.workshop.vocabulary };
        let most = (600_000 / subject.mending.costs.edit.max(1)).min(4500) as usize / if is_first { 1 } else { 2 };
        let (mut tried, mut spare) = (HashSet::new(), None);
        for reach in [Reach::Small, Reach::All].into_iter().skip(usize::from(!is_first)) {
            let mut edits = Vec::from_iter(
                sources.iter().enumerate().flat_map(|(file, source)| propose(source, file, clues, reach)),
            );
            budget.charge(10 * edits.len() as u64);
            edits.retain(|edit| reach == Reach::All || (edit.size <= SMALL && edit.doubt <= LIKELY));
            edits.sort_by_key(|edit| (edit.doubt, edit.rank()));
            let (mut switched, mut rebuilt): (Vec<_>, Vec<_>) =
                edits.iter().cloned().partition(|edit| can_switch(&sources[edit.file], edit));
            switched.truncate(if reach == Reach::Small { MOST_SMALL } else { most });
            let Some(board) = Switchboard::build(subject, &sources, switched, budget, &mut self.trials.worker.runner)?
            else {
                return if spare.is_some() {
                    Ok(spare)
                } else {
                    self.one_by_one(base, edits, budget.share(if is_first { 60 } else { 40 }))
                };
            };
            let mut round = Round { base, board: &board, bench: self.trials.bench(&board.build.runnable) };
            if is_first && reach == Reach::Small {
                self.calibrate(&mut round)?;
            }
            let mut among = Vec::from_iter(0..board.variants.len());
            // Those of the first round are tried again only where they may be a start for more.
            let root = Node { set: Vec::new(), loss: 1.0, behaviour: 0, failures: Vec::new() };
            among.retain(|&index| !tried.contains(&board.variants[index].edit.splices));
            let nodes = round.expand(&mut self.trials, &self.guides, &root, &among, budget.share(45))?;
            if let Some(found) = self.first_proved(&mut round, &nodes)? {
                return Ok(Some(found));
            }
            if reach == Reach::Small {
                tried.extend(board.variants.iter().map(|variant| variant.edit.splices.clone()));
                // One edit could stand for two in different places only by rewriting all that is between them.
                let found = self.combine(&mut round, nodes.clone(), (10, 4))?;
                if found.as_ref().is_some_and(|(patch, _)| patch.hunks(&subject.trees()).len() == patch.count()) {
                    return Ok(found);
                }
                spare = found;
                for node in &nodes {
                    tried.remove(&board.variants[node.set[0]].edit.splices);
                }
                continue;
            }
            if spare.is_some() {
                break;
            }
            rebuilt.truncate(if is_first { MOST_REBUILT } else { MOST_REBUILT / 3 });
            let found = self.one_by_one(base, rebuilt, budget.share(20))?;
            return if found.is_some() {
                Ok(found)
            } else {
                self.combine(&mut round, nodes, (if is_first { 30 } else { 20 }, usize::MAX))
            };
        }
        Ok(spare)
    }

    /// How the outputs of an ordinary build differ from the answers.
    fn misprints(&mut self, base: &Patch) -> Result<Vec<Misprint>> {
        let (subject, assembly) = (self.subject, &self.trials.workshop.problem.assembly);
        let built = match base.count() {
            0 => None,
            _ => proof::build(subject, &mut self.trials, assembly, &base.hunks(&subject.trees()))?,
        };
        let own = || subject.builder.build(&subject.staging, &mut self.trials.worker.runner).ok();
        let Some(program) = built.as_ref().map(|built| built.runnable.clone()).or_else(own) else {
            return Ok(Vec::new());
        };
        let mut found = BTreeSet::new();
        let most = if subject.mending.starts_slowly() { 2 } else { 8 };
        let is_text = |test: &usize| self.trials.tests[*test].case.value().is_none() && self.trials.tests[*test].ends;
        for test in Vec::from_iter(self.suspects.iter().copied().filter(is_text).take(most)) {
            let (mark, run) = self.trials.glance(&program, test);
            let [wanted, got] =
                [&self.trials.tests[test].wanted, &run.printed].map(|text| String::from_utf8_lossy(text));
            found.extend(
                (!mark.passes && run.ending == Ending::Well)
                    .then(|| Misprint::between(&wanted, &got))
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(found.into_iter().collect())
    }

    /// Runs the program as it is, to learn how many steps it takes and whether the driver gives its verdicts.
    fn calibrate(&mut self, round: &mut Round<'_>) -> Result<()> {
        let (guides, generous) = (self.guides.clone(), self.trials.steps_in(8000));
        let mut best: Option<(usize, u8, _)> = None;
        // A variable that is never set may be the fault, or may be 0 by luck where the program passes.
        for byte in [0xFE, 0] {
            self.trials.unset_byte = byte;
            let runs = self.trials.runs(&mut round.bench, &[String::new()], &guides, Some(generous))?;
            let stored = guides.iter().zip(&runs).filter(|(test, _)| self.trials.tests[**test].sample.is_none());
            let misses = stored.filter(|(test, (mark, _))| mark.passes == self.suspects.contains(test)).count();
            if best.as_ref().is_none_or(|(least, ..)| misses < *least) {
                best = Some((misses, byte, runs));
            }
            if misses == 0 || self.subject.mending.switches().is_none() {
                break;
            }
        }
        let Some((misses, byte, runs)) = best else { return Ok(()) };
        self.trials.unset_byte = byte;
        let fails_all = runs.iter().all(|(_, run)| run.ending == Ending::Failed && run.places.is_empty());
        if misses > 0 && fails_all {
            round.bench.drop_driver();
            self.trials.distrusts_driver = true;
        }
        for (&test, (_, run)) in guides.iter().zip(&runs) {
            self.trials.tests[test].own_steps = (run.ending != Ending::OutOfSteps).then_some(run.steps);
        }
        // A test on which the program itself takes long would cost most of the budget.
        let steps = |test: &usize| {
            self.trials.tests[*test].own_steps.max(self.trials.tests[*test].reference_steps).unwrap_or(0)
        };
        let lightest = self.suspects.iter().map(steps).min().unwrap_or(0);
        let most = self.trials.steps_in(400).max(3 * lightest);
        self.guides = guides.into_iter().filter(|test| steps(test) <= most).collect();
        Ok(())
    }

    /// Adds a second edit to the `most` best nodes, and then a third, each time for `percent` of the budget that is left.
    fn combine(&mut self, round: &mut Round<'_>, mut nodes: Vec<Node>, (percent, most): (u64, usize)) -> Result<Found> {
        let (budget, all) = (self.trials.budget, Vec::from_iter(0..round.board.variants.len()));
        for count in round.base.count() + 1..MOST_EDITS {
            let mut behaviours = BTreeMap::new();
            nodes.sort_by(|one, other| round.promise(one).total_cmp(&round.promise(other)));
            nodes.retain(|node| *behaviours.entry(node.behaviour).and_modify(|seen| *seen += 1).or_insert(0) < 2);
            for (rank, node) in nodes
                .iter()
                .take(3)
                .enumerate()
                .filter(|(_, node)| self.behaviours.insert(node.behaviour))
                .collect::<Vec<_>>()
            {
                let patch = round.base.then(&round.edits(&node.set), &self.subject.texts());
                self.starts.push((round.promise(node) + 0.03 * rank as f32 + 0.06 * count as f32, patch));
            }
            let (allowance, mut next) = (budget.share(percent), Vec::new());
            let affordable = (budget.left_of(allowance) / self.trials.price(&round.bench)) as usize;
            for (rank, node) in nodes.iter().take(most).enumerate().take_while(|_| !budget.is_over(allowance)) {
                let width = (affordable / (3 + 2 * rank)).max(200).min(all.len());
                let further = round.expand(&mut self.trials, &self.guides, node, &all[..width], allowance)?;
                if let Some(found) = self.first_proved(round, &further)? {
                    return Ok(Some(found));
                }
                next.extend(further.into_iter().filter(|further| further.loss < node.loss).take(12));
            }
            nodes = next;
        }
        Ok(None)
    }

    /// The smallest of the nodes that pass every guide, among those that can be proved.
    fn first_proved(&mut self, round: &mut Round<'_>, nodes: &[Node]) -> Result<Found> {
        let passes_cases = |node: &&Node| node.failures.iter().all(|test| self.trials.tests[*test].sample.is_some());
        let mut hopes = Vec::from_iter(nodes.iter().filter(passes_cases));
        let line = |edit: &&Edit| (edit.file, edit.line);
        hopes.sort_by_cached_key(|node| {
            let edits = round.edits(&node.set);
            (
                round.size(&node.set),
                edits.iter().map(line).min(),
                edits.iter().map(|edit| (edit.doubt, edit.letters)).max(),
            )
        });
        'hopes: for node in hopes {
            let patch = round.base.then(&round.edits(&node.set), &self.subject.texts());
            if node.failures.iter().any(|test| self.trials.counts(*test))
                || proof::admissible(self.subject, &self.trials, &patch).is_none()
            {
                continue;
            }
            // The driver refutes most wrong fixes at a small part of the cost of a proof.
            let (code, has_driver) = ([round.code(&node.set)], round.bench.has_driver());
            for numbers in [0..0, 0..NEEDED / 4, NEEDED / 4..NEEDED].into_iter().filter(|_| has_driver) {
                let samples = numbers.clone().map(|index| self.trials.sample(index)).collect::<Result<Vec<_>>>()?;
                let tests =
                    if numbers.is_empty() { self.guides.clone() } else { samples.into_iter().flatten().collect() };
                let runs = self.trials.runs(&mut round.bench, &code, &tests, Some(self.trials.steps_in(3000)))?;
                if let Some((&test, _)) =
                    tests.iter().zip(&runs).find(|(test, (mark, _))| !mark.passes && self.trials.counts(**test))
                {
                    self.learn(test);
                    if self.trials.budget.is_over(Budget::ALL) {
                        break 'hopes;
                    }
                    continue 'hopes;
                }
            }
            if let Some(found) = self.settle(patch)? {
                return Ok(Some(found));
            } else if self.trials.budget.is_over(Budget::ALL) {
                break;
            }
        }
        Ok(None)
    }

    fn learn(&mut self, test: usize) {
        if !self.guides.contains(&test) && self.guides.len() < MOST_GUIDES {
            self.guides.push(test);
        }
    }

    fn settle(&mut self, patch: Patch) -> Result<Found> {
        if self.refuted.contains(&patch) {
            return Ok(None);
        }
        match proof::prove(self.subject, &mut self.trials, &patch, &self.suspects)? {
            Proof::Holds(checked) => return Ok(Some((patch, checked))),
            Proof::Fails(test) => test.into_iter().for_each(|test| self.learn(test)),
        }
        self.refuted.push(patch);
        Ok(None)
    }

    /// Tries edits that each need an ordinary build, as far as the allowance goes.
    fn one_by_one(&mut self, base: &Patch, mut edits: Vec<Edit>, allowance: Allowance) -> Result<Found> {
        let (subject, budget, assembly) = (self.subject, self.trials.budget, &self.trials.workshop.problem.assembly);
        let costs = subject.mending.costs;
        edits.truncate((budget.left_of(allowance) / (costs.build / 2 + 2 * costs.start)) as usize);
        edits.sort_by_key(|edit| (edit.size, edit.file, edit.line, edit.doubt));
        let probes =
            Vec::from_iter(self.suspects.iter().copied().take(if subject.mending.starts_slowly() { 1 } else { 3 }));
        let mut own = None;
        for edit in std::iter::once(None)
            .chain(edits.iter().map(Some))
            .take_while(|_| !edits.is_empty() && !budget.is_over(allowance))
        {
            let patch = base.then(edit.as_slice(), &subject.texts());
            let hunks = patch.hunks(&subject.trees());
            let Some(built) = (hunks.len() <= MOST_EDITS)
                .then(|| proof::build(subject, &mut self.trials, assembly, &hunks))
                .transpose()?
                .flatten()
            else {
                continue;
            };
            let marks = Vec::from_iter(probes.iter().map(|&test| self.trials.glance(&built.runnable, test).0));
            let loss = marks.iter().map(|mark| 1.0 - mark.worth).sum::<f32>() / marks.len().max(1) as f32;
            let before = *own.get_or_insert(loss);
            if edit.is_some()
                && loss == 0.0
                && let Some(found) = self.settle(patch.clone())?
            {
                return Ok(Some(found));
            }
            if loss < before
                && patch.count() < MOST_EDITS
                && self.behaviours.insert(marks.iter().fold(0, |sum, mark| mark.outcome ^ u64::rotate_left(sum, 1)))
            {
                self.starts.push((loss + 0.15, patch));
            }
        }
        Ok(None)
    }
}
