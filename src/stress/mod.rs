//! Searches for an input on which a program fails, and shrinks it.

mod arena;
mod crew;
mod loose;
mod search;
mod shrink;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::arena::{Arena, Failure};
use self::crew::Crew;
use self::search::Search;
use crate::files::{paths, text};
use crate::model::{Counterexample, Digest, Error, IoContext, Problem, Program, Result, Start, SubmissionResult};
use crate::prepare::{self, Kit, Material, Workshop};
use crate::sandbox::Sandbox;

/// How much of an input or an answer goes into the results.
const SHOWN: usize = 2000;
/// Generated inputs to try before a stored failure is turned to. They are small, and so quick to shrink.
const EARLY_TRIES: u64 = 400;

/// How to look.
#[derive(Clone, Copy)]
pub struct Hunt<'a> {
    pub seed: u64,
    pub tries: u64,
    /// For searching, and again for shrinking.
    pub budget: Duration,
    pub goal: Goal<'a>,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    AnyFailure,
    /// The failure that the program shows on the stored cases.
    KnownFailure,
    /// The failure on this input.
    From(&'a Path),
}

pub struct Finding {
    pub example: Counterexample,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

pub struct Catch {
    pub finding: Option<Finding>,
    /// Valid generated inputs that were run.
    pub tried: u64,
}

/// Hunts among one problem's inputs.
pub struct Hunter<'a> {
    problem: &'a Problem,
    workshop: Workshop<'a>,
    kit: Kit,
    crew: Crew,
}

impl<'a> Hunter<'a> {
    pub fn new(problem: &'a Problem, workshop: Workshop<'a>, sandbox: &Arc<Sandbox>, jobs: usize) -> Result<Self> {
        let (workshop, crew) = (Workshop { validate: true, ..workshop }, Crew::new(sandbox, jobs)?);
        let kit = Kit::assemble(problem, workshop, &mut crew.lead().runner);
        Ok(Self { problem, workshop, kit, crew })
    }

    /// `judged` is how the program has fared on the stored cases.
    pub fn hunt(&self, program: &Program, judged: &SubmissionResult, hunt: Hunt<'_>) -> Result<Catch> {
        let (problem, workshop) = (self.problem, self.workshop);
        let build = |role, program, includes| {
            prepare::build(program, includes, workshop, &mut self.crew.lead().runner)
                .map_err(|error| prepare::explain(role, program, error))
        };
        let no_limit = || Error::new(judged.message.as_deref().unwrap_or("there is no time limit"));
        let arena = Arena::new(
            problem,
            &self.kit,
            workshop.cache,
            build("the program", program, &problem.includes)?,
            judged.time_limit_ms.ok_or_else(no_limit)?,
        )?;
        let generator =
            problem.tools.generator.as_ref().map(|generator| build("the generator", generator, &[])).transpose()?;
        let mut search = Search::new(&arena, &self.crew, generator.as_ref(), hunt.seed, Instant::now() + hunt.budget);

        let found = match hunt.goal {
            Goal::From(path) => {
                self.failure_on(&arena, path)?.map(|failure| (failure, Start::File(paths::relative(path))))
            }
            Goal::KnownFailure => match self.stored_failure(&arena, judged)? {
                Some((stored, start)) => {
                    let fresh = search
                        .run(EARLY_TRIES.min(hunt.tries), Some(&stored))?
                        .filter(|fresh| arena.is_guarded() || fresh.input.len() < stored.input.len());
                    Some(fresh.map_or((stored, start), |fresh| (fresh, Start::Generated)))
                }
                None => None,
            },
            Goal::AnyFailure => {
                let generated = |failure| (failure, Start::Generated);
                let early = search.run(EARLY_TRIES.min(hunt.tries), None)?.map(generated);
                let stored = if early.is_some() { early } else { self.stored_failure(&arena, judged)? };
                if stored.is_some() { stored } else { search.run_or_explain(hunt.tries)?.map(generated) }
            }
        };
        let finding = found.map(|(failure, start)| self.finding(&arena, failure, start, hunt.budget)).transpose()?;
        Ok(Catch { finding, tried: search.tried() })
    }

    fn failure_on(&self, arena: &Arena<'_>, path: &Path) -> Result<Option<Failure>> {
        let mut input = Vec::new();
        text::open(path, self.problem.inputs)?.read_to_end(&mut input).cannot("read it", path)?;
        let bench = &mut self.crew.lead();
        if let Some(complaint) = arena.complaint(bench, &input)? {
            return Err(Error::at(path, format!("is not a valid input: {complaint}")));
        }
        arena.attempt(bench, input, false)?.into_failure()
    }

    /// The failure on the smallest of the stored cases that have the submission's verdict.
    fn stored_failure(&self, arena: &Arena<'_>, judged: &SubmissionResult) -> Result<Option<(Failure, Start)>> {
        let failing = self
            .problem
            .cases
            .iter()
            .zip(&judged.cases)
            .filter(|(_, result)| result.verdict == judged.verdict && result.verdict.is_failure());
        let Some((case, _)) = failing.min_by_key(|(case, _)| case.input.metadata().map_or(u64::MAX, |file| file.len()))
        else {
            return Ok(None);
        };
        let material = Material::prepare(
            self.problem,
            case,
            &self.kit,
            Workshop { time_reference: false, ..self.workshop },
            &mut self.crew.lead(),
        );
        Ok(self.failure_on(arena, material.input(case))?.map(|failure| (failure, Start::Case(case.name.clone()))))
    }

    fn finding(&self, arena: &Arena<'_>, first: Failure, start: Start, budget: Duration) -> Result<Finding> {
        let start_bytes = first.input.len() as u64;
        let (mut failure, minimal) = shrink::shrink(arena, &self.crew, first, Instant::now() + budget)?;
        if failure.result.verdict != crate::model::Verdict::Tle {
            // Once more, now that somebody will read why.
            let again = arena
                .attempt(&mut self.crew.lead(), failure.input.clone(), true)
                .ok()
                .and_then(|attempt| attempt.into_failure().ok()?);
            failure = again.filter(|again| again.is_like(&failure)).unwrap_or(failure);
        }
        let Failure { input, answer, result } = failure;
        let hidden = || self.problem.cases.iter().chain(&self.problem.set_aside).filter(|case| !case.public);
        let is_hidden_case = hidden()
            .any(|case| text::hash_of(&case.input, self.problem.inputs).is_ok_and(|hash| hash == Digest::of(&input)));
        // A hidden case that was not shrunk to the end, or hardly at all, is still mostly that case.
        let from_hidden = matches!(&start, Start::Case(name) if hidden().any(|case| case.name == *name));
        let public = !is_hidden_case && (!from_hidden || (minimal && (input.len() as u64) < start_bytes));
        let (shown, expected) = (text::clip(&input, SHOWN), text::clip(&answer, SHOWN));
        let example = Counterexample {
            input: shown,
            input_bytes: input.len() as u64,
            expected,
            result,
            start,
            start_bytes,
            valid: arena.is_guarded(),
            minimal,
            public,
        };
        Ok(Finding { example, input, answer })
    }
}
