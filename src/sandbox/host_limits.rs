//! What the machine itself denies a run, whatever its bounds allow.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::process::{Resource, getrlimit, getuid};

use crate::model::Size;

/// The JVM prints this on standard output, and may even carry on.
pub(super) const JVM_REFUSAL: &str = "pthread_create failed";
/// What compilers, shells and runtimes print when they cannot have a thread or a process.
pub const TASK_REFUSALS: [&str; 9] = [
    "esource temporarily unavailable",
    "Cannot fork",
    "can't start new thread",
    "unable to create native thread",
    "unable to create new native thread",
    "failed to create new OS thread",
    "uv_thread_create",
    "EAGAIN",
    JVM_REFUSAL,
];

/// What runtimes print when they cannot reserve memory. The JVM does so on standard output.
pub(super) const RESERVATION_REFUSALS: [&str; 5] = [
    "Could not reserve enough space",
    "Could not allocate",
    "insufficient memory for the Java Runtime",
    "failed to reserve",
    "Failed to reserve",
];

/// The most memory that `ulimit -v` and `ulimit -d` let a process reserve, whether or not it uses it.
pub(super) fn address_space() -> Option<Size> {
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).maximum).min().map(Size)
}

/// How many more threads and processes `ulimit -u` and the control groups leave to this user.
pub(super) fn free_tasks() -> u64 {
    let user = getuid();
    // The kernel does not hold root to its limit, but does hold the other user that root's runs become.
    let by_user = getrlimit(Resource::Nproc).maximum.map(|most| {
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let tasks = processes.filter_map(|process| process.path().join("task").metadata().ok());
        // A folder has two links, and one for each folder in it.
        most.saturating_sub(
            tasks.filter(|tasks| tasks.uid() == user.as_raw()).map(|tasks| tasks.nlink().saturating_sub(2)).sum(),
        )
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = groups.lines().filter_map(|line| {
        let (controller, group) = line.split_once(':')?.1.split_once(":/")?;
        matches!(controller, "" | "pids").then(|| Path::new("/sys/fs/cgroup").join(controller).join(group))
    });
    let left_in = |group: &Path| {
        let number = |file| fs::read_to_string(group.join(file)).ok()?.trim().parse::<u64>().ok();
        Some(number("pids.max")?.saturating_sub(number("pids.current")?))
    };
    groups.filter_map(|group| group.ancestors().filter_map(left_in).min()).chain(by_user).min().unwrap_or(u64::MAX)
}

/// The mount that holds `folder`, if nothing on it may be executed.
pub fn noexec_mount(folder: &Path) -> Option<PathBuf> {
    let forbids =
        |path: &&Path| rustix::fs::statvfs(*path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC));
    let device = |path: &Path| path.metadata().ok().map(|facts| facts.dev());
    folder.ancestors().take_while(forbids).take_while(|path| device(path) == device(folder)).last().map(Path::to_owned)
}
