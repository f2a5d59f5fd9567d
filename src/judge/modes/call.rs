//! The input calls the program's functions, which a driver has loaded. A call has two results: what it prints, and its value.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use crate::compare::Mismatch;
use crate::explain;
use crate::files::text;
use crate::judge::channel::{Channel, Reply, Shown};
use crate::judge::checks::{self, Output, Sink};
use crate::judge::execute::Detail;
use crate::judge::result::{Judged, Returned, Trial};
use crate::judge::spec::{CaseSpec, Check, Data, TestSpec};
use crate::judge::worker::Worker;
use crate::model::{
    Comparison, Diagnosis, Diff, Digest, Error, Excerpt, FaultKind, HintDetail, HintKind, Result, Verdict,
};
use crate::sandbox::{Outcome, Runner};
use crate::value::{self, DEEPEST, Script, Value};

/// The status with which a driver ends where the program reads its input while it loads.
const ASKED: u8 = 87;
/// How much of each value a diff holds.
const SHOWN: usize = 400;
/// The longest output that is tried for a hint, or shown.
const HINTED: usize = 64 << 10;

static PLAIN: LazyLock<Comparison> = LazyLock::new(Comparison::default);

pub struct Ran {
    outcome: Outcome,
    /// Nothing if that is a file which it did not write.
    printed: Option<Vec<u8>>,
    reply: Reply,
    /// The value's text.
    shown: Vec<u8>,
}

pub fn run(worker: &mut Worker, spec: &TestSpec<'_>, sink: &mut Sink<'_>, detail: Detail) -> Result<Judged> {
    let ran = worker.runner.confirming(
        |runner| call(runner, spec, detail),
        |ran| ran.as_ref().map_or(true, |ran| spec.is_close_call(&ran.outcome.usage)),
    )?;
    assess(worker, spec, ran, sink, detail)
}

pub fn assess(
    worker: &mut Worker,
    spec: &TestSpec<'_>,
    ran: Ran,
    sink: &mut Sink<'_>,
    detail: Detail,
) -> Result<Judged> {
    // The silent case has no comparison where only the value counts, so those rules are kept first.
    let of_value = spec.case.comparison().filter(|rules| rules.only_value);
    let spec = &TestSpec { case: silent_if_unanswered(&spec.case), ..*spec };
    let wanted = spec.case.value().map(read_value).transpose()?;
    let Ran { mut outcome, printed, reply, shown } = ran;
    let mut trial = Trial::of_ending(spec, &outcome)?;
    let cause = check_reply(&mut trial, &reply)?;
    let value = if let Reply::Value(value) = &reply { Some(value) } else { None };
    let (rules, said) = (of_value.or(spec.case.comparison()).unwrap_or(&PLAIN), printed.as_deref().unwrap_or_default());
    let mut hint = None;
    if let Some((wanted, value)) = wanted.as_ref().zip(value).filter(|_| trial.passes()) {
        let mut found = mismatch(rules, wanted, value);
        if found.is_some() && spec.build.rules.counts_truths(&spec.build.language) {
            let mut both = [wanted, value].map(Value::clone);
            both.iter_mut().for_each(Value::count_truths);
            found.take_if(|_| value::difference(rules, &both[0], &both[1]).is_none());
        }
        trial.differ_in_value(found);
        hint = confusion(spec, rules, (wanted, value), said).filter(|_| !trial.passes());
    }

    let is_shown = wanted.is_none() && spec.case.output_file().is_none();
    let ending = if is_shown { &shown[..] } else { &[] };
    outcome.output.extend(ending.iter().take(HINTED.saturating_sub(outcome.output.len())));
    let mut output = sink.take(&mut worker.comparator, &spec.case, &mut said.chain(ending))?;
    if let (Output::Compared(found @ Some(_)), Some(value)) =
        (&mut output, value.filter(|_| is_shown && said.is_empty()))
        && !rules.selection.drops_text()
        && read_value(spec.case.answer)
            .or_else(|error| if spec.case.answer.size.0 == 0 { Ok(Value::None) } else { Err(error) })
            .is_ok_and(|spelled| value::difference(rules, &spelled, value).is_none())
    {
        *found = None;
    }
    match spec.case.output_file().filter(|_| printed.is_none() && trial.passes()) {
        Some(name) => trial.lack_output_file(name),
        None => checks::make(worker, &mut trial, &outcome, output)?,
    }
    if trial.result.verdict == Verdict::Wa || matches!(sink, Sink::Keep(_)) {
        trial.fail_for_lost_thread(&outcome);
    }
    outcome.output_hash = outcome.output_hash.map(|hash| Digest::of_value(&(hash, &shown)));
    let is_kept = matches!(sink, Sink::Keep(_)) || detail >= Detail::OutputHash;
    let returned = value.filter(|value| is_kept && outcome.usage.succeeded() && value.opaque().is_none());
    let returned = returned.map(|value| Arc::new(Returned { printed: said.to_vec(), literal: value.to_string() }));
    if let Some(class) = value.and_then(Value::opaque).filter(|_| matches!(sink, Sink::Keep(_)) && trial.passes()) {
        let cause = format!("the call's value holds an object ({class}) that has no text to compare");
        return Err(Error::new(cause).fix("end the input with a call that gives its contents, such as list(f())"));
    }

    let mut judged = Judged { returned, ..trial.finish(&outcome, detail) };
    if judged.result.evidence().exit_status == Some(ASKED) {
        let guard = spec.build.rules.main_guard();
        hint = guard.map(|guard| HintKind::AsksWhileLoading.with(HintDetail::Name(guard.to_owned())));
    }
    if hint.is_some() || cause.is_some() {
        judged.result.set_hint(hint);
    }
    if cause.is_some() {
        judged.result.evidence.get_or_insert_default().cause = cause;
    }
    if let Some(printed) = judged.result.evidence.iter_mut().find_map(|evidence| evidence.printed.as_mut()) {
        printed.stdout += &text::clip(if is_shown { &[] } else { &shown }, HINTED);
    }
    Ok(judged)
}

