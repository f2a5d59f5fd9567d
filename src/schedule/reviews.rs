//! Has each program looked at more closely, once no run that is timed is left to disturb.

use std::sync::{Mutex, PoisonError};

use super::plan::Plan;
use super::submission::SubmissionState;
use crate::judge::Worker;
use crate::model::{Explaining, Purpose, RubricCheck, Verdict, Work};
use crate::review::{self, Subject};
use crate::sandbox::interrupt;

pub fn run<'a>(plan: &Plan<'a>, submissions: &mut [SubmissionState<'a>], pool: &rayon::ThreadPool) {
    for result in submissions.iter_mut().map(|state| &mut state.result) {
        if plan.explaining == Explaining::Nothing {
            result.cases.iter_mut().flat_map(|case| &mut case.evidence).for_each(|evidence| evidence.cause = None);
        }
        if plan.explaining != Explaining::Everything && result.failures().next().is_none() {
            result.warnings = Vec::new();
        }
    }
    let due: Vec<_> =
        submissions.iter_mut().filter(|state| is_checked(plan, state) || is_explained(plan, state)).collect();
    if due.is_empty() {
        return;
    }
    let due = Mutex::new(due.into_iter());
    let next = || due.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !interrupt::requested());
    pool.broadcast(|_| {
        let mut worker = Worker::new(plan.sandbox);
        while let Some(state) = next() {
            let subject = subject(plan, state);
            if is_checked(plan, state) {
                check(plan, state, subject, &mut worker);
            }
            if let Some((subject, (_, is_sanitized))) = subject.zip(state.build).filter(|_| is_explained(plan, state)) {
                review::find_causes(subject, is_sanitized, plan.explaining, &mut state.result, &mut worker);
            }
        }
    });
}

/// Of a submission that is split, the shard with its first case makes the checks.
fn is_checked(plan: &Plan<'_>, state: &SubmissionState<'_>) -> bool {
    let reference = || state.problem_state.programs.get()?.reference.as_ref()?.as_ref().ok();
    let is_held_to_them = match plan.purpose() {
        Purpose::Run(_) => true,
        Purpose::Grade => state.submission.author.is_some(),
        Purpose::Verify(_) => reference().is_some_and(|reference| state.result.path.as_ref() == Some(&reference.name)),
        Purpose::Answers | Purpose::Measure | Purpose::Stress => false,
    };
    let has_work =
        matches!(state.submission.work, Work::Program(_) | Work::Files(_)) && state.result.verdict != Verdict::Je;
    !state.problem_state.problem.rubric.is_empty()
        && is_held_to_them
        && has_work
        && state.finished
        && state.part.cases.start == 0
        && !plan.is_filtered()
}

fn is_explained(plan: &Plan<'_>, state: &SubmissionState<'_>) -> bool {
    plan.explaining == Explaining::Everything
        || (plan.explaining == Explaining::Failures && state.result.failures().next().is_some())
}

/// Nothing, if it was not built.
fn subject<'a>(plan: &Plan<'a>, state: &SubmissionState<'a>) -> Option<Subject<'a>> {
    let prepared = state.problem_state;
    Some(Subject {
        program: state.submission.work.program()?,
        identity: state.build?.0,
        problem: prepared.problem,
        judges: prepared.judges().ok()?,
        cases: &prepared.prepared_cases,
        limits: prepared
            .problem
            .run_limits(*prepared.time_limit.get()?.as_ref().ok()?, state.result.language.as_ref()?),
        preparation: plan.preparation,
    })
}

fn check(plan: &Plan<'_>, state: &mut SubmissionState<'_>, subject: Option<Subject<'_>>, worker: &mut Worker) {
    let problem = state.problem_state.problem;
    let checks = review::make_checks(&problem.rubric, subject, worker);
    let result = &mut state.result;
    (result.checks, result.cases_score, result.max_score) = (checks, result.score, problem.max_with_checks());
    result.add_up_checks(&problem.rubric.iter().map(RubricCheck::facts).collect::<Vec<_>>(), plan.purpose().command());
}
