//! Makes a failing input smaller, step by step, while it stays valid and fails in the same way.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

use super::examples;
use super::loose::Loose;
use super::pool::{Race, WorkerPool, lock};
use super::secrecy::Secrecy;
use super::subject::Subject;
use super::tester::{Attempt, Failure, Tester};
use crate::grammar::{Edit, Shrinkable};
use crate::infer::Shape;
use crate::judge::Worker;
use crate::model::{Digest, Error, Result};

impl Subject for Shrinkable<'_> {
    type Step = Edit;
    const PASSES: usize = Shrinkable::PASSES;

    fn input(&self) -> &[u8] {
        self.data()
    }

    fn steps(&self, pass: usize) -> impl Iterator<Item = Edit> + Send {
        self.edits(pass)
    }

    fn after(&self, step: &Edit) -> Option<Self> {
        self.apply(step)
    }

    fn share_aim(a: &Edit, b: &Edit) -> bool {
        a.has_aim_of(b)
    }
}

/// The smallest failure found, and whether no step is left.
pub fn shrink(tester: &Tester<'_>, pool: &WorkerPool, failure: Failure, deadline: Instant) -> Result<(Failure, bool)> {
    match tester.grammar() {
        Some(grammar) => descend(
            Shrinkable::new(grammar, failure.input.clone()).map_err(Error::new)?,
            tester,
            pool,
            failure,
            deadline,
        ),
        None if tester.is_guarded() => descend(Loose::new(&failure.input), tester, pool, failure, deadline),
        None => {
            let shape = tester.common.examples.as_ref().map(|examples| examples.shape.as_ref());
            let of_cases = shape.flatten().filter(|shape| shape.fit(&failure.input).is_some());
            let of_generator = of_cases.is_none().then(|| generated_shape(tester, pool, &failure.input)).flatten();
            let fitting = of_cases.or(of_generator.as_ref());
            match fitting.and_then(|shape| Shrinkable::new(&shape.grammar, shape.fit(&failure.input)?).ok()) {
                Some(subject) => descend(subject, tester, pool, failure, deadline),
                // What a generator makes follows rules that are not known.
                None if tester.common.generator.is_some() || shape.is_none() => Ok((failure, false)),
                None => descend(Loose::new(&failure.input), tester, pool, failure, deadline),
            }
        }
    }
}

/// The shape that a generator's inputs share with this one.
fn generated_shape(tester: &Tester<'_>, pool: &WorkerPool, input: &[u8]) -> Option<Shape> {
    let (common, generator) = (tester.common, tester.common.generator.as_ref()?);
    let samples = common.samples.get_or_init(|| examples::sample(generator, tester.problem, &mut pool.lead().runner));
    examples::shape_of(&[samples.as_slice(), &[input.to_vec()]].concat(), tester.problem)
}

fn descend<S: Subject>(
    mut subject: S,
    tester: &Tester<'_>,
    pool: &WorkerPool,
    mut failure: Failure,
    deadline: Instant,
) -> Result<(Failure, bool)> {
    let rejected: Mutex<HashSet<Digest>> = Mutex::default();
    let is_text = str::from_utf8(subject.input()).is_ok();
    // After a success, a pass goes on from where it was. It is over when a whole one has found nothing.
    let (mut pass, mut place, mut fruitless) = (0, 0, 0);
    let mut last_won = None;
    while fruitless < S::PASSES {
        // The way from a hidden case leads through its words, but never back to them.
        let is_shown = !tester.avoids(subject.input());
        let is_fit = |input: &[u8]| {
            let is_secret =
                |secrecy: &Secrecy| secrecy.is_hidden_case(input) || (is_shown && secrecy.has_hidden_term(input));
            (!is_text || str::from_utf8(input).is_ok()) && !tester.secrecy.is_some_and(is_secret)
        };
        let attempt = |worker: &mut Worker, step| {
            let Some(smaller) =
                subject.after(&step).filter(|smaller| !lock(&rejected).contains(&Digest::of(smaller.input())))
            else {
                return Ok(None);
            };
            let valid = is_fit(smaller.input()) && tester.further_complaint(worker, smaller.input())?.is_none();
            match valid.then(|| tester.attempt_own(worker, smaller.input().to_vec())).transpose()? {
                Some(Attempt::Fails(found)) if found.is_like(&failure) => return Ok(Some((smaller, *found))),
                _ => lock(&rejected).insert(Digest::of(smaller.input())),
            };
            Ok(None)
        };
        match pool.first(subject.steps(pass).skip(place), deadline, attempt)? {
            Race::Won(further, found) => {
                ((subject, failure), place, fruitless) = (found, place + further, 0);
                // Near the least value that fails, the same step does not succeed twice. If it does, it is too timid.
                if last_won.replace((pass, place)) == Some((pass, place)) {
                    place = boldest(&subject, pass, place);
                }
            }
            Race::NoneLeft => {
                (pass, fruitless, place) = ((pass + 1) % S::PASSES, if place == 0 { fruitless + 1 } else { 0 }, 0)
            }
            Race::OutOfTime => return Ok((failure, false)),
        }
    }
    Ok((failure, true))
}

/// The place of the first step that moves the same values as the one at `place`.
fn boldest<S: Subject>(subject: &S, pass: usize, place: usize) -> usize {
    let steps = subject.steps(pass).take(place + 1).enumerate();
    steps.reduce(|first, next| if S::share_aim(&first.1, &next.1) { first } else { next }).map_or(0, |(first, _)| first)
}
