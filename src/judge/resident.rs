//! One process that runs a program on one case after another. It confirms quick passes, and decides nothing else.
//!
//! A question is the milliseconds of CPU time that the case may take, its input and its arguments. An answer is empty, or
//! it is the output of a run that ended well, the process's milliseconds of CPU time before and after, and its peak KiB.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::spec::TestSpec;
use crate::files::text;
use crate::model::{Digest, Millis, Size};
use crate::sandbox::{Bounds, Outcome, Resident, Sandbox, Usage};

const LARGEST_INPUT: usize = 1 << 20;
/// What is spent on a case that may well have to run afresh anyway.
const LONGEST_TRY: Millis = Millis(400.0);
const PATIENCE: Duration = Duration::from_secs(10);
/// How many times as long a case may take in a runtime that has not warmed up, and the step of the process's clock.
const COLD_FACTOR: u32 = 10;
const CLOCK_STEP: Duration = Duration::from_millis(10);
/// After so many tries in a row that were of no use, the program is left to fresh runs. A lost process counts for half.
const MOST_MISSES: usize = 4;

/// A worker's process for the program that it judged last. No other program ever gets it.
#[derive(Default)]
pub struct Residence {
    /// The program, and the memory limit that it was started under.
    key: Option<(Digest, Size)>,
    process: Option<Resident>,
    /// The CPU time of the process up to its first answer, which every later case is charged too.
    start: Option<Duration>,
    misses: usize,
}

impl Residence {
    /// A run that ended well and far from every limit, and all that it printed.
    pub fn run(&mut self, sandbox: &Arc<Sandbox>, spec: &TestSpec<'_>) -> Option<(Outcome, Vec<u8>)> {
        let key = Some((spec.build.identity, spec.limits.memory));
        if self.key != key {
            *self = Self { key, ..Self::default() };
        }
        if self.misses >= MOST_MISSES {
            return None;
        }
        let (run, mut input) = (&spec.case.run, Vec::new());
        text::open(run.input.path, run.input.content).ok()?.take(LARGEST_INPUT as u64).read_to_end(&mut input).ok()?;
        if input.len() == LARGEST_INPUT {
            return None;
        }
        let allowed = (spec.limits.time.0 / 3.0).min(LONGEST_TRY.0) as u64;
        let arguments = run.arguments.iter().map(|argument| argument.as_bytes().to_vec());
        let question: Vec<_> = [allowed.to_string().into_bytes(), input].into_iter().chain(arguments).collect();
        let ran = self.ask(sandbox, spec, &question).and_then(|answer| self.weigh(spec, answer));
        self.misses =
            if ran.is_some() { 0 } else { self.misses + if self.process.is_some() { 1 } else { MOST_MISSES / 2 } };
        ran
    }

    fn ask(&mut self, sandbox: &Arc<Sandbox>, spec: &TestSpec<'_>, question: &[Vec<u8>]) -> Option<Vec<Vec<u8>>> {
        let mut process = self.process.take().or_else(|| {
            self.start = None;
            Resident::start(sandbox, &spec.build.resident_launch(spec.limits.memory)?, bounds(spec), None)
        })?;
        let answer = process.ask(question, PATIENCE)?;
        self.process = Some(process);
        Some(answer)
    }

    fn weigh(&mut self, spec: &TestSpec<'_>, answer: Vec<Vec<u8>>) -> Option<(Outcome, Vec<u8>)> {
        let [output, figures @ ..]: [Vec<u8>; 4] = answer.try_into().ok()?;
        let [before, after, kib] =
            figures.map(|figure| String::from_utf8(figure).ok()?.parse::<u32>().ok().map(u64::from));
        let (spent, memory) = (Duration::from_millis(after?.checked_sub(before?)?), Size::from_kib(kib?));
        let (cpu, at_worst) = match self.start {
            Some(start) => (start + spent, start + (spent + CLOCK_STEP) * COLD_FACTOR),
            None => {
                let start = *self.start.insert(Duration::from_millis(after?));
                (start, start * 2)
            }
        };
        let outcome = Outcome::of_output(output.as_slice(), spec.bounds().output).ok()?;
        let usage = Usage { cpu, wall: cpu, busy: cpu, memory, ..outcome.usage };
        (Millis::from(at_worst) < spec.limits.time && memory <= bounds(spec).memory)
            .then_some((Outcome { usage, ..outcome }, output))
    }
}

/// Half of the memory, so that a full heap or a full stack ends the process even if the program catches the error.
fn bounds(spec: &TestSpec<'_>) -> Bounds {
    let bounds = spec.bounds();
    Bounds { memory: Size(bounds.memory.0 / 2).min(spec.limits.memory), processes: 1, ..bounds }
}