fn call(runner: &mut Runner, spec: &TestSpec<'_>, detail: Detail) -> Result<Ran> {
    let channel = Channel::new(spec, if spec.case.value().is_some() { Shown::Unwanted } else { Shown::Wanted })?;
    let hold = |output: &mut dyn Read| {
        let mut printed = Vec::new();
        output.read_to_end(&mut printed).map(|_| printed).map_err(Error::new)
    };
    let (outcome, printed) = spec.execute_on(runner, channel.given(spec.bounds())?, detail, hold)?;
    Ok(Ran::new(spec, outcome, printed, channel.reply(spec.bounds().output)?, detail))
}

impl Ran {
    pub fn new(
        spec: &TestSpec<'_>,
        outcome: Outcome,
        printed: Option<Vec<u8>>,
        (reply, shown): (Reply, Option<Vec<u8>>),
        detail: Detail,
    ) -> Self {
        let shown = match &reply {
            Reply::Value(value) if spec.case.value().is_none() || detail >= Detail::OutputHash => {
                shown.unwrap_or_else(|| value.printed().into_bytes())
            }
            _ => shown.unwrap_or_default(),
        };
        Self { outcome, printed, reply, shown }
    }
}

/// A call that has only a value for its answer has to print nothing, unless the rules leave that free.
fn silent_if_unanswered<'a>(case: &CaseSpec<'a>) -> CaseSpec<'a> {
    let mut case = case.clone();
    if case.value().is_some() && case.answer.size.0 == 0 {
        let rules = case.comparison().filter(|rules| !rules.selection.drops_text()).unwrap_or(&PLAIN);
        case.checks.retain(|check| !matches!(check, Check::Output(_) | Check::Checker(_)));
        case.checks.extend((!rules.only_value).then_some(Check::Output(rules)));
    }
    case
}

fn read_value(data: Data<'_>) -> Result<Value> {
    String::from_utf8_lossy(&text::bytes_of(data.path, data.content)?).parse()
}

