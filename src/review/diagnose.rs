//! Runs a program's cases again in the diagnose profile.

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use crate::explain;
use crate::files::cache::Cache;
use crate::files::journal::Journal;
use crate::judge::{self, TestSpec, Worker};
use crate::model::{Diagnosis, Error, Millis, Profile, Result, RunLimits};
use crate::prepare::Builds;
use crate::sandbox::Breach;
use crate::toolchain::BuildError;

/// An unoptimised build with sanitizers is about this much slower.
const SLOWDOWN: f64 = 5.0;
const LEAST_TIME: Millis = Millis(1e3);

#[derive(Clone, Serialize, Deserialize)]
pub enum Finding {
    Nothing,
    TimedOut,
    Fault(Diagnosis),
}

pub struct Diagnoser<'a> {
    subject: Subject<'a>,
    builds: Builds,
    stored: Journal<Finding>,
}

impl<'a> Diagnoser<'a> {
    pub fn new(subject: Subject<'a>, worker: &mut Worker) -> Result<Self, BuildError> {
        let (builder, runner) = (subject.preparation.builder, &mut worker.runner);
        let own = builder.build(&subject.sources(Profile::Diagnose)?, runner)?;
        let stored =
            subject.preparation.cache.journal(Cache::key(&("findings", own.identity)), subject.preparation.reuse);
        let builds = Builds::new(own, subject.program, (subject.problem, Profile::Diagnose), builder, runner);
        Ok(Self { subject, builds, stored })
    }

    pub fn examine(&self, index: usize, worker: &mut Worker) -> Result<Finding> {
        let Subject { problem, judges, cases, time_limit, .. } = self.subject;
        let (case, prepared) =
            (&problem.cases[index], cases[index].get().ok_or_else(|| Error::new("its cases were not all prepared"))?);
        let build = match self.builds.for_case(case) {
            // That test never ran either.
            Err(BuildError::Compile(_)) => return Ok(Finding::Nothing),
            build => build.map_err(|error| error.to_error())?,
        };
        let limits = problem.run_limits(time_limit, &build.language);
        let limits = RunLimits { time: limits.time.times(SLOWDOWN).max(LEAST_TIME), ..limits };
        let spec = TestSpec { build, limits, case: prepared.spec(problem, case, judges)? };
        let key = spec.fingerprint()?.key();
        if let Some(stored) = self.stored.get(key) {
            return Ok(stored.clone());
        }
        let outcome = judge::observe(worker, &spec)?;
        let finding = match (explain::finding(&outcome, &build.own_files), outcome.usage.breach) {
            (Some(diagnosis), _) => Finding::Fault(diagnosis),
            (None, Some(Breach::Starved | Breach::Denied)) => {
                return Err(Error::new("the machine is too busy to run it"));
            }
            (None, None) if outcome.usage.exit.is_from_outside() => {
                return Err(Error::new("its run was stopped from outside"));
            }
            (None, Some(Breach::Cpu | Breach::Idle)) => Finding::TimedOut,
            (None, _) => Finding::Nothing,
        };
        self.stored.append(key, &finding);
        Ok(finding)
    }
}
