//! Finds an input on which one program fails.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::common::{Answers, Common};
use super::examples::{self, Examples};
use super::pool::{Race, WorkerPool};
use super::search::Coverage;
use super::search::Search;
use super::secrecy::Secrecy;
use super::shrink;
use super::tester::{Failure, SHOWN, Tester};
use super::witnesses::Witnesses;
use crate::files::{paths, text, walk};
use crate::infer::Notation;
use crate::judge::{Detail, Worker};
use crate::model::{
    Assembly, Case, Content, Counterexample, Digest, Driver, Error, Particulars, Problem, Program, Purpose, Result,
    Start, SubmissionResult, Verdict,
};
use crate::prepare::{self, Preparation, PreparedCase, ProblemPrograms};
use crate::sandbox::Sandbox;
use crate::schedule::Listener;

/// Generated inputs to try before a stored failure is shrunk. One of them may save some steps, but each costs a start
/// of the program, which is slow in Java or Python.
const EARLY_TRIES: u64 = 20;
/// The same, where the stored failure cannot be shrunk, or what is left of it may have to be kept from a student.
const TRIES_INSTEAD: u64 = 400;
/// Of the stored cases that were not run, so many are tried for a smaller failure.
const MOST_SKIPPED: usize = 10;

/// How to look.
#[derive(Clone, Copy)]
pub struct SearchOptions<'a> {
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
    /// The same, on an input that is no hidden case, so that a student may be shown it.
    KnownFailureToShow,
    /// The failure on this input.
    From(&'a Path),
}

pub struct Finding {
    pub example: Counterexample,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The generator's own failing input and its answer, where `input` was inferred from it.
    pub generated: Option<(Vec<u8>, Vec<u8>)>,
    /// What the answer was made with.
    pub settings: Particulars,
}

pub struct SearchResult {
    pub finding: Option<Finding>,
    pub coverage: Coverage,
}

/// Searches one problem's inputs.
pub struct FailureFinder<'a> {
    pub(super) problem: &'a Problem,
    pub(super) preparation: Preparation<'a>,
    pub(super) common: Common,
    pub(super) pool: WorkerPool,
}

impl<'a> FailureFinder<'a> {
    /// `passing` are the programs of a class that pass every case.
    pub fn new(
        problem: &'a Problem,
        passing: &[&Program],
        preparation: Preparation<'a>,
        sandbox: &Arc<Sandbox>,
        jobs: usize,
    ) -> Result<Self> {
        let (preparation, pool) =
            (Preparation { purpose: Purpose::Stress, ..preparation }, WorkerPool::new(sandbox, jobs)?);
        let programs = ProblemPrograms::assemble(problem, preparation, &mut pool.lead().runner);
        let build = |generator| {
            prepare::build(generator, &Assembly::default(), preparation, &mut pool.lead().runner)
                .map_err(|error| prepare::explain("the generator", generator, error))
        };
        let generator = problem.tools.generator.as_ref().map(build).transpose()?;
        let has_grammar = programs.validators.iter().flatten().any(|validator| validator.grammar().is_some());
        let examples = (!has_grammar).then(|| Examples::of(problem)).flatten();
        let witnesses = programs
            .validators
            .is_empty()
            .then(|| Witnesses::call(problem, passing, preparation, &mut pool.lead().runner));
        let common = Common {
            programs,
            generator,
            examples,
            witnesses: witnesses.unwrap_or_default(),
            answers: Answers::default(),
            samples: OnceLock::new(),
            secrecy: OnceLock::new(),
        };
        Ok(Self { problem, preparation, common, pool })
    }

    /// What the teacher should know after the searches.
    pub fn warning(&self) -> Option<String> {
        self.common.witnesses.warning(self.problem)
    }

