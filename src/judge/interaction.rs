//! Runs a program and an interactor at once, each one's output piped straight into the other's input.
//!
//! The grader keeps its own copy of all four pipe ends until it has seen a side end. So neither side gets a broken
//! pipe, and neither sees the end of its input before the grader knows that the other has gone: who ended first is a
//! fact, not a race between two clocks.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::jury::{Juror, Sitting, tool_bounds};
use super::protocol::{Role, Ruling};
use super::transcript::{Speaker, Transcript};
use super::{Answer, Bench, Task};
use crate::model::{Error, Result, Verdict};
use crate::sandbox::{self, Bounds, Breach, Outcome, Running, Stopper};

/// How long an interactor gets to notice that a program which failed has gone.
const GRACE: Duration = Duration::from_secs(3);

pub struct Exchange {
    pub program: Outcome,
    pub interactor: Outcome,
    /// An error is the interactor's failure. There is no ruling if it was stopped after the program had failed.
    pub ruling: Option<Result<Ruling>>,
    pub interactor_ended_first: bool,
}

pub fn interact(bench: &mut Bench, task: &Task<'_>, interactor: &Juror, answer: Answer<'_>) -> Result<Exchange> {
    let bounds = task.bounds(answer.size);
    let exchange = converse(bench, task, interactor, answer, bounds, None)?;
    // Waiting for a slow or starved interactor is not idling, so that program gets the interactor's time on top.
    let kept_waiting = exchange.interactor.usage.busy > bounds.wall / 4;
    if exchange.program.usage.breach == Some(Breach::Idle) && kept_waiting && !matches!(exchange.ruling, Some(Err(_))) {
        let wall = bounds.wall * 8 + task.problem.tools.time.duration();
        return converse(bench, task, interactor, answer, Bounds { wall, ..bounds }, None);
    }
    Ok(exchange)
}

/// What the two said to each other, from a second, shorter run with the grader listening in between.
pub fn replay(
    bench: &mut Bench,
    task: &Task<'_>,
    interactor: &Juror,
    answer: Answer<'_>,
    first: &Outcome,
) -> Option<String> {
    let (bounds, transcript) = (task.bounds(answer.size), Transcript::default());
    let brief = Duration::from_millis(500);
    let (cpu, wall) =
        if first.usage.breach.is_some() { (bounds.cpu.min(brief), brief) } else { (bounds.cpu, bounds.wall) };
    converse(bench, task, interactor, answer, Bounds { cpu, wall, ..bounds }, Some(&transcript)).ok()?;
    transcript.into_text()
}

fn piping(error: io::Error) -> Error {
    Error::new(format!("cannot connect the program to the interactor: {error}"))
}

fn converse(
    bench: &mut Bench,
    task: &Task<'_>,
    juror: &Juror,
    answer: Answer<'_>,
    bounds: Bounds,
    transcript: Option<&Transcript>,
) -> Result<Exchange> {
    thread::scope(|scope| {
        let connect = |speaker| -> io::Result<(OwnedFd, OwnedFd)> {
            let (reader, writer) = sandbox::pipe()?;
            let Some(transcript) = transcript else { return Ok((reader, writer)) };
            let (far_reader, far_writer) = sandbox::pipe()?;
            scope.spawn(move || transcript.relay(speaker, reader.into(), far_writer.into()));
            Ok((far_reader, writer))
        };
        let (program_in, interactor_out) = connect(Speaker::Interactor).map_err(piping)?;
        let (interactor_in, program_out) = connect(Speaker::Program).map_err(piping)?;
        let copy = |end: &OwnedFd| end.try_clone().map_err(piping);

        // It waits for as long as the program may take, and the program's own limits end that.
        let own = tool_bounds(&task.problem.tools, &juror.program);
        let own = Bounds { cpu: own.cpu + bounds.cpu, wall: own.wall + bounds.wall * 10, ..own };
        let (stdin, stdout) = (Some(copy(&interactor_in)?), Some(copy(&interactor_out)?));
        let sitting = Sitting { role: Role::Interactor, bounds: own, answer, output: None, stdin, stdout };
        let interactor = juror.start(&mut bench.second, task, sitting)?;
        let program = task.start(&mut bench.runner, bounds, copy(&program_in)?, Some(copy(&program_out)?))?;
        let stoppers = [program.stopper()?, interactor.stopper()?];

        let (ended, endings) = mpsc::channel();
        for (speaker, running, input, output) in [
            (Speaker::Program, program, program_in, program_out),
            (Speaker::Interactor, interactor, interactor_in, interactor_out),
        ] {
            let ended = ended.clone();
            scope.spawn(move || see_out(running, input, output, |outcome| drop(ended.send((speaker, outcome)))));
        }
        drop(ended);
        let exchange = referee(&endings, &stoppers, task, juror);
        // However that went, the threads above end only when both runs have.
        stoppers.iter().filter(|_| exchange.is_err()).for_each(Stopper::stop);
        exchange
    })
}

/// Reports one side's end, only then closes its output, and reads away whatever the other side still writes to it.
fn see_out(running: Running<'_>, input: OwnedFd, output: OwnedFd, report: impl FnOnce(Result<Outcome>)) {
    report(running.finish());
    drop(output);
    io::copy(&mut File::from(input), &mut io::sink()).ok();
}

fn referee(
    endings: &mpsc::Receiver<(Speaker, Result<Outcome>)>,
    [stop_program, stop_interactor]: &[Stopper; 2],
    task: &Task<'_>,
    juror: &Juror,
) -> Result<Exchange> {
    let next = || endings.recv().map_err(|_| Error::new("lost track of an interactive run"));
    let (first, outcome) = next()?;
    if first == Speaker::Interactor {
        let interactor = outcome?;
        let ruling = juror.ruling(task, Role::Interactor, &interactor);
        if !ruling.as_ref().is_ok_and(|ruling| ruling.verdict != Verdict::Wa) {
            stop_program.stop();
        }
        return Ok(Exchange { program: next()?.1?, interactor, ruling: Some(ruling), interactor_ended_first: true });
    }

    let program = outcome?;
    // A program that sat idle may have been waiting for an interactor that hangs, so that one has to prove itself.
    let failed_by_itself = !program.usage.succeeded() && program.usage.breach != Some(Breach::Idle);
    let patience = if failed_by_itself { GRACE } else { task.problem.tools.time.duration().max(GRACE) };
    if let Ok((_, interactor)) = endings.recv_timeout(patience) {
        let interactor = interactor?;
        let ruling = Some(juror.ruling(task, Role::Interactor, &interactor));
        return Ok(Exchange { program, interactor, ruling, interactor_ended_first: false });
    }
    stop_interactor.stop();
    let hangs = || Err(Error::new("the interactor hangs: it did not end after the program had"));
    Ok(Exchange {
        program,
        interactor: next()?.1?,
        ruling: (!failed_by_itself).then(hangs),
        interactor_ended_first: false,
    })
}