/// Fails a call that has no value to compare, and gives the cause if that is a signature.
fn check_reply(trial: &mut Trial<'_>, reply: &Reply) -> Result<Option<Diagnosis>> {
    let (spec, verdict) = (trial.spec, trial.result.verdict);
    // The name is the program's word, so it counts only if the case does make such a call.
    let wanted = |name: &str| {
        let script: Script = text::read(spec.case.run.input.path).ok()?.parse().ok()?;
        script.calls().into_iter().find(|call| call.name == name).map(|call| script.signature(call))
    };
    match reply {
        Reply::TooLarge => {
            trial.fail(Verdict::Ole, format!("its value, written out, is over the limit of {}", spec.bounds().output))
        }
        _ if !matches!(verdict, Verdict::Ac | Verdict::Re) => {}
        Reply::Unreached(name) => {
            let what = wanted(name).map_or("the functions of this program".to_owned(), |wanted| format!("`{wanted}`"));
            let cause = format!("ojgrade cannot call {what}, or read the result, with the types that it declares");
            return Err(Error::new(cause).fix("mark it by hand, or `provide` a function that calls it"));
        }
        Reply::Misfit(name, own) if let Some(wanted) = wanted(name) => {
            let has = if own.is_empty() { "no such function".to_owned() } else { format!("`{}`", own.join("` and `")) };
            trial.fail(Verdict::Re, format!("the case calls `{wanted}`, but the program has {has}"));
            let says = format!("has no function that fits the call {wanted}.");
            return Ok(Some(Diagnosis::new(FaultKind::Signature, None, says)));
        }
        _ if verdict == Verdict::Re => {}
        Reply::TooDeep if spec.case.value().is_some() => {
            trial.fail(Verdict::Wa, format!("the returned value holds itself, or is nested more than {DEEPEST} deep"))
        }
        Reply::Garbled | Reply::Misfit(..) => trial.fail(Verdict::Re, "it wrote to its standard input".to_owned()),
        Reply::TooDeep | Reply::Value(_) => {}
    }
    Ok(None)
}

fn mismatch(rules: &Comparison, wanted: &Value, value: &Value) -> Option<Mismatch> {
    let message = value::difference(rules, wanted, value)?.to_string();
    let [expected, actual] = [wanted, value].map(|value| value.brief(SHOWN));
    let window = |text: &String| Excerpt { first_line: 1, text: text.clone(), continues: false };
    let (expected_window, actual_window) = (window(&expected), window(&actual));
    // The sentence has all of a short value, and a long one may differ only beyond what is shown.
    let says_more = expected != actual && !(message.contains(&expected) && message.contains(&actual));
    let diff = says_more.then_some(Diff { line: 1, expected, actual, expected_window, actual_window });
    Some(Mismatch { line: None, complaint: message, diff })
}

/// Whether it has taken printing for returning, or the other way round.
fn confusion(
    spec: &TestSpec<'_>,
    rules: &Comparison,
    (wanted, value): (&Value, &Value),
    printed: &[u8],
) -> Option<crate::model::Hint> {
    let answer = spec.case.answer;
    let answer = text::bytes_of(answer.path, answer.content).ok().filter(|_| printed.len() < HINTED)?;
    let spells = |wanted: &Value| {
        let spelled = str::from_utf8(printed).ok().and_then(|text| text.parse().ok());
        spelled.is_some_and(|spelled| value::difference(rules, wanted, &spelled).is_none())
    };
    let kind = match (wanted, value) {
        (Value::None, _) if explain::agrees(rules, &answer, &[printed, value.printed().as_bytes()].concat()) => {
            HintKind::ReturnsOutput
        }
        (_, Value::None) if explain::agrees(rules, &[&answer, wanted.printed().as_bytes()].concat(), printed) => {
            HintKind::PrintsValue
        }
        (_, Value::None) if spells(wanted) => HintKind::PrintsValue,
        _ => return None,
    };
    Some(kind.into())
}
