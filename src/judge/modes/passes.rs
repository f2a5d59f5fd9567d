//! Runs a program afresh for as long as its judge asks. All that reaches the next pass is the input that the judge wrote.

use crate::judge::protocol::NextPass;
use crate::judge::result::Judged;
use crate::judge::spec::{Check, Data, Mode, TestSpec};
use crate::model::{Content, Error, Result, Verdict};
use crate::sandbox::path_of;

pub fn one_too_many(most: usize) -> Error {
    let fix = if most == 1 { "make the problem's type `multi-pass`" } else { "raise `validation_passes`" };
    Error::new(format!("the validator asks for pass {} of {most}", most + 1)).fix(fix)
}

/// The result of the last pass, with the most that any pass used, since the limits hold for each.
pub fn run(spec: &TestSpec<'_>, most: usize, mut pass: impl FnMut(&TestSpec<'_>) -> Result<Judged>) -> Result<Judged> {
    let (mut spec, mut made) = (spec.clone(), 1);
    spec.case.run.mode = spec.case.run.mode.of_each_pass().clone();
    let mut judged = pass(&spec)?;
    while let Some(next) = judged.next_pass.take() {
        let NextPass { input, feedback } = &*next;
        if made == most {
            return Err(one_too_many(most));
        }
        let (path, mut again, before) = (path_of(input), spec.clone(), judged.result);
        again.case.run.input = Data { path: &path, content: Content::Bytes, ..again.case.run.input };
        if let Mode::Interactive(judge) = &mut again.case.run.mode {
            judge.feedback = feedback;
        }
        for check in &mut again.case.checks {
            if let Check::Checker(judge) = check {
                judge.feedback = feedback;
            }
        }
        judged = pass(&again)?;
        let result = &mut judged.result;
        (result.cpu_ms, result.wall_ms) = (result.cpu_ms.max(before.cpu_ms), result.wall_ms.max(before.wall_ms));
        result.memory_kib = result.memory_kib.max(before.memory_kib);
        made += 1;
    }
    if judged.result.verdict != Verdict::Ac {
        let (meaning, result) = (judged.result.verdict.meaning(), &mut judged.result);
        let told = result.evidence.as_mut().and_then(|evidence| evidence.student_message.as_mut());
        for message in told.into_iter().chain([result.message.get_or_insert_default()]) {
            *message = format!("in pass {made}: {}", if message.is_empty() { meaning } else { message.as_str() });
        }
    }
    Ok(judged)
}
