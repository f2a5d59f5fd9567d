//! The generated inputs on which a fix has to agree with the reference. They are the same for every program.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use super::driver::{Driver, Ending, Manner, Probe, Run};
use crate::judge::spec::{CaseSpec, Data};
use crate::judge::{TestSpec, Worker, replay};
use crate::language::mending::Mending;
use crate::model::{Digest, Error, IoContext, Problem, Result, Size};
use crate::sandbox::interrupt;
use crate::stress::{Answer, Inputs};
use crate::toolchain::TrialBuild;

/// A fix agrees with the reference on so many.
pub const NEEDED: usize = 200;
/// Those beyond that make up for the ones that turn out to be outside the problem.
const MOST: usize = 800;
const MOST_DRAWS: u64 = 6000;
/// After so many draws in a row that gave known inputs, there are no others.
const ENOUGH_REPEATS: usize = 500;
const LARGEST: usize = 32 << 10;
/// What a run of the reference may cost, unless its runs on the cases cost more.
const MOST_COST: u64 = 3000;
/// How many times as much it may cost where there are too few other inputs.
const HEAVY: u64 = 100;

pub struct Sample {
    input: PathBuf,
    size: Size,
    printed: (PathBuf, Size),
    value: Option<PathBuf>,
    /// The reference's.
    pub steps: Option<u64>,
    /// The answer, if it is only from the reference's driver.
    unconfirmed: Option<Answer>,
    is_inside: OnceLock<bool>,
}

/// The reference in a build that counts its steps.
pub struct Counted {
    pub build: TrialBuild,
    pub driver: Driver,
    pub mending: &'static Mending,
}

struct Drawing {
    counted: Option<Counted>,
    most_steps: u64,
    known: HashSet<Digest>,
    draws: u64,
    repeats: usize,
    made: usize,
    /// Inputs that take the reference long. They are used only where there are no others.
    heavy: Vec<Vec<u8>>,
    has_left_out: bool,
}

pub struct Samples<'a> {
    problem: &'a Problem,
    inputs: Inputs<'a>,
    folder: TempDir,
    made: Vec<OnceLock<Sample>>,
    drawing: Mutex<Drawing>,
}

impl Counted {
    /// Nothing for a case that no driver can run.
    fn run(&mut self, problem: &Problem, case: &CaseSpec<'_>, most_steps: u64) -> Option<Run> {
        let build = &self.build.runnable;
        let spec =
            TestSpec { build, limits: problem.run_limits(replay::ANY_TIME, &build.language), case: case.clone() };
        let input = replay::input_of(&spec).ok().filter(|_| replay::is_possible(case))?;
        let probe = Probe { most_steps, most_output: 4 * LARGEST, arguments: case.run.arguments, input: &input };
        self.driver.run(&[String::new()], &[probe], Manner::default()).pop().filter(|_| !self.driver.is_lost())
    }

    /// Those of a run that ends well within a tenth of a second.
    pub fn steps(&mut self, problem: &Problem, case: &CaseSpec<'_>) -> Option<u64> {
        let run = self.run(problem, case, 100_000_000 / self.mending.costs.thousand_steps)?;
        (run.ending == Ending::Well).then_some(run.steps)
    }
}

impl<'a> Samples<'a> {
    /// `usual_steps` are the reference's on a middling case.
    pub fn new(
        problem: &'a Problem,
        inputs: Inputs<'a>,
        folder: TempDir,
        counted: Option<Counted>,
        usual_steps: u64,
    ) -> Self {
        let most_steps = counted
            .as_ref()
            .map_or(0, |own| (MOST_COST * 1000 / own.mending.costs.thousand_steps).max(4 * usual_steps));
        let drawing = Drawing {
            counted,
            most_steps,
            known: HashSet::new(),
            draws: 0,
            repeats: 0,
            made: 0,
            heavy: Vec::new(),
            has_left_out: false,
        };
        Self {
            problem,
            inputs,
            folder,
            made: (0..MOST).map(|_| OnceLock::new()).collect(),
            drawing: Mutex::new(drawing),
        }
    }

