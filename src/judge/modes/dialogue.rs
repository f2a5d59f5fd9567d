//! Each line of the input is typed at a terminal, when the program waits for it.

use std::sync::PoisonError;

use crate::files::text;
use crate::judge::checks::{self, Sink};
use crate::judge::ending;
use crate::judge::execute::Detail;
use crate::judge::result::{Judged, Trial};
use crate::judge::screen::Screen;
use crate::judge::spec::{AfterInput, CaseSpec, Dialogue, Mode, Reference, TestSpec};
use crate::judge::worker::Worker;
use crate::model::{Comparison, Digest, Error, HintKind, Prompts, Result, Verdict};
use crate::sandbox::{Breach, END_OF_INPUT, Exit, Outcome, Request, Runner, Silence, Terminal};

/// A terminal holds a line of 4,095 bytes.
const LONGEST_LINE: usize = 4000;
/// A program that reads again so often after the end of its input will never stop.
const MOST_ENDS: usize = 32;

/// What there is to type.
struct Script {
    /// Each has its line feed.
    lines: Vec<Vec<u8>>,
    /// The end of input follows them.
    ends: bool,
}

struct Conversation {
    outcome: Outcome,
    screen: Screen,
    /// How often something was typed, an end of input included.
    turns: usize,
    /// It was stopped, as it waited with nothing left to type.
    asks_for_more: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Kept,
    Dropped,
}

pub fn run(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    dialogue: &Dialogue<'_>,
    sink: &mut Sink<'_>,
    detail: Detail,
) -> Result<Judged> {
    let Conversation { mut outcome, screen, asks_for_more, .. } = converse(worker, spec, dialogue, Output::Kept)?;
    let output = match sink {
        Sink::Keep(_) if dialogue.prompts == Prompts::Ignored && outcome.usage.breach.is_none() => {
            screen.answer().map_err(|line| {
                let line = text::clip(line.as_bytes(), 80);
                Error::new(format!("it prints `{line}` before a read, which may be a prompt or a result"))
                    .fix("end its prompts with a colon and no line break, or write the case's answer yourself")
            })?
        }
        _ => compared(worker, spec, dialogue, &screen)?,
    };
    outcome.set_output(&output);
    outcome.output_hash = (detail >= Detail::OutputHash).then(|| Digest::of(&output));

    let mut trial = Trial::of_ending(spec, &outcome)?;
    match (asks_for_more, &dialogue.after) {
        _ if !trial.passes() => {}
        (false, AfterInput::AsksAgain) => {
            trial.fail(Verdict::Wa, "it has to ask again after the last line, but it ended".to_owned());
        }
        (true, AfterInput::Ends | AfterInput::AsReference(_)) => {
            trial.fail(Verdict::Wa, "it asks for more input after the last line".to_owned());
        }
        _ => {
            let output = sink.take(&mut worker.comparator, &spec.case, &mut output.as_slice())?;
            checks::make(worker, &mut trial, &outcome, output)?;
        }
    }
    if trial.result.verdict == Verdict::Wa || matches!(sink, Sink::Keep(_)) {
        trial.fail_for_lost_thread(&outcome);
    }
    let mut judged = trial.finish(&outcome, detail);
    // These hints lead to a dialogue.
    if matches!(judged.result.hint_kind, Some(HintKind::RightButReadsOn | HintKind::AsksAgain)) {
        judged.result.set_hint(None);
    }
    // The screen has all that was printed.
    if let Some(evidence) = &mut judged.result.evidence {
        evidence.output_preview = None;
        match &mut evidence.printed {
            Some(printed) => printed.stdout = text::clip(&screen.text, 64 << 10),
            None => evidence.screen = screen.to_show(),
        }
    }
    Ok(judged)
}

/// Runs it only to see how it ends.
pub fn observe(worker: &mut Worker, spec: &TestSpec<'_>, dialogue: &Dialogue<'_>, is_endless: bool) -> Result<Outcome> {
    let output = if is_endless { Output::Dropped } else { Output::Kept };
    let Conversation { mut outcome, screen, .. } = converse(worker, spec, dialogue, output)?;
    outcome.set_output(&compared(worker, spec, dialogue, &screen)?);
    Ok(outcome)
}

/// Whether the end of input is typed in this case only because the reference reads on.
pub fn needs_end_of_input(worker: &mut Worker, case: &CaseSpec<'_>) -> Result<bool> {
    let Mode::Dialogue(Dialogue { after: AfterInput::AsReference(reference), .. }) = case.run.mode else {
        return Ok(false);
    };
    let script = Script::of(case)?;
    Ok(!script.ends && reads_on(&mut worker.runner, reference, case, &script)?)
}

fn compared(worker: &mut Worker, spec: &TestSpec<'_>, dialogue: &Dialogue<'_>, screen: &Screen) -> Result<Vec<u8>> {
    if dialogue.prompts == Prompts::Compared {
        return Ok(screen.text.clone());
    }
    let (answer, usual) = (text::bytes_of(spec.case.answer.path, spec.case.answer.content)?, Comparison::default());
    Ok(screen.output_for(spec.case.comparison().unwrap_or(&usual), &answer, &mut worker.comparator))
}

