//! Copies of the reference with one small mistake each, and which of them the cases catch.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use serde::Serialize;

use super::finder::FailureFinder;
use crate::judge::{self, Detail, TestSpec, Worker};
use crate::language::Staging;
use crate::model::{BuildError, Error, Millis, Place, Program, Result, Verdict};
use crate::prepare::{self, PreparedCase};
use crate::schedule::{Event, Listener};
use crate::staging::stage;
use crate::toolchain::Runnable;

/// Of more, an even sample is taken.
const MOST: usize = 200;

/// How a mutant differs from the reference.
#[derive(Clone, Serialize)]
pub struct Change {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    pub before: String,
    pub after: String,
}

#[derive(Default)]
pub struct Mutants {
    pub caught: usize,
    /// Those that pass every case.
    pub survivors: Vec<(Change, Runnable)>,
    /// Those that the time did not reach.
    pub untried: usize,
}

enum Fate {
    Unbuilt,
    Caught,
    Survived(Box<(Change, Runnable)>),
}

/// Each with the whole text of its file.
fn changes(sources: &Staging) -> Vec<(Change, String)> {
    let texts: Vec<_> = sources
        .own()
        .filter(|(name, _)| sources.language.is_source(name))
        .map(|(name, file)| (sources.text(name), file.name.clone()))
        .collect();
    let each = texts.iter().flat_map(|(text, file)| {
        sources.language.parse(text).mutations(text).into_iter().map(move |own| (text, file, own))
    });
    let (all, own) = (Vec::from_iter(each), sources.own_files());
    let sample = (0..all.len().min(MOST)).map(|place| &all[place * all.len() / all.len().min(MOST)]);
    let changed = sample.map(|(text, file, mutation)| {
        let changed = [&text[..mutation.bytes.start], &mutation.replacement, &text[mutation.bytes.end..]].concat();
        let row = text[..mutation.bytes.start].matches('\n').count();
        let [before, after] =
            [text.as_ref(), &changed].map(|text| text.lines().nth(row).unwrap_or_default().trim().to_owned());
        let Place { file, cell, line } = own.place(file, row + 1);
        (Change { file, cell, line, before, after }, changed)
    });
    changed.collect()
}

impl FailureFinder<'_> {
    /// `time` is a mutant's limit on each case.
    pub(super) fn mutants(
        &self,
        reference: &Program,
        time: Millis,
        deadline: Instant,
        listener: Listener<'_>,
    ) -> Result<Mutants> {
        let (problem, preparation, programs) = (self.problem, self.preparation, &self.common.programs);
        let judges = programs.judges.as_ref().map_err(Error::clone)?;
        let mut cases: Vec<_> = problem.cases.iter().filter(|case| case.suite().is_none()).collect();
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(u64::MAX, |file| file.len()));
        let prepared = self.pool.each(cases.iter(), deadline, |worker, case| {
            Ok(PreparedCase::prepare(problem, case, programs, preparation, worker))
        })?;
        let specs = prepared
            .iter()
            .zip(&cases)
            .map(|(own, case)| own.spec(problem, case, judges))
            .collect::<Result<Vec<_>>>()?;
        let gather = || {
            stage(reference, &problem.assembly, preparation.builder.languages)
                .map_err(|error| prepare::explain("the reference", reference, error))
        };
        let (changes, done) = (changes(&gather()?), AtomicUsize::new(0));
        let total = changes.len();
        let fate = |worker: &mut Worker, (change, text): (Change, String)| {
            listener(Event::Progress { done: done.fetch_add(1, Ordering::Relaxed), total });
            let mut sources = gather()?;
            sources.replace_own_text(&change.file, text);
            let build = match preparation.builder.build(&sources, &mut worker.runner) {
                Err(BuildError::Compile(_)) => return Ok(Fate::Unbuilt),
                built => built.map_err(|error| error.to_error())?,
            };
            for case in &specs {
                let spec =
                    TestSpec { build: &build, limits: problem.run_limits(time, &build.language), case: case.clone() };
                let result = judge::judge(worker, &spec, Detail::Verdict).result;
                match result.verdict {
                    Verdict::Ac => {}
                    Verdict::Je => return Err(Error::new(result.message.unwrap_or_default())),
                    _ => return Ok(Fate::Caught),
                }
            }
            Ok(Fate::Survived(Box::new((change, build))))
        };
        let fates = self.pool.each(changes.into_iter(), deadline, fate)?;
        let mut mutants = Mutants { untried: total - fates.len(), ..Mutants::default() };
        for fate in fates {
            match fate {
                Fate::Unbuilt => {}
                Fate::Caught => mutants.caught += 1,
                Fate::Survived(survivor) => mutants.survivors.push(*survivor),
            }
        }
        Ok(mutants)
    }
}
