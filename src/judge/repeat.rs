//! Runs one case several times, for a steadier time and to expose a program whose output varies.

use super::{Detail, Judged, TestSpec, Worker, judge};
use crate::model::{Millis, Repeats, Verdict};

pub fn judge_repeatedly(worker: &mut Worker, spec: &TestSpec<'_>, times: usize, detail: Detail) -> Judged {
    let detail = if times > 1 { detail.max(Detail::OutputHash) } else { detail };
    repeated(times, |_| judge(worker, spec, detail))
}

/// The first failing run, else the one with the median time. `run` is told how many came before.
pub fn repeated(times: usize, mut run: impl FnMut(usize) -> Judged) -> Judged {
    let first = run(0);
    // Repeating a plain time-out would only multiply the wait.
    if times == 1 || first.result.verdict == Verdict::Je || (first.result.verdict == Verdict::Tle && !first.doubtful) {
        return first;
    }
    let mut runs: Vec<Judged> = [first].into_iter().chain((1..times).map(run)).collect();
    let varies =
        runs.iter().any(|run| (run.result.verdict, run.whole_output) != (runs[0].result.verdict, runs[0].whole_output));
    let mut by_time: Vec<(Millis, usize)> = runs.iter().map(|run| run.result.cpu_ms).zip(0..).collect();
    by_time.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let (median_cpu_ms, median) = by_time[times / 2];
    let with = |wanted: fn(Verdict) -> bool| runs.iter().position(|run| wanted(run.result.verdict));
    let chosen = with(|verdict| verdict == Verdict::Je).or(with(Verdict::is_failure)).unwrap_or(median);
    let mut judged = runs.swap_remove(chosen);
    judged.result.repeats = Some(Box::new(Repeats {
        runs: times,
        median_cpu_ms,
        min_cpu_ms: by_time[0].0,
        max_cpu_ms: by_time[times - 1].0,
        varies,
    }));
    judged
}
