//! Puts what the lanes and the problems came to into one set of results.

use super::lane::Lane;
use super::{Plan, Site, shard};
use crate::model::{
    Command, Digest, Piece, ProblemResult, Results, SCHEMA, ShardNotes, SubmissionResult, Tier, Verdict, Work, listed,
};
use crate::prepare::{self, Material};
use crate::sandbox::interrupt;
use crate::toolchain::BuildError;

pub fn results(plan: &Plan<'_>, sites: &[Site<'_>], lanes: Vec<Lane<'_>>) -> Results {
    let finished = lanes.iter().all(|lane| lane.finished) && !interrupt::requested();
    let piece = |lane: &Lane<'_>| Piece {
        expectation: lane.submission.expectation.clone().filter(|_| lane.is_split()),
        ..lane.piece.clone()
    };
    let notes = |shard| ShardNotes {
        shard,
        finished,
        plan: shard::plan_digest(plan),
        pieces: lanes.iter().map(piece).collect(),
    };
    let shard = plan.shard.map(notes);
    let submissions: Vec<SubmissionResult> = lanes.into_iter().map(|lane| of_lane(lane, plan)).collect();
    let problems: Vec<ProblemResult> = sites.iter().map(|site| of_site(site, &submissions, plan)).collect();
    let equipped =
        sites.iter().filter(|_| plan.command != Command::Verify).filter_map(|site| Some((site, site.kit.get()?)));
    let skipped =
        sites.iter().flat_map(unusable_validators).filter(|(_, unavailable)| *unavailable && plan.skip_unavailable);
    let unconfined = plan.submissions.iter().any(|submission| matches!(submission.work, Work::Command(_)));
    let varying = variations(&submissions);
    Results {
        schema: SCHEMA,
        command: plan.command,
        complete: finished && shard.is_none(),
        shard,
        changes: None,
        sandbox: if unconfined { Tier::Off } else { plan.sandbox.tier() },
        filtered: plan.filtered,
        rerun_flags: Vec::new(),
        problems,
        submissions,
        authors: Vec::new(),
        insights: Vec::new(),
        unmatched: Vec::new(),
        warnings: equipped
            .flat_map(|(site, kit)| prepare::reference_warnings(site.problem, kit, site.prepared()))
            .chain(skipped.map(|(error, _)| format!("skipped: {error}")))
            .chain(varying)
            .collect(),
    }
}

fn of_lane(mut lane: Lane<'_>, plan: &Plan<'_>) -> SubmissionResult {
    if !lane.finished {
        lane.conclude();
    }
    let (split, mut result) = (lane.is_split(), lane.result);
    if split {
        result.cases = result.cases.drain(lane.piece.cases).collect();
    }
    if plan.filtered {
        result.drop_scores();
    }
    result
}

fn of_site(site: &Site<'_>, submissions: &[SubmissionResult], plan: &Plan<'_>) -> ProblemResult {
    let problem = site.problem;
    let own: Vec<&SubmissionResult> =
        submissions.iter().filter(|submission| submission.problem == problem.name).collect();
    let failed = |case: usize| {
        own.iter().any(|submission| {
            submission.cases.get(case).is_some_and(|result| !matches!(result.verdict, Verdict::Ac | Verdict::Skip))
        })
    };
    // With only the terminal to read them, the facts of a case matter only if it failed.
    let wanted = problem
        .cases
        .iter()
        .zip(&site.materials)
        .enumerate()
        .filter(|(index, _)| plan.workshop.fingerprints || failed(*index));
    let facts = wanted.map(|(_, (case, material))| {
        let unprepared = || {
            if plan.shard.is_some() && !interrupt::requested() {
                Material::survey(problem, case)
            } else {
                Material::default()
            }
        };
        let stand_in = material.get().is_none().then(unprepared).unwrap_or_default();
        material.get().unwrap_or(&stand_in).facts(problem, case)
    });
    let reference = site.kit.get().and_then(|kit| kit.reference.as_ref()?.as_ref().ok());
    let files = [&problem.input_file, &problem.output_file].map(|name| name.as_deref().map(std::path::Path::as_os_str));
    ProblemResult {
        name: problem.name.clone(),
        title: problem.title.clone(),
        time_limit_ms: site.time_limit.get().and_then(|limit| limit.clone().ok()),
        memory_limit_kib: problem.limits.memory.kib(),
        max_score: problem.max_score,
        output_limit_bytes: problem.limits.output.map(|size| size.0),
        processes: problem.limits.processes,
        time_factors: problem.time_factors.clone(),
        checking_hash: site.jury().ok().map(|jury| Digest::of_value(&(problem.comparison, jury.source_hash(), files))),
        reference_hash: reference.map(|reference| reference.program.source_hash),
        max_timeouts: problem.max_timeouts,
        reference: reference.map(|reference| reference.name.clone()),
        answers_by_reference: problem.answers_by_reference,
        faults: input_faults(site, plan),
        groups: problem.groups.clone(),
        cases: facts.collect(),
    }
}

/// Validators that cannot run, and inputs that they reject.
fn input_faults(site: &Site<'_>, plan: &Plan<'_>) -> Vec<String> {
    const SHOWN: usize = 10;
    let broken = unusable_validators(site)
        .filter(|(_, unavailable)| !(*unavailable && plan.skip_unavailable))
        .map(|(error, _)| error);
    let complaints = site
        .problem
        .cases
        .iter()
        .zip(&site.materials)
        .filter_map(|(case, material)| Some((case, material.get()?.notes().invalid.as_ref()?)));
    let mut invalid: Vec<String> =
        complaints.map(|(case, complaint)| format!("the input {} is not valid: {complaint}", case.name)).collect();
    if invalid.len() > SHOWN {
        let more = invalid.drain(SHOWN..).count();
        invalid.push(format!("{more} more inputs are not valid"));
    }
    broken.chain(invalid).collect()
}

/// Why each cannot be used, and whether that is for lack of a toolchain.
fn unusable_validators<'a>(site: &'a Site<'_>) -> impl Iterator<Item = (String, bool)> + use<'a> {
    let errors = site.kit.get().into_iter().flat_map(|kit| &kit.checks).filter_map(|check| check.as_ref().err());
    errors.map(|error| (error.to_error().one_line(), matches!(error, BuildError::Unavailable(_))))
}

/// Programs whose repeated runs did not all come to the same.
fn variations(submissions: &[SubmissionResult]) -> Vec<String> {
    let warning = |submission: &SubmissionResult| {
        let varying =
            submission.cases.iter().filter(|case| case.repeats.as_ref().is_some_and(|repeats| repeats.varies));
        let cases = Some(listed(varying.map(|case| &case.name), 3)).filter(|cases| !cases.is_empty())?;
        Some(format!("{}: its output varies from run to run on {cases}", submission.name))
    };
    submissions.iter().filter_map(warning).collect()
}
