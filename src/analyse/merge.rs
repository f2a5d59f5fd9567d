//! Puts shards together into the results of one whole run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{audit, insight};
use crate::judge::{Scheme, Skipper, Skipping, expectation};
use crate::model::{
    CaseResult, Command, Error, Fingerprint, ProblemResult, Result, Results, ShardNotes, ShardPart, SubmissionResult,
    Verdict, listed,
};

pub struct Merged {
    pub results: Results,
    /// Names the shards that are missing or were cut short, if any are.
    pub lacking: Option<Error>,
}

/// A single file of a whole run comes back as it is.
pub fn merge(mut files: Vec<(PathBuf, Results)>) -> Result<Merged> {
    if let Some(whole) = files.iter().position(|(_, results)| results.shard.is_none()) {
        let alone = files.len() == 1;
        let (path, results) = files.swap_remove(whole);
        let error = || {
            Error::at(&path, "holds a whole run, not a shard, so there is nothing to merge it with")
                .fix("report it alone, or compare with --baseline")
        };
        return if alone { Ok(Merged { results, lacking: None }) } else { Err(error()) };
    }
    let mut shards: Vec<(PathBuf, ShardNotes, Results)> =
        files.into_iter().filter_map(|(path, mut results)| Some((path, results.shard.take()?, results))).collect();
    shards.sort_by_key(|(_, notes, _)| notes.shard.index);
    let (first_path, first, mut whole) =
        shards.first().cloned().ok_or_else(|| Error::new("there are no results to merge"))?;

    // A shard's changes speak of its own part alone, and must not stand for the whole.
    whole.changes = None;

    let mut by_place: BTreeMap<usize, Vec<(ShardPart, SubmissionResult)>> = BTreeMap::new();
    let mut seen: BTreeMap<usize, (PathBuf, bool)> = BTreeMap::new();
    for (path, notes, results) in shards {
        let mismatch = |what: String| {
            let cause = format!("shard {} does not belong with {}: it has {what}", notes.shard, first_path.display());
            Error::at(&path, cause).fix("run every shard on the same files, with the same flags")
        };
        absorb(&mut whole, &first, &results, &notes).map_err(&mismatch)?;
        if let Some((other, _)) = seen.insert(notes.shard.index, (path.clone(), notes.finished)) {
            return Err(Error::at(
                &path,
                format!("shard {} is repeated: {} is that shard too", notes.shard, other.display()),
            )
            .fix("give each shard once"));
        }
        for (part, submission) in notes.parts.iter().cloned().zip(results.submissions) {
            let others = by_place.entry(part.place).or_default();
            if others.iter().any(|(_, other)| differ(&other.source_hash, &submission.source_hash)) {
                return Err(mismatch(format!("another version of {}", submission.name)));
            }
            others.push((part, submission));
        }
    }

    let count = first.shard.count;
    let state = |index| {
        seen.get(&index).map_or(Some(format!("shard {index}/{count} is missing")), |(path, finished)| {
            (!finished).then(|| format!("shard {index}/{count} ({}) was cut short", path.display()))
        })
    };
    let lacking = listed((1..=count.min(crate::model::Shard::MOST)).filter_map(state), 20);
    whole.complete = lacking.is_empty();
    whole.submissions = by_place.into_values().filter_map(|parts| join(parts, &whole)).collect();
    if whole.complete {
        match whole.command {
            Command::Verify => audit::audit(&mut whole),
            Command::Grade => whole.insights = insight::find(&whole, &[]),
            Command::Run => {}
        }
    }
    let lacking = (!whole.complete).then(|| Error::new(lacking).fix("run what is lacking, and give all the shards"));
    Ok(Merged { results: whole, lacking })
}

/// Whether both know a value, and disagree. A shard knows little of problems that it had no work on.
fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_some() && b.is_some() && a != b
}

/// Adds what a shard knows of the problems, or says what it has that the others do not.
fn absorb(whole: &mut Results, first: &ShardNotes, shard: &Results, notes: &ShardNotes) -> Result<(), String> {
    let names = |results: &Results| results.problems.iter().map(|problem| problem.name.clone()).collect::<Vec<_>>();
    let checks = [
        (notes.shard.count != first.shard.count, "another number of shards"),
        (shard.command != whole.command, "another command"),
        (names(shard) != names(whole), "other problems"),
    ];
    checks.iter().find(|(differs, _)| *differs).map_or(Ok(()), |(_, what)| Err((*what).to_owned()))?;
    for (known, problem) in whole.problems.iter_mut().zip(&shard.problems) {
        absorb_problem(known, problem).map_err(|what| format!("{what} for {}", problem.name))?;
    }
    if notes.plan != first.plan || shard.filtered != whole.filtered {
        return Err("other submissions or flags".to_owned());
    }
    whole.sandbox = whole.sandbox.min(shard.sandbox);
    add_new(&mut whole.warnings, &shard.warnings);
    Ok(())
}

