//! Decides which job comes next.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::lane::Lane;
use super::work::{Built, Done, Job};
use super::{Event, Listener, Plan, Site, shard};
use crate::judge::expectation;
use crate::model::{Program, Verdict, Work};
use crate::prepare::Kit;
use crate::toolchain::BuildError;

pub struct Queue<'a> {
    plan: &'a Plan<'a>,
    sites: &'a [Site<'a>],
    listener: Listener<'a>,
    lanes: Vec<Lane<'a>>,
    /// Problems whose own programs are still to be built.
    to_equip: VecDeque<usize>,
    /// Their tools, which come first, and how many of each problem's are unbuilt.
    tools_to_build: VecDeque<(usize, &'a Program)>,
    unbuilt_tools: Vec<usize>,
    /// Problems with cases to prepare, each with the next of them.
    to_prepare: VecDeque<(usize, usize)>,
    /// For each problem, how many cases are not prepared yet.
    unprepared: Vec<usize>,
    to_build: VecDeque<usize>,
    /// Lanes with cases to hand out.
    active: VecDeque<usize>,
    /// Lanes that wait for a run to be timed again alone.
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
    pub fn new(plan: &'a Plan<'a>, sites: &'a [Site<'a>], listener: Listener<'a>) -> Self {
        let lanes: Vec<Lane<'a>> =
            shard::share(plan).into_iter().map(|(place, cases)| Lane::new(place, cases, sites, plan)).collect();
        let to_build: VecDeque<usize> =
            (0..lanes.len()).filter(|&lane| !matches!(lanes[lane].submission.work, Work::Settled(..))).collect();
        let used: BTreeSet<usize> = to_build.iter().map(|&lane| lanes[lane].submission.problem).collect();
        // A problem that no shard has work on falls to the first.
        let spoken_for: BTreeSet<usize> = plan.submissions.iter().map(|submission| submission.problem).collect();
        let left_to_us = |problem: &usize| {
            plan.prepare_all && !spoken_for.contains(problem) && plan.shard.is_none_or(|shard| shard.index == 1)
        };
        let mut queue = Self {
            plan,
            sites,
            listener,
            total: lanes.iter().map(|lane| lane.piece.cases.len()).sum(),
            lanes,
            to_equip: (0..sites.len())
                .filter(|problem| left_to_us(problem) || used.contains(problem))
                .filter(|&problem| !sites[problem].materials.is_empty())
                .collect(),
            tools_to_build: VecDeque::new(),
            unbuilt_tools: vec![0; sites.len()],
            to_prepare: VecDeque::new(),
            unprepared: sites.iter().map(|site| site.materials.len()).collect(),
            to_build,
            active: VecDeque::new(),
            held_up: BTreeSet::new(),
            running: 0,
            alone: false,
            failed: false,
            done: 0,
            idle: 0,
            abandoned: false,
        };
        queue.to_equip.retain(|&problem| {
            let tools = Kit::tools_of(sites[problem].problem, plan.workshop);
            queue.unbuilt_tools[problem] = tools.len();
            queue.tools_to_build.extend(tools.iter().map(|&tool| (problem, tool)));
            tools.is_empty()
        });
        for index in 0..queue.lanes.len() {
            if let Work::Settled(verdict, message) = &queue.lanes[index].submission.work {
                queue.advance(index, |lane| lane.end_with(*verdict, message.clone()));
            }
        }
        listener(Event::Progress { done: queue.done, total: queue.total });
        queue
    }

    pub fn is_busy(&self) -> bool {
        self.running > 0
    }

    pub fn into_lanes(self) -> Vec<Lane<'a>> {
        self.lanes
    }

    pub fn take(&mut self) -> Option<Job> {
        if self.alone || (self.failed && self.plan.fail_fast) {
            return None;
        }
        // Builds are the longest jobs, so they go early, but not so far ahead that no result comes in.
        let build_first = self.active.len() < 2 * self.plan.jobs;
        let job = (self.to_equip.pop_front().map(Job::Equip))
            .or_else(|| {
                self.tools_to_build
                    .pop_front()
                    .map(|(problem, tool)| Job::BuildTool { problem, program: Box::new(tool.clone()) })
            })
            .or_else(|| build_first.then(|| self.take_build())?)
            .or_else(|| self.take_preparation())
            .or_else(|| self.take_case())
            .or_else(|| self.take_build())
            .or_else(|| self.take_late_case())?;
        self.running += 1;
        Some(job)
    }

    fn take_build(&mut self) -> Option<Job> {
        self.to_build.pop_front().map(|lane| Job::Build { lane, submission: self.lanes[lane].piece.place })
    }

    fn take_preparation(&mut self) -> Option<Job> {
        let (problem, case) = self.to_prepare.pop_front()?;
        if case + 1 < self.sites[problem].materials.len() {
            self.to_prepare.push_front((problem, case + 1));
        }
        Some(Job::Prepare { problem, case })
    }

    fn take_case(&mut self) -> Option<Job> {
        let mut place = 0;
        while let Some(&lane) = self.active.get(place) {
            let case = self.advance(lane, Lane::take);
            if self.lanes[lane].all_handed_out() {
                self.active.remove(place);
            } else {
                place += 1;
            }
            if let Some(case) = case {
                return Some(Job::Judge {
                    lane,
                    case,
                    program: Arc::clone(self.lanes[lane].program.as_ref()?),
                    again: false,
                });
            }
        }
        None
    }

    /// Parallel runs slow each other through the caches, so a narrow miss runs again when nothing else does.
    fn take_late_case(&mut self) -> Option<Job> {
        let lane = (self.running == 0).then(|| self.held_up.pop_first())??;
        let case = self.advance(lane, Lane::take_late)?;
        self.alone = true;
        Some(Job::Judge { lane, case, program: Arc::clone(self.lanes[lane].program.as_ref()?), again: true })
    }

    pub fn finish(&mut self, done: Done) {
        self.running -= 1;
        self.alone = false;
        match done {
            Done::ToolBuilt { problem } => {
                self.unbuilt_tools[problem] -= 1;
                self.to_equip.extend((self.unbuilt_tools[problem] == 0).then_some(problem));
            }
            Done::Equipped { problem, kit } => {
                self.sites[problem].kit.get_or_init(|| *kit);
                self.to_prepare.push_back((problem, 0));
            }
            Done::Prepared { problem, case, material } => {
                self.sites[problem].materials[case].get_or_init(|| material);
                self.unprepared[problem] -= 1;
                if self.unprepared[problem] == 0 {
                    self.sites[problem].derive_time_limit();
                }
            }
            Done::Built { lane, built } => self.start(lane, built),
            Done::Judged { lane, case, judged } => {
                let expected_to_pass =
                    self.lanes[lane].submission.expectation.as_ref().is_none_or(|expectation| expectation.is_correct());
                self.failed |= expected_to_pass && judged.result.verdict != Verdict::Ac && judged.is_final();
                self.advance(lane, |lane| lane.record(case, judged));
            }
        }
    }

    fn start(&mut self, index: usize, built: Built) {
        let skip_unavailable = self.plan.skip_unavailable;
        if built.program.is_ok() {
            self.active.push_back(index);
        }
        self.advance(index, |lane| {
            (lane.result.language, lane.result.source_hash) = built.identity.unzip();
            lane.result.sources = built.sources;
            (lane.result.toolchain, lane.result.toolchain_hash) = built.toolchain;
            match built.program {
                Ok(program) => lane.start(program),
                Err(BuildError::Compile(errors)) => lane.fail_to_compile(&errors, built.hint),
                Err(BuildError::Unavailable(error)) if skip_unavailable => {
                    lane.end_with(Verdict::Skip, Some(error.one_line()))
                }
                Err(BuildError::Unavailable(error) | BuildError::Ours(error)) => {
                    lane.end_with(Verdict::Je, Some(error.one_line()))
                }
            }
        });
    }

    /// Changes a lane, and keeps the books and the listener up to date.
    fn advance<T>(&mut self, index: usize, change: impl FnOnce(&mut Lane<'a>) -> T) -> T {
        let lane = &mut self.lanes[index];
        let before = lane.progress();
        let changed = change(lane);
        if lane.is_held_up() {
            self.held_up.insert(index);
        }
        if lane.is_settled() && !lane.finished {
            lane.conclude();
            lane.finished = true;
            let skipped = lane.result.verdict == Verdict::Skip;
            if let Some(declared) = lane.submission.expectation.as_ref().filter(|_| !skipped && !lane.is_split()) {
                expectation::record(declared, &lane.site.problem.groups, &mut lane.result, self.plan.filtered);
            }
            // A known-bad solver that is split cannot be told from a failure here.
            self.failed |= !lane.is_split()
                && !lane
                    .result
                    .as_expected
                    .unwrap_or(matches!(lane.result.verdict, Verdict::Ac | Verdict::Skip | Verdict::Missing));
            (self.listener)(Event::Finished(&lane.result));
        }
        if lane.progress() != before {
            self.done = self.done + lane.progress() - before;
            (self.listener)(Event::Progress { done: self.done, total: self.total });
        }
        changed
    }
}
