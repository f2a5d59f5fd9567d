//! One submission's way through its problem's cases.
//!
//! Cases are handed out in order, but finish in any. They are *settled* in order, and only settled results decide what
//! is skipped. A case that ran ahead and turns out to be skipped is reported as skipped.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::work::BuiltSubmission;
use super::{Coverage, Plan, ProblemState};
use crate::judge::{Judged, Skipper, Skipping};
use crate::model::{CaseResult, Command, Digest, Role, ShardPart, Submission, SubmissionResult, Verdict, Work};

pub struct SubmissionState<'a> {
    pub submission: &'a Submission,
    /// Its place among the submissions, and the cases that are this run's to judge.
    pub part: ShardPart,
    pub problem_state: &'a ProblemState<'a>,
    pub result: SubmissionResult,
    /// From the build until the last case.
    pub program: Option<Arc<BuiltSubmission>>,
    pub finished: bool,
    /// The identity of its builds, and whether they can have sanitizers.
    pub build: Option<(Digest, bool)>,
    skipper: Skipper<'a>,
    /// The first case not yet handed out.
    next: usize,
    /// The first case not yet settled.
    settled: usize,
    running: BTreeSet<usize>,
    /// Cases that ended narrowly late, and wait to run again alone.
    late: BTreeSet<usize>,
}

impl<'a> SubmissionState<'a> {
    pub fn new(place: usize, cases: Range<usize>, states: &'a [ProblemState<'a>], plan: &Plan<'a>) -> Self {
        let submission = &plan.submissions[place];
        let problem_state = &states[submission.problem];
        let problem = problem_state.problem;
        let path = match &submission.work {
            Work::Program(program) => Some(crate::files::paths::relative(&program.path)),
            Work::Command(line) => Some(line.clone()),
            Work::Files(_) | Work::Settled(..) => None,
        };
        let result = SubmissionResult {
            name: submission.name.clone(),
            author: submission.author.clone(),
            problem: problem.name.clone(),
            role: if plan.purpose().command() == Command::Verify { Role::Reference } else { Role::Submission },
            max_score: if submission.expectation.is_some() { problem.max_score } else { problem.max_with_checks() },
            provided_hash: problem_state.provided_hash,
            path,
            expected: submission.expectation.as_ref().map(|expectation| expectation.label.clone()),
            ..SubmissionResult::default()
        };
        // A solver's declaration speaks of all cases, unless its home judge would stop too.
        let may_stop = submission.expectation.as_ref().is_none_or(|expectation| expectation.stops_early);
        let skips = may_stop && plan.coverage == Coverage::Decisive;
        // Without the cases before its own, a shard cannot know what is skipped. The merge decides that.
        let (first, leads) = (cases.start, cases.start == 0);
        let skipper = Skipper::new(
            &problem_state.scheme,
            Skipping { max_timeouts: problem.limits.max_timeouts.filter(|_| leads), decided_groups: skips && leads },
        );
        let part = ShardPart { place, cases, skips, expectation: None };
        let (running, late) = Default::default();
        Self {
            submission,
            part,
            problem_state,
            result,
            program: None,
            finished: false,
            build: None,
            skipper,
            next: first,
            settled: first,
            running,
            late,
        }
    }

    pub fn start(&mut self, program: Arc<BuiltSubmission>) {
        self.result.outside_hash = Some(program.builds.own.outside_hash);
        self.build = Some((program.builds.identity(), program.builds.own.can_be_sanitized()));
        self.result.warnings = crate::language::telling_warnings(&program.builds.own.warnings);
        self.program = Some(program);
        self.result.cases = vec![CaseResult::default(); self.problem_state.problem.cases.len()];
    }

    /// Other shards judge some of its cases.
    pub fn is_split(&self) -> bool {
        self.part.cases.len() < self.result.cases.len()
    }

    pub fn all_handed_out(&self) -> bool {
        self.next == self.part.cases.end
    }

    /// How many cases need no further run, late ones aside.
    pub fn progress(&self) -> usize {
        if self.finished { self.part.cases.len() } else { self.next - self.part.cases.start - self.running.len() }
    }

    /// The next case that is ready to run.
    pub fn take(&mut self) -> Option<usize> {
        while !self.all_handed_out() {
            let case = self.next;
            if self.skipper.reason(case).is_none() {
                // A suite's tests share a run, which a second worker could only wait for.
                let shared = |case: usize| self.problem_state.problem.cases[case].shared_run();
                let is_busy = shared(case).is_some() && self.running.iter().any(|&other| shared(other) == shared(case));
                if is_busy || !self.problem_state.can_judge(case) {
                    break;
                }
                self.next += 1;
                self.running.insert(case);
                return Some(case);
            }
            self.next += 1;
        }
        self.settle();
        None
    }

    /// The late case that holds up the settling.
    pub fn take_late(&mut self) -> Option<usize> {
        let case = self.late.take(&self.settled)?;
        self.running.insert(case);
        Some(case)
    }

    pub fn is_held_up(&self) -> bool {
        self.late.contains(&self.settled)
    }

    pub fn record(&mut self, case: usize, judged: Judged) {
        self.running.remove(&case);
        if judged.is_final() {
            self.result.cases[case] = judged.result;
        } else {
            self.late.insert(case);
        }
        self.settle();
    }

    fn settle(&mut self) {
        while self.settled < self.next && !self.running.contains(&self.settled) {
            let case = self.settled;
            if self.is_held_up() && self.skipper.reason(case).is_none() {
                break;
            }
            self.late.remove(&case);
            self.skipper.settle(case, &mut self.result.cases[case]);
            self.settled += 1;
        }
    }

    pub fn is_settled(&self) -> bool {
        self.result.cases.is_empty() || self.settled == self.part.cases.end
    }

    /// Concludes with the cases that there are, whether or not that is all of them.
    pub fn conclude(&mut self) {
        for (result, case) in self
            .result
            .cases
            .iter_mut()
            .zip(&self.problem_state.problem.cases)
            .filter(|(result, _)| result.name.is_empty())
        {
            result.name.clone_from(&case.name);
        }
        if !self.result.cases.is_empty() {
            self.problem_state.scheme.conclude(&mut self.result);
        }
        let factor =
            self.program.take().map(|program| self.problem_state.problem.time_factor(&program.builds.own.language));
        let limit = self.problem_state.time_limit.get().and_then(|limit| limit.as_ref().ok());
        self.result.time_limit_ms = limit.zip(factor).map(|(limit, factor)| limit.times(factor));
    }

    /// The hint goes first, since reports cut a long message short.
    pub fn fail_to_compile(&mut self, errors: &str, hint: Option<String>) {
        let lead = hint.as_ref().map(|hint| format!("hint: {hint}\n")).unwrap_or_default();
        self.end_with(Verdict::Ce, Some(lead + errors));
        self.result.hint = hint;
    }

    /// Its cases are worth nothing, and all else waits for the teacher's marks.
    pub fn await_marks(&mut self, files: &[crate::model::SourceFile]) {
        (self.result.verdict, self.result.score) = (Verdict::Ac, Some(Default::default()));
        self.result.source_hash = Some(Digest::of_value(&Vec::from_iter(files.iter().map(|file| file.hash))));
        self.result.sources = files.to_vec();
    }

    pub fn end_with(&mut self, verdict: Verdict, message: Option<String>) {
        self.result.score = (verdict == Verdict::Ce).then(Default::default);
        (self.result.verdict, self.result.message) = (verdict, message);
    }
}