/// The reference is asked only once a program wants more than the case has, and its answer is remembered.
fn converse(worker: &mut Worker, spec: &TestSpec<'_>, dialogue: &Dialogue<'_>, output: Output) -> Result<Conversation> {
    let (runner, mut script) = (&mut worker.runner, Script::of(&spec.case)?);
    let AfterInput::AsReference(reference) = dialogue.after else { return confirmed(runner, spec, &script, output) };
    script.ends |= known(reference, script.key(&spec.case)) == Some(true);
    let first = confirmed(runner, spec, &script, output)?;
    if script.ends || !first.asks_for_more || !reads_on(runner, reference, &spec.case, &script)? {
        return Ok(first);
    }
    confirmed(runner, spec, &Script { ends: true, ..script }, output)
}

fn known(reference: &Reference, key: Digest) -> Option<bool> {
    reference.reads_on.lock().unwrap_or_else(PoisonError::into_inner).get(&key).copied()
}

fn reads_on(runner: &mut Runner, reference: &Reference, case: &CaseSpec<'_>, script: &Script) -> Result<bool> {
    let key = script.key(case);
    if let Some(reads_on) = known(reference, key) {
        return Ok(reads_on);
    }
    let (build, limits) = reference.program.as_ref().map_err(Error::clone)?;
    let spec = TestSpec { build, limits: *limits, case: case.clone() };
    let own = confirmed(runner, &spec, &Script { lines: script.lines.clone(), ends: true }, Output::Kept)?;
    let reads_on = own.turns > script.lines.len();
    match ending::failure(&spec, &own.outcome)? {
        failure if reads_on && (failure.is_some() || own.asks_for_more) => {
            return Err(Error::new(format!("the reference asks again after the last line of {}", case.name))
                .fix("give the case `waits = true`, or a further line"));
        }
        Some((_, how)) => {
            return Err(Error::new(format!("the reference fails on {}: {how}", case.name))
                .fix("correct the reference or the case"));
        }
        None => reference.reads_on.lock().unwrap_or_else(PoisonError::into_inner).insert(key, reads_on),
    };
    Ok(reads_on)
}

fn confirmed(runner: &mut Runner, spec: &TestSpec<'_>, script: &Script, output: Output) -> Result<Conversation> {
    runner.confirming(
        |runner| script.play(runner, spec, output),
        |played| played.as_ref().map_or(true, |played| spec.is_close_call(&played.outcome.usage)),
    )
}

impl Script {
    /// A last line that is only Ctrl-D is the end of input.
    fn of(case: &CaseSpec<'_>) -> Result<Self> {
        let (path, input) = (case.run.input.path, text::bytes_of(case.run.input.path, case.run.input.content)?);
        let lines = input.split_inclusive(|&byte| byte == b'\n').map(|line| {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            [line.strip_suffix(b"\r").unwrap_or(line), b"\n"].concat()
        });
        let mut lines = Vec::from_iter(lines);
        let ends = lines.pop_if(|last| *last == [END_OF_INPUT, b'\n']).is_some();
        match lines.iter().position(|line| line.len() > LONGEST_LINE + 1 || line.contains(&END_OF_INPUT)) {
            Some(index) => Err(Error::at(path, format!("`dialogue` cannot type line {}", index + 1))
                .fix(format!("keep a line to {LONGEST_LINE} bytes, and Ctrl-D to a last line of its own"))),
            None => Ok(Self { lines, ends }),
        }
    }

    fn key(&self, case: &CaseSpec<'_>) -> Digest {
        Digest::of_value(&(&self.lines, case.run.arguments, format!("{:?}", case.run.files)))
    }

    fn play(&self, runner: &mut Runner, spec: &TestSpec<'_>, output: Output) -> Result<Conversation> {
        let (terminal, launch) = (Terminal::new()?, spec.build.launch(spec.limits.memory));
        let request = Request { terminal: Some(terminal.seat()), ..Request::new(&launch, spec.bounds()) };
        let mut running = spec.start_as(runner, request)?;
        let (mut screen, mut printed, mut turns, mut asks_for_more) = (Screen::default(), Vec::new(), 0, false);
        while let Silence::Waits(errors) =
            terminal.listen(&mut running, (output == Output::Kept).then_some(&mut printed))?
        {
            screen.ask(&std::mem::take(&mut printed), &errors);
            match self.lines.get(turns) {
                Some(line) => screen.enter(line, terminal.type_in(line)?),
                None if self.ends && turns < self.lines.len() + MOST_ENDS => _ = terminal.type_in(&[END_OF_INPUT])?,
                None => {
                    asks_for_more = true;
                    running.stop();
                    continue;
                }
            }
            turns += 1;
        }
        screen.close(&printed);
        let mut outcome = running.finish()?;
        let usage = &mut outcome.usage;
        if asks_for_more && usage.breach.is_none() && usage.exit == Exit::KILLED {
            usage.exit = Exit::Status(0);
        }
        let has_to_ask = matches!(spec.case.run.mode, Mode::Dialogue(Dialogue { after: AfterInput::AsksAgain, .. }));
        let may_have_asked =
            usage.breach == Some(Breach::Idle) || (usage.breach == Some(Breach::Cpu) && terminal.is_polled());
        if may_have_asked && (turns < self.lines.len() + usize::from(self.ends) || has_to_ask) {
            let cause =
                "`dialogue` cannot tell whether it wants input: it ran out of time, and was not waiting in a read";
            return Err(Error::new(cause).fix("try it by hand, and give it a score in the marks file"));
        }
        Ok(Conversation { outcome, screen, turns, asks_for_more })
    }
}
