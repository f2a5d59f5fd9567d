//! Decides which job comes next.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::submission::SubmissionState;
use super::work::{Built, Done, Job};
use super::{Event, Listener, OnFailure, Plan, ProblemState, shard};
use crate::judge::expectation;
use crate::model::{BuildError, Program, Verdict, Work};
use crate::prepare::ProblemPrograms;

pub struct Queue<'a> {
    plan: &'a Plan<'a>,
    states: &'a [ProblemState<'a>],
    listener: Listener<'a>,
    submissions: Vec<SubmissionState<'a>>,
    /// What each problem starts with: its tools, or else nothing, which stands for its own programs.
    openings: VecDeque<(usize, Option<&'a Program>)>,
    /// So many more of those come before all else. The rest wait for a free worker, or a thousand problems would show no
    /// result for an hour.
    early_openings: usize,
    /// For each problem, how many of its tools are unbuilt.
    unbuilt_tools: Vec<usize>,
    /// Problems whose tools are built, and whose own programs are not.
    to_assemble: VecDeque<usize>,
    /// Problems with cases to prepare, each with the next of them.
    to_prepare: VecDeque<(usize, usize)>,
    /// For each problem, how many cases are not prepared yet.
    unprepared: Vec<usize>,
    to_build: VecDeque<usize>,
    /// Submissions with cases to hand out.
    active: VecDeque<usize>,
    /// For each worker, the submission for which it keeps a process.
    hosted: Vec<Option<usize>>,
    /// Submissions that wait for a run to be timed again alone.
    held_up: BTreeSet<usize>,
    running: usize,
    /// The one running job has the machine to itself.
    alone: bool,
    failed: bool,
    done: usize,
    total: usize,
    /// Workers that wait for a job.
    pub idle: usize,
    pub abandoned: bool,
}

