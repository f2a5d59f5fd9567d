//! The helper's end of an interpreter that has started once, and forks for each run.
//!
//! It is confined as a run is, but may fork, and no run can signal it or read it. A fork may start no process, so
//! nothing else of a run is ever left to kill. The language supplies the other end.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::RecvFlags;
use rustix::process::{self, Pid, PidfdFlags, Signal};

use super::seccomp::{Filter, OWN_PID};
use super::spawn::{Spawner, cpu_backstop, file_size_limit, own_variables};
use super::tree::{self, Reaped};
use super::workplace::{Place, Workplace};
use crate::model::Size;
use crate::sandbox::fifo::FIRST_DESCRIPTOR;
use crate::sandbox::protocol::{Channel, ForkSetup, Spawn, words};
use crate::sandbox::{Bounds, Exit, Usage};

/// Packages that take longer to load are left to each run.
const LONGEST_START: Timespec = Timespec { tv_sec: 20, tv_nsec: 0 };

pub struct ForkServer {
    channel: Channel,
    /// How many words of a run's command start the interpreter.
    interpreter_words: usize,
    environment: Vec<u8>,
    /// What a fresh start would have cost a run, and a fork does not show.
    start_cpu: Duration,
    unseen_memory: Size,
}

/// One run's process, which the fork server holds until it is asked to reap it.
pub struct Fork<'a> {
    pub pid: Pid,
    handle: OwnedFd,
    /// It says here why it could not confine itself. It has closed its end before any of the program runs.
    complaints: Channel,
    server: &'a mut ForkServer,
}

fn unreadable() -> io::Error {
    io::Error::other("the fork server gave an answer that cannot be read")
}

fn numbers<const N: usize>(message: &[u8]) -> io::Result<[u64; N]> {
    let numbers =
        message.split(|&byte| byte == b' ').take(N).filter_map(|word| str::from_utf8(word).ok()?.parse().ok());
    numbers.collect::<Vec<u64>>().try_into().map_err(|_| unreadable())
}

impl ForkServer {
    /// With it come the names of the modules that it has loaded or looked for. It fails if loading the packages does
    /// anything that a fork would not repeat, such as to print or to start a process.
    pub fn start(
        setup: &ForkSetup,
        spawner: &mut Spawner,
        workplace: &mut Workplace,
    ) -> io::Result<(Self, Vec<String>)> {
        let ForkSetup { interpreter, server, packages } = setup;
        let filter: String = Filter::for_fork().bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        let own = [&*FIRST_DESCRIPTOR.to_string(), &filter, &OWN_PID.to_string()].map(str::to_owned);
        let mut order = interpreter.clone();
        order.command.extend(server.iter().chain(&own).chain(packages).flat_map(|word| word.bytes().chain([0])));

        let ((mut channel, theirs), (printed, output)) = (Channel::pair()?, io::pipe()?);
        let stdio =
            [std::fs::File::open("/dev/null")?.into(), output.try_clone()?.into(), output.try_clone()?.into(), theirs];
        let pid = workplace.for_fork_server(&order, |place| spawner.spawn(&order, &stdio, place))?;
        drop(stdio);
        let mut watched = [PollFd::new(&channel, PollFlags::IN), PollFd::new(&printed, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&LONGEST_START)))?;
        if watched.map(|fd| fd.revents().is_empty()) != [false, true] || tree::descendants() != [pid] {
            return Err(io::Error::other("the packages cannot be loaded ahead"));
        }
        let report = channel.receive_bytes()?.0.to_vec();
        let [microseconds, kib] = numbers(&report)?;
        let modules = String::from_utf8_lossy(&report).split(' ').skip(2).map(str::to_owned).collect();
        let server = Self {
            channel,
            interpreter_words: words(&interpreter.command).count(),
            environment: interpreter.environment.clone(),
            start_cpu: Duration::from_micros(microseconds),
            unseen_memory: Size::from_kib(kib),
        };
        Ok((server, modules))
    }

    /// If it fails, nothing of the program has run.
    pub fn fork(&mut self, order: &Spawn, stdio: &[OwnedFd], place: &Place<'_>) -> io::Result<Fork<'_>> {
        let arguments: Vec<&[u8]> = words(&order.command).skip(self.interpreter_words).collect();
        let numbers_told = [file_size_limit(order), cpu_backstop(&order.bounds), arguments.len() as u64];
        let mut message = [place.scratch.as_os_str().as_bytes(), b"\0"].concat();
        message.extend(numbers_told.iter().flat_map(|number| format!("{number}\0").into_bytes()));
        message.extend(arguments.concat());
        message.extend(order.environment.strip_prefix(self.environment.as_slice()).unwrap_or(&order.environment));
        message.extend(own_variables(place));

        let (complaints, theirs) = Channel::pair()?;
        self.channel.send_bytes(b"f", &[theirs.as_fd()])?;
        let pid =
            numbers(self.channel.receive_bytes()?.0).map(|[pid]| Pid::from_raw(pid as i32))?.ok_or_else(unreadable)?;
        let handle = process::pidfd_open(pid, PidfdFlags::empty())?;
        let descriptors: Vec<BorrowedFd<'_>> = stdio.iter().map(AsFd::as_fd).chain(place.rules).collect();
        complaints.send_bytes(&message, &descriptors)?;
        Ok(Fork { pid, handle, complaints, server: self })
    }
}

impl Fork<'_> {
    /// Readable when it has ended.
    pub fn ending(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }

    /// What the start leaves of `bounds`.
    pub fn share_of(&self, bounds: &Bounds) -> Bounds {
        let memory = Size(bounds.memory.0.saturating_sub(self.server.unseen_memory.0));
        Bounds { cpu: bounds.cpu.saturating_sub(self.server.start_cpu), memory, ..*bounds }
    }

    pub fn with_start(&self, usage: Usage) -> Usage {
        let [cpu, wall, busy] = [usage.cpu, usage.wall, usage.busy].map(|time| time + self.server.start_cpu);
        Usage { cpu, wall, busy, memory: usage.memory + self.server.unseen_memory, ..usage }
    }

    pub fn kill_and_reap(&mut self, reaped: &mut Reaped) -> io::Result<Exit> {
        process::pidfd_send_signal(&self.handle, Signal::KILL).ok();
        self.server.channel.send_bytes(b"r", &[])?;
        let [status, microseconds, kib] = numbers(self.server.channel.receive_bytes()?.0)?;
        (reaped.cpu, reaped.peak_memory) = (Duration::from_micros(microseconds), Size::from_kib(kib));
        let mut complaint = [0; 256];
        match rustix::net::recv(&self.complaints, &mut complaint, RecvFlags::DONTWAIT) {
            Ok((length @ 1.., _)) => Err(io::Error::other(format!(
                "cannot confine a fork: {}",
                String::from_utf8_lossy(&complaint[..length])
            ))),
            _ => Ok(tree::exit_of(status as i32)),
        }
    }
}
