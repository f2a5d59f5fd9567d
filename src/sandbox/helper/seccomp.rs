//! System-call filters.
//!
//! They are assembled here rather than by a crate because one filter has to give different errors for different calls,
//! turn away the x32 numbering, and take a process id between `vfork` and `exec`, where nothing may allocate.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

use super::step::checked;
use crate::model::Tier;
use crate::sandbox::Tracing;

#[cfg(target_arch = "x86_64")]
mod arch {
    use libc::c_long;
    pub const ID: u32 = 0xC000_003E;
    pub const FORKS: &[c_long] = &[libc::SYS_fork, libc::SYS_vfork];
    pub const OPENS: &[(c_long, u32)] = &[(libc::SYS_open, 1), (libc::SYS_openat, 2)];
    pub const OLD_METADATA: &[c_long] =
        &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
}

#[cfg(not(target_arch = "x86_64"))]
mod arch {
    use libc::c_long;
    #[cfg(target_arch = "aarch64")]
    pub const ID: u32 = 0xC000_00B7;
    #[cfg(target_arch = "riscv64")]
    pub const ID: u32 = 0xC000_00F3;
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u32)] = &[(libc::SYS_openat, 2)];
    pub const OLD_METADATA: &[c_long] = &[];
}

/// Calls from this number on (`fchmodat2`) are newer than the lists below, and are reported as absent. That covers the
/// x32 numbers too.
const FIRST_UNKNOWN: u32 = 452;

#[rustfmt::skip]
const DENIED: &[c_long] = &[
    // The network.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind,
    // Whatever outlives a process.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_mq_open,
    libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    // Memory that no process's size shows.
    libc::SYS_memfd_create, libc::SYS_memfd_secret,
    // Ways around this filter, and large attack surfaces.
    libc::SYS_io_uring_setup, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog,
    libc::SYS_unshare, libc::SYS_setns,
    // Other processes.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd,
    // Scheduling, by which a run could starve the helper or itself.
    libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_sched_setaffinity, libc::SYS_sched_setattr,
    libc::SYS_sched_setparam, libc::SYS_sched_setscheduler,
];

/// Changes to files that Landlock does not govern, or does only in its later versions.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
];

/// `PTRACE_CONT`, `GETREGS`, `ATTACH`, `DETACH` and `GETREGSET`. None of them writes to a process.
const LEAK_SEARCH: [u32; 5] = [7, 12, 16, 17, 0x4204];

const NAMESPACE_FLAGS: libc::c_int = super::namespaces::FLAGS | libc::CLONE_NEWCGROUP;
/// Stands for the program's own process id until that is known.
pub const OWN_PID: u32 = 0x7FFF_FFFE;

/// A condition on the low half of one argument.
enum When {
    Is(u32),
    IsNot(u32),
    HasAny(u32),
    MaskedIs(u32, u32),
}

/// The secret by which the server forks under a filter that forbids it. It travels in `clone`'s third argument, which
/// the kernel ignores unless asked to store an id there. No run can read the server's memory or its filters.
#[derive(Clone, Copy)]
pub struct Pass(pub u64);

