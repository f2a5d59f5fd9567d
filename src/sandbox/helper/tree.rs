//! The processes below this one: listing, measuring, killing and reaping them.

use std::fs::{self, File};
use std::io::Read;
use std::mem::MaybeUninit;
use std::str::FromStr;
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use crate::model::Size;
use crate::sandbox::Exit;

const LARGEST_GUARD: Size = Size::mib(1);

/// The totals of the children reaped so far, which include whatever they had waited for.
#[derive(Default)]
pub struct Reaped {
    pub cpu: Duration,
    pub peak_memory: Size,
    pub count: u32,
}

pub enum Reaping {
    Ended(Pid, Exit),
    StillRunning,
    NoChildren,
}

impl Reaped {
    pub fn next(&mut self, wait: bool) -> Reaping {
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
        let flags = libc::__WALL | if wait { 0 } else { libc::WNOHANG };
        // SAFETY: both pointers are to live values of the right type, and all zeros is a valid `rusage`.
        let (pid, usage) =
            unsafe { (libc::wait4(-1, &raw mut status, flags, usage.as_mut_ptr()), usage.assume_init()) };
        let Some(pid) = Pid::from_raw(pid.max(0)) else {
            return if pid == 0 { Reaping::StillRunning } else { Reaping::NoChildren };
        };
        for time in [usage.ru_utime, usage.ru_stime] {
            self.cpu += Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64);
        }
        self.peak_memory = self.peak_memory.max(Size::from_kib(usage.ru_maxrss as u64));
        self.count += 1;
        Reaping::Ended(pid, exit_of(status))
    }
}

/// `status` is as `wait` gives it.
pub fn exit_of(status: libc::c_int) -> Exit {
    if libc::WIFSIGNALED(status) {
        Exit::Signal(libc::WTERMSIG(status))
    } else {
        Exit::Status(libc::WEXITSTATUS(status))
    }
}

/// Kills and reaps every process of this pid namespace. Only its init may: anywhere else, this signal would reach all
/// of the user's processes.
pub fn kill_namespace(reaped: &mut Reaped) {
    if process::getpid().is_init() {
        // SAFETY: the call touches no memory, and as pid 1 of our own namespace we reach only what we spawned.
        unsafe { libc::kill(-1, libc::SIGKILL) };
        while let Reaping::Ended(..) = reaped.next(true) {}
    }
}

/// Kills and reaps every descendant. The caller is a subreaper, so orphans become its children, and only children are
/// signalled: until they are reaped, their ids cannot pass to a stranger.
pub fn kill_descendants(reaped: &mut Reaped) {
    loop {
        match reaped.next(false) {
            Reaping::NoChildren => return,
            Reaping::Ended(..) => {}
            Reaping::StillRunning => {
                let children = children(process::getpid());
                for &child in &children {
                    // A group can have a child's id only if that child made it, and one signal stops all its forking.
                    process::kill_process_group(child, Signal::KILL).ok();
                    process::kill_process(child, Signal::KILL).ok();
                }
                // A child that its own descendant traces cannot be reaped until that one is killed too, so no wait may block.
                if let Reaping::StillRunning = reaped.next(false) {
                    std::thread::sleep(Duration::from_micros(200));
                }
            }
        }
    }
}

/// A file of a process, or nothing if the process has gone.
pub fn read(pid: Pid, file: &str) -> String {
    let mut bytes = Vec::with_capacity(1024);
    File::open(format!("/proc/{}/{file}", pid.as_raw_nonzero()))
        .and_then(|file| file.take(1 << 20).read_to_end(&mut bytes))
        .ok();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn numbered(folder: &str) -> Vec<Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)).collect()
}

pub fn field<T: FromStr + Default>(text: &str, index: usize) -> T {
    text.split_ascii_whitespace().nth(index).and_then(|word| word.parse().ok()).unwrap_or_default()
}

pub fn threads(pid: Pid) -> Vec<Pid> {
    numbered(&format!("/proc/{}/task", pid.as_raw_nonzero()))
}

fn children(parent: Pid) -> Vec<Pid> {
    if !std::path::Path::new("/proc/thread-self/children").exists() {
        return numbered("/proc")
            .into_iter()
            .filter(|&pid| Process::read(pid).is_some_and(|p| p.parent == Some(parent)))
            .collect();
    }
    let lists =
        threads(parent).into_iter().map(|thread| read(parent, &format!("task/{}/children", thread.as_raw_nonzero())));
    lists
        .flat_map(|list| list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect::<Vec<_>>())
        .collect()
}

/// Every process below this one.
pub fn descendants() -> Vec<Pid> {
    let own = process::getpid();
    if own.is_init() {
        return numbered("/proc").into_iter().filter(|&pid| pid != own).collect();
    }
    let (mut found, mut next) = (children(own), 0);
    while let Some(&parent) = found.get(next) {
        found.extend(children(parent));
        next += 1;
    }
    found
}

