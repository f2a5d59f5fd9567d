//! Puts what the lanes and the problems came to into one set of results.

use super::lane::Lane;
use super::{Plan, Site};
use crate::model::{Command, ProblemResult, Results, SCHEMA, SubmissionResult, Tier, Verdict, Work};
use crate::prepare::{self, Material};
use crate::sandbox::interrupt;
use crate::toolchain::BuildError;

pub fn results(plan: &Plan<'_>, sites: &[Site<'_>], lanes: Vec<Lane<'_>>) -> Results {
    let complete = lanes.iter().all(|lane| lane.finished) && !interrupt::requested();
    let mut submissions: Vec<SubmissionResult> = lanes.into_iter().map(|lane| of_lane(lane, plan)).collect();
    let problems: Vec<ProblemResult> = sites.iter().map(|site| of_site(site, &submissions, plan)).collect();
    if plan.command == Command::Verify {
        problems.iter().for_each(|problem| add_reference_times(problem, &mut submissions));
    }
    let equipped =
        sites.iter().filter(|_| plan.command != Command::Verify).filter_map(|site| Some((site, site.kit.get()?)));
    let skipped =
        sites.iter().flat_map(unusable_validators).filter(|(_, unavailable)| *unavailable && plan.skip_unavailable);
    let unconfined = plan.submissions.iter().any(|submission| matches!(submission.work, Work::Command(_)));
    Results {
        schema: SCHEMA,
        command: plan.command,
        complete,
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
            .collect(),
    }
}

fn of_lane(mut lane: Lane<'_>, plan: &Plan<'_>) -> SubmissionResult {
    if !lane.finished {
        lane.conclude();
    }
    let mut result = lane.result;
    if plan.filtered {
        (result.score, result.groups) = (None, Vec::new());
        result.cases.iter_mut().for_each(|case| case.score = None);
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
    let unprepared = Material::default();
    let facts = problem.cases.iter().zip(&site.materials).enumerate().map(|(index, (case, material))| {
        material.get().unwrap_or(&unprepared).facts(problem, case, plan.workshop.fingerprints || failed(index))
    });
    ProblemResult {
        name: problem.name.clone(),
        title: problem.title.clone(),
        time_limit_ms: site.time_limit.get().and_then(|limit| limit.clone().ok()),
        memory_limit_kib: problem.limits.memory.kib(),
        max_score: problem.max_score,
        max_timeouts: problem.max_timeouts,
        reference: site.kit.get().and_then(|kit| Some(kit.reference.as_ref()?.as_ref().ok()?.name.clone())),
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
        .filter_map(|(case, material)| Some((case, material.get()?.invalid.as_ref()?)));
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
    site.kit.get().into_iter().flat_map(|kit| &kit.checks).filter_map(|check| match check.as_ref().err()? {
        BuildError::Unavailable(error) => Some((error.one_line(), true)),
        BuildError::Ours(error) => Some((error.one_line(), false)),
        BuildError::Compile(errors) => Some((errors.clone(), false)),
    })
}

/// Under `verify` the reference is judged like any solver, and that run gives the time to compare with.
fn add_reference_times(problem: &ProblemResult, submissions: &mut [SubmissionResult]) {
    let reference = submissions
        .iter()
        .find(|submission| submission.problem == problem.name && submission.path == problem.reference);
    let cases = reference.into_iter().flat_map(|reference| &reference.cases);
    let times: Vec<_> = cases.map(|case| (case.verdict == Verdict::Ac).then_some(case.cpu_ms)).collect();
    for submission in submissions.iter_mut().filter(|submission| submission.problem == problem.name) {
        submission
            .cases
            .iter_mut()
            .zip(&times)
            .for_each(|(case, time)| case.reference_cpu_ms = time.or(case.reference_cpu_ms));
    }
}
