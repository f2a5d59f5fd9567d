//! Runs variants of one program on cases and generated inputs, and marks each run.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::budget::Budget;
use super::closeness::closeness;
use super::driver::{Driver, Ending, Manner, Probe, Run};
use super::samples::Sample;
use super::subject::Subject;
use super::workshop::Workshop;
use crate::files::text;
use crate::judge::spec::CaseSpec;
use crate::judge::{self, Detail, TestSpec, Worker, replay};
use crate::language::mending::{Costs, VARIANT};
use crate::model::{Millis, Result, RunLimits, Verdict};
use crate::toolchain::Runnable;

/// So many runs make one question, after which the budget is looked at.
const RUNS_AT_ONCE: usize = 1500;
/// What a run that ends its process costs beside the run.
const CRASH: u64 = 250;

pub struct Test<'a> {
    pub case: CaseSpec<'a>,
    pub sample: Option<&'a Sample>,
    /// The reference's steps, and the program's own where it ends.
    pub reference_steps: Option<u64>,
    pub own_steps: Option<u64>,
    /// The program is not known to run out of time on it.
    pub ends: bool,
    input: Option<Vec<u8>>,
    pub wanted: Vec<u8>,
    /// Most variants print what another has.
    marks: HashMap<u64, Mark>,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub passes: bool,
    /// 1 for a pass, and at most 0.6 otherwise.
    pub worth: f32,
    /// Equal for runs that ended alike and printed the same words.
    pub outcome: u64,
}

/// What runs the variants of one build.
pub struct Bench<'b> {
    program: &'b Runnable,
    /// Without one, each run is judged in a process of its own.
    driver: Option<Driver>,
}

pub struct Trials<'a> {
    pub workshop: &'a Workshop<'a>,
    pub worker: &'a mut Worker,
    pub budget: &'a Budget,
    pub tests: Vec<Test<'a>>,
    pub limits: RunLimits,
    pub unset_byte: u8,
    /// The program does not run under its driver as it does alone.
    pub distrusts_driver: bool,
    costs: Costs,
}

impl<'a> Trials<'a> {
    pub fn new(
        workshop: &'a Workshop<'a>,
        subject: &Subject<'_>,
        worker: &'a mut Worker,
        budget: &'a Budget,
        time: Millis,
    ) -> Self {
        let limits = RunLimits { time, ..workshop.problem.run_limits(time, &subject.staging.language.id) };
        Self {
            workshop,
            worker,
            budget,
            tests: Vec::new(),
            limits,
            unset_byte: 0xFE,
            distrusts_driver: false,
            costs: subject.mending.costs,
        }
    }

    pub fn add(
        &mut self,
        case: CaseSpec<'a>,
        sample: Option<&'a Sample>,
        reference_steps: Option<u64>,
    ) -> Result<usize> {
        let mut wanted = text::bytes_of(case.answer.path, case.answer.content)?;
        if let Some(value) = case.value() {
            wanted.push(b'=');
            wanted.extend(text::bytes_of(value.path, value.content)?.into_iter().filter(|byte| *byte != b' '));
        }
        self.tests.push(Test {
            case,
            sample,
            reference_steps,
            own_steps: None,
            ends: true,
            input: None,
            wanted,
            marks: HashMap::new(),
        });
        Ok(self.tests.len() - 1)
    }

    /// The test of the generated input with this number, if there is one.
    pub fn sample(&mut self, index: usize) -> Result<Option<usize>> {
        let samples = &self.workshop.samples;
        let Some(sample) = samples.get(self.worker, index)? else { return Ok(None) };
        let known = self.tests.iter().position(|test| test.sample.is_some_and(|own| std::ptr::eq(own, sample)));
        known.map_or_else(|| self.add(samples.case(sample), Some(sample), sample.steps), Ok).map(Some)
    }

    /// Whether a failure on a test counts.
    pub fn counts(&mut self, test: usize) -> bool {
        self.tests[test].sample.is_none_or(|sample| self.workshop.samples.is_inside(self.worker, sample))
    }

