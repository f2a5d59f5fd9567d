//! A problem's generated inputs and the reference's answers, for a search that is no search for a failure.

use std::time::Instant;

use super::common::Answer;
use super::finder::FailureFinder;
use super::search::Search;
use super::tester::{GUESSED_TIME, Tester, Validity};
use crate::judge::spec::{CaseSpec, Data};
use crate::judge::{self, Detail, TestSpec, Worker, replay};
use crate::model::{Error, Result, Verdict};
use crate::prepare::ProblemPrograms;
use crate::toolchain::Runnable;

/// A grammar's inputs grow so slowly that only every fifth is taken.
const GRAMMAR_STRIDE: u64 = 5;

pub struct Inputs<'a> {
    finder: &'a FailureFinder<'a>,
    tester: Tester<'a>,
}

impl FailureFinder<'_> {
    pub fn programs(&self) -> &ProblemPrograms {
        &self.common.programs
    }

    pub fn inputs(&self) -> Result<Inputs<'_>> {
        let reference = self.common.programs.reference.as_ref().ok_or_else(|| Error::new("it has no reference"))?;
        let build = reference.as_ref().map_err(Error::clone)?.builds.own.clone();
        let tester = Tester::new(self.problem, &self.common, self.preparation.cache, build, GUESSED_TIME, None)?;
        Ok(Inputs { finder: self, tester })
    }
}

impl Inputs<'_> {
    /// The same for each number on every machine. Nothing, if that gives no valid input.
    pub fn draw(&self, worker: &mut Worker, number: u64) -> Result<Option<Vec<u8>>> {
        let common = &self.finder.common;
        let has_grammar = common.generator.is_none() && self.tester.grammar().is_some();
        if !has_grammar && common.generator.is_none() && common.examples.is_none() {
            // Cases that differ only in their arguments or files stand for many more, which cannot be made.
            let usual = |case: &crate::model::Case| {
                (&case.particulars().arguments, &case.particulars().files)
                    == (&self.tester.settings().arguments, &self.tester.settings().files)
            };
            let is_empty = |case: &crate::model::Case| case.input.metadata().is_ok_and(|file| file.len() == 0);
            return Ok(self
                .finder
                .problem
                .cases
                .iter()
                .all(|case| case.suite().is_some() || (usual(case) && is_empty(case)))
                .then(Vec::new));
        }
        let search = Search::new(&self.tester, &self.finder.pool, &|_| {}, 1, Instant::now());
        search.valid_input(worker, if has_grammar { number * GRAMMAR_STRIDE } else { number })
    }

    pub fn case<'s>(&'s self, input: Data<'s>, printed: Data<'s>, value: Option<Data<'s>>) -> CaseSpec<'s> {
        let case = self.tester.case_for(Data { content: self.finder.problem.contents.inputs, ..input }, printed);
        value.into_iter().fold(case, |case, value| case.returning(printed, value))
    }

    /// Nothing, if the reference fails.
    pub fn answer(&self, worker: &mut Worker, case: &CaseSpec<'_>) -> Option<Answer> {
        let unanswered = self.tester.case_for(case.run.input, Data::empty());
        self.tester.answer(worker, &unanswered, Validity::Guessed).ok()
    }

    /// The answer that a run of the reference stands for, by what it printed and replied.
    pub fn answer_in(
        &self,
        worker: &mut Worker,
        build: &Runnable,
        case: &CaseSpec<'_>,
        left: (&[u8], &[u8]),
    ) -> Option<Answer> {
        let limits = self.finder.problem.run_limits(replay::ANY_TIME, &build.language);
        let (text, made) = replay::produce(worker, &TestSpec { build, limits, case: case.clone() }, left)?;
        Some(Answer { text, returned: made.returned.filter(|_| self.tester.judges_value()) })
    }

    /// Whether an input is the teacher's, or else one on which the problem's solvers all agree.
    pub fn is_vouched_for(&self, worker: &mut Worker, case: &CaseSpec<'_>) -> bool {
        let agrees = |build: &Runnable| {
            let limits = self.finder.problem.run_limits(GUESSED_TIME, &build.language);
            judge::judge(worker, &TestSpec { build, limits, case: case.clone() }, Detail::Verdict).result.verdict
                == Verdict::Ac
        };
        self.tester.is_guarded()
            || self.finder.common.generator.is_some()
            || self.finder.common.witnesses.solvers.iter().all(agrees)
    }
}
