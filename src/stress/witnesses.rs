//! Decides whether an input that nothing of the teacher's has checked may be held against a program.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use super::pool::lock;
use crate::files::text;
use crate::model::{Digest, Problem, Profile, Program, Result, counted};
use crate::prepare::{self, Preparation};
use crate::sandbox::Runner;
use crate::toolchain::Runnable;

/// So many different programs of a class are heard. Fewer than the least may well share one mistake.
const MOST_HEARD: usize = 20;
const LEAST_HEARD: usize = 5;

#[derive(Default)]
pub struct Witnesses {
    /// The reference with sanitizers, and the other correct solvers. All have to agree with the reference.
    pub(super) solvers: Vec<Runnable>,
    /// Programs that pass every case.
    class: Vec<Runnable>,
    rulings: Mutex<HashMap<Digest, bool>>,
    /// The inputs on which nearly all of the class disagrees with the reference, shortest first.
    disputed: Mutex<BTreeSet<(usize, Vec<u8>)>>,
}

impl Witnesses {
    /// A program that cannot be built has no say.
    pub fn call(problem: &Problem, passing: &[&Program], preparation: Preparation<'_>, runner: &mut Runner) -> Self {
        let mut build = |program: &Program, profile| {
            prepare::build(program, &problem.assembly.in_profile(profile), preparation, runner).ok()
        };
        let correct = problem.solvers.iter().filter(|solver| solver.expectation.is_correct());
        let correct: Vec<&Program> = problem.reference.iter().chain(correct.map(|solver| &solver.program)).collect();
        // A leak, the reference's or a driver's, says nothing about the input.
        let sanitized = correct.first().and_then(|reference| build(reference, Profile::Diagnose));
        let mut solvers = Vec::from_iter(sanitized.map(|built| built.without_leak_search()));
        let others = correct.iter().filter(|other| other.path != correct[0].path);
        solvers.extend(others.filter_map(|other| build(other, Profile::Release)));
        // Neighbours in a class list are often one student's attempts, so those that are heard are spread over it.
        let step = passing.len().div_ceil(MOST_HEARD).max(1);
        let spread = (0..step).flat_map(|start| passing.iter().skip(start).step_by(step));
        let mut seen = HashSet::new();
        let class =
            spread.filter_map(|program| build(program, Profile::Release)).filter(|built| seen.insert(built.identity));
        Self { solvers, class: class.take(MOST_HEARD).collect(), ..Self::default() }
    }

    /// `key` stands for the input with its arguments, and `agrees` runs a program on it.
    pub fn vouch(&self, key: Digest, input: &[u8], mut agrees: impl FnMut(&Runnable) -> Result<bool>) -> Result<bool> {
        if let Some(ruling) = lock(&self.rulings).get(&key) {
            return Ok(*ruling);
        }
        let mut rule = || {
            for solver in &self.solvers {
                if !agrees(solver)? {
                    return Ok(false);
                }
            }
            // Most of a class can share a real mistake, so only more than nine in ten rule an input out.
            let mut wanted = if self.class.len() < LEAST_HEARD { 0 } else { self.class.len().div_ceil(10) };
            for program in &self.class {
                wanted -= usize::from(wanted > 0 && agrees(program)?);
            }
            lock(&self.disputed).extend((wanted > 0).then(|| (input.len(), input.to_vec())));
            Ok(wanted == 0)
        };
        rule().inspect(|ruling| lock(&self.rulings).extend([(key, *ruling)]))
    }

    /// What the teacher should know of the inputs that the class has ruled out.
    pub fn warning(&self, problem: &Problem) -> Option<String> {
        let disputed = lock(&self.disputed);
        Some(format!(
            "{}: on the inferred input {:?}, nearly all of {} that pass every case disagree with the reference. Either it is outside the problem, or the reference is wrong. No such input is held against anyone",
            problem.name,
            text::clip(&disputed.first()?.1, 200),
            counted(self.class.len(), "program"),
        ))
    }
}