    pub fn bench<'b>(&self, program: &'b Runnable) -> Bench<'b> {
        let is_possible = !self.distrusts_driver && self.tests.iter().all(|test| replay::is_possible(&test.case));
        Bench { program, driver: is_possible.then(|| Driver::new(self.workshop.sandbox, program)) }
    }

    /// What trying one variant on a few tests costs.
    pub fn price(&self, bench: &Bench<'_>) -> u64 {
        if bench.driver.is_some() { self.costs.variant + 4 * self.costs.run } else { 2 * self.costs.start }
    }

    /// The steps that take about so many units.
    pub fn steps_in(&self, units: u64) -> u64 {
        units * 1000 / self.costs.thousand_steps
    }

    fn most_steps(&self, test: &Test<'_>) -> u64 {
        let least = self.steps_in(25).max(400);
        least + test.reference_steps.map_or(20 * least, |steps| 6 * steps) + 3 * test.own_steps.unwrap_or(0)
    }

    /// The marks of each variant on each test. Once the budget is spent, every run fails.
    pub fn marks(&mut self, bench: &mut Bench<'_>, variants: &[String], tests: &[usize]) -> Result<Vec<Vec<Mark>>> {
        let mut marks = Vec::new();
        for some in variants.chunks((RUNS_AT_ONCE / tests.len().max(1)).max(1)) {
            if self.budget.is_over(Budget::ALL) {
                marks.resize(variants.len(), vec![Mark::default(); tests.len()]);
                break;
            }
            let runs = self.runs(bench, some, tests, None)?;
            marks.extend(
                (0..some.len())
                    .map(|at| Vec::from_iter(runs[at * tests.len()..][..tests.len()].iter().map(|(mark, _)| *mark))),
            );
        }
        Ok(marks)
    }

    /// With `generous`, the runs get so many more steps and tell the places that they reach.
    pub fn runs(
        &mut self,
        bench: &mut Bench<'_>,
        variants: &[String],
        tests: &[usize],
        generous: Option<u64>,
    ) -> Result<Vec<(Mark, Run)>> {
        let (costs, limits, program) = (self.costs, self.limits, bench.program);
        let steps =
            Vec::from_iter(tests.iter().map(|&test| self.most_steps(&self.tests[test]) + generous.unwrap_or(0)));
        let pairs = variants
            .iter()
            .flat_map(|variant| tests.iter().zip(&steps).map(move |(test, steps)| (variant, *test, *steps)));
        let Some(driver) = bench.driver.as_mut() else {
            let alone = |(variant, test, steps)| {
                let chosen = program.with_variable(VARIANT, format!("{steps} {} {variant}", self.unset_byte));
                if self.budget.is_over(Budget::ALL) { Default::default() } else { self.judge(&chosen, test) }
            };
            return Ok(pairs.map(alone).collect());
        };
        for &test in tests {
            let test = &mut self.tests[test];
            if test.input.is_none() {
                test.input = Some(replay::input_of(&TestSpec { build: program, limits, case: test.case.clone() })?);
            }
        }
        let probe = |(&test, &most_steps): (&usize, &u64)| {
            let Test { case, input, wanted, .. } = &self.tests[test];
            Probe {
                most_steps,
                most_output: (4 * wanted.len() + 1000).min(1 << 20),
                arguments: case.run.arguments,
                input: input.as_deref().unwrap_or_default(),
            }
        };
        let manner = Manner { notes_places: generous.is_some(), unset_byte: self.unset_byte };
        let runs = driver.run(variants, &Vec::from_iter(tests.iter().zip(&steps).map(probe)), manner);
        self.budget.charge(costs.variant * variants.len() as u64 + costs.start / 40);
        if driver.is_lost() {
            self.budget.forfeit();
        }
        Ok(pairs.zip(runs).map(|((_, test, _), run)| (self.mark(program, test, &run), run)).collect())
    }

    fn mark(&mut self, program: &Runnable, test: usize, run: &Run) -> Mark {
        let (test, mut hasher) = (&mut self.tests[test], DefaultHasher::new());
        let crash =
            if run.ending == Ending::Failed && self.costs.run < CRASH && self.costs.variant < 100 { CRASH } else { 0 };
        self.budget.charge(self.costs.run + crash + run.steps * self.costs.thousand_steps / 1000);
        let shown = if run.ending == Ending::Well { (&run.printed[..], &run.reply[..]) } else { (&[][..], &[][..]) };
        (run.ending, shown).hash(&mut hasher);
        let outcome = hasher.finish();
        let mark = || {
            if run.ending != Ending::Well {
                return Mark { passes: false, worth: 0.0, outcome };
            }
            self.budget.charge(if test.case.checkers().next().is_some() { 2000 } else { 30 });
            let passes = replay::passes(
                self.worker,
                &TestSpec { build: program, limits: self.limits, case: test.case.clone() },
                shown,
            );
            let worth = if passes { 1.0 } else { 0.1 + 0.5 * closeness(&test.wanted, &run.text()) };
            // Variants that differ only in spacing that does not count are no further ways to go on from.
            let mut hasher = DefaultHasher::new();
            let words = shown.0.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty() && !passes);
            (passes, Vec::from_iter(words), if passes { &[][..] } else { shown.1 }).hash(&mut hasher);
            Mark { passes, worth, outcome: hasher.finish() }
        };
        *test.marks.entry(outcome).or_insert_with(mark)
    }

    /// The same as [`Self::judge`], for a program that counts no steps and may well not end.
    pub fn glance(&mut self, program: &Runnable, test: usize) -> (Mark, Run) {
        let whole = self.limits;
        self.limits.time = Millis(whole.time.0.min(150.0 + self.costs.start as f64 / 200.0));
        let judged = self.judge(program, test);
        self.limits = whole;
        judged
    }

    /// One run in a process of its own.
    pub fn judge(&mut self, program: &Runnable, test: usize) -> (Mark, Run) {
        let Test { case, wanted, .. } = &self.tests[test];
        let result = judge::judge(
            self.worker,
            &TestSpec { build: program, limits: self.limits, case: case.clone() },
            Detail::Printed,
        )
        .result;
        let timeout = if result.verdict == Verdict::Tle { (self.limits.time.0 * 1500.0) as u64 } else { 0 };
        self.budget.charge(self.costs.start + timeout);
        let is_printed = replay::is_possible(case) && case.value().is_none();
        let (wanted, got) = match (&result.diff, &result.evidence().printed) {
            (Some(diff), _) if !is_printed => (diff.expected_window.text.as_bytes(), diff.actual_window.text.as_str()),
            (_, printed) => (&wanted[..], printed.as_ref().map_or("", |printed| printed.stdout.as_str())),
        };
        let (passes, mut hasher) = (result.verdict == Verdict::Ac, DefaultHasher::new());
        (result.verdict, got).hash(&mut hasher);
        let ending = if matches!(result.verdict, Verdict::Ac | Verdict::Wa | Verdict::Pc) {
            Ending::Well
        } else {
            Ending::Failed
        };
        let worth = match ending {
            _ if passes => 1.0,
            Ending::Well => 0.1 + 0.5 * closeness(wanted, got.as_bytes()),
            _ => 0.0,
        };
        (Mark { passes, worth, outcome: hasher.finish() }, Run { ending, printed: got.into(), ..Run::default() })
    }
}

impl Run {
    /// What it printed and returned, in the form of [`Test::wanted`].
    pub fn text(&self) -> Vec<u8> {
        let literal = self.reply.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let mut text = self.printed.clone();
        for (at, &byte) in literal.iter().enumerate() {
            let is_spare =
                byte == b' ' || (byte == b',' && literal.get(at + 1).is_some_and(|next| b"])}".contains(next)));
            text.extend((!is_spare).then_some(byte));
        }
        text
    }
}

impl Bench<'_> {
    /// Whether its runs tell the places that they reach.
    pub fn has_driver(&self) -> bool {
        self.driver.is_some()
    }

    pub fn drop_driver(&mut self) {
        self.driver = None;
    }
}
