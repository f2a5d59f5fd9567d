//! Starts one program: `vfork`, its limits and guards, `exec`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::fs::Mode;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::landlock;
use super::seccomp::{Filter, Pass};
use super::step::{Step, checked};
use super::workplace::Place;
use crate::model::Tier;
use crate::sandbox::Bounds;
use crate::sandbox::fifo::FIRST_DESCRIPTOR;
use crate::sandbox::protocol::{Spawn, words};

const OPEN_FILES: u64 = 1024;
const CHILD_STACK: usize = 64 << 10;

/// Drops whatever came from the user's shell or Rust's runtime, so that every run starts alike: descriptors, signal
/// handlers, the umask, soft limits and the layout of memory.
pub fn forget_inheritance() {
    let open = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<c_int> = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: the helper has just started, so nothing in it owns a descriptor above standard error.
        unsafe { libc::close(descriptor) };
    }
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default disposition runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    process::umask(Mode::from_raw_mode(0o022));
    for resource in [Resource::As, Resource::Data, Resource::Nproc] {
        limit(resource, u64::MAX).ok();
    }
    // One byte is too small for a core file, and is the value that also stops a piped core handler.
    limit(Resource::Core, 1).ok();
    limit(Resource::Nofile, OPEN_FILES).ok();
    // What a variable holds before it is set is mostly an address, so random addresses would give random scores.
    // SAFETY: the call takes a number and touches no memory.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
}

/// Blocks exactly these signals, and returns them as a set.
pub fn block_signals(signals: &[libc::c_int]) -> io::Result<libc::sigset_t> {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set before anything reads it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        checked(libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut()))?;
        Ok(set.assume_init())
    }
}

/// Sets a limit for good, or keeps the hard limit where that is lower.
fn limit(resource: Resource, most: u64) -> rustix::io::Result<()> {
    let set = |most| process::setrlimit(resource, Rlimit { current: most, maximum: most });
    set(Some(most)).or_else(|_| set(process::getrlimit(resource).maximum))
}

pub struct Spawner {
    tier: Tier,
    /// Landlock is too old to keep signals inside.
    filter_signals: bool,
    /// Outside a user namespace the process limit counts all of the user's tasks, so it starts from the machine's.
    other_tasks: u64,
    pass: Pass,
    stack: Box<[MaybeUninit<u8>]>,
}

/// All that the child needs, made beforehand because it must not allocate.
struct Plan<'a> {
    tier: Tier,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    stdio: &'a [OwnedFd; 3],
    fifos: &'a [OwnedFd],
    limits: [(Resource, u64); 4],
    rules: Option<BorrowedFd<'a>>,
    filter: Option<Filter>,
    /// The step that the child has reached, and its error if it failed there.
    step: &'static str,
    failure: Option<io::Error>,
}

impl Spawner {
    pub fn new(tier: Tier) -> io::Result<Self> {
        let other_tasks =
            if tier == Tier::Full { 2 } else { u64::from(rustix::system::sysinfo().procs) + 8 * Bounds::THREADS };
        let filter_signals = tier == Tier::Partial && !landlock::confines_signals();
        Ok(Self { tier, filter_signals, other_tasks, pass: Pass::draw()?, stack: Box::new_uninit_slice(CHILD_STACK) })
    }

    /// No program that this thread spawns from now on can fork.
    pub fn forbid_forks(&self) -> io::Result<()> {
        // Without seccomp, the watcher's count of processes has to do.
        Filter::without_forks(self.pass)
            .install()
            .or_else(|error| if self.tier == Tier::Off { Ok(()) } else { Err(error) })
    }