/// One look at a process.
pub struct Process {
    pub pid: Pid,
    parent: Option<Pid>,
    /// It has ended, and only waits to be reaped.
    pub ended: bool,
    /// Its main thread has a CPU, or waits for one.
    pub runnable: bool,
    /// Of all its threads.
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: Size,
}

impl Process {
    pub fn read(pid: Pid) -> Option<Self> {
        // The name comes first, and may hold anything. Fields are counted from the state, which follows it.
        let text = read(pid, "stat");
        let stat = text.rsplit_once(')')?.1;
        let ticks = |first: usize| {
            let ticks = field::<u64>(stat, first) + field::<u64>(stat, first + 1);
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second().max(1))
        };
        let (leader_ended, thread_count) = (field::<char>(stat, 0) == 'Z', field::<u32>(stat, 17));
        let mut pages: u64 = field(stat, 21);
        if pages == 0 && thread_count > 1 {
            // Once the main thread has exited, only the other threads show the memory.
            let of_thread = |thread: Pid| field(&read(pid, &format!("task/{}/statm", thread.as_raw_nonzero())), 1);
            pages = threads(pid).into_iter().map(of_thread).find(|&pages| pages > 0).unwrap_or(0);
        }
        Some(Self {
            pid,
            parent: Pid::from_raw(field(stat, 1)),
            ended: leader_ended && thread_count <= 1,
            runnable: field::<char>(stat, 0) == 'R',
            cpu: ticks(11),
            children_cpu: ticks(13),
            resident: Size(pages * rustix::param::page_size() as u64),
        })
    }

    /// Whether the two have one memory, as a program and its sanitizer's search for leaks do.
    pub fn shares_memory_with(&self, other: &Self) -> bool {
        const KCMP_VM: libc::c_long = 1;
        let [own, other] = [self, other].map(|process| libc::c_long::from(process.pid.as_raw_nonzero().get()));
        // SAFETY: this comparison takes only numbers, and touches no memory.
        unsafe { libc::syscall(libc::SYS_kcmp, own, other, KCMP_VM, 0usize, 0usize) == 0 }
    }

    /// Its CPU time, finer than in ticks.
    pub fn exact_cpu(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls only write to the variables that they are given.
        let is_read = unsafe {
            libc::clock_getcpuclockid(self.pid.as_raw_nonzero().get(), &raw mut clock) == 0
                && libc::clock_gettime(clock, &raw mut time) == 0
        };
        if is_read { Duration::new(time.tv_sec as u64, time.tv_nsec as u32) } else { self.cpu }
    }

    /// The most memory that it has had.
    pub fn peak(&self) -> Size {
        self.amount("status", "VmHWM:").unwrap_or(self.resident)
    }

    /// Its memory with shared pages split among those that share them. Slow to find out.
    pub fn proportional(&self) -> Size {
        self.amount("smaps_rollup", "Pss:").unwrap_or(self.resident)
    }

    /// How far its deepest stack has grown. A thread's, as Java's main one is, has no name among the mappings. It is
    /// known by its size, which is the stack `limit`, and by the inaccessible guard just below it.
    pub fn stack(&self, limit: Size) -> Size {
        let mut deepest = self.amount("status", "VmStk:").unwrap_or_default();
        let (mut guard_end, mut in_stack) = (None, false);
        for line in read(self.pid, "smaps").lines() {
            let address = |text| u64::from_str_radix(text, 16).ok();
            let mapping = line.split_once(' ').and_then(|(range, rest)| {
                let (start, end) = range.split_once('-')?;
                Some((address(start)?, address(end)?, rest))
            });
            if let Some((start, end, rest)) = mapping {
                in_stack = guard_end == Some(start) && (end - start).abs_diff(limit.0) <= LARGEST_GUARD.0;
                guard_end = (rest.starts_with("---p") && end - start <= LARGEST_GUARD.0).then_some(end);
            } else if let Some(resident) = line.strip_prefix("Rss:").filter(|_| in_stack) {
                deepest = deepest.max(Size::from_kib(field(resident, 0)));
            }
        }
        deepest
    }

    /// A process that is on its way out has no stack left to measure, but tells why it goes.
    pub fn is_dying_of_a_fault(&self) -> bool {
        let stat = read(self.pid, "stat");
        stat.rsplit_once(')').is_some_and(|(_, stat)| exit_of(field(stat, 49)) == Exit::Signal(libc::SIGSEGV))
    }

    fn amount(&self, file: &str, label: &str) -> Option<Size> {
        read(self.pid, file)
            .lines()
            .find_map(|line| line.strip_prefix(label))
            .map(|rest| Size::from_kib(field(rest, 0)))
    }

    /// How long one of its threads has been ready to run without a CPU.
    pub fn waited(&self, thread: Pid) -> Duration {
        Duration::from_nanos(field(&read(self.pid, &format!("task/{}/schedstat", thread.as_raw_nonzero())), 1))
    }
}