fn absorb_problem(known: &mut ProblemResult, other: &ProblemResult) -> Result<(), String> {
    let limits = |problem: &ProblemResult| {
        (
            problem.memory_limit_kib,
            problem.output_limit_bytes,
            problem.processes,
            problem.max_timeouts,
            problem.time_factors.clone(),
        )
    };
    if differ(&known.time_limit_ms, &other.time_limit_ms) || limits(known) != limits(other) {
        return Err("other limits".to_owned());
    }
    if known.cases.len() != other.cases.len() || known.groups != other.groups {
        return Err("other cases".to_owned());
    }
    if known.checks != other.checks {
        return Err("other checks".to_owned());
    }
    if differ(&known.checking_hash, &other.checking_hash) {
        return Err("another comparison or checker".to_owned());
    }
    for (case, twin) in known.cases.iter_mut().zip(&other.cases) {
        let alike = (&case.name, case.public, &case.worth) == (&twin.name, twin.public, &twin.worth);
        if !alike || !Fingerprint::of_case(case).differences(&Fingerprint::of_case(twin)).is_empty() {
            return Err(format!("other cases ({})", twin.name));
        }
        let checking_hash = case.checking_hash.or(twin.checking_hash);
        if case.input_hash.is_none() || (case.answer_hash.is_none() && twin.answer_hash.is_some()) {
            case.clone_from(twin);
        }
        case.checking_hash = checking_hash;
    }
    (known.time_limit_ms, known.checking_hash) =
        (known.time_limit_ms.or(other.time_limit_ms), known.checking_hash.or(other.checking_hash));
    known.reference_hash = known.reference_hash.or(other.reference_hash);
    known.reference = known.reference.take().or(other.reference.clone());
    add_new(&mut known.faults, &other.faults);
    Ok(())
}

fn add_new(list: &mut Vec<String>, more: &[String]) {
    let new: Vec<String> = more.iter().filter(|item| !list.contains(item)).cloned().collect();
    list.extend(new);
}

/// One submission from its parts, skipped and scored as if it had been judged in one place.
fn join(mut parts: Vec<(ShardPart, SubmissionResult)>, whole: &Results) -> Option<SubmissionResult> {
    let problem = whole.problem(&parts[0].1.problem)?;
    // A build that failed in one place decides for all. Our own failure outranks the program's.
    let unbuilt = parts
        .iter()
        .enumerate()
        .filter(|(_, (_, judged))| judged.cases.is_empty())
        .max_by_key(|(_, (_, judged))| judged.verdict == Verdict::Je);
    let single = (parts[0].0.cases.len() == problem.cases.len()).then_some(0);
    if let Some(decisive) = unbuilt.map(|(index, _)| index).or(single) {
        return Some(parts.swap_remove(decisive).1);
    }

    let mut cases: Vec<CaseResult> =
        problem.cases.iter().map(|case| CaseResult { name: case.name.clone(), ..CaseResult::default() }).collect();
    for (part, judged) in &mut parts {
        cases
            .iter_mut()
            .skip(part.cases.start)
            .zip(std::mem::take(&mut judged.cases))
            .for_each(|(slot, case)| *slot = case);
    }
    let warnings = parts.iter().map(|(_, own)| &own.warnings).find(|warnings| !warnings.is_empty()).cloned();
    let (part, mut joined) = parts.swap_remove(0);
    let scheme = Scheme::new(&problem.groups, problem.cases.iter().map(|case| &case.worth));
    let mut skipper =
        Skipper::new(&scheme, Skipping { max_timeouts: problem.max_timeouts, decided_groups: part.skips });
    for (index, case) in cases.iter_mut().enumerate() {
        // Under --case there are no scores, and settling takes that for unfinished work.
        let is_judged = !matches!(case.verdict, Verdict::Je | Verdict::Review);
        case.score = case.score.or((whole.filtered && whole.complete && is_judged).then(Default::default));
        skipper.settle(index, case);
    }
    (joined.cases, joined.warnings) = (cases, warnings.unwrap_or_default());
    scheme.conclude(&mut joined);
    if let Some(declared) = part.expectation.filter(|_| whole.complete) {
        expectation::record(&declared, &problem.groups, &mut joined, whole.filtered);
    }
    joined.cases_score = joined.score.filter(|_| !joined.checks.is_empty());
    joined.add_up_checks(&problem.checks, whole.command);
    if whole.filtered {
        joined.drop_scores();
    }
    Some(joined)
}