impl Pass {
    pub fn draw() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        // With its top bit set, neither half can be taken for `OWN_PID`.
        Ok(Self(u64::from_ne_bytes(bytes) | 0x8000_0000_8000_0000))
    }
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// What holds for the server and for everything that it spawns.
    pub fn standing(tier: Tier, tracing: Tracing) -> Self {
        let mut filter = Self::new();
        // Their arguments are in memory, where a filter cannot look. Libraries fall back to the older calls.
        filter.deny(&[libc::SYS_clone3, libc::SYS_openat2], libc::ENOSYS);
        // Mono dies unless it can give its threads the ordinary policy. It is told that it has, and nothing is done.
        filter.deny_when(libc::SYS_sched_setscheduler, 1, When::Is(libc::SCHED_OTHER as u32), 0);
        // The kernel keeps these inside the run: by its pid namespace, whose init cannot be traced, or by its Landlock domain.
        for request in LEAK_SEARCH.into_iter().filter(|_| tracing == Tracing::OwnThreads) {
            filter.answer_when(
                libc::SYS_ptrace,
                0,
                When::Is(request),
                statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW),
            );
        }
        filter.deny(DENIED, libc::EPERM);
        filter.deny_when(libc::SYS_clone, 0, When::HasAny(NAMESPACE_FLAGS as u32), libc::EPERM);
        filter.deny_when(libc::SYS_prlimit64, 0, When::IsNot(0), libc::EPERM);
        // At a terminal, a run may neither type nor load another line discipline into the kernel.
        for request in [libc::TIOCSTI, libc::TIOCSETD] {
            filter.deny_when(libc::SYS_ioctl, 1, When::Is(request as u32), libc::EPERM);
        }
        // A datagram socket, which a raw one is too, can send to any path.
        filter.deny_when(libc::SYS_socketpair, 1, When::HasAny(libc::SOCK_DGRAM as u32), libc::EPERM);
        filter.deny_when(libc::SYS_socketpair, 0, When::IsNot(libc::AF_UNIX as u32), libc::EPERM);
        if tier == Tier::Partial {
            filter.deny(METADATA, libc::EPERM);
            filter.deny(arch::OLD_METADATA, libc::EPERM);
            for &(open, flags) in arch::OPENS {
                let (mask, truncate) = ((libc::O_TRUNC | libc::O_ACCMODE) as u32, libc::O_TRUNC as u32);
                filter.deny_when(open, flags, When::MaskedIs(mask, truncate), libc::EACCES);
                filter.deny_when(open, flags, When::MaskedIs(mask, mask), libc::EACCES);
            }
            // The families of `ioctl` that change a file's attributes, through a descriptor that only reads.
            for family in [b'f', b'X'] {
                filter.deny_when(libc::SYS_ioctl, 1, When::MaskedIs(0xFF00, u32::from(family) << 8), libc::ENOTTY);
            }
        }
        filter.allow_the_rest()
    }

    /// Allows threads, but no process except through a `clone` that carries the `pass`.
    pub fn without_forks(pass: Pass) -> Self {
        let mut filter = Self::new();
        filter.deny(&[libc::SYS_clone3], libc::ENOSYS);
        filter.deny(arch::FORKS, libc::EAGAIN);
        filter.0.extend([
            jump(BPF_JEQ, libc::SYS_clone as u32, 0, 7),
            load(argument(0)),
            jump(BPF_JSET, libc::CLONE_THREAD as u32, 5, 0),
            load(argument(2)),
            jump(BPF_JEQ, pass.0 as u32, 0, 2),
            load(argument(2) + 4),
            jump(BPF_JEQ, (pass.0 >> 32) as u32, 1, 0),
            fail(libc::EAGAIN),
        ]);
        filter.allow_the_rest()
    }

    /// For one run, where Landlock is too old to keep its signals inside. The server itself has to kill.
    pub fn own_signals_only() -> Self {
        Self::new().keeping_signals_inside()
    }

    /// For a fork of the fork server, which has a session of its own and has to stay the only process in it.
    pub fn for_fork() -> Self {
        let mut filter = Self::new();
        filter.deny(arch::FORKS, libc::EAGAIN);
        filter.deny_when(libc::SYS_clone, 0, When::MaskedIs(libc::CLONE_THREAD as u32, 0), libc::EAGAIN);
        filter.answer_when(libc::SYS_kill, 0, When::Is(0), statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW));
        filter.keeping_signals_inside()
    }

    /// As the kernel takes it.
    pub fn bytes(&self) -> Vec<u8> {
        let bytes = |one: &sock_filter| [&one.code.to_ne_bytes()[..], &[one.jt, one.jf], &one.k.to_ne_bytes()].concat();
        self.0.iter().flat_map(bytes).collect()
    }

    fn keeping_signals_inside(self) -> Self {
        let mut filter = self;
        filter.deny(&[libc::SYS_pidfd_send_signal], libc::EPERM);
        for call in
            [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]
        {
            filter.deny_when(call, 0, When::IsNot(OWN_PID), libc::EPERM);
        }
        // A descriptor's owner is signalled too: F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP.
        for (call, command) in
            [(libc::SYS_fcntl, 8), (libc::SYS_fcntl, 15), (libc::SYS_ioctl, 0x8901), (libc::SYS_ioctl, 0x8902)]
        {
            filter.deny_when(call, 1, When::Is(command), libc::EPERM);
        }
        filter.allow_the_rest()
    }

    /// Applies it to this thread and all that it spawns. Does not allocate.
    pub fn install(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PID) {
            instruction.k = rustix::process::getpid().as_raw_nonzero().get() as u32;
        }
        rustix::thread::set_no_new_privs(true)?;
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // Older kernels would otherwise turn off speculative stores for a filtered process, and slow it down.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` points to `len` instructions, which the kernel copies before the call returns.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) })
            .map(drop)
    }

    /// Starts with the call's number loaded, which each rule leaves as it found it.
    fn new() -> Self {
        Self(vec![
            load(4),
            jump(BPF_JEQ, arch::ID, 1, 0),
            fail(libc::ENOSYS),
            load(0),
            jump(BPF_JGE, FIRST_UNKNOWN, 0, 1),
            fail(libc::ENOSYS),
        ])
    }

    fn deny(&mut self, calls: &[c_long], errno: i32) {
        self.0.extend(calls.iter().flat_map(|&call| [jump(BPF_JEQ, call as u32, 0, 1), fail(errno)]));
    }

    fn deny_when(&mut self, call: c_long, index: u32, when: When, errno: i32) {
        self.answer_when(call, index, when, fail(errno));
    }

    fn answer_when(&mut self, call: c_long, index: u32, when: When, answer: sock_filter) {
        let (mask, test) = match when {
            When::Is(value) => (!0, jump(BPF_JEQ, value, 0, 1)),
            When::IsNot(value) => (!0, jump(BPF_JEQ, value, 1, 0)),
            When::HasAny(bits) => (!0, jump(BPF_JSET, bits, 0, 1)),
            When::MaskedIs(mask, value) => (mask, jump(BPF_JEQ, value, 0, 1)),
        };
        let masked = statement(BPF_ALU | BPF_AND | BPF_K, mask);
        self.0.extend([jump(BPF_JEQ, call as u32, 0, 5), load(argument(index)), masked, test, answer, load(0)]);
    }

    fn allow_the_rest(mut self) -> Self {
        self.0.push(statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW));
        self
    }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Where the low half of an argument is in `seccomp_data`.
fn argument(index: u32) -> u32 {
    16 + 8 * index
}

/// Loads a word of `seccomp_data`: the call's number at 0, its architecture at 4, then its arguments.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// Skips `jt` instructions if the test holds, else `jf`.
fn jump(test: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..statement(BPF_JMP | test | BPF_K, k) }
}

fn fail(errno: i32) -> sock_filter {
    statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | errno as u32)
}