    /// `judged` is how the program has fared on the stored cases.
    pub fn find(
        &self,
        program: &Program,
        judged: &SubmissionResult,
        search_options: SearchOptions<'_>,
        listener: Listener<'_>,
    ) -> Result<SearchResult> {
        let (problem, preparation) = (self.problem, self.preparation);
        let build = |role, program, assembly: &Assembly| {
            prepare::build(program, assembly, preparation, &mut self.pool.lead().runner)
                .map_err(|error| prepare::explain(role, program, error))
        };
        let no_limit = || Error::new(judged.message.as_deref().unwrap_or("there is no time limit"));
        let (cases, known) = self.smallest_first(judged);
        let mut tester = Tester::new(
            problem,
            &self.common,
            preparation.cache,
            build("the program", program, &problem.assembly)?,
            judged.time_limit_ms.ok_or_else(no_limit)?,
            known.map(|known| cases[known].0),
        )?;
        if matches!(search_options.goal, Goal::KnownFailureToShow) {
            tester.secrecy = Some(self.secrecy()?);
        }
        let mut search =
            Search::new(&tester, &self.pool, listener, search_options.seed, Instant::now() + search_options.budget);

        let early_tries = search_options.tries.min(if tester.is_guarded() || self.common.generator.is_none() {
            EARLY_TRIES
        } else {
            TRIES_INSTEAD
        });
        let found = match search_options.goal {
            Goal::From(path) => self
                .failure_on(&tester, &mut self.pool.lead(), path)?
                .map(|failure| (failure, Start::File(paths::relative(path)))),
            Goal::KnownFailure | Goal::KnownFailureToShow => {
                match self.stored_failure(&tester, judged, search_options.budget)? {
                    Some((stored, start)) => {
                        let tries =
                            if self.is_hidden(&start) { search_options.tries.min(TRIES_INSTEAD) } else { early_tries };
                        let fresh = search.run(tries, Some(&stored))?.filter(|fresh| {
                            tester.is_guarded()
                                || tester.avoids(&stored.input)
                                || fresh.input.len() < stored.input.len()
                        });
                        Some(fresh.map_or((stored, start), |fresh| (fresh, Start::Generated)))
                    }
                    None => None,
                }
            }
            Goal::AnyFailure => {
                let generated = |failure| (failure, Start::Generated);
                match search.run(early_tries, None)? {
                    Some(early) => Some(generated(early)),
                    None => match self.stored_failure(&tester, judged, search_options.budget) {
                        Ok(Some(stored)) => Some(stored),
                        Ok(None) => search.run_or_explain(search_options.tries)?.map(generated),
                        // A stored case that is not valid need not keep a failure from being found.
                        Err(error) => {
                            Some(generated(search.run(TRIES_INSTEAD.min(search_options.tries), None)?.ok_or(error)?))
                        }
                    },
                }
            }
        };
        let finding =
            found.map(|(failure, start)| self.finding(&tester, failure, start, search_options.budget)).transpose()?;
        Ok(SearchResult { finding, coverage: search.coverage() })
    }

    fn failure_on(&self, tester: &Tester<'_>, worker: &mut Worker, path: &Path) -> Result<Option<Failure>> {
        let input = text::bytes_of(path, self.problem.contents.inputs)?;
        if let Some(complaint) = tester.complaint(worker, &input)? {
            return Err(Error::at(path, format!("is not a valid input: {complaint}")));
        }
        tester.attempt(worker, input, Detail::Verdict)?.into_failure()
    }

    /// The stored cases that have an input, and the place among them of the first with the submission's verdict.
    fn smallest_first(&self, judged: &SubmissionResult) -> (Vec<(&Case, Verdict)>, Option<usize>) {
        let cases = self.problem.cases.iter().zip(judged.cases.iter().map(|run| run.verdict));
        let mut cases: Vec<_> = cases.filter(|(case, _)| case.suite().is_none()).collect();
        cases.sort_by_cached_key(|(case, _)| case.input.metadata().map_or(u64::MAX, |file| file.len()));
        let known = cases.iter().position(|&(_, verdict)| verdict == judged.verdict && verdict.is_failure());
        (cases, known)
    }

    /// The failure on the smallest of the stored cases that give the submission's verdict.
    fn stored_failure(
        &self,
        tester: &Tester<'_>,
        judged: &SubmissionResult,
        budget: Duration,
    ) -> Result<Option<(Failure, Start)>> {
        let (cases, Some(known)) = self.smallest_first(judged) else { return Ok(None) };
        // Judging may have stopped at the first failure, before it came to smaller cases.
        let skipped = cases[..known].iter().filter(|(_, verdict)| *verdict == Verdict::Skip).take(MOST_SKIPPED);
        let smaller = self.pool.first(skipped, Instant::now() + budget, |worker, (case, _)| {
            let found = self.failure_on_case(tester, worker, case).ok().flatten();
            Ok(found.filter(|(failure, _)| failure.result.verdict == judged.verdict))
        })?;
        match smaller {
            Race::Won(_, found) => Ok(Some(found)),
            Race::NoneLeft | Race::OutOfTime => self.failure_on_case(tester, &mut self.pool.lead(), cases[known].0),
        }
    }

    fn failure_on_case(
        &self,
        tester: &Tester<'_>,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<Option<(Failure, Start)>> {
        let prepared_case = PreparedCase::prepare(self.problem, case, &self.common.programs, self.preparation, worker);
        let failure = self.failure_on(tester, worker, prepared_case.input(case))?;
        let recipe = case.particulars().recipe.as_ref();
        let is_drawn = case.public
            && recipe.is_some_and(|recipe| Some(&recipe.generator) == self.problem.tools.generator.as_ref());
        Ok(failure.map(|failure| (failure, if is_drawn { Start::Generated } else { Start::Case(case.name.clone()) })))
    }

    fn hidden_cases(&self) -> impl Iterator<Item = &Case> {
        self.problem.cases.iter().chain(&self.problem.set_aside).filter(|case| !case.public)
    }

