//! A run in progress: its output as a stream, then its outcome.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::connection::{Helper, lost};
use super::host_limits::{JVM_REFUSAL, RESERVATION_REFUSALS, TASK_REFUSALS, address_space, free_tasks};
use super::protocol::{Channel, Order, Reply};
use super::{Allowance, Bounds, Breach, Exit, Request, Scratch, Usage, interrupt};
use crate::files::text;
use crate::model::{Digest, Error, Result, Size};

/// How much of the start of standard output an outcome keeps.
const KEPT_OUTPUT: usize = 64 << 10;
/// How much of each end of standard error an outcome keeps.
const KEPT_ERRORS: usize = 8 << 10;
/// A pipe that has carried this much is enlarged, which saves most of the switches between its two sides.
const BUSY_PIPE: u64 = 128 << 10;
/// What is left of a run that took less than its free start. Times are divided by one another.
const LEAST_TIME: std::time::Duration = std::time::Duration::from_millis(10);
const MOMENT: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };

/// Reading it gives standard output, and meanwhile drains standard error.
pub struct Running<'a> {
    pub(super) helper: &'a mut Option<Helper>,
    stdout: Option<File>,
    pub(super) stderr: Option<File>,
    scratch: Option<Scratch>,
    bounds: Bounds,
    starts_tasks_silently: bool,
    free_start: std::time::Duration,
    output: Vec<u8>,
    output_size: Size,
    hasher: Option<Box<blake3::Hasher>>,
    pub(super) errors: Ends,
    phase: Phase,
    pub(super) stopped: bool,
    finished: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Fresh,
    Lasting,
    /// The helper has reported, so the pipes hold all that there is and reading them cannot block.
    Over,
}

/// Good only until its runner's next run.
pub struct Stopper(Channel);

impl Stopper {
    pub fn stop(&self) {
        self.0.send(&Order::Stop, &[]).ok();
    }
}

pub struct Outcome {
    pub usage: Usage,
    /// The start of standard output.
    pub output: Vec<u8>,
    pub output_hash: Option<Digest>,
    pub errors: Ends,
    pub scratch: Option<Scratch>,
}

/// The start and the end of a stream of any length.
#[derive(Clone, Default)]
pub struct Ends {
    pub start: Vec<u8>,
    end: Vec<u8>,
    length: usize,
    /// What is looked for in all of it, until it is found.
    sought: Option<Vec<u8>>,
}

impl Outcome {
    /// What stands for a run where an output is handed in, and nothing is run.
    pub fn of_output(output: impl Read, most: Size) -> io::Result<Self> {
        let (mut output, mut start) = (output.take(most.0 + 1), Vec::new());
        output.by_ref().take(KEPT_OUTPUT as u64).read_to_end(&mut start)?;
        io::copy(&mut output, &mut io::sink())?;
        let (breach, (cpu, wall, memory, busy)) = ((output.limit() == 0).then_some(Breach::Output), Default::default());
        let usage = Usage { exit: Exit::Status(0), breach, cpu, wall, memory, busy };
        Ok(Self { usage, output: start, output_hash: None, errors: Ends::default(), scratch: None })
    }

    /// Makes `output` stand for what the run printed.
    pub fn set_output(&mut self, output: &[u8]) {
        self.output = output[..output.len().min(KEPT_OUTPUT)].to_vec();
    }

    /// Standard output, unless there may be more of it than was kept.
    pub fn whole_output(&self) -> Option<&[u8]> {
        (self.output.len() < KEPT_OUTPUT).then_some(&self.output)
    }
}

