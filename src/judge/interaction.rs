//! Runs a program and an interactor at once, each one's output piped straight into the other's input.
//!
//! The grader keeps its own copy of both reading ends, so neither side gets a broken pipe. It also keeps the program's
//! output open until it has seen the program end. So an interactor that ends before then has done so of its own
//! accord: who ended first is a fact, not a race between two clocks. The interactor's output is its own to close, as
//! some do to end the input.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::communication;
use super::judges::{GRACE, Interaction, ToolRun};
use super::protocol::{self, ToolKind};
use super::spec::{Judge, TestSpec};
use super::transcript::{Speaker, Transcript};
use super::worker::Worker;
use crate::model::{Error, Protocol, Result, Verdict};
use crate::sandbox::{self, Bounds, Breach, Outcome, Running, Stopper};

pub fn interact(worker: &mut Worker, spec: &TestSpec<'_>, interactor: &Judge<'_>) -> Result<Interaction> {
    let bounds = spec.bounds();
    let (mut wall, longest) = (bounds.wall, bounds.wall * 8 + interactor.time.duration());
    loop {
        let resumptions = sandbox::interrupt::resumptions();
        let interaction = match interactor.protocol {
            Protocol::CmsManager(how) => {
                communication::manage(worker, spec, interactor, how, Bounds { wall, ..bounds })
            }
            _ => converse(worker, spec, interactor, Bounds { wall, ..bounds }, None),
        };
        // One side waits for the grader to start the other and to close its input, so a pause spoils the run.
        if sandbox::interrupt::resumptions() != resumptions {
            continue;
        }
        let interaction = interaction?;
        // Waiting for a slow or starved interactor is not idling. The program gets more time, until both sides have
        // sat still for most of its own.
        let kept_waiting = wall.saturating_sub(interaction.interactor.usage.busy) < bounds.wall * 3 / 4;
        let idle =
            interaction.program.usage.breach == Some(Breach::Idle) && !matches!(interaction.ruling, Some(Err(_)));
        if !idle || !kept_waiting || wall == longest {
            return Ok(interaction);
        }
        wall = longest.min(wall * 3);
    }
}

/// What the two said to each other, from a second, shorter run with the grader listening in between.
pub fn replay(worker: &mut Worker, spec: &TestSpec<'_>, interactor: &Judge<'_>, first: &Outcome) -> Option<String> {
    if matches!(interactor.protocol, Protocol::CmsManager(_)) {
        return None;
    }
    let (bounds, transcript) = (spec.bounds(), Transcript::default());
    let brief = Duration::from_millis(500);
    let (cpu, wall) =
        if first.usage.breach.is_some() { (bounds.cpu.min(brief), brief) } else { (bounds.cpu, bounds.wall) };
    converse(worker, spec, interactor, Bounds { cpu, wall, ..bounds }, Some(&transcript)).ok()?;
    transcript.into_text()
}

fn piping(error: io::Error) -> Error {
    Error::new(format!("cannot connect the program to the interactor: {error}"))
}

fn converse(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    tool: &Judge<'_>,
    bounds: Bounds,
    transcript: Option<&Transcript>,
) -> Result<Interaction> {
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

        let own = tool.bounds_beside(bounds);
        let (stdin, stdout) = (Some(copy(&interactor_in)?), Some(interactor_out));
        let run = ToolRun { kind: ToolKind::Interactor, bounds: own, output: None, stdin, stdout };
        let interactor = tool.start(&mut worker.second, &spec.case, run)?;
        let program = spec.start(&mut worker.runner, bounds, copy(&program_in)?, Some(copy(&program_out)?))?;
        let stoppers = [program.stopper()?, interactor.stopper()?];

        let (ended, endings) = mpsc::channel();
        let ends = ProgramEnds { input: copy(&program_in)?, output: program_out };
        for (speaker, running, input) in
            [(Speaker::Program, program, program_in), (Speaker::Interactor, interactor, interactor_in)]
        {
            let ended = ended.clone();
            scope.spawn(move || see_out(running, input, |outcome| drop(ended.send((speaker, outcome)))));
        }
        drop(ended);
        let interaction = referee(&endings, ends, &stoppers, spec, tool);
        // However that went, the threads above end only when both runs have.
        stoppers.iter().filter(|_| interaction.is_err()).for_each(Stopper::stop);
        interaction
    })
}

/// The grader's copies of the program's standard streams.
struct ProgramEnds {
    input: OwnedFd,
    output: OwnedFd,
}

/// Reports one side's end, and reads away whatever the other side still writes to it.
fn see_out(running: Running<'_>, input: OwnedFd, report: impl FnOnce(Result<Outcome>)) {
    report(running.finish());
    io::copy(&mut File::from(input), &mut io::sink()).ok();
}

fn referee(
    endings: &mpsc::Receiver<(Speaker, Result<Outcome>)>,
    ends: ProgramEnds,
    [stop_program, stop_interactor]: &[Stopper; 2],
    spec: &TestSpec<'_>,
    tool: &Judge<'_>,
) -> Result<Interaction> {
    let next = || endings.recv().map_err(|_| Error::new("lost track of an interactive run"));
    let (first, outcome) = next()?;
    if first == Speaker::Interactor {
        let interactor = outcome?;
        let ruling = protocol::ruling(tool, ToolKind::Interactor, &interactor, spec.case.worth.points);
        if !ruling.as_ref().is_ok_and(|ruling| ruling.verdict != Verdict::Wa) {
            stop_program.stop();
        }
        return Ok(Interaction { program: next()?.1?, interactor, ruling: Some(ruling), interactor_ended_first: true });
    }

    let program = outcome?;
    let failed_by_itself = program.usage.failed_by_itself();
    // An interactor's output closes a moment before its end is reported, and the program may have failed over that.
    let ended_unprompted =
        (failed_by_itself && sandbox::has_no_writer(&ends.input)).then(|| endings.recv_timeout(GRACE).ok()).flatten();
    drop(ends.output);
    let interactor_ended_first = ended_unprompted.is_some();
    let patience = tool.patience(&program);
    if let Some((_, interactor)) = ended_unprompted.or_else(|| endings.recv_timeout(patience).ok()) {
        let interactor = interactor?;
        let ruling = Some(protocol::ruling(tool, ToolKind::Interactor, &interactor, spec.case.worth.points));
        return Ok(Interaction { program, interactor, ruling, interactor_ended_first });
    }
    stop_interactor.stop();
    let hangs = || Err(Error::new("the interactor hangs: it did not end after the program had"));
    Ok(Interaction {
        program,
        interactor: next()?.1?,
        ruling: (!failed_by_itself).then(hangs),
        interactor_ended_first: false,
    })
}
