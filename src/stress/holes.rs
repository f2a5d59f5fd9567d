//! Finds wrong programs that a problem's cases let through, and the fewest new cases that catch them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::finder::FailureFinder;
use super::mutants::Change;
use super::search::Search;
use super::shrink;
use super::tester::{Attempt, Failure, Tester};
use crate::judge::Worker;
use crate::model::{Digest, Error, Millis, Program, Result, SubmissionResult};
use crate::prepare;
use crate::sandbox::interrupt;
use crate::schedule::{Event, Listener};

/// All programs get so many tries before any gets more, so that the time is shared fairly.
const ROUND: u64 = 50;
/// So many of the first failing inputs compete with the shrunk ones for a place among the new cases.
const MOST_UNSHRUNK: usize = 30;
const SHRINKING_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct HoleSearch {
    pub seed: u64,
    pub tries: u64,
    /// For the mutants, again for the search, and again for choosing cases.
    pub budget: Duration,
}

/// A program that passes every case.
pub type Passing<'a> = (&'a Program, &'a SubmissionResult);

#[derive(Serialize)]
pub struct NewCase {
    #[serde(serialize_with = "as_text")]
    pub input: Vec<u8>,
    #[serde(serialize_with = "as_text")]
    pub answer: Vec<u8>,
    /// How many of the surviving mutants it catches.
    pub mutants: usize,
    /// The passing work that it fails.
    pub fails: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Holes {
    /// The mutants that the cases catch.
    pub caught: usize,
    /// Those that pass the cases, and fail on an input that was found.
    pub survivors: Vec<Change>,
    /// Those that no input told from the reference.
    pub inseparable: Vec<Change>,
    /// How many different inputs were tried.
    pub tried: usize,
    /// Nothing that the teacher wrote has made or validated the inputs.
    pub inferred: bool,
    /// The time ran out, or the search was interrupted.
    pub cut_short: bool,
    pub cases: Vec<NewCase>,
}

fn as_text<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

/// Many wrong programs loop, so each gets only this much, which is far more than it took on any case.
fn ample_time(judged: &SubmissionResult) -> Option<Millis> {
    let ample = Millis(judged.slowest().map_or(0.0, |case| case.cpu_ms.0) * 10.0 + 100.0);
    judged.time_limit_ms.map(|limit| Millis(limit.0.min(ample.0)))
}

fn failure_on(tester: &Tester<'_>, worker: &mut Worker, input: &[u8]) -> Result<Option<Failure>> {
    tester.attempt_own(worker, input.to_vec()).and_then(Attempt::into_failure)
}

impl FailureFinder<'_> {
    /// `listen` starts a display of progress for one stage.
    pub fn holes<L: Fn(Event<'_>) + Sync>(
        &self,
        reference: Passing<'_>,
        class: &[Passing<'_>],
        options: HoleSearch,
        listen: impl Fn() -> L,
    ) -> Result<Holes> {
        let (problem, preparation, deadline) = (self.problem, self.preparation, || Instant::now() + options.budget);
        let time = |judged: &SubmissionResult| ample_time(judged).ok_or_else(|| Error::new("there is no time limit"));
        let tester = |build, time| Tester::new(problem, &self.common, preparation.cache, build, time, None);
        let built = |&(program, judged): &Passing<'_>| {
            let build = prepare::build(program, &problem.assembly, preparation, &mut self.pool.lead().runner);
            tester(build.map_err(|error| prepare::explain("the program", program, error))?, time(judged)?)
        };
        let own = built(&reference)?;
        let mutants = self.mutants(reference.0, own.time_limit, deadline(), &listen())?;
        let (changes, builds): (Vec<_>, Vec<_>) = mutants.survivors.into_iter().unzip();
        let suspects = class.iter().map(built).chain(builds.into_iter().map(|build| tester(build, own.time_limit)));
        let mut suspects = suspects.collect::<Result<Vec<_>>>()?;

        let mut holes = Holes {
            caught: mutants.caught,
            inferred: !own.is_guarded() && self.common.generator.is_none(),
            ..Holes::default()
        };
        let search = Search::new(&own, &self.pool, &|_| {}, options.seed, deadline());
        let failures = self.separate(&search, &suspects, options, &mut holes, &listen())?;
        let chosen = self.choose(failures, &suspects, deadline(), &listen())?;

        // A student is named only on the real limit.
        for (suspect, (_, judged)) in suspects.iter_mut().zip(class) {
            suspect.time_limit = judged.time_limit_ms.unwrap_or(suspect.time_limit);
        }
        let mut separated = BTreeSet::new();
        for (Failure { input, answer, .. }, catches) in chosen {
            let names = catches.range(..class.len()).map(|&place| (&suspects[place], &class[place].1.name));
            let fails = self.pool.each(names, deadline(), |worker, (suspect, name)| {
                Ok(failure_on(suspect, worker, &input)?.map(|_| name.clone()))
            })?;
            let (mutants, fails) = (catches.range(class.len()..).count(), Vec::from_iter(fails.into_iter().flatten()));
            holes.cases.extend((mutants + fails.len() > 0).then_some(NewCase { input, answer, mutants, fails }));
            separated.extend(catches);
        }
        for (place, change) in (class.len()..).zip(changes) {
            if separated.contains(&place) { &mut holes.survivors } else { &mut holes.inseparable }.push(change);
        }
        holes.cut_short |= mutants.untried > 0 || interrupt::requested();
        Ok(holes)
    }