impl Ends {
    fn push(&mut self, bytes: &[u8]) {
        self.start.extend_from_slice(&bytes[..bytes.len().min(KEPT_ERRORS - self.start.len())]);
        self.end.extend_from_slice(bytes);
        self.length += bytes.len();
        self.sought.take_if(|sought| memchr::memmem::find(&self.end, sought).is_some());
        if self.end.len() > 4 * KEPT_ERRORS {
            self.end.drain(..self.end.len() - 2 * KEPT_ERRORS);
        }
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    /// What has come since it had that `length`. The unfinished line of that is a prompt, and is forgotten here.
    pub(super) fn take_prompt(&mut self, length: usize) -> Vec<u8> {
        let recent = self.end[self.end.len().saturating_sub(self.length - length)..].to_vec();
        let prompt = recent.iter().rev().take_while(|&&byte| byte != b'\n').count();
        self.length -= prompt;
        self.start.truncate(self.length);
        self.end.truncate(self.end.len() - prompt);
        recent
    }

    pub fn end(&self) -> &[u8] {
        text::tail(&self.end, KEPT_ERRORS)
    }

    /// All that was kept, with a line of `…` for the rest.
    pub fn joined(&self) -> String {
        let (rest, end) = (self.length - self.start.len(), &self.end[self.end.len().saturating_sub(KEPT_ERRORS)..]);
        let gap = if rest > end.len() { "\n…\n" } else { "" };
        text::lossless(&[&self.start, gap.as_bytes(), &end[end.len().saturating_sub(rest)..]].concat())
    }

    /// Whether it lacks what [`Running::seek_in_errors`] was given.
    pub fn lacks_sought(&self) -> bool {
        self.sought.as_ref().is_some_and(|sought| !sought.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn mentions(&self, phrase: &str) -> bool {
        [&self.start, &self.end].iter().any(|part| memchr::memmem::find(part, phrase.as_bytes()).is_some())
    }
}

impl<'a> Running<'a> {
    pub(super) fn new(
        helper: &'a mut Option<Helper>,
        stdout: Option<File>,
        stderr: Option<File>,
        scratch: Option<Scratch>,
        request: &Request<'_>,
    ) -> Self {
        let (output, output_size, errors) = Default::default();
        Self {
            helper,
            stdout,
            stderr,
            scratch,
            bounds: request.bounds,
            starts_tasks_silently: request.launch.starts_tasks_silently,
            free_start: request.launch.free_start,
            output,
            output_size,
            errors,
            hasher: None,
            phase: Phase::Fresh,
            stopped: false,
            finished: false,
        }
    }

    pub fn seek_in_errors(&mut self, text: &str) {
        self.errors.sought = Some(text.into());
    }

    /// Makes the outcome hold a hash of all that is read from here on.
    pub fn hash_output(&mut self) {
        self.hasher = Some(Box::default());
    }

    /// For ending the run while another thread waits on it.
    pub fn stopper(&self) -> Result<Stopper> {
        let socket = self
            .helper
            .as_ref()
            .map_or(Err(io::ErrorKind::BrokenPipe.into()), |helper| helper.channel.as_fd().try_clone_to_owned());
        Ok(Stopper(Channel::new(socket.map_err(lost)?)))
    }

    /// Begins a lap with its own limits on time and output. The run's outcome will have the times of the last one.
    pub fn pace(&mut self, next: Allowance) {
        self.order_lap(next, &[]);
    }

    /// The same for a run that waits meanwhile. It gives the lap that ends, without output, unless the run is over.
    pub fn lap(&mut self, next: Allowance) -> Result<Option<Outcome>> {
        let (ours, theirs) = Channel::pair().map_err(lost)?;
        self.order_lap(next, &[theirs.as_fd()]);
        drop(theirs);
        let mut answer = [0; 256];
        let length = rustix::io::retry_on_intr(|| rustix::io::read(&ours, &mut answer)).unwrap_or(0);
        let Ok(usage) = postcard::from_bytes(&answer[..length]) else { return Ok(None) };
        let has_errors =
            |stderr: &File| poll(&mut [PollFd::new(stderr, PollFlags::IN)], Some(&Timespec::default())) == Ok(1);
        // A full pipe takes four reads, and a thread of the run may never stop writing.
        for _ in 0..4 {
            if self.stderr.as_ref().is_some_and(has_errors) {
                self.drain_errors().map_err(lost)?;
            }
        }
        let errors = std::mem::take(&mut self.errors);
        Ok(Some(Outcome { usage, output: Vec::new(), output_hash: None, errors, scratch: None }))
    }

    fn order_lap(&mut self, next: Allowance, asking: &[std::os::fd::BorrowedFd<'_>]) {
        if let Some(helper) = self.helper.as_ref().filter(|_| !self.stopped) {
            helper.channel.send(&Order::Lap(next), asking).ok();
            (self.output_size, self.free_start) = Default::default();
        }
    }

    pub(super) fn count_output(&mut self, count: usize) {
        self.output_size.0 += count as u64;
        if self.output_size > self.bounds.output {
            self.stop();
        }
    }

    pub fn stop(&mut self) {
        if let Some(helper) = self.helper.as_ref().filter(|_| !self.stopped) {
            helper.channel.send(&Order::Stop, &[]).ok();
        }
        self.stopped = true;
    }

    /// Lets it go on until its runner is dropped. That runner can make no other run.
    pub(super) fn leave(mut self) {
        self.finished = true;
    }

    /// Waits until there is standard output to read or, after its end, until the helper has its report.
    fn wait(&mut self) -> io::Result<()> {
        if let (Phase::Fresh, Some(helper)) = (self.phase, self.helper.as_ref()) {
            // Most runs are over in a moment and fit in the pipe. Waiting only for the report wakes this thread once
            // instead of three times, and keeps it off the CPU that the program wants.
            let mut report = [PollFd::new(&helper.channel, PollFlags::IN)];
            let reported = poll(&mut report, Some(&MOMENT)).is_ok() && report[0].revents() == PollFlags::IN;
            self.phase = if reported { Phase::Over } else { Phase::Lasting };
        }
        let mut ready = self.phase == Phase::Over;
        while !ready {
            let Some(helper) = self.helper.as_ref() else { return Ok(()) };
            let awaited = self.stdout.as_ref().map_or(helper.channel.as_fd(), AsFd::as_fd);
            let others = [self.stderr.as_ref().map(AsFd::as_fd), interrupt::alarm().filter(|_| !self.stopped)];
            let watch = |fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
            let mut watched = [awaited, others[0].unwrap_or(awaited), others[1].unwrap_or(awaited)].map(watch);
            rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
            let [main, errors, alarm] = watched.map(|fd| !fd.revents().is_empty());
            let (errors, alarm) = (errors && others[0].is_some(), alarm && others[1].is_some());
            if errors {
                self.drain_errors()?;
            }
            if alarm {
                self.stop();
            }
            ready = main;
        }
        Ok(())
    }

    pub(super) fn drain_errors(&mut self) -> io::Result<()> {
        let mut buffer = [0; 16 << 10];
        match self.stderr.as_mut().map_or(Ok(0), |stderr| stderr.read(&mut buffer))? {
            0 => self.stderr = None,
            count => self.errors.push(&buffer[..count]),
        }
        Ok(())
    }

    /// The kernel does not tell whom it refused a thread, a process or memory. So it takes both a sign of that from the
    /// run, and a machine that has less to give than the bounds allow: on any other, the run met a bound of ours.
    fn was_denied(&self, usage: &Usage) -> bool {
        let may_not_fork =
            || self.bounds.processes == 1 && ["fork", "BlockingIOError"].iter().any(|word| self.errors.mentions(word));
        let printed = |phrase: &str| memchr::memmem::find(&self.output, phrase.as_bytes()).is_some();
        let failed = usage.exit != Exit::Status(0) && !self.stopped;
        let lacked_task = (TASK_REFUSALS.iter().any(|phrase| self.errors.mentions(phrase)) && !may_not_fork())
            || printed(JVM_REFUSAL)
            || (self.starts_tasks_silently && failed);
        let lacked_room = |most: Size| {
            // Each thread reserves a whole stack.
            let reserved = self.bounds.stack.0.saturating_mul(self.bounds.tasks()).saturating_add(self.bounds.memory.0);
            let complained = RESERVATION_REFUSALS.iter().any(|phrase| printed(phrase) || self.errors.mentions(phrase));
            (failed && most < self.bounds.memory) || ((lacked_task || complained) && most.0 < reserved)
        };
        matches!(usage.breach, None | Some(Breach::Idle))
            && ((lacked_task && free_tasks() < self.bounds.tasks()) || address_space().is_some_and(lacked_room))
    }

    /// Drains the output to its end and waits for the run. Nothing of the run is alive afterwards.
    pub fn finish(mut self) -> Result<Outcome> {
        if self.stdout.is_some() {
            io::copy(&mut io::BufReader::with_capacity(1 << 16, &mut self), &mut io::sink()).map_err(lost)?;
        }
        self.wait().map_err(lost)?;
        let Some((Reply::Ended(mut usage), _)) = self.helper.as_mut().map(Helper::reply).transpose()? else {
            return Err(Error::new("the sandbox gave no report of the run"));
        };
        self.finished = true;
        while self.stderr.is_some() {
            self.drain_errors().map_err(lost)?;
        }
        for time in [&mut usage.cpu, &mut usage.wall, &mut usage.busy] {
            *time = time.saturating_sub(self.free_start).max(LEAST_TIME.min(*time));
        }
        if self.output_size > self.bounds.output {
            usage.breach = Some(Breach::Output);
        }
        if self.was_denied(&usage) {
            usage.breach = Some(Breach::Denied);
        }
        if self.stopped && interrupt::requested() {
            return Err(Error::new("interrupted"));
        }
        let (output, errors) = (std::mem::take(&mut self.output), std::mem::take(&mut self.errors));
        let output_hash = self.hasher.take().map(|hasher| hasher.finalize().into());
        Ok(Outcome { usage, output, output_hash, errors, scratch: self.scratch.take() })
    }
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stdout.is_none() || buffer.is_empty() {
            return Ok(0);
        }
        self.wait()?;
        let Some(stdout) = &mut self.stdout else { return Ok(0) };
        let count = stdout.read(buffer)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        let before = self.output_size.0;
        if before < BUSY_PIPE && before + count as u64 >= BUSY_PIPE {
            rustix::pipe::fcntl_setpipe_size(&*stdout, 1 << 20).ok();
        }
        self.output.extend_from_slice(&buffer[..count.min(KEPT_OUTPUT - self.output.len())]);
        self.count_output(count);
        if count == 0 || self.output_size > self.bounds.output {
            self.stdout = None;
        }
        Ok(count)
    }
}

impl Drop for Running<'_> {
    /// A helper whose report was not read is out of step. Dropping it ends the run too.
    fn drop(&mut self) {
        if !self.finished {
            *self.helper = None;
        }
    }
}
