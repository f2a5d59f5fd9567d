//! Judges one run: first by the way that it ended, then by its checks.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::execute::Detail;
use super::interaction::{self, Interaction};
use super::protocol::OUTPUT;
use super::result::{Judged, Trial};
use super::spec::{CaseSpec, Check, TestSpec};
use super::worker::Worker;
use super::{encodings, judges};
use crate::compare::{Comparator, Mismatch};
use crate::model::{IoContext, Result, Size, Verdict};

/// With no answer to go by, the default output limit is that of a very large one.
const ASSUMED_ANSWER: Size = Size::mib(512);

/// An output, as far as the checks need it.
enum Output {
    /// It was compared as it came.
    Compared(Option<Mismatch>),
    Held(File),
    Unchecked,
}

/// Runs a test and makes its checks.
pub fn judge(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Judged {
    let mut once = |spec: &TestSpec<'_>| {
        attempt(worker, spec, detail).unwrap_or_else(|error| Judged::error(spec.case.name, &error))
    };
    let mut judged = once(spec);
    let may_be_misread = matches!(judged.result.verdict, Verdict::Wa | Verdict::Pc | Verdict::Re);
    let Some(readings) = may_be_misread.then(|| encodings::of(&spec.case)).flatten() else { return judged };
    for case in readings.others {
        let other = once(&TestSpec { case, ..*spec });
        if matches!(other.result.verdict, Verdict::Ac | Verdict::Je) {
            return other;
        }
        // Of equal failures, the one in UTF-8 is the one that can be read.
        if other.result.score > judged.result.score
            || (other.result.score == judged.result.score && readings.advice.is_some())
        {
            judged = other;
        }
    }
    judged.result.hint = judged.result.hint.or(readings.advice);
    judged
}

/// Runs a test without its checks, and hands its output to `keep`. `AC` says only that it ended well.
pub fn produce(worker: &mut Worker, spec: &TestSpec<'_>, keep: impl FnOnce(&mut dyn Read) -> Result<()>) -> Judged {
    let mut spec = spec.clone();
    spec.case.answer.size = ASSUMED_ANSWER;
    let attempt = || {
        let Some(interactor) = spec.case.interactor() else {
            let (outcome, kept) = spec.execute(&mut worker.runner, Detail::Verdict, keep)?;
            let mut trial = Trial::of_ending(&spec, &outcome)?;
            trial.needs(kept);
            trial.fail_for_lost_thread(&outcome);
            return Ok(trial.finish(&outcome, Detail::Verdict));
        };
        let mut interaction = interaction::interact(worker, &spec, interactor)?;
        keep(&mut written_by(&interaction))?;
        Ok(Trial::of_interaction(&spec, &mut interaction)?.finish(&interaction.program, Detail::Verdict))
    };
    attempt().unwrap_or_else(|error| Judged::error(spec.case.name, &error))
}

fn attempt(worker: &mut Worker, spec: &TestSpec<'_>, detail: Detail) -> Result<Judged> {
    let Worker { runner, comparator, .. } = worker;
    let Some(interactor) = spec.case.interactor() else {
        let (outcome, output) = spec.execute(runner, detail, |output| receive(comparator, &spec.case, output))?;
        let mut trial = Trial::of_ending(spec, &outcome)?;
        if let Some(output) = trial.needs(output) {
            check(worker, &mut trial, output)?;
        }
        if trial.result.verdict == Verdict::Wa {
            trial.fail_for_lost_thread(&outcome);
        }
        return Ok(trial.finish(&outcome, detail));
    };
    let mut interaction = interaction::interact(worker, spec, interactor)?;
    let mut trial = Trial::of_interaction(spec, &mut interaction)?;
    if trial.passes() {
        let output = receive(&mut worker.comparator, &spec.case, &mut written_by(&interaction))?;
        check(worker, &mut trial, output)?;
    }
    if !trial.passes() && detail >= Detail::Reasons {
        let transcript = interaction::replay(worker, spec, interactor, &interaction.program);
        trial.result.evidence.get_or_insert_default().transcript = transcript;
    }
    Ok(trial.finish(&interaction.program, detail))
}

fn receive(comparator: &mut Comparator, case: &CaseSpec<'_>, output: &mut dyn Read) -> Result<Output> {
    Ok(match case.comparison() {
        Some(rules) => Output::Compared(
            comparator.compare(rules, &mut case.answer.open()?, output).cannot("read it", case.answer.path)?,
        ),
        None if case.checkers().next().is_some() => Output::Held(judges::spool(output)?),
        None => Output::Unchecked,
    })
}

fn check(worker: &mut Worker, trial: &mut Trial<'_>, mut output: Output) -> Result<()> {
    let case = &trial.spec.case;
    for check in &case.checks {
        match (check, &mut output) {
            _ if !trial.passes() => break,
            (Check::Output(_), Output::Compared(mismatch)) => trial.differ(mismatch.take()),
            (Check::Checker(checker), Output::Held(file)) => {
                trial.rule(checker.check(&mut worker.second, case, file)?)
            }
            (Check::Output(_) | Check::Checker(_), _) => unreachable!("an output is compared or checked, never both"),
        }
    }
    Ok(())
}

/// What a testlib interactor left for the checker.
fn written_by(interaction: &Interaction) -> Box<dyn Read> {
    let file = interaction.interactor.scratch.as_ref().and_then(|scratch| scratch.take(Path::new(OUTPUT)));
    file.map_or_else(|| Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file))
}
