//! `--fix`: the smallest edit that makes each failing program pass.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::shrink::Failing;
use crate::files::cache::Cache;
use crate::judge::Worker;
use crate::model::{Digest, Error, Fix, Program, Result, SubmissionResult, Unfixed, Verdict};
use crate::repair::{Materials, Workshop};
use crate::report::progress::Progress;
use crate::sandbox::interrupt;
use crate::schedule::Event;
use crate::stress::WorkerPool;

/// The work of a search is counted, so no clock is to end it.
const NEVER: Duration = Duration::from_secs(1 << 30);

type Outcome = Result<Fix, Unfixed>;

/// Gives the warnings.
pub fn attach_fixes(failing: &mut Failing<'_>) -> Vec<String> {
    let Failing { problem, preparation, .. } = *failing;
    let journal = preparation.cache.journal::<Outcome>(Cache::key(&("fixes", failing.identity)), preparation.reuse);
    let has_run = |result: &SubmissionResult| {
        !result.cases.is_empty()
            && result.cases.iter().all(|case| !matches!(case.verdict, Verdict::Je | Verdict::Review))
    };
    let works = Vec::from_iter(failing.works.iter().filter(|work| has_run(work.result)));
    let unknown = works.iter().filter(|work| journal.get(work.key).is_none());
    let unknown = BTreeMap::from_iter(unknown.map(|work| (work.key, (work.program, &*work.result))));
    let (mut found, mut warnings) = (BTreeMap::new(), Vec::new());
    match search(failing, &unknown, &|key, outcome| journal.append(key, outcome)) {
        Ok(outcomes) => {
            for (key, outcome) in outcomes {
                match outcome {
                    Ok(outcome) => drop(found.insert(key, outcome)),
                    Err(error) => warnings.push(format!(
                        "cannot look for a fix to {}: {}",
                        unknown[&key].1.name,
                        error.one_line()
                    )),
                }
            }
        }
        Err(error) => {
            warnings.push(format!("--fix cannot prove a fix for {}: {}", problem.name, error.one_line()));
            found.extend(unknown.keys().map(|key| (*key, Err(Unfixed::Unprovable))));
        }
    }
    for work in &mut failing.works {
        match found.get(&work.key).or(journal.get(work.key)) {
            Some(Ok(fix)) => work.result.fix = Some(Box::new(fix.clone())),
            Some(Err(_)) if interrupt::requested() => {}
            other => work.result.unfixed = other.and_then(|outcome| outcome.as_ref().err().copied()),
        }
    }
    if interrupt::requested() { Vec::new() } else { warnings }
}

/// Each outcome goes to `keep` as soon as it is known, so that Ctrl-C loses none.
fn search(
    failing: &Failing<'_>,
    works: &BTreeMap<Digest, (&Program, &SubmissionResult)>,
    keep: &(dyn Fn(Digest, &Outcome) + Sync),
) -> Result<Vec<(Digest, Result<Outcome>)>> {
    let (problem, engine) = (failing.problem, failing.engine);
    if works.is_empty() || interrupt::requested() {
        return Ok(Vec::new());
    } else if failing.is_in_kit {
        return Err(Error::new("this is a kit, and a fix would show the reference's code"));
    } else if problem.reference.is_none() && !problem.solvers.iter().any(|solver| solver.expectation.is_correct()) {
        return Err(Error::new("it has no reference").fix("name a correct solver with --reference"));
    }
    let (finder, pool) = (failing.finder()?, WorkerPool::new(&engine.sandbox, engine.jobs.min(works.len()))?);
    let materials = Materials::new(problem, finder, failing.preparation, &mut pool.lead());
    let workshop = Workshop::new(&materials, &engine.sandbox, &mut pool.lead())?;
    let (progress, done) = (Progress::of("fixes sought"), AtomicUsize::new(0));
    progress.hear(Event::Progress { done: 0, total: works.len() });
    let mend = |worker: &mut Worker, (key, (program, result)): (&Digest, &(&Program, &SubmissionResult))| {
        // A search only explains, so no fault in it may cost the class its grades.
        let outcome = catch_unwind(AssertUnwindSafe(|| workshop.mend(program, result, worker)))
            .unwrap_or_else(|_| Err(Error::new("the search has a fault")));
        // A search that Ctrl-C cut short may have missed a fix, or a smaller one.
        outcome.iter().filter(|_| !interrupt::requested()).for_each(|outcome| keep(*key, outcome));
        progress.hear(Event::Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: works.len() });
        Ok((*key, outcome))
    };
    pool.each(works.iter(), Instant::now() + NEVER, mend)
}
