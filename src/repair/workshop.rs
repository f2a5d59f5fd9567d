//! What the searches for all fixes to one problem share.

use std::sync::Arc;

use super::budget::Budget;
use super::document::Document;
use super::driver::Driver;
use super::samples::{Counted, Samples};
use super::subject::Subject;
use super::switchboard::Switchboard;
use crate::judge::Worker;
use crate::judge::spec::CaseSpec;
use crate::model::{Error, Problem, Program, Result, Size};
use crate::prepare::{Preparation, PreparedCase};
use crate::sandbox::Sandbox;
use crate::stress::FailureFinder;

/// So many solvers lend their code.
const MOST_DONORS: usize = 4;
/// A larger case is only part of the proof.
pub const LARGEST_GUIDE: Size = Size(256 << 10);

/// The problem's cases, made ready.
pub struct Materials<'a> {
    problem: &'a Problem,
    finder: &'a FailureFinder<'a>,
    preparation: Preparation<'a>,
    prepared: Vec<PreparedCase>,
}

pub struct Workshop<'a> {
    pub(super) problem: &'a Problem,
    pub(super) sandbox: &'a Arc<Sandbox>,
    pub(super) preparation: Preparation<'a>,
    /// All the problem's, with those that `--case` has set aside after the others.
    pub(super) cases: Vec<CaseSpec<'a>>,
    /// The reference's on each of the small ones.
    pub(super) steps: Vec<Option<u64>>,
    pub(super) samples: Samples<'a>,
    donors: Vec<Subject<'a>>,
    pub(super) vocabulary: String,
    /// In words. No fix brings in most of a solution.
    pub(super) shortest_solver: usize,
}

impl<'a> Materials<'a> {
    pub fn new(
        problem: &'a Problem,
        finder: &'a FailureFinder<'a>,
        preparation: Preparation<'a>,
        worker: &mut Worker,
    ) -> Self {
        let prepare = |case| PreparedCase::prepare(problem, case, finder.programs(), preparation, worker);
        Self {
            problem,
            finder,
            preparation,
            prepared: problem.cases.iter().chain(&problem.set_aside).map(prepare).collect(),
        }
    }
}

impl<'a> Workshop<'a> {
    /// The error says why no fix to this problem can be proved.
    pub fn new(materials: &'a Materials<'a>, sandbox: &'a Arc<Sandbox>, worker: &mut Worker) -> Result<Self> {
        let &Materials { problem, finder, preparation, ref prepared } = materials;
        if problem.cases.iter().all(|case| case.suite().is_some()) {
            return Err(Error::new("it has only a suite, so no further input can be made"));
        }
        let (inputs, judges) = (finder.inputs()?, finder.programs().judges.as_ref().map_err(Error::clone)?);
        let all = problem.cases.iter().chain(&problem.set_aside).zip(prepared);
        let cases = all.map(|(case, prepared)| prepared.spec(problem, case, judges)).collect::<Result<Vec<_>>>()?;
        let correct =
            problem.solvers.iter().filter(|solver| solver.expectation.is_correct()).map(|solver| &solver.program);
        let others = correct.filter(|solver| problem.reference.as_ref().is_none_or(|named| named.path != solver.path));
        let solvers: Vec<&Program> = problem.reference.iter().chain(others).collect();
        let subject = |solver: &&'a Program| Subject::of(solver, &problem.assembly, preparation.builder).ok().flatten();
        let donors = Vec::from_iter(solvers.iter().filter_map(subject));
        let staged = solvers
            .iter()
            .filter_map(|solver| crate::staging::stage(solver, &problem.assembly, preparation.builder.languages).ok());
        let vocabulary = staged
            .map(|staging| staging.own().map(|(name, _)| staging.text(name).into_owned()).collect::<String>())
            .collect();

        let reference = finder.programs().reference.as_ref().and_then(|built| built.as_ref().ok());
        let reference = donors
            .iter()
            .find(|donor| reference.is_some_and(|built| built.builds.own.source_hash == donor.staging.source_hash));
        let mut counted = reference.map(|reference| counted(reference, sandbox, worker)).transpose()?.flatten();
        let mut sizes = Vec::from_iter(cases.iter().map(|case| case.run.input.size));
        sizes.sort();
        let largest = sizes.get(40).map_or(LARGEST_GUIDE, |size| LARGEST_GUIDE.min(*size));
        let steps = Vec::from_iter(
            cases.iter().map(|case| counted.as_mut().filter(|_| case.run.input.size <= largest)?.steps(problem, case)),
        );
        let mut known = Vec::from_iter(steps.iter().flatten().copied());
        known.sort_unstable();
        let usual = known.get(known.len() / 2).copied();
        let samples = Samples::new(
            problem,
            inputs,
            preparation.cache.draft()?,
            counted.filter(|_| usual.is_some()),
            usual.unwrap_or(0),
        );
        if samples.get(worker, 0)?.is_none() {
            return Err(Error::new("no further input can be made that the reference solves")
                .fix("add a `grammar` or a `generator` to problem.toml"));
        }
        let shortest_solver = donors.iter().map(Subject::length).min().unwrap_or(usize::MAX);
        Ok(Self { problem, sandbox, preparation, cases, steps, samples, donors, vocabulary, shortest_solver })
    }

    /// The sources of the solvers in the same family of languages, those in the very same language first.
    pub(super) fn donors_for(&self, subject: &Subject<'_>) -> Vec<&Document> {
        let language = &subject.staging.language;
        let mut akin =
            Vec::from_iter(self.donors.iter().filter(|donor| donor.staging.language.family == language.family));
        akin.sort_by_key(|donor| donor.staging.language.id != language.id);
        akin.into_iter().take(MOST_DONORS).flat_map(|donor| &donor.files).map(|file| &file.document).collect()
    }
}

fn counted(reference: &Subject<'_>, sandbox: &Arc<Sandbox>, worker: &mut Worker) -> Result<Option<Counted>> {
    let sources = reference.texts().into_iter().filter_map(|text| Document::of(&reference.staging.language, text));
    let board =
        Switchboard::build(reference, &Vec::from_iter(sources), Vec::new(), &Budget::default(), &mut worker.runner)?;
    Ok(board.map(|Switchboard { build, .. }| Counted {
        driver: Driver::new(sandbox, &build.runnable),
        build,
        mending: reference.mending,
    }))
}
