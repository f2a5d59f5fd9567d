//! Runs a CMS manager and the copies of a program that it talks to, each in a sandbox of its own.
//!
//! As in CMS, the manager's failure comes first, then the program's, and then the ruling, so it does not matter which ended first.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::execute::sealed;
use super::judges::Interaction;
use super::protocol::{self, ToolKind};
use super::spec::{Judge, TestSpec};
use super::worker::Worker;
use crate::model::{Channel, Communication, Error, Result};
use crate::sandbox::{Bounds, Exit, Fifo, Launch, Outcome, Request, Runner, Running, Scratch, Stopper};

/// How often a side is released that waits to open a pipe to one that has ended.
const TICK: Duration = Duration::from_millis(5);
const MANAGERS_INPUT: &str = "input.txt";

pub fn manage(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    manager: &Judge<'_>,
    how: Communication,
    bounds: Bounds,
) -> Result<Interaction> {
    let copies = how.copies.get();
    // One copy may have to wait while all the others work.
    let bounds = Bounds { wall: bounds.wall * copies as u32, ..bounds };
    // For each copy, the pipe from it and the pipe to it.
    let fifos: Vec<Fifo> = (0..2 * copies).map(|_| Fifo::new()).collect::<Result<_>>()?;
    let Worker { runner, second, further, .. } = worker;
    further.resize_with(further.len().max(copies - 1), || Runner::new(runner.sandbox()));

    let mut runs = Vec::new();
    for (index, (runner, pair)) in [runner].into_iter().chain(further).zip(fifos.chunks(2)).enumerate() {
        let (mut launch, [output, input]) = (spec.build.launch(spec.limits.memory), [0, 1].map(Fifo::path_in_run));
        match how.channel {
            Channel::NamedPipes => launch.command.extend([input, output].map(OsString::from)),
            Channel::StandardStreams => through_shell(&mut launch, &format!("exec <{input} >{output}")),
        }
        launch.command.extend((copies > 1).then(|| index.to_string().into()));
        runs.push(spec.start_as(runner, Request { fifos: pair, ..Request::new(&launch, bounds) })?);
    }
    runs.push(start_manager(second, spec, manager, &fifos, bounds)?);

    let (mut outcomes, was_stopped) = see_out(runs, &fifos, manager)?;
    let lost = || Error::new("lost track of a communication run");
    let (interactor, program) = (outcomes.pop().ok_or_else(lost)?, as_one(outcomes).ok_or_else(lost)?);
    let ruling = match was_stopped {
        false => protocol::ruling(manager, ToolKind::Interactor, &interactor, spec.case.worth.points),
        true => Err(Error::new("the manager hangs: it did not end after the program had")),
    };
    let ruling = Some(ruling).filter(|_| !(was_stopped && program.usage.failed_by_itself()));
    Ok(Interaction { program, interactor, ruling, interactor_ended_first: false })
}

fn through_shell(launch: &mut Launch, first: &str) {
    launch.command.splice(..0, ["/bin/sh", "-c", &format!(r#"{first}; exec "$0" "$@""#)].map(OsString::from));
}

fn start_manager<'r>(
    runner: &'r mut Runner,
    spec: &TestSpec<'_>,
    manager: &Judge<'_>,
    fifos: &[Fifo],
    program: Bounds,
) -> Result<Running<'r>> {
    let (mut launch, input) = (manager.build.launch(manager.memory), spec.case.run.input);
    // A program that leaves early must not be able to kill it.
    through_shell(&mut launch, "trap '' PIPE");
    launch.command.extend((0..fifos.len()).map(|index| Fifo::path_in_run(index).into()));
    let furnish = |scratch: &Scratch| scratch.put(Path::new(MANAGERS_INPUT), input.open()?);
    let (stdin, request) = (sealed(input.path, input.content)?, Request::new(&launch, manager.bounds_beside(program)));
    runner.start(Request { stdin: Some(stdin), fifos, furnish: Some(&furnish), ..request })
}

/// The outcomes of `runs`, of which the manager's is the last, and whether that had to be stopped.
fn see_out(runs: Vec<Running<'_>>, fifos: &[Fifo], manager: &Judge<'_>) -> Result<(Vec<Outcome>, bool)> {
    let stoppers: Vec<Stopper> = runs.iter().map(Running::stopper).collect::<Result<_>>()?;
    let mut outcomes: Vec<Option<Result<Outcome>>> = runs.iter().map(|_| None).collect();
    let (copies, mut alone_since, mut was_stopped) = (runs.len() - 1, None, false);
    thread::scope(|scope| {
        let (ended, endings) = mpsc::channel();
        for (index, running) in runs.into_iter().enumerate() {
            let ended = ended.clone();
            scope.spawn(move || drop(ended.send((index, running.finish()))));
        }
        drop(ended);
        loop {
            match endings.recv_timeout(TICK) {
                Ok((index, outcome)) => outcomes[index] = Some(outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let (programs, is_managed) = (&outcomes[..copies], outcomes[copies].is_none());
            let deserted = fifos.chunks(2).zip(programs).filter(|(_, program)| program.is_some() || !is_managed);
            deserted.flat_map(|(pair, _)| pair).for_each(Fifo::release);
            if is_managed && !was_stopped && programs.iter().all(Option::is_some) {
                let patience = programs.iter().flatten().flatten().map(|program| manager.patience(program)).min();
                was_stopped = alone_since.get_or_insert_with(Instant::now).elapsed() > patience.unwrap_or_default();
                stoppers.last().into_iter().filter(|_| was_stopped).for_each(Stopper::stop);
            }
        }
    });
    Ok((outcomes.into_iter().flatten().collect::<Result<_>>()?, was_stopped))
}

/// The copy that failed most plainly, with the time of all.
fn as_one(mut copies: Vec<Outcome>) -> Option<Outcome> {
    for copy in &mut copies {
        // Whether a write comes before or after the manager's end is chance, so the ruling decides.
        if copy.usage.exit == Exit::BROKEN_PIPE || copy.errors.mentions("BrokenPipeError") {
            copy.usage.exit = Exit::Status(0);
        }
    }
    let usages: Vec<_> = copies.iter().map(|copy| copy.usage).collect();
    let mut one = copies.into_iter().min_by_key(|copy| (!copy.usage.failed_by_itself(), copy.usage.succeeded()))?;
    one.usage.cpu = usages.iter().map(|usage| usage.cpu).sum();
    one.usage.memory = usages.iter().map(|usage| usage.memory).max()?;
    Some(one)
}
