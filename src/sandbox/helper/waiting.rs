//! Tells when a run waits for its terminal.
//!
//! The kernel has no event for that, so the run is looked at again and again. It waits if nothing typed is unread, all
//! of its threads sleep through a whole look, and one of them sleeps in a call that input would end. Load can only make
//! that show later.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::{Duration, Instant};

use libc::c_long;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::tree;
use crate::sandbox::protocol::{Channel, Sign};

/// The pause between two looks is a quarter of the time that the run has been busy, within these bounds.
const PAUSES: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(10)];
/// An event loop first gets to a timer that is due within this many milliseconds. A later one is a runtime's own.
const NEAR_TIMER: i32 = 4000;
/// No run can have more files open.
const MOST_FILES: u64 = 1024;

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: [c_long; 3] = [libc::SYS_poll, libc::SYS_select, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: [c_long; 3] = [libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_epoll_pwait];
const POLL: c_long = OLD_CALLS[0];
const SELECT: c_long = OLD_CALLS[1];
const EPOLL: c_long = OLD_CALLS[2];

pub struct Lookout {
    terminal: File,
    signs: Channel,
    busy_since: Instant,
    /// Until then, it is known not to have waited.
    last_busy: Instant,
    /// For how long it may have waited for the lines so far.
    waited: Duration,
    /// Nothing while it is the grader's turn.
    pub next_look: Option<Instant>,
}

/// A thread's folder in `/proc`.
#[derive(PartialEq)]
struct Thread(String);

impl Lookout {
    pub fn new(terminal: OwnedFd, signs: OwnedFd) -> Self {
        let now = Instant::now();
        let (terminal, signs) = (terminal.into(), Channel::new(signs));
        Self { terminal, signs, busy_since: now, last_busy: now, waited: Duration::ZERO, next_look: Some(now) }
    }

    /// The time that the run has lost to the helper's looking and the grader's typing.
    pub fn waited(&self) -> Duration {
        self.waited + if self.next_look.is_none() { self.last_busy.elapsed() } else { Duration::ZERO }
    }

    /// Readable when the grader has typed.
    pub fn signs(&self) -> BorrowedFd<'_> {
        self.signs.as_fd()
    }

    pub fn resume(&mut self) -> io::Result<()> {
        rustix::io::read(&self.signs, &mut [0])?;
        (self.waited, self.busy_since, self.last_busy) = (self.waited(), Instant::now(), Instant::now());
        self.next_look = Some(self.busy_since + PAUSES[0]);
        Ok(())
    }

    /// Hands the turn to the grader if the run waits, or if that cannot be seen.
    pub fn look(&mut self, processes: impl Fn() -> Vec<Pid>) -> io::Result<()> {
        let (began, sign) = (Instant::now(), self.sign(processes));
        if sign.is_none() {
            self.last_busy = began;
        }
        let pause = (self.busy_since.elapsed() / 4).clamp(PAUSES[0], PAUSES[1]);
        self.next_look = sign.is_none().then(|| Instant::now() + pause);
        sign.map_or(Ok(()), |sign| self.signs.send(&sign, &[]))
    }

    fn sign(&self, processes: impl Fn() -> Vec<Pid>) -> Option<Sign> {
        // This also completes the delivery of what was typed, so its reader has been woken by now.
        if poll(&mut [PollFd::new(&self.terminal, PollFlags::IN)], Some(&Timespec::default())) != Ok(0) {
            return None;
        }
        let sleepers = all_asleep(processes())?;
        let sign = sleepers.iter().find_map(|(thread, _)| match thread.awaits(&self.terminal) {
            Ok(waits) => waits.then_some(Sign::Waits),
            Err(_) => Some(Sign::Hidden),
        })?;
        (all_asleep(processes())? == sleepers).then_some(sign)
    }
}

/// Each living thread, with how often it has left a CPU. Nothing, if one is awake.
fn all_asleep(processes: Vec<Pid>) -> Option<Vec<(Thread, u64)>> {
    let mut sleepers = Vec::new();
    for process in processes {
        for thread in tree::threads(process) {
            let status = tree::read(process, &format!("task/{}/status", thread.as_raw_nonzero()));
            match status.split_once("\nState:")?.1.trim_start().chars().next()? {
                'S' => {}
                'Z' => continue,
                _ => return None,
            }
            let counts = status.split("ctxt_switches:").skip(1).map(|rest| tree::field::<u64>(rest, 0));
            let folder = format!("/proc/{}/task/{}", process.as_raw_nonzero(), thread.as_raw_nonzero());
            sleepers.push((Thread(folder), counts.sum()));
        }
    }
    Some(sleepers)
}

impl Thread {
    fn awaits(&self, terminal: &File) -> io::Result<bool> {
        let (call, own) = (fs::read_to_string(format!("{}/syscall", self.0))?, terminal.metadata()?);
        let mut words = call.split_whitespace();
        let Some(Ok(call)) = words.next().map(str::parse::<c_long>) else { return Ok(false) };
        let [first, second, _, fourth] =
            [(); 4].map(|()| words.next().and_then(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).unwrap_or(0));
        let is_terminal = |number: i32| {
            fs::metadata(format!("{}/fd/{number}", self.0))
                .is_ok_and(|file| (file.dev(), file.ino()) == (own.dev(), own.ino()))
        };
        Ok(match call {
            libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => is_terminal(first as i32),
            libc::SYS_sendfile => is_terminal(second as i32),
            _ if [POLL, libc::SYS_ppoll].contains(&call) => {
                let entries = self.memory(first, second.min(MOST_FILES) * 8)?;
                entries.as_chunks().0.iter().any(|&[a, b, c, d, low, high, _, _]| {
                    i16::from_ne_bytes([low, high]) & libc::POLLIN != 0 && is_terminal(i32::from_ne_bytes([a, b, c, d]))
                })
            }
            _ if [SELECT, libc::SYS_pselect6].contains(&call) && second != 0 => {
                let count = u64::from(first as u32).min(MOST_FILES);
                let bits = self.memory(second, count.div_ceil(8))?;
                (0..count as usize)
                    .any(|number| bits[number / 8] >> (number % 8) & 1 == 1 && is_terminal(number as i32))
            }
            _ if [EPOLL, libc::SYS_epoll_pwait, libc::SYS_epoll_pwait2].contains(&call) => {
                let listing = fs::read_to_string(format!("{}/fdinfo/{}", self.0, first as i32))?;
                let watched: Vec<&str> = listing.lines().filter_map(|line| line.strip_prefix("tfd:")).collect();
                let is_for_input = |entry: &&str| {
                    let events = u32::from_str_radix(&tree::field::<String>(entry, 2), 16).unwrap_or(0);
                    events & libc::EPOLLIN as u32 != 0 && is_terminal(tree::field(entry, 0))
                };
                let has_timer = if call == libc::SYS_epoll_pwait2 {
                    fourth != 0
                } else {
                    (0..=NEAR_TIMER).contains(&(fourth as i32))
                };
                // An event loop watches the terminal all the time, beside descriptors of its own.
                watched.iter().any(is_for_input) && !(has_timer && watched.len() > 1)
            }
            _ => false,
        })
    }

    fn memory(&self, address: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        File::open(format!("{}/mem", self.0))?.read_exact_at(&mut bytes, address).map(|()| bytes)
    }
}
