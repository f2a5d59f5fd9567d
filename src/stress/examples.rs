//! New inputs for a problem that has nothing but its cases to go by.

use crate::files::text;
use crate::infer::{self, Notation, Shape};
use crate::model::{Case, Driver, Problem, WantedStatus};

/// A larger case is left out, and so are those past that many bytes in all.
const LARGEST: u64 = 1 << 20;
const MOST_BYTES: u64 = 4 << 20;

pub struct Examples {
    cases: Vec<Vec<u8>>,
    pub shape: Option<Shape>,
}

/// Whether a case is an input that the reference has to solve.
pub fn is_usual(case: &Case) -> bool {
    case.suite().is_none() && !matches!(case.particulars().status, WantedStatus::Failure(_))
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
        let is_calls = matches!(problem.assembly.driver, Some(Driver::Calls { .. }));
        let shape = Shape::of(&cases, if is_calls { Notation::Calls } else { Notation::Lines });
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
