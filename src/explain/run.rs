//! Hints from the way that a run ended, and from all of a program's runs together.

use super::exception;
use crate::language::{Phrases, any_phrase};
use crate::model::{CaseResult, Habit, Hint, HintDetail, HintKind, Verdict};
use crate::sandbox::{Breach, Exit, Outcome};
use crate::toolchain::Runnable;

/// Two equal outputs may be chance.
const LEAST_EQUAL_OUTPUTS: usize = 3;
/// Where a case gives a program its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputPlace {
    StandardInput,
    /// In its working folder too.
    Files,
}

/// How what a run printed stands to the answer, however the run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputIs {
    Right,
    WrongOrUnknown,
}

pub fn of_run(
    verdict: Verdict,
    outcome: &Outcome,
    program: &Runnable,
    input: InputPlace,
    output: OutputIs,
) -> Option<Hint> {
    let (usage, errors, crashed) = (&outcome.usage, &outcome.errors, matches!(verdict, Verdict::Re | Verdict::Mle));
    let says = |kind: fn(&Phrases) -> &'static [&'static str]| any_phrase(kind, |phrase| errors.mentions(phrase));
    let thrown = crashed.then(|| exception::thrown(errors, &program.own_files)).flatten();
    let thrown = thrown.and_then(|thrown| Some(HintDetail::Thrown(thrown.title(), thrown.place?)));
    let at_throw = |kind: HintKind| Some(kind.with(thrown.clone().unwrap_or(HintDetail::Nothing)));
    if usage.breach == Some(Breach::Stack) || (crashed && says(|phrases| phrases.too_deep)) {
        return at_throw(HintKind::StackOverflow);
    }
    let ran_dry = crashed && says(|phrases| phrases.read_past_end);
    let has_crashed =
        !matches!(usage.exit, Exit::Status(_)) || program.crash.iter().any(|words| errors.mentions(words));
    match (output, verdict, usage.breach) {
        (OutputIs::Right, Verdict::Tle, Some(_)) => return Some(HintKind::RightButRunsOn.into()),
        (OutputIs::Right, Verdict::Re, None) if ran_dry => return at_throw(HintKind::RightButReadsOn),
        (OutputIs::Right, Verdict::Re, None) if has_crashed || thrown.is_some() => {
            return at_throw(HintKind::RightButCrashes);
        }
        (OutputIs::Right, Verdict::Re, None) if !usage.succeeded() => {
            return Some(HintKind::RightButStatus.with(program.habit.map_or(HintDetail::Nothing, HintDetail::Habit)));
        }
        _ if ran_dry && program.habit == Some(Habit::SeveralScanners) => return Some(HintKind::SeveralScanners.into()),
        _ if ran_dry && repeats_a_prompt(&outcome.output) => return at_throw(HintKind::AsksAgain),
        _ => {}
    }
    let missed_a_file = says(|phrases| phrases.no_file);
    let named = program.opens.as_deref().filter(|_| missed_a_file || thrown.is_none());
    let opened = named.or((missed_a_file && errors.mentions("input.txt")).then_some("input.txt"));
    let opened = opened.filter(|_| input == InputPlace::StandardInput && matches!(verdict, Verdict::Wa | Verdict::Re));
    let opens = opened.map(|name| HintKind::OpensFile.with(HintDetail::Name(name.to_owned())));
    opens.or(thrown.map(|thrown| HintKind::Exception.with(thrown)))
}

/// Whether the output ends in a prompt that it has shown before.
fn repeats_a_prompt(output: &[u8]) -> bool {
    let printed = String::from_utf8_lossy(output);
    let prompt = crate::files::text::pattern!(r"[^\s:?>][^\n:?>]*[:?>]\s*$").find(&printed);
    prompt.is_some_and(|prompt| printed[..prompt.start()].contains(prompt.as_str().trim_end()))
}

/// Gives and takes back the hints that need all of a program's cases.
pub fn of_all_cases(cases: &mut [CaseResult]) {
    withdraw_opened_file(cases);
    mark_constant_output(cases);
}

/// A source may open a file only in code that never runs. One whose outputs differ, or that mostly passes, reads its input.
fn withdraw_opened_file(cases: &mut [CaseResult]) {
    let mut outputs = cases.iter().filter_map(|case| case.evidence().output_hash);
    let varies = outputs.next().is_some_and(|first| outputs.any(|other| other != first));
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
    if varies || passed * 2 >= cases.len() {
        cases
            .iter_mut()
            .filter(|case| case.hint_kind == Some(HintKind::OpensFile))
            .for_each(|case| case.set_hint(None));
    }
}

/// Decides afresh each time, since a shard's part of the cases may look constant when the whole is not.
fn mark_constant_output(cases: &mut [CaseResult]) {
    let hashes: Vec<_> =
        cases.iter().filter(|case| case.verdict != Verdict::Skip).map(|case| case.evidence().output_hash).collect();
    let constant =
        hashes.len() >= LEAST_EQUAL_OUTPUTS && hashes.iter().all(|hash| hash.is_some() && *hash == hashes[0]);
    for case in cases.iter_mut().filter(|case| case.hint.is_none() || case.hint_kind == Some(HintKind::ConstantOutput))
    {
        case.set_hint((constant && case.verdict != Verdict::Skip).then(|| HintKind::ConstantOutput.into()));
    }
}
