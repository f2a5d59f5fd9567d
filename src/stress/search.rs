//! Makes inputs, small first and then growing, until one fails.

use std::collections::HashMap;

use std::sync::Mutex;
use std::time::Instant;

use super::examples::{self, Examples};
use super::pool::{Race, WorkerPool, lock};
use super::tester::{Attempt, Failure, Tester};
use crate::judge::{Detail, Worker};
use crate::model::{Digest, Error, Result};
use crate::schedule::{Event, Listener};
use crate::toolchain::Runnable;

/// After a generator has found a failure, it gets so many more tries at finding a smaller one.
const TRIES_FOR_SMALLER: u64 = 100;

/// How much a search has covered.
#[derive(Default)]
pub struct Coverage {
    /// Different valid inputs that passed.
    pub tried: u64,
    pub largest_bytes: u64,
    /// Tries at making an input.
    pub draws: u64,
    /// Those that gave no valid one.
    pub abandoned: u64,
    /// What a grammar or a validator held against the last input that was made and refused.
    pub complaint: Option<String>,
    pub out_of_time: bool,
}

/// What came of the tries, by their numbers. Workers run ahead of a failure, and what they find there must not count.
#[derive(Default)]
struct Log {
    drawn: Vec<u64>,
    abandoned: Vec<u64>,
    /// The inputs that have passed, each with the first try that made it and its length.
    passed: HashMap<Digest, (u64, usize)>,
    last_complaint: Option<(u64, String)>,
}

pub struct Search<'a> {
    tester: &'a Tester<'a>,
    pool: &'a WorkerPool,
    generator: Option<&'a Runnable>,
    listener: Listener<'a>,
    seed: u64,
    deadline: Instant,
    /// The number of the next try.
    next: u64,
    log: Mutex<Log>,
    out_of_time: bool,
}

impl<'a> Search<'a> {
    /// A problem that has a generator has it for a reason, so that goes before its grammar.
    pub fn new(
        tester: &'a Tester<'a>,
        pool: &'a WorkerPool,
        listener: Listener<'a>,
        seed: u64,
        deadline: Instant,
    ) -> Self {
        Self {
            tester,
            pool,
            generator: tester.common.generator.as_ref(),
            listener,
            seed,
            deadline,
            next: 0,
            log: Mutex::default(),
            out_of_time: false,
        }
    }

    pub fn coverage(&self) -> Coverage {
        let log = lock(&self.log);
        let count = |numbers: &[u64]| numbers.iter().filter(|&&number| number < self.next).count() as u64;
        let lengths = log.passed.values().filter(|(number, _)| *number < self.next).map(|&(_, length)| length as u64);
        Coverage {
            tried: lengths.clone().count() as u64,
            largest_bytes: lengths.max().unwrap_or(0),
            draws: count(&log.drawn),
            abandoned: count(&log.abandoned),
            complaint: log.last_complaint.as_ref().map(|(_, complaint)| complaint.clone()),
            out_of_time: self.out_of_time,
        }
    }

    /// Goes on up to try number `until`. With `like`, only that kind of failure counts.
    pub fn run(&mut self, until: u64, like: Option<&Failure>) -> Result<Option<Failure>> {
        if !self.can_draw() {
            return Ok(None);
        }
        let attempt = |worker: &mut Worker, number| {
            (self.listener)(Event::Progress { done: number as usize, total: until as usize });
            self.attempt(worker, number, self.size(number), usize::MAX, like)
        };
        let race = self.pool.first(self.next..until, self.deadline, attempt)?;
        self.out_of_time = matches!(race, Race::OutOfTime);
        let Race::Won(place, mut failure) = race else {
            self.next = self.next.max(until);
            return Ok(None);
        };
        self.next += place as u64;

        let (size, mut from) = (self.size(self.next), self.next + 1);
        while self.generator.is_some() && from <= self.next + TRIES_FOR_SMALLER {
            let smaller = |worker: &mut Worker, number| {
                self.attempt(worker, number, 1 + number % size, failure.input.len(), Some(&failure))
            };
            let Race::Won(place, found) =
                self.pool.first(from..=self.next + TRIES_FOR_SMALLER, self.deadline, smaller)?
            else {
                break;
            };
            (from, failure) = (from + place as u64 + 1, found);
        }
        Ok(Some(failure))
    }

