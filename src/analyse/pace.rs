//! How a time limit lies between the solvers that have to meet it and those that must not.

use serde::Serialize;

use crate::model::{Millis, SubmissionResult, Verdict};

/// A student's right program may well take this many times as long as a solver.
const LEEWAY: f64 = 3.0;
/// Below this, the start of a runtime would matter.
const LEAST: Millis = Millis(1e3);

#[derive(Serialize)]
pub struct Timed {
    pub name: String,
    /// On its slowest case, and divided by its language's factor.
    pub cpu_ms: Millis,
    /// It would have taken longer.
    pub stopped: bool,
}

#[derive(Serialize)]
pub struct Pace {
    pub limit_ms: Millis,
    pub slowest_correct: Timed,
    pub fastest_too_slow: Option<Timed>,
    pub suggested_ms: Millis,
}

/// A limit that is fair to right programs, where a solver takes so long.
pub(super) fn ample(slowest: Millis) -> Millis {
    slowest.times(LEEWAY).max(LEAST)
}

/// `limit` is before any language's factor. Nothing, without a correct solver.
pub fn of(limit: Millis, correct: &[&SubmissionResult], too_slow: &[&SubmissionResult]) -> Option<Pace> {
    let timed = |solver: &&SubmissionResult| {
        let (case, own_limit) =
            (solver.cases.iter().max_by(|a, b| a.cpu_ms.0.total_cmp(&b.cpu_ms.0))?, solver.time_limit_ms?);
        Some(Timed {
            name: solver.name.clone(),
            cpu_ms: case.cpu_ms.times(limit.0 / own_limit.0),
            stopped: case.verdict == Verdict::Tle,
        })
    };
    let by_time = |a: &Timed, b: &Timed| a.cpu_ms.0.total_cmp(&b.cpu_ms.0);
    let slowest_correct = correct.iter().filter_map(timed).max_by(by_time)?;
    let fastest_too_slow = too_slow.iter().filter_map(timed).min_by(by_time);
    let ample = ample(slowest_correct.cpu_ms).0;
    // Where that would let a slow one through, the limit is as many times above the one as below the other.
    let between =
        fastest_too_slow.as_ref().filter(|slow| slow.cpu_ms.0 < 1.4 * ample && slow.cpu_ms > slowest_correct.cpu_ms);
    let wanted = between.map_or(ample, |slow| (slow.cpu_ms.0 * slowest_correct.cpu_ms.0).sqrt());
    let step = if wanted < 100.0 { 10.0 } else { 100.0 };
    Some(Pace {
        limit_ms: limit,
        slowest_correct,
        fastest_too_slow,
        suggested_ms: Millis((wanted / step).ceil() * step),
    })
}
