//! New inputs for a problem that has nothing but its cases, or its generator, to go by.

use std::io::Read;

use crate::files::text;
use crate::infer::{self, Notation, Shape};
use crate::judge::tools;
use crate::model::{Case, Driver, IoContext, Problem, Result, WantedStatus};
use crate::sandbox::Runner;
use crate::toolchain::Runnable;

/// A larger case is left out, and so are those past that many bytes in all.
const LARGEST: u64 = 1 << 20;
const MOST_BYTES: u64 = 4 << 20;
/// So many of a generator's inputs show their shape.
const SAMPLES: u64 = 40;

pub struct Examples {
    cases: Vec<Vec<u8>>,
    pub shape: Option<Shape>,
}

/// Whether a case is an input that the reference has to solve.
pub fn is_usual(case: &Case) -> bool {
    let own = case.particulars();
    case.suite().is_none() && !own.waits && !matches!(own.status, WantedStatus::Failure(_))
}

pub fn notation(problem: &Problem) -> Notation {
    if matches!(problem.assembly.driver, Some(Driver::Calls { .. })) { Notation::Calls } else { Notation::Lines }
}

pub fn shape_of(inputs: &[Vec<u8>], problem: &Problem) -> Option<Shape> {
    Shape::of(inputs, notation(problem))
}

/// Inputs of the generator's to infer a shape from. They are the same for every search.
pub fn sample(generator: &Runnable, problem: &Problem, runner: &mut Runner) -> Vec<Vec<u8>> {
    let (mut seeds, mut total) = (fastrand::Rng::with_seed(0), 0);
    let inputs = (0..SAMPLES)
        .map_while(|number| generate(generator, problem, seeds.u64(..1 << 31), 1 + number / 2, runner).ok());
    let fits = |input: &Vec<u8>| {
        total += input.len() as u64;
        total <= MOST_BYTES
    };
    inputs.take_while(fits).collect()
}

pub fn generate(generator: &Runnable, problem: &Problem, seed: u64, size: u64, runner: &mut Runner) -> Result<Vec<u8>> {
    let arguments = [seed.to_string(), size.to_string()];
    let read_all = |output: &mut dyn Read| {
        let mut bytes = Vec::new();
        output.read_to_end(&mut bytes).cannot("read it", "the generator's output".as_ref()).map(|_| bytes)
    };
    tools::Call { arguments: &arguments, ..Default::default() }
        .make(runner, problem, generator, read_all)?
        .output("the generator")
}

impl Examples {
    /// Nothing, if no case has an input.
    pub fn of(problem: &Problem) -> Option<Self> {
        let usual = problem.cases.iter().chain(&problem.set_aside).filter(|case| is_usual(case));
        let mut sized: Vec<_> =
            usual.filter_map(|case| Some((case.input.metadata().ok()?.len(), &case.input))).collect();
        sized.sort();
        let mut total = 0;
        sized.retain(|(size, _)| {
            total += size;
            (1..=LARGEST).contains(size) && total <= MOST_BYTES
        });
        let cases: Vec<_> =
            sized.iter().filter_map(|(_, path)| text::bytes_of(path, problem.contents.inputs).ok()).collect();
        let shape = shape_of(&cases, problem);
        (!cases.is_empty()).then_some(Self { cases, shape })
    }

    /// From the shape. Where there is none, or it is too strict for this seed, a small case is changed a little.
    pub fn draw(&self, seed: u64, size: u64) -> Option<Vec<u8>> {
        let changed = || infer::mutate(&self.cases[seed as usize % self.cases.len().min(4 * size as usize)], seed);
        match &self.shape {
            Some(shape) => shape.grammar.generate(seed, size).or_else(|| shape.fit(&changed())),
            None => Some(changed()),
        }
    }
}
