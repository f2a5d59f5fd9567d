//! Waits for a run to end, and ends it if it breaks a bound.
//!
//! The end of a run and an order to stop are events. Memory and CPU time have none without a cgroup, so a run that
//! lasts is also measured a hundred times a second.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, RawPid, Signal};

use super::clock::Clock;
use super::fork_server::Fork;
use super::spawn::block_signals;
use super::step::{Step, checked};
use super::tree::{self, Process, Reaped, Reaping};
use super::waiting::Lookout;
use crate::model::{Size, Tier};
use crate::sandbox::protocol::{Channel, Order};
use crate::sandbox::{Allowance, Bounds, Breach, Exit, LastSignal, Usage};

const TICK: Duration = Duration::from_millis(10);
/// Waiting times are read per thread, so only at every so many ticks.
const TICKS_PER_WAIT_READING: u32 = 10;
const TICKS_FOR_LAST_WORDS: u32 = 150;
/// A run is given up as starved at this many times its wall limit.
const PATIENCE: u32 = 10;

pub struct Watcher {
    tier: Tier,
    /// Readable when a child has ended.
    endings: OwnedFd,
}

impl Watcher {
    pub fn new(tier: Tier) -> io::Result<Self> {
        let set = block_signals(&[libc::SIGCHLD])?;
        // SAFETY: the set is initialised, and a descriptor that the call returns is new and ours alone.
        let endings = unsafe {
            let descriptor = checked(libc::signalfd(-1, &raw const set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK));
            OwnedFd::from_raw_fd(descriptor.step("watch for ended processes")? as libc::c_int)
        };
        Ok(Self { tier, endings })
    }

    /// Returns once the program and everything that it started are gone.
    pub fn watch(&self, program: Pid, mut clock: Clock, bounds: &Bounds, channel: &mut Channel) -> io::Result<Usage> {
        let (mut reaped, mut meter) = (Reaped::default(), Meter::default());
        let ending = self.wait((program, None), &mut clock, bounds, channel, &mut reaped, &mut meter);
        let wall = clock.elapsed();

        if let (Ok((_, Some(Breach::Cpu | Breach::Idle | Breach::Memory))), Some(signal)) =
            (&ending, bounds.last_signal)
        {
            self.hear_last_words(program, signal, &mut reaped);
        }
        let before = reaped.count;
        if self.tier == Tier::Full {
            tree::kill_namespace(&mut reaped)
        } else {
            tree::kill_descendants(&mut reaped)
        }
        let (exit, breach) = ending?;
        let usage = meter.usage((exit, breach), wall, &reaped, bounds);
        let is_crowded = reaped.count - before > bounds.processes;
        Ok(Usage { breach: usage.breach.or(is_crowded.then_some(Breach::Processes)), ..usage })
    }

    /// The same for a run that was forked. It is charged for the start that it was spared.
    pub fn watch_fork(
        &self,
        mut fork: Fork<'_>,
        mut clock: Clock,
        bounds: &Bounds,
        channel: &mut Channel,
    ) -> io::Result<Usage> {
        let (mut reaped, mut meter, bounds) = (Reaped::default(), Meter::default(), &fork.share_of(bounds));
        let ending = self.wait((fork.pid, Some(fork.ending())), &mut clock, bounds, channel, &mut reaped, &mut meter);
        let (wall, exit) = (clock.elapsed(), fork.kill_and_reap(&mut reaped).step("hear from the fork server")?);
        let usage = meter.usage((exit, ending?.1), wall, &reaped, bounds);
        let charged = fork.with_start(usage);
        Ok(if meter.lap_start.is_some() { Usage { memory: charged.memory, ..usage } } else { charged })
    }

    /// The program is not reaped yet, so its number is still its own.
    fn hear_last_words(&self, program: Pid, signal: LastSignal, reaped: &mut Reaped) {
        let signals: &[Signal] = match signal {
            LastSignal::Abort => &[Signal::ABORT],
            LastSignal::Interrupt => &[Signal::INT],
            LastSignal::QuitThenTerminate => &[Signal::QUIT, Signal::TERM],
        };
        for signal in signals {
            rustix::process::kill_process(program, *signal).ok();
            std::thread::sleep(TICK);
        }
        for _ in 0..TICKS_FOR_LAST_WORDS {
            while let Reaping::Ended(pid, _) = reaped.next(false) {
                if pid == program {
                    return;
                }
            }
            std::thread::sleep(TICK);
        }
    }