    /// Nothing, if no more can be made.
    pub fn get(&self, worker: &mut Worker, index: usize) -> Result<Option<&Sample>> {
        let Some(slot) = self.made.get(index) else { return Ok(None) };
        if slot.get().is_none() {
            let mut drawing = self.drawing.lock().unwrap_or_else(PoisonError::into_inner);
            while slot.get().is_none() && drawing.draws < MOST_DRAWS && drawing.repeats < ENOUGH_REPEATS {
                if interrupt::requested() {
                    return Err(Error::new("interrupted"));
                }
                self.draw(&mut drawing, worker)?;
            }
            while slot.get().is_none()
                && drawing.repeats >= ENOUGH_REPEATS
                && let Some(bytes) = drawing.heavy.pop()
            {
                let most_steps = drawing.most_steps.saturating_mul(HEAVY);
                drawing.has_left_out |= self.add(&mut drawing, worker, bytes, most_steps)?.is_some();
            }
        }
        Ok(slot.get())
    }

    /// Whether those that were made are all that there are.
    pub fn are_all(&self) -> bool {
        let drawing = self.drawing.lock().unwrap_or_else(PoisonError::into_inner);
        drawing.repeats >= ENOUGH_REPEATS && !drawing.has_left_out
    }

    fn draw(&self, drawing: &mut Drawing, worker: &mut Worker) -> Result<()> {
        drawing.draws += 1;
        let Some(bytes) = self.inputs.draw(worker, drawing.draws - 1)?.filter(|bytes| bytes.len() <= LARGEST) else {
            return Ok(());
        };
        drawing.repeats = if drawing.known.insert(Digest::of(&bytes)) { 0 } else { drawing.repeats + 1 };
        if drawing.repeats > 0 {
            return Ok(());
        }
        let heavy = self.add(drawing, worker, bytes, drawing.most_steps)?;
        drawing.heavy.extend(heavy);
        Ok(())
    }

    /// Gives the input back if the reference needs more steps for it.
    fn add(
        &self,
        drawing: &mut Drawing,
        worker: &mut Worker,
        bytes: Vec<u8>,
        most_steps: u64,
    ) -> Result<Option<Vec<u8>>> {
        let index = drawing.made;
        let keep = |name: &str, bytes: &[u8]| {
            let path = self.folder.path().join(format!("{index}.{name}"));
            std::fs::write(&path, bytes).cannot("write to the cache", &path).map(|()| path)
        };
        let (input, size) = (keep("in", &bytes)?, Size(bytes.len() as u64));
        let case = self.inputs.case(Data { path: &input, size, ..Data::empty() }, Data::empty(), None);
        let run = drawing.counted.as_mut().and_then(|counted| counted.run(self.problem, &case, most_steps));
        if let Some(run) = run.as_ref().filter(|run| run.ending != Ending::Well) {
            return Ok((run.ending == Ending::OutOfSteps).then_some(bytes));
        }
        let slow = drawing.counted.as_ref().filter(|counted| counted.mending.starts_slowly()).zip(run.as_ref());
        let unconfirmed = slow.and_then(|(counted, run)| {
            self.inputs.answer_in(worker, &counted.build.runnable, &case, (&run.printed, &run.reply))
        });
        let Some(answer) = unconfirmed.clone().or_else(|| self.inputs.answer(worker, &case)) else { return Ok(None) };
        let printed = answer.returned.as_ref().map_or(&answer.text, |returned| &returned.printed);
        let value = answer.returned.as_ref().map(|returned| keep("value", returned.literal.as_bytes())).transpose()?;
        let (printed, steps) = ((keep("out", printed)?, Size(printed.len() as u64)), run.map(|run| run.steps));
        let sample = Sample { input, size, printed, value, steps, unconfirmed, is_inside: OnceLock::new() };
        if crate::judge::check_answers(worker, &self.case(&sample)).is_ok() {
            self.made[index].get_or_init(|| sample);
            drawing.made += 1;
        }
        Ok(None)
    }

    pub fn case<'s>(&'s self, sample: &'s Sample) -> CaseSpec<'s> {
        let data = |path, size| Data { path, size, ..Data::empty() };
        let value = sample.value.as_deref().map(|path| data(path, Size(0)));
        self.inputs.case(data(&sample.input, sample.size), data(&sample.printed.0, sample.printed.1), value)
    }

    /// Whether a disagreement on it counts. That is asked only when there is one.
    pub fn is_inside(&self, worker: &mut Worker, sample: &Sample) -> bool {
        *sample.is_inside.get_or_init(|| {
            let case = self.case(sample);
            let is_confirmed = sample
                .unconfirmed
                .as_ref()
                .is_none_or(|guess| self.inputs.answer(worker, &case).is_some_and(|own| own.text == guess.text));
            is_confirmed && self.inputs.is_vouched_for(worker, &case)
        })
    }
}