    /// The first failure of each suspect that has one, by its place.
    fn separate(
        &self,
        search: &Search<'_>,
        suspects: &[Tester<'_>],
        options: HoleSearch,
        holes: &mut Holes,
        listener: Listener<'_>,
    ) -> Result<BTreeMap<usize, Failure>> {
        let (mut failures, mut seen, deadline) = (BTreeMap::new(), HashSet::new(), Instant::now() + options.budget);
        for start in (0..options.tries).step_by(ROUND as usize) {
            listener(Event::Progress { done: start as usize, total: options.tries as usize });
            let numbers = start..options.tries.min(start + ROUND);
            let drawn = self.pool.each(numbers, deadline, |worker, number| search.valid_input(worker, number))?;
            let inputs: Vec<Vec<u8>> =
                drawn.into_iter().flatten().filter(|input| seen.insert(Digest::of(input))).collect();
            let open: Vec<usize> = (0..suspects.len()).filter(|place| !failures.contains_key(place)).collect();
            let found = self.pool.each(open.iter(), deadline, |worker, &place| {
                let mut inputs = inputs.iter().take_while(|_| !interrupt::requested());
                let first = inputs.find_map(|input| failure_on(&suspects[place], worker, input).transpose());
                Ok(first.transpose()?.map(|failure| (place, failure)))
            })?;
            failures.extend(found.into_iter().flatten());
            holes.tried += inputs.len();
            holes.cut_short = Instant::now() >= deadline || interrupt::requested();
            if holes.cut_short || open.is_empty() {
                break;
            }
        }
        if holes.tried == 0 && !holes.cut_short {
            return Err(Error::at(&self.problem.origin.folder, "no valid input can be made for it")
                .fix("add a `grammar` or a `generator` to problem.toml"));
        }
        Ok(failures)
    }

    /// Few small inputs on which all of those suspects fail, each with the places of those that it catches.
    fn choose(
        &self,
        failures: BTreeMap<usize, Failure>,
        suspects: &[Tester<'_>],
        deadline: Instant,
        listener: Listener<'_>,
    ) -> Result<Vec<(Failure, BTreeSet<usize>)>> {
        let mut open: BTreeSet<usize> = failures.keys().copied().collect();
        let mut candidates: Vec<(Failure, BTreeSet<usize>)> = Vec::new();
        for (done, (place, first)) in failures.into_iter().enumerate() {
            listener(Event::Progress { done, total: open.len() });
            let is_caught = candidates.iter().any(|(_, catches)| catches.contains(&place));
            let until = deadline.min(Instant::now() + SHRINKING_TIME);
            let shrunk =
                (!is_caught).then(|| shrink::shrink(&suspects[place], &self.pool, first.clone(), until)).transpose()?;
            for failure in shrunk.map(|(failure, _)| failure).into_iter().chain((done < MOST_UNSHRUNK).then_some(first))
            {
                if candidates.iter().all(|(other, _)| other.input != failure.input) {
                    let caught = self.pool.each(open.iter(), deadline, |worker, &other| {
                        Ok(failure_on(&suspects[other], worker, &failure.input)?.map(|_| other))
                    })?;
                    candidates.push((failure, caught.into_iter().flatten().chain([place]).collect()));
                }
            }
        }
        candidates.sort_by_key(|(failure, _)| std::cmp::Reverse(failure.input.len()));
        let mut chosen = Vec::new();
        // Of equals, the last is taken, which is the shortest.
        while let Some(best) =
            (0..candidates.len()).max_by_key(|&place| candidates[place].1.intersection(&open).count())
            && !candidates[best].1.is_disjoint(&open)
        {
            open.retain(|place| !candidates[best].1.contains(place));
            chosen.push(candidates.remove(best));
        }
        Ok(chosen)
    }
}
