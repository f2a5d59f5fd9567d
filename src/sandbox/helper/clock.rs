//! A run's wall time, without the time in which the grader held it up.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::waiting::Lookout;
use crate::sandbox::protocol::Spawn;

/// If two ticks are further apart, the helper was frozen too, as in a paused container.
const LONGEST_TICK: Duration = Duration::from_millis(500);

pub struct Clock {
    last_tick: Instant,
    counted: Duration,
    /// The writing ends of the pipes that the grader reads. One stays full only if the grader is paused or stalled.
    pipes: Vec<OwnedFd>,
    was_full: bool,
    /// For a run at a terminal, which the grader holds up until it has typed.
    pub lookout: Option<Lookout>,
}

impl Clock {
    /// Closes the rest of the run's descriptors.
    pub fn new(started: Instant, order: &Spawn, stdio: Vec<OwnedFd>, lookout: Option<Lookout>) -> Self {
        let pipes = stdio.into_iter().skip(1).zip(order.read_by_grader).filter_map(|(pipe, is)| is.then_some(pipe));
        Self { last_tick: started, counted: Duration::ZERO, pipes: pipes.collect(), was_full: false, lookout }
    }

    pub fn elapsed(&self) -> Duration {
        self.counted + self.last_tick.elapsed().min(LONGEST_TICK)
    }

    /// The time so far. It does not count a stretch through which the program could not have printed, or waited for a line.
    pub fn tick(&mut self) -> Duration {
        let is_full =
            |pipe: &OwnedFd| poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0);
        let is_full = self.pipes.iter().any(is_full);
        if !(std::mem::replace(&mut self.was_full, is_full) && is_full) {
            self.counted = self.elapsed();
        }
        self.last_tick = Instant::now();
        self.counted.saturating_sub(self.lookout.as_ref().map(Lookout::waited).unwrap_or_default())
    }
}
