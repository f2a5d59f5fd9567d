//! Runs a program's cases again, in a build or a way that shows what goes wrong.

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use crate::explain;
use crate::judge::{self, Printing, TestSpec, Worker};
use crate::language::{Staging, reports, sanitizer, valgrind};
use crate::model::{BuildError, Diagnosis, Error, FaultKind, Millis, Profile, Result, RunLimits, Size, Warning};
use crate::prepare::Builds;
use crate::sandbox::{Breach, Exit, Outcome};

const UNTOLD: &str = "was stopped by a sanitizer. It had closed standard error, so the report is lost.";

/// An unoptimised build with sanitizers is about this much slower, and valgrind that much.
const SLOWDOWN: f64 = 5.0;
const VALGRIND_TIME: Millis = Millis(10e3);
const LEAST_TIME: Millis = Millis(1e3);
/// A program that has run for this long is past its start, and as good as anywhere in what it spends its time on.
const LOOK_AFTER: Millis = Millis(1e3);
/// C has no runtime to start, so with a small input that is sooner.
const LOOK_AT_C_AFTER: Millis = Millis(250.0);
/// So it is for a program that has passed a case, after this multiple of the time which that took.
const STARTS: f64 = 3.0;
/// Any program can read this much in that time.
const SMALL_INPUT: Size = Size(256 << 10);

#[derive(Clone, Serialize, Deserialize)]
pub enum Finding {
    /// It was watched to its end, and did no wrong.
    Nothing,
    /// There was no run, or it was cut short, or nothing shows that it was watched.
    Unseen,
    TimedOut,
    Fault(Diagnosis),
}

/// What a run is made for.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Look {
    /// It runs to its end, unless a fault stops it.
    ForFaults,
    /// The same, and what it has not freed by then is a fault too. The search for that is much of a short run.
    ForLeaksToo,
    /// The same for a program that has timed out before, and so gets little time.
    Briefly,
    /// It is known to fill its stack, so it gets a smaller one.
    AtStack,
    /// It is known not to end, so it is stopped soon and asked where it is.
    WhereItIs,
}

pub struct Diagnoser<'a> {
    subject: Subject<'a>,
    profile: Profile,
    pub(super) sources: Staging,
    pub(super) builds: Builds,
    /// The time of the program's quickest pass, which its start cannot exceed.
    pub(super) quickest: Option<Millis>,
}

impl<'a> Diagnoser<'a> {
    pub fn new(subject: Subject<'a>, profile: Profile, worker: &mut Worker) -> Result<Self, BuildError> {
        let (builder, runner, sources) = (subject.preparation.builder, &mut worker.runner, subject.sources(profile)?);
        let builds =
            Builds::new(builder.build(&sources, runner)?, subject.program, (subject.problem, profile), builder, runner);
        Ok(Self { subject, profile, sources, builds, quickest: None })
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.builds.own.warnings
    }

    /// With the run's outcome, if there was a run. An error is the machine's.
    pub fn examine(
        &self,
        index: usize,
        look: Look,
        printing: Printing,
        worker: &mut Worker,
    ) -> Result<(Finding, Option<Outcome>)> {
        let build = match self.builds.for_case(&self.subject.problem.cases[index]) {
            // That test never ran either.
            Err(BuildError::Compile(_)) => return Ok((Finding::Unseen, None)),
            build => build.map_err(|error| error.to_error())?,
        };
        let (case, usual) = (self.subject.case(index)?, self.subject.limits);
        let is_out_of_input = case.interactor().is_none() && case.run.input.size <= SMALL_INPUT;
        let look_after = match self.quickest {
            _ if !is_out_of_input => LOOK_AFTER,
            _ if build.can_be_sanitized() => LOOK_AT_C_AFTER,
            Some(pass) => Millis((LOOK_AT_C_AFTER.0 + pass.0 * STARTS).min(LOOK_AFTER.0)),
            None => LOOK_AFTER,
        };
        let build = &if matches!(look, Look::ForLeaksToo | Look::Briefly) {
            build.clone()
        } else {
            build.without_leak_search()
        };
        let dumping = (look == Look::WhereItIs).then(|| build.with_stack_dump());
        let (build, limits) = match (look, &dumping) {
            (_, Some(None)) => return Ok((Finding::Unseen, None)),
            // A run goes on to half as much again as its limit.
            (_, Some(Some(build))) => {
                (build, RunLimits { time: Millis(usual.time.0.min(look_after.0 / 1.5)), ..usual })
            }
            (Look::AtStack, _) => (
                build,
                RunLimits { memory: usual.memory.min(Size::mib(32)), time: usual.time.max(LEAST_TIME), ..usual },
            ),
            (Look::Briefly, _) if self.profile == Profile::Valgrind => {
                (build, RunLimits { time: LEAST_TIME.times(2.0), ..usual })
            }
            (Look::Briefly, _) => (build, RunLimits { time: LEAST_TIME, ..usual }),
            _ if self.profile == Profile::Valgrind => (build, RunLimits { time: VALGRIND_TIME, ..usual }),
            _ => (build, RunLimits { time: usual.time.times(SLOWDOWN).max(LEAST_TIME), ..usual }),
        };

        let unbuffered = (printing == Printing::Kept).then(|| build.unbuffered()).flatten();
        let outcome =
            judge::observe(worker, &TestSpec { build: unbuffered.as_ref().unwrap_or(build), limits, case }, printing)?;
        // A shell line that starts the program may end well however the program did.
        let report = reports::report_in(&outcome.errors).filter(|_| build.can_be_sanitized());
        let report = report.map(|report| build.with_lines(&report, &mut worker.runner));
        let has_made = &|path: &std::path::Path| build.has_made(path);
        let found = match outcome.usage.breach {
            Some(Breach::Starved | Breach::Denied) => return Err(Error::new("the machine is too busy to run it")),
            None if outcome.usage.exit.is_from_outside() => return Err(Error::new("its run was stopped from outside")),
            Some(breach @ (Breach::Cpu | Breach::Idle | Breach::Memory)) if dumping.is_some() => {
                let parts = [outcome.errors.end(), &outcome.errors.start]
                    .map(|part| String::from_utf8_lossy(part).into_owned());
                report.into_iter().chain(parts).find_map(|errors| {
                    explain::stopped_at(&errors, breach, is_out_of_input, &self.sources, &build.own_files)
                })
            }
            _ if self.profile == Profile::Valgrind => valgrind::finding(&outcome.errors, &build.own_files, has_made),
            _ if let Some(report) = report => {
                reports::finding(&report, &self.sources, &build.own_files, &build.warnings)
            }
            _ => (self.profile == Profile::Diagnose && outcome.usage.exit == Exit::Status(sanitizer::STATUS))
                .then(|| Diagnosis::new(FaultKind::Undefined, None, UNTOLD)),
        };
        let finding = match (found, outcome.usage.breach) {
            (Some(fault), _) => Finding::Fault(fault),
            (None, Some(Breach::Cpu | Breach::Idle)) => Finding::TimedOut,
            (None, None)
                if self.profile != Profile::Valgrind || valgrind::watched_to_the_end(&outcome.errors, has_made) =>
            {
                Finding::Nothing
            }
            (None, _) => Finding::Unseen,
        };
        Ok((finding, Some(outcome)))
    }
}
