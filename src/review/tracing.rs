//! Runs cases on a copy of a program that has probes in it, and gathers what they saw.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use crate::judge::{self, Printing, TestSpec, Worker};
use crate::language::Staging;
use crate::model::{BuildError, Digest, Error, Millis, NamedFile, Result, RunLimits, Size};
use crate::sandbox::{Breach, Outcome};
use crate::syntax::{Coverage, Event, TRACE_FILE, Trace};
use crate::toolchain::Runnable;

/// Probes in every function make a script about this much slower at worst, and they keep a compiler from inlining.
const SLOWDOWN: f64 = 10.0;
const LEAST_TIME: Millis = Millis(2e3);
/// Each event is written once, so an honest trace is far smaller.
const LARGEST_TRACE: u64 = 4 << 20;

/// What one case showed.
#[derive(Clone, Serialize, Deserialize)]
enum Traced {
    /// The traced run went as far as the program itself does.
    Followed(Vec<Event>),
    /// It ended otherwise, so there may be more than this.
    Lost(Vec<Event>),
    /// The case earns nothing even without probes: the program does not build for it, or never ends.
    Void,
}

pub(super) struct Tracer<'a, 'n> {
    subject: Subject<'a>,
    sources: Staging,
    /// The texts with probes, by their author's names.
    probed: Vec<(&'n str, String)>,
    /// Without probes and with them. They are built for the first case that is not stored.
    builds: Option<(Option<Runnable>, Option<Runnable>)>,
}

impl<'a, 'n> Tracer<'a, 'n> {
    pub fn new(subject: Subject<'a>, sources: Staging, probed: Vec<(&'n str, String)>) -> Self {
        Self { subject, sources, probed, builds: None }
    }

    /// Goes through the cases for as long as the trace so far leaves a question open.
    pub fn follow(mut self, cases: &[usize], is_open: impl Fn(&Trace) -> bool, worker: &mut Worker) -> Result<Trace> {
        let (stored, probes) = (self.subject.journal::<Traced>("traces"), Digest::of_value(&self.probed));
        let (mut trace, mut has_run, mut is_lost) = (Trace::default(), false, false);
        for &case in cases {
            let key = self.subject.key(case, probes)?;
            let traced = match key.and_then(|key| stored.get(key)) {
                Some(traced) => traced.clone(),
                None => {
                    let traced = self.run(case, worker)?;
                    key.inspect(|key| stored.append(*key, &traced));
                    traced
                }
            };
            is_lost |= matches!(traced, Traced::Lost(_));
            if let Traced::Followed(events) | Traced::Lost(events) = traced {
                let known = trace.events.len();
                trace.events.extend(events);
                has_run = true;
                if trace.events.len() > known && !is_open(&trace) {
                    return Ok(trace);
                }
            }
        }
        // Where no probe has spoken, the build may have left them out.
        let is_whole = has_run && !is_lost && !trace.events.is_empty();
        Ok(Trace { coverage: if is_whole { Coverage::Whole } else { Coverage::Broken }, ..trace })
    }

    fn build(&mut self, worker: &mut Worker) -> Result<(Option<Runnable>, Option<Runnable>)> {
        let builder = self.subject.preparation.builder;
        let mut build = |sources: &Staging| match builder.build(sources, &mut worker.runner) {
            Err(BuildError::Compile(_)) => Ok(None),
            built => built.map(Some).map_err(|error| error.to_error()),
        };
        let Some(plain) = build(&self.sources)? else { return Ok((None, None)) };
        for (name, text) in std::mem::take(&mut self.probed) {
            self.sources.replace_own_text(name, text);
        }
        let mut probed = build(&self.sources)?;
        if let Some(probed) = &mut probed {
            probed.files.push(NamedFile { name: TRACE_FILE.into(), path: "/dev/null".into() });
        }
        Ok((Some(plain), probed))
    }

    fn run(&mut self, case: usize, worker: &mut Worker) -> Result<Traced> {
        if self.builds.is_none() {
            self.builds = Some(self.build(worker)?);
        }
        let (plain, probed) = match &self.builds {
            Some((Some(plain), Some(probed))) => (plain, probed),
            Some((Some(_), None)) => return Ok(Traced::Lost(Vec::new())),
            _ => return Ok(Traced::Void),
        };
        let (case, usual) = (self.subject.case(case)?, self.subject.limits);
        let mut observe = |build, limits| observed(&TestSpec { build, limits, case: case.clone() }, worker);
        let ending = observe(plain, usual)?.usage;
        if matches!(ending.breach, Some(Breach::Cpu | Breach::Idle)) {
            return Ok(Traced::Void);
        }
        // Probes also make frames larger, and keep a call in the last place from becoming a jump.
        let (time, memory) = (usual.time.times(SLOWDOWN).max(LEAST_TIME), Size(usual.memory.0.saturating_mul(2)));
        let outcome = observe(probed, RunLimits { time, memory, ..usual })?;
        let mut written = Vec::new();
        let file = outcome.scratch.as_ref().and_then(|scratch| scratch.take(Path::new(TRACE_FILE)));
        let is_read = file.is_some_and(|file| file.take(LARGEST_TRACE).read_to_end(&mut written).is_ok());
        let events = String::from_utf8_lossy(&written).lines().filter_map(Event::read).collect();
        let ends_alike =
            ending.breach.is_some() || (outcome.usage.exit == ending.exit && outcome.usage.breach.is_none());
        Ok(if is_read && ends_alike { Traced::Followed(events) } else { Traced::Lost(events) })
    }
}

fn observed(spec: &TestSpec<'_>, worker: &mut Worker) -> Result<Outcome> {
    let outcome = judge::observe(worker, spec, Printing::Ignored)?;
    match outcome.usage.breach {
        Some(Breach::Starved | Breach::Denied) => Err(Error::new("the machine is too busy to run it")),
        None if outcome.usage.exit.is_from_outside() => Err(Error::new("its run was stopped from outside")),
        _ => Ok(outcome),
    }
}
