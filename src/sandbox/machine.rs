//! What this machine has to offer.

use std::fs;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::Size;

/// The CPUs that this process may use, after affinity and any container quota.
pub fn usable_cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Memory that is free for programs, after any container limit.
pub fn usable_memory() -> Option<Size> {
    let free = || {
        let info = fs::read_to_string("/proc/meminfo").ok()?;
        let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        line.split_whitespace().next()?.parse().ok().map(Size::from_kib)
    };
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = limits.into_iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok().map(Size));
    limits.chain(free()).min()
}

/// Each worker holds about a dozen descriptors, which is too many for the usual soft limit on a large machine.
pub fn allow_many_open_files() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).ok();
}

/// Gives freed memory back to the system. Walking a large tree of cases leaves much of it, in holes that the workers'
/// own heaps would never fill.
pub fn return_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: the call only releases pages that the allocator knows to be free.
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}