impl<'a> Queue<'a> {
    pub fn new(plan: &'a Plan<'a>, states: &'a [ProblemState<'a>], listener: Listener<'a>) -> Self {
        let submissions: Vec<SubmissionState<'a>> = shard::share(plan)
            .into_iter()
            .map(|(place, cases)| SubmissionState::new(place, cases, states, plan))
            .collect();
        let to_build: VecDeque<usize> = (0..submissions.len())
            .filter(|&index| !matches!(submissions[index].submission.work, Work::Files(_) | Work::Settled(..)))
            .collect();
        let used: BTreeSet<usize> = to_build.iter().map(|&index| submissions[index].submission.problem).collect();
        // A problem that no shard has work on falls to the first.
        let spoken_for: BTreeSet<usize> = plan.submissions.iter().map(|submission| submission.problem).collect();
        let left_to_us = |problem: &usize| {
            plan.purpose().covers_every_problem()
                && !spoken_for.contains(problem)
                && plan.shard.is_none_or(|shard| shard.index == 1)
        };
        let mut queue = Self {
            plan,
            states,
            listener,
            total: submissions.iter().map(|state| state.part.cases.len()).sum(),
            submissions,
            openings: VecDeque::new(),
            early_openings: 4 * plan.jobs,
            unbuilt_tools: vec![0; states.len()],
            to_assemble: VecDeque::new(),
            to_prepare: VecDeque::new(),
            unprepared: states.iter().map(|state| state.prepared_cases.len()).collect(),
            to_build,
            active: VecDeque::new(),
            hosted: vec![None; plan.jobs],
            held_up: BTreeSet::new(),
            running: 0,
            alone: false,
            failed: false,
            done: 0,
            idle: 0,
            abandoned: false,
        };
        let needed = (0..states.len()).filter(|problem| left_to_us(problem) || used.contains(problem));
        for problem in needed.filter(|&problem| !states[problem].prepared_cases.is_empty()) {
            let tools = ProblemPrograms::tools_of(states[problem].problem, plan.preparation);
            queue.unbuilt_tools[problem] = tools.len();
            queue.openings.extend(tools.iter().map(|&tool| (problem, Some(tool))));
            queue.openings.extend(tools.is_empty().then_some((problem, None)));
        }
        for index in 0..queue.submissions.len() {
            match &queue.submissions[index].submission.work {
                Work::Settled(verdict, message) => {
                    queue.advance(index, |state| state.end_with(*verdict, message.clone()))
                }
                Work::Files(files) => queue.advance(index, |state| state.await_marks(files)),
                Work::Program(_) | Work::Command(_) => {}
            }
        }
        listener(Event::Progress { done: queue.done, total: queue.total });
        queue
    }

    pub fn is_busy(&self) -> bool {
        self.running > 0
    }

    pub fn into_submissions(self) -> Vec<SubmissionState<'a>> {
        self.submissions
    }

    pub fn take(&mut self, worker: usize) -> Option<Job> {
        if self.alone || (self.failed && self.plan.on_failure == OnFailure::Stop) {
            return None;
        }
        // Builds are the longest jobs, so they go early, but not so far ahead that no result comes in.
        let build_first = self.active.len() < 2 * self.plan.jobs;
        let job = (self.to_assemble.pop_front().map(Job::BuildPrograms))
            .or_else(|| (self.early_openings > 0).then(|| self.take_opening())?)
            .or_else(|| build_first.then(|| self.take_build())?)
            .or_else(|| self.take_preparation())
            .or_else(|| self.take_case(worker, |queue, index| queue.hosted.get(worker) == Some(&Some(index))))
            .or_else(|| self.take_case(worker, |queue, index| !queue.hosted.contains(&Some(index))))
            .or_else(|| self.take_case(worker, |_, _| true))
            .or_else(|| self.take_opening())
            .or_else(|| self.take_build())
            .or_else(|| self.take_late_case())?;
        self.running += 1;
        Some(job)
    }

    fn take_opening(&mut self) -> Option<Job> {
        let (problem, tool) = self.openings.pop_front()?;
        self.early_openings = self.early_openings.saturating_sub(1);
        Some(
            tool.map_or(Job::BuildPrograms(problem), |tool| Job::BuildTool {
                problem,
                program: Box::new(tool.clone()),
            }),
        )
    }

    fn take_build(&mut self) -> Option<Job> {
        self.to_build.pop_front().map(|index| Job::Build { index, place: self.submissions[index].part.place })
    }

    fn take_preparation(&mut self) -> Option<Job> {
        let (problem, case) = self.to_prepare.pop_front()?;
        if case + 1 < self.states[problem].prepared_cases.len() {
            self.to_prepare.push_front((problem, case + 1));
        }
        Some(Job::Prepare { problem, case })
    }

    /// The next case of the first submission that `suits`.
    fn take_case(&mut self, worker: usize, suits: impl Fn(&Self, usize) -> bool) -> Option<Job> {
        let mut place = 0;
        while let Some(&index) = self.active.get(place) {
            if !suits(self, index) {
                place += 1;
                continue;
            }
            let case = self.advance(index, SubmissionState::take);
            if self.submissions[index].all_handed_out() {
                self.active.remove(place);
            } else {
                place += 1;
            }
            if let Some(case) = case {
                let program = Arc::clone(self.submissions[index].program.as_ref()?);
                if let Some(hosted) = self.hosted.get_mut(worker).filter(|_| program.keeps_to_a_worker()) {
                    *hosted = Some(index);
                }
                return Some(Job::Judge { index, case, program, again: false });
            }
        }
        None
    }

    /// Parallel runs slow each other through the caches, so a narrow miss runs again when nothing else does.
    fn take_late_case(&mut self) -> Option<Job> {
        let index = (self.running == 0).then(|| self.held_up.pop_first())??;
        let case = self.advance(index, SubmissionState::take_late)?;
        self.alone = true;
        Some(Job::Judge { index, case, program: Arc::clone(self.submissions[index].program.as_ref()?), again: true })
    }

    pub fn finish(&mut self, done: Done) {
        self.running -= 1;
        self.alone = false;
        match done {
            Done::ToolBuilt { problem } => {
                self.unbuilt_tools[problem] -= 1;
                self.to_assemble.extend((self.unbuilt_tools[problem] == 0).then_some(problem));
            }
            Done::ProgramsBuilt { problem, programs } => {
                self.states[problem].programs.get_or_init(|| *programs);
                self.to_prepare.push_back((problem, 0));
            }
            Done::Prepared { problem, case, prepared_case } => {
                self.states[problem].prepared_cases[case].get_or_init(|| prepared_case);
                self.unprepared[problem] -= 1;
                if self.unprepared[problem] == 0 {
                    self.states[problem].derive_time_limit();
                }
            }
            Done::Built { index, built } => self.start(index, built),
            Done::Judged { index, case, judged } => {
                let expected_to_pass = self.submissions[index]
                    .submission
                    .expectation
                    .as_ref()
                    .is_none_or(|expectation| expectation.is_correct());
                self.failed |= expected_to_pass && judged.result.verdict != Verdict::Ac && judged.is_final();
                self.advance(index, |state| state.record(case, judged));
            }
        }
    }

    fn start(&mut self, index: usize, built: Built) {
        let skip_unavailable = self.plan.purpose().skips_unavailable();
        if built.program.is_ok() {
            self.active.push_back(index);
        }
        self.advance(index, |state| {
            (state.result.language, state.result.source_hash) = built.identity.unzip();
            state.result.sources = built.sources;
            state.result.first_error = built.first_error;
            (state.result.toolchain, state.result.toolchain_hash) = built.toolchain;
            match built.program {
                Ok(program) => state.start(program),
                Err(BuildError::Compile(errors)) => state.fail_to_compile(&errors, built.hint),
                Err(BuildError::Unavailable(error)) if skip_unavailable => {
                    state.end_with(Verdict::Skip, Some(error.one_line()))
                }
                Err(BuildError::Unavailable(error) | BuildError::Ours(error)) => {
                    state.end_with(Verdict::Je, Some(error.one_line()))
                }
            }
        });
    }

    /// Changes a submission, and keeps the books and the listener up to date.
    fn advance<T>(&mut self, index: usize, change: impl FnOnce(&mut SubmissionState<'a>) -> T) -> T {
        let state = &mut self.submissions[index];
        let before = state.progress();
        let changed = change(state);
        if state.is_held_up() {
            self.held_up.insert(index);
        }
        if state.is_settled() && !state.finished {
            state.conclude();
            state.finished = true;
            let skipped = state.result.verdict == Verdict::Skip;
            if let Some(declared) = state.submission.expectation.as_ref().filter(|_| !skipped && !state.is_split()) {
                expectation::record(
                    declared,
                    &state.problem_state.problem.groups,
                    &mut state.result,
                    self.plan.is_filtered(),
                );
            }
            // A known-bad solver that is split cannot be told from a failure here.
            let is_undecided = state.submission.expectation.is_some() && state.result.as_expected.is_none();
            self.failed |= !state.is_split()
                && !is_undecided
                && !state
                    .result
                    .as_expected
                    .unwrap_or(matches!(state.result.verdict, Verdict::Ac | Verdict::Skip | Verdict::Missing));
            (self.listener)(Event::Finished(&state.result));
        }
        if state.progress() != before {
            self.done = self.done + state.progress() - before;
            (self.listener)(Event::Progress { done: self.done, total: self.total });
        }
        changed
    }
}
