//! Puts what the submissions and the problems came to into one set of results.

use std::io::Read;

use super::submission::SubmissionState;
use super::{Plan, ProblemState, shard};
use crate::explain;
use crate::judge::expectation;
use crate::model::{
    BuildError, Command, OriginKind, ProblemResult, Results, RubricCheck, SCHEMA, ShardNotes, ShardPart, Spacing,
    SubmissionResult, Tier, Verdict, Work, listed,
};
use crate::prepare::{self, PreparedCase};
use crate::sandbox::interrupt;

pub fn results(plan: &Plan<'_>, states: &[ProblemState<'_>], submissions: Vec<SubmissionState<'_>>) -> Results {
    let finished = submissions.iter().all(|state| state.finished) && !interrupt::requested();
    let part = |state: &SubmissionState<'_>| ShardPart {
        expectation: state.submission.expectation.clone().filter(|_| state.is_split()),
        ..state.part.clone()
    };
    let notes = |shard| ShardNotes {
        shard,
        finished,
        plan: shard::plan_digest(plan),
        parts: submissions.iter().map(part).collect(),
    };
    let shard = plan.shard.map(notes);
    let submissions: Vec<SubmissionResult> = submissions.into_iter().map(|state| of_submission(state, plan)).collect();
    let problems: Vec<ProblemResult> = states.iter().map(|state| of_problem(state, &submissions, plan)).collect();
    let assembled = states
        .iter()
        .filter(|_| plan.purpose().command() != Command::Verify)
        .filter_map(|state| Some((state, state.programs.get()?)));
    let skipped = states
        .iter()
        .flat_map(unusable_validators)
        .filter(|(_, unavailable)| *unavailable && plan.purpose().skips_unavailable());
    let unconfined = plan.submissions.iter().any(|submission| matches!(submission.work, Work::Command(_)));
    let varying = variations(&submissions);
    Results {
        schema: SCHEMA,
        command: plan.purpose().command(),
        complete: finished && shard.is_none(),
        shard,
        changes: None,
        sandbox: if unconfined { Tier::Off } else { plan.sandbox.tier() },
        filtered: plan.is_filtered(),
        input: None,
        rerun_flags: Vec::new(),
        narrowed: false,
        left_out: Vec::new(),
        class: None,
        working_folder: None,
        settings_file: None,
        roster_file: None,
        marks_file: None,
        assignment: None,
        graded_on: None,
        late: None,
        problems,
        submissions,
        authors: Vec::new(),
        insights: Vec::new(),
        unmatched: Vec::new(),
        warnings: assembled
            .flat_map(|(state, programs)| prepare::reference_warnings(state.problem, programs, state.prepared()))
            .chain(skipped.map(|(error, _)| format!("skipped: {error}")))
            .chain(varying)
            .chain(states.iter().filter(|_| plan.purpose().command() != Command::Run).filter_map(ignored_layout))
            .collect(),
    }
}

fn of_submission(mut state: SubmissionState<'_>, plan: &Plan<'_>) -> SubmissionResult {
    if !state.finished {
        state.conclude();
        if let Some(declared) = &state.submission.expectation {
            expectation::record_breach(declared, &state.problem_state.problem.groups, &mut state.result);
        }
    }
    let (split, mut result) = (state.is_split(), state.result);
    if split {
        result.cases = result.cases.drain(state.part.cases).collect();
    }
    if plan.is_filtered() {
        result.drop_scores();
    }
    result
}

