//! `--shrink`: a small failing input for each program that failed.

use std::sync::OnceLock;
use std::time::Duration;

use super::engine::Engine;
use super::identity;
use super::workspace::Workspace;
use crate::files::cache::Cache;
use crate::model::{
    Command, Counterexample, Digest, Error, Problem, Program, Result, Results, Submission, SubmissionResult, Verdict,
};
use crate::prepare::Preparation;
use crate::report::progress::Progress;
use crate::sandbox::interrupt;
use crate::schedule::Event;
use crate::stress::{FailureFinder, Goal, SearchOptions};
use crate::toolchain::Builder;

/// For each failing program.
const BUDGET: Duration = Duration::from_secs(5);

/// The programs that fail one problem.
pub struct Failing<'a> {
    pub problem: &'a Problem,
    pub engine: &'a Engine,
    pub preparation: Preparation<'a>,
    /// Of the problem.
    pub identity: Digest,
    pub is_in_kit: bool,
    pub works: Vec<Work<'a>>,
    is_for_students: bool,
    /// The programs of the class that pass, each with its hash.
    passing: Vec<(&'a Program, Option<Digest>)>,
    /// Made only if something has to be searched for.
    finder: OnceLock<Result<FailureFinder<'a>>>,
}

pub struct Work<'a> {
    pub program: &'a Program,
    pub result: &'a mut SubmissionResult,
    /// Equal for programs that are built alike from the same files, and fail alike.
    pub key: Digest,
}

/// Hands each problem's failing programs to `search`, which gives warnings. This only explains failures, so nothing
/// that goes wrong in it is an error.
pub fn for_failures(
    (workspace, engine): (&Workspace, &Engine),
    results: &mut Results,
    submissions: &[Submission],
    search: impl Fn(&mut Failing<'_>) -> Vec<String>,
) {
    let builder = Builder::new(&workspace.config.languages, &engine.cache, Vec::new()).reusing(engine.reuse);
    let preparation = engine.plan(workspace, &builder, crate::model::Purpose::Stress).preparation;
    for (index, problem) in workspace.discovery.problems.iter().enumerate() {
        let (mut passing, mut works) = (Vec::new(), Vec::new());
        for (submission, result) in
            submissions.iter().zip(&mut results.submissions).filter(|(work, _)| work.problem == index)
        {
            let Some(program) = submission.work.program() else { continue };
            if result.verdict == Verdict::Ac && submission.author.is_some() {
                passing.push((program, result.source_hash));
            } else if result.verdict.is_failure() && result.as_expected != Some(true) {
                let files = Vec::from_iter(result.sources.iter().map(|file| (&file.name, file.hash)));
                let verdicts = Vec::from_iter(result.cases.iter().map(|case| case.verdict));
                let key = Digest::of_value(&(
                    files,
                    result.source_hash,
                    result.toolchain_hash,
                    result.outside_hash,
                    verdicts,
                ));
                works.push(Work { program, result, key });
            }
        }
        if !works.is_empty() && !interrupt::requested() {
            let (identity, is_for_students) =
                (identity::of_problem(workspace, problem), results.command == Command::Grade);
            let is_in_kit = workspace
                .config
                .file
                .as_deref()
                .and_then(std::path::Path::parent)
                .is_some_and(crate::report::kit::is_one);
            let finder = OnceLock::new();
            let found = search(&mut Failing {
                problem,
                engine,
                preparation,
                identity,
                is_in_kit,
                works,
                is_for_students,
                passing,
                finder,
            });
            results.warnings.extend(found);
        }
    }
    results.warnings.dedup();
}

impl<'a> Failing<'a> {
    pub fn finder(&self) -> Result<&FailureFinder<'a>> {
        let passing = Vec::from_iter(self.passing.iter().map(|(program, _)| *program));
        let make =
            || FailureFinder::new(self.problem, &passing, self.preparation, &self.engine.sandbox, self.engine.jobs);
        self.finder.get_or_init(make).as_ref().map_err(Error::clone)
    }
}

/// Gives the warnings.
pub fn attach_counterexamples(failing: &mut Failing<'_>) -> Vec<String> {
    // Programs that pass have a say in which inputs are inside the problem.
    let class = Vec::from_iter(failing.passing.iter().map(|(_, hash)| hash));
    let key = Cache::key(&("counterexamples", failing.identity, failing.is_for_students, class));
    let journal =
        failing.preparation.cache.journal::<(Option<Counterexample>, Option<String>)>(key, failing.preparation.reuse);
    let goal = if failing.is_for_students { Goal::KnownFailureToShow } else { Goal::KnownFailure };
    let options = SearchOptions { seed: 1, tries: u64::MAX, budget: BUDGET, goal };
    let (progress, total) = (Progress::of("failures shrunk"), failing.works.len());
    let (mut warnings, mut dispute) = (Vec::new(), None);
    for done in (0..total).take_while(|_| !interrupt::requested()) {
        progress.hear(Event::Progress { done, total });
        let work = &failing.works[done];
        let search = || {
            let finder = failing.finder()?;
            let found = (
                finder.find(work.program, work.result, options, &|_| {})?.finding.map(|finding| finding.example),
                finder.warning(),
            );
            if !interrupt::requested() {
                journal.append(work.key, &found);
            }
            Ok::<_, Error>(found)
        };
        match journal.get(work.key).cloned().map_or_else(search, Ok) {
            Ok((example, warning)) => {
                (failing.works[done].result.counterexample, dispute) = (example.map(Box::new), warning.or(dispute))
            }
            Err(error) => {
                warnings.push(format!("cannot shrink the failures of {}: {}", failing.problem.name, error.one_line()))
            }
        }
    }
    warnings.into_iter().chain(dispute).collect()
}
