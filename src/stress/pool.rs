//! Tries candidates in parallel, with the outcome of trying them one by one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::judge::Worker;
use crate::model::Result;
use crate::sandbox::{Sandbox, interrupt};
use crate::schedule;

pub struct WorkerPool {
    pool: rayon::ThreadPool,
    workers: Vec<Mutex<Worker>>,
}

pub enum Race<T> {
    /// With its place among the candidates.
    Won(usize, T),
    NoneLeft,
    OutOfTime,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl WorkerPool {
    pub fn new(sandbox: &Arc<Sandbox>, jobs: usize) -> Result<Self> {
        Ok(Self { pool: schedule::pool(jobs)?, workers: (0..jobs).map(|_| Mutex::new(Worker::new(sandbox))).collect() })
    }

    /// For work outside a race.
    pub fn lead(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[0])
    }

    /// What `work` makes of each item, in their order. Those that Ctrl-C or the deadline forestalls are left out.
    pub fn each<C: Send, T: Send>(
        &self,
        items: impl Iterator<Item = C> + Send,
        deadline: Instant,
        work: impl Fn(&mut Worker, C) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let done = Mutex::new(Vec::new());
        self.first(items.enumerate(), deadline, |worker, (place, item)| {
            let made = work(worker, item)?;
            lock(&done).push((place, made));
            Ok(None::<()>)
        })?;
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|(place, _)| *place);
        Ok(done.into_iter().map(|(_, made)| made).collect())
    }

    /// The first candidate, in their order, for which `attempt` has anything to say. They are handed out in order and
    /// each one is finished, so the number of workers cannot matter.
    pub fn first<C, T: Send>(
        &self,
        candidates: impl Iterator<Item = C> + Send,
        deadline: Instant,
        attempt: impl Fn(&mut Worker, C) -> Result<Option<T>> + Sync,
    ) -> Result<Race<T>> {
        let state = Mutex::new((candidates.enumerate(), false));
        let ends = self.pool.broadcast(|context| {
            let mut worker = lock(&self.workers[context.index()]);
            loop {
                let mut guard = lock(&state);
                let (candidates, decided) = &mut *guard;
                let Some((place, candidate)) = (!*decided).then(|| candidates.next()).flatten() else {
                    return (None, false);
                };
                drop(guard);
                if Instant::now() >= deadline || interrupt::requested() {
                    return (None, true);
                }
                if let Some(outcome) = attempt(&mut worker, candidate).transpose() {
                    lock(&state).1 = true;
                    return (Some((place, outcome)), false);
                }
            }
        });
        let out_of_time = ends.iter().any(|(_, late)| *late) || interrupt::requested();
        match ends.into_iter().filter_map(|(outcome, _)| outcome).min_by_key(|(place, _)| *place) {
            Some((_, Err(_))) if interrupt::requested() => Ok(Race::OutOfTime),
            Some((place, outcome)) => Ok(Race::Won(place, outcome?)),
            None => Ok(if out_of_time { Race::OutOfTime } else { Race::NoneLeft }),
        }
    }
}