fn of_problem(state: &ProblemState<'_>, submissions: &[SubmissionResult], plan: &Plan<'_>) -> ProblemResult {
    let (problem, judges) = (state.problem, state.judges().ok());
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
        .zip(&state.prepared_cases)
        .enumerate()
        .filter(|(index, _)| plan.preparation.purpose.hashes_cases() || failed(*index));
    // A list that grew as it went would hold its contents twice at each step.
    let mut cases = Vec::with_capacity(wanted.clone().count());
    cases.extend(wanted.map(|(_, (case, prepared_case))| {
        let unprepared = || {
            if plan.shard.is_some() && !interrupt::requested() {
                PreparedCase::survey(problem, case)
            } else {
                PreparedCase::default()
            }
        };
        let stand_in = prepared_case.get().is_none().then(unprepared).unwrap_or_default();
        prepared_case.get().unwrap_or(&stand_in).facts(problem, case, judges)
    }));
    let reference = state.programs.get().and_then(|programs| programs.reference.as_ref()?.as_ref().ok());

    ProblemResult {
        name: problem.name.clone(),
        title: problem.names.title.clone(),
        time_limit_ms: state.time_limit.get().and_then(|limit| limit.clone().ok()),
        memory_limit_kib: problem.limits.memory.kib(),
        max_score: problem.max_with_checks(),
        checks: problem.rubric.iter().map(RubricCheck::facts).collect(),
        output_limit_bytes: problem.limits.output.map(|size| size.0),
        processes: problem.limits.processes,
        time_factors: problem.limits.time_factors.clone(),
        checking_hash: judges.map(|judges| judges.shared_hash(problem)),
        reference_hash: reference.map(|reference| reference.builds.own.source_hash),
        max_timeouts: problem.limits.max_timeouts,
        reference: reference.map(|reference| reference.name.clone()),
        answers_by_reference: problem.origin.kind == OriginKind::AnsweredByReference,
        faults: input_faults(state, plan),
        groups: problem.groups.clone(),
        cases,
    }
}

/// Validators that cannot run, and inputs that they reject.
fn input_faults(state: &ProblemState<'_>, plan: &Plan<'_>) -> Vec<String> {
    const SHOWN: usize = 10;
    let broken = unusable_validators(state)
        .filter(|(_, unavailable)| !(*unavailable && plan.purpose().skips_unavailable()))
        .map(|(error, _)| error);
    let complaints = state
        .problem
        .cases
        .iter()
        .zip(&state.prepared_cases)
        .filter_map(|(case, prepared_case)| Some((case, prepared_case.get()?.notes().invalid.as_ref()?)));
    let mut invalid: Vec<String> =
        complaints.map(|(case, complaint)| format!("the input {} is not valid: {complaint}", case.name)).collect();
    if invalid.len() > SHOWN {
        let more = invalid.drain(SHOWN..).count();
        invalid.push(format!("{more} more inputs are not valid"));
    }
    broken.chain(invalid).collect()
}

/// Why each cannot be used, and whether that is for lack of a toolchain.
fn unusable_validators<'a>(state: &'a ProblemState<'_>) -> impl Iterator<Item = (String, bool)> + use<'a> {
    let errors = state
        .programs
        .get()
        .into_iter()
        .flat_map(|programs| &programs.validators)
        .filter_map(|check| check.as_ref().err());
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

/// Answers that are drawings, under a comparison that sees no layout. A package's comparison is its format's.
fn ignored_layout(state: &ProblemState<'_>) -> Option<String> {
    const MOST_CASES: usize = 8;
    const MOST_BYTES: u64 = 4 << 10;
    let (problem, rules) = (state.problem, &state.problem.comparison);
    if problem.is_read_only()
        || !problem.is_compared()
        || rules.spacing != Spacing::Tokens
        || !rules.selection.is_everything()
    {
        return None;
    }
    let cases = problem.cases.iter().zip(&state.prepared_cases).take(MOST_CASES);
    let mut starts = cases.filter_map(|(case, prepared_case)| {
        let mut start = Vec::new();
        prepared_case.get()?.answer(problem, case).ok()?.open().ok()?.take(MOST_BYTES).read_to_end(&mut start).ok()?;
        Some(start)
    });
    starts.any(|start| explain::is_drawing(&String::from_utf8_lossy(&start))).then(|| {
        format!(
            "{}: its answers are patterns with spaces, and a wrong layout passes; \
             under [compare], `mode = \"lines\"` would tell them apart",
            problem.name
        )
    })
}
