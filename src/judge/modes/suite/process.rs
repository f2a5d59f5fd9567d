//! One process of a suite: what it tells of its tests, and what each of them used.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::protocol::{self, End, Event};
use super::xml;
use crate::files::text;
use crate::judge::spec::TestSpec;
use crate::model::{Error, Framework, ListedTest, Result, TestName, TestPlan};
use crate::sandbox::{Allowance, Bounds, Breach, Ends, Exit, Outcome, Request, Runner, Running, Usage, pipe};
use crate::staging::direct_suite;

const LARGEST_REPORT: u64 = 16 << 20;
const LONGEST_LINE: u64 = 1 << 20;
const KEPT_OUTPUT: usize = 8 << 10;
/// Beyond one test's limit, for the framework to start and to load the tests and the program.
const LOADING: Duration = Duration::from_secs(5);
const LOADING_EACH: Duration = Duration::from_millis(10);
/// GoogleTest prints this as a test starts, so even under a command a hang is known to be that test's.
const GOOGLETEST_START: &[u8] = b"[ RUN      ] ";

#[derive(Clone)]
pub struct Report {
    pub test: ListedTest,
    pub end: End,
    pub outcome: Arc<Outcome>,
}

pub struct Process {
    pub told: Told,
    /// Its times and its output are those since the last test.
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Told {
    pub ended: Vec<Report>,
    pub faults: Vec<(String, End)>,
    /// It started, and did not end.
    pub open: Option<ListedTest>,
    /// The class that it was busy with.
    pub class: String,
    pub started: usize,
    pub has_run_hidden: bool,
    pub is_done: bool,
    printed: Vec<u8>,
}

/// Runs `only` these tests, or all if that is empty.
pub fn run(runner: &mut Runner, spec: &TestSpec<'_>, plan: &TestPlan, only: &[&TestName]) -> Result<Process> {
    runner.confirming(
        |runner| once(runner, spec, plan, only),
        |ran| ran.as_ref().map_or(true, |ran| spec.is_close_call(&Usage { cpu: Duration::ZERO, ..ran.outcome.usage })),
    )
}

fn once(runner: &mut Runner, spec: &TestSpec<'_>, plan: &TestPlan, only: &[&TestName]) -> Result<Process> {
    let lost = |error| Error::new(format!("cannot talk to the suite: {error}"));
    let (secret, each) = (unguessable() + &unguessable(), spec.bounds());
    let (report, mut launch) = (format!(".ojgrade-{}.xml", unguessable()), spec.build.launch(spec.limits.memory));
    direct_suite(&mut launch, &plan.framework, only, &report);
    launch
        .environment
        .push(("OJGRADE_TIME_LIMIT".into(), spec.limits.time.duration().as_secs_f64().to_string().into()));
    let count = u32::try_from(if only.is_empty() { plan.tests.len() } else { only.len() }).unwrap_or(u32::MAX);
    let loading = each.cpu + LOADING + LOADING_EACH * plan.tests.len().try_into().unwrap_or(0);
    let is_command = matches!(plan.framework, Framework::Command { .. });
    let bounds = match (is_command, count) {
        (true, 1) => each,
        (true, _) => Bounds { cpu: each.cpu * count, wall: each.wall * count, ..each },
        (false, _) => {
            let cpu = (loading + each.cpu.saturating_mul(count)) * 3;
            Bounds { cpu, wall: cpu * 2 + each.wall.saturating_mul(count), ..each }
        }
    };
    let (stdin, orders) = pipe().map_err(lost)?;
    let mut orders = (!is_command).then_some(File::from(orders));
    let mut running = spec.start_as(runner, Request { stdin: Some(stdin), ..Request::new(&launch, bounds) })?;
    let (mut told, each) = (Told::default(), Allowance { cpu: each.cpu, wall: each.wall });
    if let Some(orders) = &mut orders {
        let cpu = loading + launch.free_start;
        running.lap(Allowance { cpu, wall: Bounds::wall_for(cpu) })?;
        // A process that does not listen has ended, and its outcome tells how.
        orders.write_all(protocol::order(&secret, only).as_bytes()).ok();
    }
    let (mut lines, mut line) = (BufReader::new(&mut running), Vec::new());
    while lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(lost)? > 0 {
        match &mut orders {
            Some(orders) if let Some(event) = line.strip_prefix(secret.as_bytes()) => {
                told.printed.pop_if(|last| *last == b'\n');
                // One that cannot be read was cut short.
                if serde_json::from_str(&String::from_utf8_lossy(event))
                    .map_or(Ok(false), |event| told.hear(event, lines.get_mut(), each))?
                {
                    orders.write_all(b"\n").ok();
                }
            }
            None if let Some(at) = memchr::memmem::find(&line, GOOGLETEST_START) => {
                let whole = text::lossless(line[at + GOOGLETEST_START.len()..].trim_ascii());
                let (class, name) = whole.split_once('.').unwrap_or_default();
                let name = TestName { class: class.into(), name: name.into(), selector: name.into() };
                (told.open, told.printed, told.started) = (Some(name.into()), Vec::new(), told.started + 1);
                lines.get_mut().pace(each);
            }
            _ => told.printed.extend(line.iter().take(KEPT_OUTPUT - told.printed.len())),
        }
        line.clear();
    }
    let mut outcome = running.finish()?;
    outcome.output = std::mem::take(&mut told.printed);
    if is_command && outcome.usage.breach.is_none() && matches!(outcome.usage.exit, Exit::Status(_)) {
        told.read_report(&outcome, &report, only.len() == 1);
    }
    let is_one_tests = told.open.is_some() && !is_command || count == 1 && is_command;
    if !is_one_tests && outcome.usage.breach != Some(Breach::Cpu) {
        outcome.usage.cpu = outcome.usage.cpu.min(spec.limits.time.duration());
    }
    Ok(Process { told, outcome })
}

/// The standard library keys its hashes with the system's randomness.
fn unguessable() -> String {
    format!("{:016x}", RandomState::new().hash_one(0))
}

impl Told {
    /// Whether the driver waits for an answer, and may go on.
    fn hear(&mut self, event: Event, running: &mut Running<'_>, each: Allowance) -> Result<bool> {
        match event {
            Event::Ready(class) => {
                (self.class, self.printed) = (class, Vec::new());
                return Ok(running.lap(each)?.is_some());
            }
            Event::Start(test) => {
                (self.started, self.has_run_hidden) = (self.started + 1, self.has_run_hidden || test.hidden);
                self.open = Some(test);
            }
            Event::End(end) => {
                let Some(mut outcome) = running.lap(each)? else { return Ok(false) };
                outcome.output = std::mem::take(&mut self.printed);
                self.ended.extend(self.open.take().map(|test| Report { test, end, outcome: Arc::new(outcome) }));
                return Ok(true);
            }
            Event::Fault(class, end) => self.faults.push((class, end)),
            Event::Done => self.is_done = true,
        }
        Ok(false)
    }

    fn read_report(&mut self, whole: &Outcome, name: &str, is_alone: bool) -> Option<()> {
        let mut bytes = Vec::new();
        whole.scratch.as_ref()?.take(Path::new(name))?.take(LARGEST_REPORT).read_to_end(&mut bytes).ok()?;
        for xml::Entry { test, end, part } in xml::read(&text::decode(&bytes))? {
            if test.name.is_empty() {
                self.faults.extend((!end.earns()).then_some((test.class, end)));
                continue;
            }
            let (part, output, errors) = if is_alone {
                (1.0, whole.output.clone(), whole.errors.clone())
            } else {
                (part, Vec::new(), Ends::default())
            };
            let [cpu, wall, busy] =
                [whole.usage.cpu, whole.usage.wall, whole.usage.busy].map(|time| time.mul_f64(part));
            let usage = Usage { exit: Exit::Status(0), cpu, wall, busy, ..whole.usage };
            let outcome = Arc::new(Outcome { usage, output, errors, output_hash: None, scratch: None });
            self.ended.push(Report { test: test.into(), end, outcome });
        }
        (self.open, self.is_done) = (None, true);
        Some(())
    }
}