    pub fn spawn(&mut self, order: &Spawn, stdio: &[OwnedFd], place: &Place<'_>) -> io::Result<Pid> {
        let scratch = place.scratch.as_os_str();
        let own = own_variables(place);
        let own = if order.in_place.is_some() { &[] } else { own.as_slice() };
        let bounds = &order.bounds;
        let (stdio, fifos) = stdio.split_first_chunk().ok_or_else(|| io::Error::other("no standard streams"))?;
        let mut plan = Plan {
            tier: self.tier,
            arguments: pointers(&[&order.command]),
            environment: pointers(&[&order.environment, own]),
            folder: CString::new(order.in_place.as_deref().unwrap_or(scratch).as_bytes())?,
            stdio,
            fifos,
            limits: [
                (Resource::Stack, bounds.stack.0),
                (Resource::Fsize, file_size_limit(order)),
                (Resource::Cpu, cpu_backstop(bounds)),
                (Resource::Nproc, self.other_tasks + bounds.tasks()),
            ],
            rules: place.rules,
            filter: self.filter_signals.then(Filter::own_signals_only),
            step: "start",
            failure: None,
        };
        let top = self.stack.as_mut_ptr_range().end.map_addr(|address| address & !0xF).cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child runs on a stack of its own, there are no signal handlers, and this thread is suspended until
        // the child has executed or exited. So the child has `plan` to itself while it lives. With these flags, the
        // kernel does not take the pass for an address.
        let pid = unsafe { libc::clone(child, top, flags, (&raw mut plan).cast(), self.pass.0) };
        let pid = checked(pid).step("start a process")?;
        let pid = Pid::from_raw(pid as i32).ok_or_else(|| io::Error::other("no process id"))?;
        if let Some(failure) = plan.failure {
            process::waitpid(Some(pid), WaitOptions::empty())?;
            let program = CStr::from_bytes_until_nul(&order.command).unwrap_or_default().to_string_lossy();
            return Err(failure).step(format_args!("{} {program}", plan.step));
        }
        Ok(pid)
    }
}

/// The variables that name a run's scratch folder.
pub fn own_variables(place: &Place<'_>) -> Vec<u8> {
    let scratch = place.scratch.as_os_str().as_bytes();
    [b"HOME=", scratch, b"\0TMPDIR=", scratch, b"\0"].concat()
}

/// One byte over the limit is how a file shows that it is over.
pub fn file_size_limit(order: &Spawn) -> u64 {
    if order.in_place.is_some() { u64::MAX } else { order.bounds.output.0.saturating_add(1) }
}

/// In seconds. The watcher stops a run well before this.
pub fn cpu_backstop(bounds: &Bounds) -> u64 {
    bounds.cpu.as_secs() + 3
}

/// The starts of the zero-ended words in `lists`, and a null pointer.
fn pointers(lists: &[&[u8]]) -> Vec<*const c_char> {
    lists.iter().flat_map(|list| words(list)).map(|word| word.as_ptr().cast()).chain([ptr::null()]).collect()
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: this is the plan that `spawn` passed, which nothing else touches until this process is done with it.
    let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
    plan.failure = plan.carry_out().err();
    127
}

impl Plan<'_> {
    /// Returns only if it fails.
    fn carry_out(&mut self) -> io::Result<()> {
        self.step = "set up";
        rustix::stdio::dup2_stdin(&self.stdio[0])?;
        rustix::stdio::dup2_stdout(&self.stdio[1])?;
        rustix::stdio::dup2_stderr(&self.stdio[2])?;
        for (fifo, number) in self.fifos.iter().zip(FIRST_DESCRIPTOR as c_int..) {
            // SAFETY: the call touches no memory, and nothing in this process owns a descriptor of that number.
            checked(unsafe { libc::dup2(fifo.as_raw_fd(), number) })?;
        }
        process::chdir(self.folder.as_c_str())?;
        block_signals(&[])?;
        if self.tier != Tier::Full {
            process::setpgid(None, None)?;
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
        }

        self.step = "limit";
        for (resource, most) in self.limits {
            limit(resource, most)?;
        }

        self.step = "confine";
        if let Some(rules) = self.rules {
            // Root keeps its user id, to reach a toolchain in its home, but none of its powers.
            let none = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            // SAFETY: the call takes an open descriptor and flags, and touches no memory.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })?;
        }
        self.filter.as_mut().map(Filter::install).transpose()?;

        self.step = "execute";
        // SAFETY: both lists end in a null pointer, and their other entries point to zero-ended words that outlive us.
        checked(unsafe { libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr()) })
            .map(drop)
    }
}