    /// As [`Self::run`], but a search that has tried nothing has shown nothing, and is an error.
    pub fn run_or_explain(&mut self, until: u64) -> Result<Option<Failure>> {
        let found = self.run(until, None)?;
        let coverage = self.coverage();

        if found.is_some() || coverage.tried > 0 {
            return Ok(found);
        }
        let folder = &self.tester.problem.origin.folder;
        Err(match (coverage.complaint, self.can_draw()) {
            (Some(complaint), _) => Error::at(folder, format!("no input that was made for it is valid: {complaint}"))
                .fix("correct its validator, or give it a generator or a grammar that keeps to the rules"),
            (None, true) if coverage.draws == 0 => {
                Error::new("the search ended before it tried any input").fix("raise --budget or --tries")
            }
            (None, true) if self.examples().is_some() => {
                Error::at(folder, "no input that was made from its cases can be trusted to be valid")
                    .fix("add a `grammar` to problem.toml; `ojgrade grammar` prints one to start from")
            }
            (None, true) => Error::at(folder, "its grammar is too constrained to generate from")
                .fix("add a `generator` to problem.toml; the grammar still guards the shrinking"),
            (None, false) => Error::at(
                folder,
                "no stored case gave a failure to shrink, and there is nothing to make other inputs from",
            )
            .fix("add a `grammar` or a `generator` to problem.toml"),
        })
    }

    fn can_draw(&self) -> bool {
        self.generator.is_some() || self.tester.grammar().is_some() || self.examples().is_some()
    }

    /// Where inputs have to be made from the cases.
    fn examples(&self) -> Option<&'a Examples> {
        self.tester.common.examples.as_ref().filter(|_| self.generator.is_none())
    }

    /// The input of a try, if it gives one.
    fn draw(&self, worker: &mut Worker, number: u64, size: u64) -> Result<Option<Vec<u8>>> {
        // Generators tend to read their seed as a 32-bit integer.
        let seed = fastrand::Rng::with_seed(self.seed ^ number.wrapping_mul(0x9E37_79B9_7F4A_7C15)).u64(..1 << 31);

        Ok(match (self.generator, self.examples()) {
            (Some(generator), _) => {
                Some(examples::generate(generator, self.tester.problem, seed, size, &mut worker.runner)?)
            }
            (None, Some(examples)) => examples.draw(seed, size),
            (None, None) => self.tester.grammar().and_then(|grammar| grammar.generate(seed, size)),
        })
    }

    /// The input of a try, if no validator objects to it.
    pub fn valid_input(&self, worker: &mut Worker, number: u64) -> Result<Option<Vec<u8>>> {
        let Some(input) = self.draw(worker, number, self.size(number))? else { return Ok(None) };
        Ok(self.tester.complaint(worker, &input)?.is_none().then_some(input))
    }

    /// From a grammar, most inputs stay small, where most faults show, and every fourth is as large as has been reached.
    fn size(&self, number: u64) -> u64 {
        match self.generator {
            Some(_) => 1 + number / 10,
            // The cases of a course are small, and its faults show on inputs of their size.
            None if self.examples().is_some() && (number < 1000 || number % 4 != 3) => {
                1 + (number / 2).min(number % 13 * (1 + number % 3))
            }
            None if number % 4 == 3 => 1 << (number / 100).min(20),
            None => 1 + (number / 100).min(number % 13),
        }
    }

    /// Inputs of `shorter_than` bytes or more are passed over.
    fn attempt(
        &self,
        worker: &mut Worker,
        number: u64,
        size: u64,
        shorter_than: usize,
        like: Option<&Failure>,
    ) -> Result<Option<Failure>> {
        let input = self.draw(worker, number, size)?;
        lock(&self.log).drawn.push(number);
        let Some(input) = input else {
            lock(&self.log).abandoned.push(number);
            return Ok(None);
        };
        // A grammar's patterns are of single bytes, so they can draw half a character.
        let is_garbled =
            str::from_utf8(&input).is_err() && like.is_some_and(|like| str::from_utf8(&like.input).is_ok());
        if input.len() >= shorter_than || is_garbled || self.tester.avoids(&input) {
            return Ok(None);
        }
        let (hash, length) = (Digest::of(&input), input.len());
        if let Some((first, _)) = lock(&self.log).passed.get_mut(&hash) {
            *first = number.min(*first);
            return Ok(None);
        }
        let complaint = if self.generator.is_some() {
            self.tester.complaint(worker, &input)
        } else {
            self.tester.further_complaint(worker, &input)
        }?;
        if let Some(complaint) = complaint {
            let mut log = lock(&self.log);
            log.abandoned.push(number);
            log.last_complaint = log.last_complaint.take().max(Some((number, complaint)));
            return Ok(None);
        }
        let attempt = match self.generator {
            Some(_) => self.tester.attempt(worker, input, Detail::Verdict)?,
            None => self.tester.attempt_own(worker, input)?,
        };
        if matches!(attempt, Attempt::Outside) {
            lock(&self.log).abandoned.push(number);
            return Ok(None);
        }
        let failure = attempt.into_failure()?;
        if failure.is_none() {
            let mut log = lock(&self.log);
            let (first, _) = log.passed.entry(hash).or_insert((number, length));
            *first = number.min(*first);
        }
        Ok(failure.filter(|failure| like.is_none_or(|like| failure.is_like(like))))
    }
}