    /// With a `fork`'s ending to wait for, the exit is not known yet.
    fn wait(
        &self,
        (program, fork): (Pid, Option<BorrowedFd<'_>>),
        clock: &mut Clock,
        bounds: &Bounds,
        channel: &mut Channel,
        reaped: &mut Reaped,
        meter: &mut Meter,
    ) -> io::Result<(Exit, Option<Breach>)> {
        let (killed, mut of_lap) = (Exit::KILLED, *bounds);
        let alone = bounds.processes == 1 && self.tier != Tier::Off;
        let pids = || if alone { vec![program] } else { tree::descendants() };
        let mut next_tick = Instant::now() + TICK;
        loop {
            let next_look = clock.lookout.as_ref().and_then(|lookout| lookout.next_look);
            let next = next_look.map_or(next_tick, |look| look.min(next_tick));
            let timeout = Timespec::try_from(next.saturating_duration_since(Instant::now())).unwrap_or_default();
            let endings = fork.unwrap_or(self.endings.as_fd());
            let signs = clock.lookout.as_ref().map_or(channel.as_fd(), Lookout::signs);
            let mut watched = [endings, channel.as_fd(), signs].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
            let [ended, ordered, typed] = watched.map(|fd| !fd.revents().is_empty());
            if ended && fork.is_some() {
                return Ok((killed, None));
            }
            if ended {
                rustix::io::read(&self.endings, &mut [0; size_of::<libc::signalfd_siginfo>()]).ok();
                while let Reaping::Ended(pid, exit) = reaped.next(false) {
                    if pid == program {
                        return Ok((exit, None));
                    }
                }
            }
            if ordered {
                // Any other order is to stop. If the grader has gone, this is an error.
                let (Order::Lap(next), asking) = channel.receive()? else { return Ok((killed, None)) };
                let processes: Vec<_> = pids().into_iter().filter_map(Process::read).collect();
                let last = meter.lap(&processes, reaped, clock.elapsed());
                if last.memory > bounds.memory {
                    return Ok((killed, Some(Breach::Memory)));
                }
                of_lap = meter.allowing(next, bounds);
                asking.into_iter().for_each(|socket| drop(Channel::new(socket).send(&last, &[])));
            }
            match &mut clock.lookout {
                Some(lookout) if typed => lookout.resume()?,
                Some(lookout) if next_look.is_some_and(|look| Instant::now() >= look) => lookout.look(pids)?,
                _ => {}
            }
            if Instant::now() >= next_tick {
                let processes: Vec<_> = pids().into_iter().filter_map(Process::read).collect();
                if let Some(breach) = meter.measure(&processes, reaped, clock.tick(), &of_lap) {
                    return Ok((killed, Some(breach)));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }
}

/// What the ticks have seen of one run.
#[derive(Default)]
struct Meter {
    cpu: Duration,
    peak_memory: Size,
    /// The last CPU time seen of each process. The kernel forgets that of children whose parent ignores SIGCHLD.
    cpu_seen: BTreeMap<RawPid, Duration>,
    waits_seen: BTreeMap<RawPid, Duration>,
    waited: Duration,
    /// For how long some process was found runnable. Less the CPU time, that is waiting too, and it covers processes
    /// too short-lived to be asked.
    runnable: Duration,
    last_tick: Duration,
    ticks: u32,
    /// The memory of several processes at the last tick.
    shared_before: Size,
    /// The CPU time and the wall time at which the present lap began.
    lap_start: Option<(Duration, Duration)>,
}

impl Meter {
    fn usage(&self, (exit, breach): (Exit, Option<Breach>), wall: Duration, reaped: &Reaped, bounds: &Bounds) -> Usage {
        let (cpu, memory) = (reaped.cpu.max(self.cpu), reaped.peak_memory.max(self.peak_memory));
        // What fell between two ticks.
        let late = [
            (memory > bounds.memory, if exit == Exit::Signal(libc::SIGSEGV) { Breach::Stack } else { Breach::Memory }),
            (cpu > bounds.cpu, Breach::Cpu),
            (exit == Exit::Signal(libc::SIGXFSZ), Breach::Output),
        ];
        let breach = breach.or(late.into_iter().find_map(|(broken, breach)| broken.then_some(breach)));
        let (cpu_before, wall_before) = self.lap_start.unwrap_or_default();
        let (cpu, wall) = (cpu.saturating_sub(cpu_before), wall.saturating_sub(wall_before));
        let busy = if self.lap_start.is_some() { cpu } else { self.runnable.max(cpu + self.waited) };
        Usage { exit, breach, cpu, wall, memory, busy }
    }

    /// Ends a lap, and gives its times. The memory is the most so far.
    fn lap(&mut self, processes: &[Process], reaped: &Reaped, wall: Duration) -> Usage {
        let cpu =
            self.cpu.max(reaped.cpu + processes.iter().map(|process| process.exact_cpu() + process.children_cpu).sum());
        self.peak_memory =
            processes.iter().map(Process::peak).fold(self.peak_memory.max(reaped.peak_memory), Size::max);
        let (cpu_before, wall_before) = self.lap_start.replace((cpu, wall)).unwrap_or_default();
        let (cpu, wall) = (cpu.saturating_sub(cpu_before), wall.saturating_sub(wall_before));
        Usage { exit: Exit::Status(0), breach: None, cpu, wall, memory: self.peak_memory, busy: cpu }
    }

    /// The bounds of the whole run at which the present lap has used up `next`.
    fn allowing(&self, next: Allowance, whole: &Bounds) -> Bounds {
        let (cpu, wall) = self.lap_start.unwrap_or_default();
        let wall = wall.saturating_sub(self.waited.max(self.runnable.saturating_sub(cpu)));
        Bounds { cpu: whole.cpu.min(cpu + next.cpu), wall: whole.wall.min(wall + next.wall), ..*whole }
    }

    fn measure(&mut self, processes: &[Process], reaped: &Reaped, wall: Duration, bounds: &Bounds) -> Option<Breach> {
        self.cpu_seen.extend(processes.iter().map(|process| (process.pid.as_raw_nonzero().get(), process.cpu)));
        let accounted: Duration = reaped.cpu + processes.iter().map(|process| process.cpu + process.children_cpu).sum();
        // A child that is reaped while the tree is read can count twice, so this sum is not kept unless it holds up.
        let confirmed = accounted > bounds.cpu && {
            let again = processes.iter().filter_map(|process| Process::read(process.pid));
            reaped.cpu + again.map(|process| process.cpu + process.children_cpu).sum() > bounds.cpu
        };
        self.cpu = self.cpu.max(self.cpu_seen.values().sum());
        self.peak_memory = self.peak_memory.max(self.memory(processes, bounds));
        self.ticks += 1;
        let stretch = wall.saturating_sub(std::mem::replace(&mut self.last_tick, wall));
        if processes.iter().any(|process| process.runnable) {
            self.runnable += stretch;
        }
        let waited = |meter: &Self| meter.waited.max(meter.runnable.saturating_sub(accounted));
        if self.ticks.is_multiple_of(TICKS_PER_WAIT_READING) || wall.saturating_sub(waited(self)) > bounds.wall {
            self.read_waits(processes);
        }

        if self.peak_memory > bounds.memory {
            let mostly_stack = processes
                .iter()
                .any(|process| process.stack(bounds.stack).0 > bounds.stack.0 / 4 * 3 || process.is_dying_of_a_fault());
            Some(if mostly_stack { Breach::Stack } else { Breach::Memory })
        } else if confirmed || self.cpu > bounds.cpu {
            Some(Breach::Cpu)
        } else if processes.iter().filter(|process| !process.ended).count() > bounds.processes as usize {
            Some(Breach::Processes)
        } else if wall.saturating_sub(waited(self)) > bounds.wall {
            Some(Breach::Idle)
        } else {
            (wall > bounds.wall * PATIENCE).then_some(Breach::Starved)
        }
    }

    fn memory(&mut self, processes: &[Process], bounds: &Bounds) -> Size {
        let largest = processes.iter().map(|process| process.resident).max().unwrap_or_default();
        let mut sum = Size(processes.iter().map(|process| process.resident.0).sum());
        if sum > bounds.memory && largest <= bounds.memory {
            // Forked processes share most of their pages, and must not be charged for each copy.
            let memories = Vec::from_iter(processes.chunk_by(Process::shares_memory_with).map(|sharing| &sharing[0]));
            sum = match memories[..] {
                // A sanitizer's page tables are so large that reading them takes seconds.
                [_] => largest,
                _ => Size(memories.iter().map(|process| process.proportional().0).sum()),
            };
        }
        // Between `vfork` and `exec` two processes show the same memory, so a sum has to last for two ticks.
        largest.max(sum.min(std::mem::replace(&mut self.shared_before, sum)))
    }

    /// Threads wait side by side, so each stretch of time is credited with its longest wait, not with their sum.
    fn read_waits(&mut self, processes: &[Process]) {
        let mut longest = Duration::ZERO;
        for process in processes {
            for thread in tree::threads(process.pid) {
                let waited = process.waited(thread);
                let before = self.waits_seen.insert(thread.as_raw_nonzero().get(), waited).unwrap_or_default();
                longest = longest.max(waited.saturating_sub(before));
            }
        }
        self.waited += longest;
    }
}
