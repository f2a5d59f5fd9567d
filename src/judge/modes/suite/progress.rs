//! Takes a suite through as many processes as it needs, and decides whom each failure costs.

use std::collections::HashMap;
use std::sync::Arc;

use super::process::{self, Process, Report};
use super::protocol::{End, Ending, is_within};
use crate::judge::ending;
use crate::judge::spec::TestSpec;
use crate::model::{Framework, Result, TestName, TestPlan};
use crate::sandbox::{Breach, Exit, Outcome, Runner};

#[derive(Clone)]
pub struct Settled {
    pub report: Report,
    /// Its process has run a hidden test.
    pub is_secret: bool,
}

pub struct Progress {
    /// Places in the plan.
    pending: Vec<usize>,
    settled: HashMap<usize, Settled>,
    /// It is not known which test broke a limit, so each runs alone.
    is_apart: bool,
}

impl Progress {
    pub fn new(tests: impl IntoIterator<Item = usize>) -> Self {
        Self { pending: tests.into_iter().collect(), settled: HashMap::new(), is_apart: false }
    }

    /// Runs no further than it takes to know how `test` ends.
    pub fn reach(&mut self, runner: &mut Runner, spec: &TestSpec<'_>, plan: &TestPlan, test: usize) -> Result<Settled> {
        loop {
            if let Some(settled) = self.settled.get(&test) {
                return Ok(settled.clone());
            }
            let asked = if self.is_apart || !self.pending.contains(&test) { vec![test] } else { self.pending.clone() };
            let is_whole = asked.len() == plan.tests.len() && !plan.is_isolated;
            let only = Vec::from_iter(asked.iter().filter(|_| !is_whole).map(|&test| &plan.tests[test].name));
            let process = process::run(runner, spec, plan, &only)?;
            ending::failure(spec, &process.outcome)?;
            self.settle(process, plan, &asked);
            self.pending.retain(|test| !self.settled.contains_key(test));
        }
    }

    /// Nothing passes by default. It settles at least one of `asked`, or else turns to running them apart.
    fn settle(&mut self, Process { told, outcome }: Process, plan: &TestPlan, asked: &[usize]) {
        let (breach, exit) = (outcome.usage.breach, outcome.usage.exit);
        if told.is_done && breach.is_some() && asked.len() > 1 {
            self.is_apart = true;
            return;
        }
        let (name, places) = (|test: usize| &plan.tests[test].name, Places::new(plan, asked));
        let outcome = Arc::new(Outcome { scratch: None, ..outcome });
        let blamed =
            |test: usize, end: End| Report { test: plan.tests[test].clone(), end, outcome: Arc::clone(&outcome) };
        let cut_short = |when: &str| match exit {
            Exit::Status(status) => End::new(Ending::Error, format!("the program exited with status {status} {when}")),
            Exit::Signal(_) => End::default(),
        };
        let (mut found, mut stray) = (HashMap::<usize, Report>::new(), None);
        for report in told.ended.into_iter().filter(|_| !(told.is_done && breach.is_some())) {
            match places.of(&report.test.name) {
                Some(test) if found.get(&test).is_none_or(|known| known.end.earns()) => {
                    drop(found.insert(test, report))
                }
                None if matches!(report.end.outcome, Ending::Failed | Ending::Error) => {
                    stray = stray.or(Some(report.end))
                }
                _ => {}
            }
        }
        for (class, end) in &told.faults {
            for &test in asked.iter().filter(|&&test| is_within(name(test), class)) {
                let report = found.entry(test).or_insert_with(|| blamed(test, end.clone()));
                if report.end.earns() || report.end.outcome == Ending::Skipped {
                    report.end = end.clone();
                }
            }
        }
        // What earlier tests left behind counts towards these limits, so only the first of a process is blamed.
        let may_be_inherited =
            matches!(breach, Some(Breach::Memory | Breach::Stack | Breach::Scratch | Breach::Processes));
        let in_class = Vec::from_iter(asked.iter().copied().filter(|&test| is_within(name(test), &told.class)));
        let ended_in_class = in_class.iter().filter(|test| found.contains_key(test)).count();
        match told.open.as_ref().and_then(|open| places.of(&open.name)) {
            Some(_) if may_be_inherited && told.started > 1 && !found.is_empty() => {}
            Some(test) => drop(found.insert(test, blamed(test, cut_short("in the middle of this test")))),
            None if told.is_done || told.open.is_some() => {}
            None if ended_in_class == 0 => {
                found.extend(
                    in_class.iter().map(|&test| (test, blamed(test, cut_short("before this test was reported")))),
                );
            }
            None if ended_in_class == in_class.len() && !told.class.is_empty() && !may_be_inherited => {
                in_class.iter().for_each(|test| {
                    _ = found.entry(*test).and_modify(|known| {
                        if known.end.earns() {
                            *known = blamed(*test, cut_short("while this test's class was torn down"));
                        }
                    })
                });
            }
            None => {}
        }
        if told.is_done || found.is_empty() {
            let unrun = stray.or(told.faults.first().map(|(_, end)| end.clone()));
            let end = unrun.unwrap_or_else(|| End::new(Ending::Error, "the test did not run".to_owned()));
            asked.iter().for_each(|&test| _ = found.entry(test).or_insert_with(|| blamed(test, end.clone())));
        }
        let is_secret = told.has_run_hidden;
        self.settled.extend(found.into_iter().map(|(test, report)| (test, Settled { report, is_secret })));
    }
}

/// Finds a reported test among those that were asked for.
struct Places<'a> {
    by_selector: HashMap<&'a str, usize>,
    by_name: HashMap<(&'a str, &'a str), usize>,
    is_command: bool,
}

impl<'a> Places<'a> {
    fn new(plan: &'a TestPlan, asked: &[usize]) -> Self {
        let tests = || asked.iter().map(|&test| (&plan.tests[test].name, test));
        Self {
            by_selector: tests().map(|(name, test)| (name.selector.as_str(), test)).collect(),
            by_name: tests().map(|(name, test)| ((name.class.as_str(), name.name.as_str()), test)).collect(),
            is_command: matches!(plan.framework, Framework::Command { .. }),
        }
    }

    /// A test's name may hold random values. Under a command, the selectors need not differ.
    fn of(&self, test: &TestName) -> Option<usize> {
        let named = self.by_name.get(&(test.class.as_str(), test.name.as_str()));
        self.by_selector.get(test.selector.as_str()).filter(|_| !self.is_command).or(named).copied()
    }
}
