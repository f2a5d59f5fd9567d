//! Runs everything from one ready queue on a dedicated pool. Emits events and prints nothing.
//!
//! Building, preparing a case and judging are dependencies, not barriers: a job is handed out as soon as what it needs
//! exists.

mod gather;
mod plan;
mod problem;
mod queue;
mod reviews;
mod shard;
mod store;
mod submission;
mod work;

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub use plan::{Coverage, Event, Listener, OnFailure, Plan};
pub use problem::ProblemState;

use self::queue::Queue;
use crate::judge::Worker;
use crate::model::{Error, Result, Results};
use crate::sandbox::interrupt;

/// Judges all that the plan holds. After an interrupt, the results are what there is so far.
pub fn judge_all<'a>(plan: &Plan<'a>, listener: Listener<'_>) -> Result<(Results, Vec<ProblemState<'a>>)> {
    let states: Vec<ProblemState<'_>> = plan.problems.iter().map(ProblemState::new).collect();
    let queue = Shared { queue: Mutex::new(Queue::new(plan, &states, listener)), changed: Condvar::new() };
    // One job at a time on each thread, and none of them ever waits on the pool.
    let pool = pool(plan.jobs)?;
    pool.broadcast(|thread| queue.work(thread.index(), plan, &states));
    let mut submissions = queue.queue.into_inner().unwrap_or_else(PoisonError::into_inner).into_submissions();
    reviews::run(plan, &mut submissions, &pool);
    Ok((gather::results(plan, &states, submissions), states))
}

pub fn pool(jobs: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).thread_name(|index| format!("worker-{index}")).build();
    pool.map_err(|error| Error::new(format!("cannot start {jobs} workers: {error}")).fix("use a lower -j"))
}

struct Shared<'a> {
    queue: Mutex<Queue<'a>>,
    changed: Condvar,
}

impl<'a> Shared<'a> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, number: usize, plan: &Plan<'_>, states: &[ProblemState<'_>]) {
        let _leaving = Leaving(self);
        let mut worker = Worker::new(plan.sandbox);
        let mut queue = self.lock();
        while !interrupt::requested() && !queue.abandoned {
            if let Some(job) = queue.take(number) {
                if queue.idle > 0 {
                    self.changed.notify_one();
                }
                drop(queue);
                let done = work::carry_out(job, plan, states, &mut worker);
                queue = self.lock();
                // What an interrupt cut short is no result.
                if !(interrupt::requested() && done.may_be_cut_short()) {
                    queue.finish(done);
                }
            } else if queue.is_busy() {
                queue.idle += 1;
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.idle -= 1;
            } else {
                break;
            }
        }
    }
}

/// A worker leaves only when all should, even if it leaves by a panic.
struct Leaving<'s, 'a>(&'s Shared<'a>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().abandoned = true;
        self.0.changed.notify_all();
    }
}
