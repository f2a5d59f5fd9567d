//! Runs a program afresh for as long as its judge asks. All that reaches the next pass is the input that the judge wrote.

use super::protocol::NextPass;
use super::result::Judged;
use super::spec::{Check, Data, Mode, TestSpec};
use crate::model::{Content, Error, Result, Verdict};
use crate::sandbox::path_of;

/// The result of the last pass, with the most that any pass used, since the limits hold for each.
pub fn through_all(
    spec: &TestSpec<'_>,
    mut pass: impl FnMut(&TestSpec<'_>) -> Result<(Judged, Option<NextPass>)>,
) -> Result<Judged> {
    let (most, mut made) = (spec.case.run.passes.get(), 1);
    let (mut judged, mut next) = pass(spec)?;
    while let Some(NextPass { input, feedback }) = next.filter(|_| judged.result.verdict == Verdict::Ac) {
        if made == most {
            let fix = if most == 1 { "make the problem's type `multi-pass`" } else { "raise `validation_passes`" };
            return Err(Error::new(format!("the validator asks for pass {} of {most}", made + 1)).fix(fix));
        }
        let (path, mut again, before) = (path_of(&input), spec.clone(), judged.result);
        again.case.run.input = Data { path: &path, content: Content::Bytes, ..again.case.run.input };
        if let Mode::Interactive(judge) = &mut again.case.run.mode {
            judge.feedback = &feedback;
        }
        for check in &mut again.case.checks {
            if let Check::Checker(judge) = check {
                judge.feedback = &feedback;
            }
        }
        (judged, next) = pass(&again)?;
        let result = &mut judged.result;
        (result.cpu_ms, result.wall_ms) = (result.cpu_ms.max(before.cpu_ms), result.wall_ms.max(before.wall_ms));
        result.memory_kib = result.memory_kib.max(before.memory_kib);
        made += 1;
    }
    if most > 1 && judged.result.verdict != Verdict::Ac {
        let (meaning, result) = (judged.result.verdict.meaning(), &mut judged.result);
        let told = result.evidence.as_mut().and_then(|evidence| evidence.student_message.as_mut());
        for message in told.into_iter().chain([result.message.get_or_insert_default()]) {
            *message = format!("in pass {made}: {}", if message.is_empty() { meaning } else { message.as_str() });
        }
    }
    Ok(judged)
}
