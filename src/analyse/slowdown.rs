//! Whether a program has become slower.

use std::collections::HashMap;

use super::side::Side;
use crate::model::{CaseResult, ChangeKind, Millis, Results, SubmissionResult, Verdict, rounded};

/// Added to every case's time on both sides. Below this, a time is mostly the noise of starting a process.
const FLOOR: f64 = 2.0;

/// Its time before and after in words, if it has grown by more than the factor `most`.
///
/// Times are summed over the cases that passed both times on the same input. They are taken as multiples of the
/// reference's, so that they carry across machines, unless this is the reference or there is none.
pub fn beyond(then: Side<'_>, now: Side<'_>, most: f64) -> Option<(String, String)> {
    let earlier: HashMap<&str, &CaseResult> = then.work.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let input = |side: Side<'_>, case: &CaseResult| side.facts.get(case.name.as_str()).map(|facts| facts.input_hash);
    let pairs = now.work.cases.iter().filter_map(|case| Some((*earlier.get(case.name.as_str())?, case)));
    let pairs: Vec<_> = pairs
        .filter(|(old, new)| {
            (old.verdict, new.verdict) == (Verdict::Ac, Verdict::Ac) && input(then, old) == input(now, new)
        })
        .collect();
    let total = |time: &dyn Fn(&(&CaseResult, &CaseResult)) -> Option<Millis>| {
        pairs.iter().map(|pair| time(pair).map(|time| time.0)).sum::<Option<f64>>()
    };
    let (before, after) = (total(&|pair| Some(pair.0.cpu_ms))?, total(&|pair| Some(pair.1.cpu_ms))?);
    // A reference that has itself changed is no yardstick.
    let measurable =
        now.work.path != now.problem.reference && then.problem.reference_hash == now.problem.reference_hash;
    let reference =
        total(&|pair| pair.0.reference_cpu_ms).zip(total(&|pair| pair.1.reference_cpu_ms)).filter(|_| measurable);

    let floor = FLOOR * pairs.len().max(1) as f64;
    let growth = |(before, after): (f64, f64)| (after + floor) / (before + floor);
    let factor = growth((before, after)) / reference.map_or(1.0, growth);
    let against = if reference.is_some() { " against the reference" } else { "" };
    (factor > most)
        .then(|| (Millis(before).to_string(), format!("{}, {} times slower{against}", Millis(after), rounded(factor))))
}

/// The programs that seem slower on the evidence of single runs.
pub fn unconfirmed(results: &Results) -> impl Iterator<Item = &String> {
    let seems_slower = |work: &&SubmissionResult| {
        results.changes.iter().flatten().any(|change| {
            change.kind == ChangeKind::Slower
                && change.submission.as_ref() == Some(&work.name)
                && change.problem == work.problem
        })
    };
    let once = results.submissions.iter().filter(|work| work.cases.iter().all(|case| case.repeats.is_none()));
    once.filter(seems_slower).map(|work| &work.name)
}

/// Replaces the times of one submission, and the reference's beside them, by those of a steadier measurement.
pub fn adopt_times(results: &mut Results, measured: &SubmissionResult, reference: Option<&SubmissionResult>) {
    let same = |work: &&mut SubmissionResult| (&work.name, &work.problem) == (&measured.name, &measured.problem);
    for work in results.submissions.iter_mut().filter(same) {
        for (index, (case, again)) in work.cases.iter_mut().zip(&measured.cases).enumerate() {
            if (case.verdict, again.verdict) == (Verdict::Ac, Verdict::Ac) {
                let beside = reference
                    .and_then(|reference| reference.cases.get(index))
                    .filter(|case| case.verdict == Verdict::Ac);
                (case.cpu_ms, case.repeats) = (again.cpu_ms, again.repeats.clone());
                case.reference_cpu_ms = beside.map(|case| case.cpu_ms).or(case.reference_cpu_ms);
            }
        }
    }
}