    fn secrecy(&self) -> Result<&Secrecy> {
        self.common.secrecy.get_or_init(|| self.read_secrets()).as_ref().map_err(Error::clone)
    }

    /// Reads all that the cases have, and what else students may see.
    fn read_secrets(&self) -> Result<Secrecy> {
        let (problem, notation) = (self.problem, examples::notation(self.problem));
        let mut secrecy = Secrecy::new(notation);
        let mut cases =
            Vec::from_iter(problem.cases.iter().chain(&problem.set_aside).filter(|case| case.suite().is_none()));
        cases.sort_by_key(|case| case.public);
        let mut read = HashSet::new();
        for case in cases {
            let (own, programs) = (case.particulars(), &self.common.programs);
            let prepare = || PreparedCase::prepare(problem, case, programs, self.preparation, &mut self.pool.lead());
            let prepared = own.recipe.is_some().then(prepare).unwrap_or_default();
            let input = text::bytes_of(prepared.input(case), problem.contents.inputs)?;
            if case.public {
                secrecy.publish_input(&input)
            } else {
                secrecy.hide_input(&input)
            }
            let mut note = |text: &[u8]| if case.public { secrecy.publish(text) } else { secrecy.hide(text) };
            note(own.arguments.join(" ").as_bytes());
            let files = own.files.iter().chain(&own.written).map(|file| &file.path).chain(&case.answer);
            for file in files.filter(|file| read.insert((*file, case.public))) {
                note(&text::bytes_of(file, problem.contents.answers)?);
            }
        }
        let setup =
            if let Some(Driver::Calls { setup, .. }) = &problem.assembly.driver { setup.as_ref() } else { None };
        for file in problem.assembly.provided.iter().map(|file| &file.path).chain(setup) {
            secrecy.publish(&text::bytes_of(file, Content::Text)?);
        }
        let grammars = self.common.programs.validators.iter().flatten().filter_map(|validator| validator.grammar());
        grammars.for_each(|grammar| secrecy.publish(grammar.bounds().join(" ").as_bytes()));
        let solvers = problem.reference.iter().chain(problem.solvers.iter().map(|solver| &solver.program));
        for solver in solvers.filter(|_| notation == Notation::Calls) {
            for file in walk::files(&solver.path, None)? {
                secrecy.publish_functions(&text::bytes_of(&file, Content::Text)?);
            }
        }
        Ok(secrecy)
    }

    fn is_hidden(&self, start: &Start) -> bool {
        matches!(start, Start::Case(name) if self.hidden_cases().any(|case| case.name == *name))
    }

    fn finding(&self, tester: &Tester<'_>, first: Failure, start: Start, budget: Duration) -> Result<Finding> {
        let (start_bytes, start_hash) = (first.input.len() as u64, Digest::of(&first.input));
        let is_generators = start == Start::Generated && self.common.generator.is_some();
        let generated = is_generators.then(|| (first.input.clone(), first.answer.clone()));
        let (mut failure, minimal) = shrink::shrink(tester, &self.pool, first, Instant::now() + budget)?;
        if failure.result.verdict != Verdict::Tle {
            // Once more, now that somebody will read why.
            let again = tester
                .attempt(&mut self.pool.lead(), failure.input.clone(), Detail::Reasons)
                .ok()
                .and_then(|attempt| attempt.into_failure().ok()?);
            failure = again.filter(|again| again.is_like(&failure)).unwrap_or(failure);
        }
        let Failure { input, answer, result } = failure;
        let hash = Digest::of(&input);
        let valid = tester.is_guarded() || (matches!(start, Start::Case(_)) && hash == start_hash);
        let is_teachers = matches!(start, Start::File(_)) || self.common.generator.is_some();
        let inferred = !valid && (hash != start_hash || !is_teachers);
        // An inferred input may have been made by changing a hidden case.
        let may_tell = self.is_hidden(&start)
            || (inferred && self.common.examples.as_ref().is_some_and(|own| own.shape.is_none()));
        // A hidden case that was not shrunk to the end, or hardly at all, is still mostly that case.
        let public = tester.is_public()
            && self.secrecy().is_ok_and(|secrecy| !secrecy.gives_away(&input))
            && (!may_tell || (minimal && (input.len() as u64) < start_bytes))
            && (minimal || !inferred);
        let (shown, expected) = (text::clip(&input, SHOWN), text::clip(&answer, SHOWN));
        let generated = generated.filter(|_| inferred);
        let example = Counterexample {
            generated_input: generated.as_ref().map(|(input, _)| text::clip(input, SHOWN)),
            input: shown,
            input_bytes: input.len() as u64,
            arguments: tester.settings().arguments.clone(),
            expected,
            result,
            start,
            start_bytes,
            shrunk: hash != start_hash,
            valid,
            inferred,
            minimal,
            public,
        };
        Ok(Finding { example, input, answer, generated, settings: tester.settings().clone() })
    }
}
