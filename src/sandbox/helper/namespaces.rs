//! The full tier's private world: namespaces, and a read-only root that holds only what a run may see.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::fs::{CWD, Mode, OFlags};
use rustix::mount::{self, MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::process::{self, Gid, Pid, Signal, Uid};
use rustix::thread;

use super::step::{Step, checked};
use crate::model::Size;
use crate::sandbox::protocol::NOBODY;
use crate::sandbox::request::PROGRAM_FOLDER;
use crate::sandbox::view::{DEVICES, Sight, View};

pub const FLAGS: libc::c_int = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

/// Not `/scratch`, which would cover the toolchains that clusters keep there.
pub const SCRATCH_FOLDER: &str = "/ojgrade-scratch";
/// The old root stays mounted here, under an empty cover, so that the server can bind each run's program folder.
const HOST: &str = "/.host";
const MOST_SCRATCH_FILES: u32 = 16384;

/// How the grader's user appears in the new user namespace.
pub struct Identity {
    /// The grader is root, so runs can be another user outside the namespace too. The kernel applies no process limit
    /// to root.
    privileged: bool,
    users: String,
    groups: String,
}

impl Identity {
    pub fn current() -> Self {
        // Root maps every id that it has to itself, so that the server reaches whatever root reaches.
        let all_ids = |file: &str| {
            let (mut map, mut has_nobody) = (String::new(), false);
            for line in fs::read_to_string(file).ok()?.lines() {
                let fields: Vec<u64> = line.split_whitespace().flat_map(str::parse).collect();
                let &[first, _, count] = fields.as_slice() else { return None };
                has_nobody |= (first..first + count).contains(&NOBODY.into());
                map += &format!("{first} {first} {count}\n");
            }
            has_nobody.then_some(map)
        };
        let (user, group) = (process::geteuid(), process::getegid());
        let maps = user.is_root().then(|| all_ids("/proc/self/uid_map").zip(all_ids("/proc/self/gid_map"))).flatten();
        let own = || (format!("{NOBODY} {} 1", user.as_raw()), format!("{NOBODY} {} 1", group.as_raw()));
        let privileged = maps.is_some();
        let (users, groups) = maps.unwrap_or_else(own);
        Self { privileged, users, groups }
    }

    pub fn map_for(&self, server: Pid) -> io::Result<()> {
        let write = |file: &str, text: &str| fs::write(format!("/proc/{}/{file}", server.as_raw_nonzero()), text);
        if !self.privileged {
            write("setgroups", "deny")?;
        }
        write("uid_map", &self.users)?;
        write("gid_map", &self.groups)
    }

    /// Becomes nobody, and keeps the namespace's capabilities.
    fn assume(&self) -> io::Result<()> {
        if self.privileged {
            let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
            let capabilities = thread::capabilities(None)?;
            thread::set_keep_capabilities(true)?;
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
            thread::set_capabilities(None, capabilities)?;
        }
        Ok(())
    }
}

/// The server's hold on the private root.
pub struct Root {
    host: OwnedFd,
}

/// Builds the private root and moves into it. The caller is pid 1 of the new namespaces.
pub fn enter(identity: &Identity, view: &View) -> io::Result<Root> {
    identity.assume().step("change the user id")?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    process::setsid().step("start a session")?;
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .step("make mounts private")?;
    rustix::system::sethostname(b"ojgrade").step("set the host name")?;

    // Any folder will do to build on: pivoting moves the new root off it again.
    mount_empty(Path::new("/dev"))?;
    fs::create_dir(format!("/dev{HOST}"))?;
    process::pivot_root("/dev", format!("/dev{HOST}")).step("change the root")?;
    process::chdir("/")?;
    let root = Root { host: rustix::fs::open(HOST, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())? };

    let mut covers = vec![Path::new("/"), Path::new(HOST)];
    for device in DEVICES {
        root.show(Path::new(device))?;
    }
    for (path, sight) in view.entries() {
        match sight {
            Sight::Shown => root.show(path)?,
            Sight::Hidden if path.is_dir() => covers.push(mount_empty(path).map(|()| path)?),
            Sight::Hidden if path.exists() => root.bind(Path::new("/dev/null"), path)?,
            Sight::Hidden => {}
            Sight::Link(target) => make_parent(path).and_then(|()| symlink(target, path)).unwrap_or(()),
        }
    }
    for folder in ["/proc", PROGRAM_FOLDER, SCRATCH_FOLDER] {
        fs::create_dir_all(folder)?;
    }
    let links = [
        ("/dev/fd", "/proc/self/fd"),
        ("/dev/stdin", "/proc/self/fd/0"),
        ("/dev/stdout", "/proc/self/fd/1"),
        ("/dev/stderr", "/proc/self/fd/2"),
        ("/dev/shm", SCRATCH_FOLDER),
        ("/tmp", SCRATCH_FOLDER),
    ];
    for (link, target) in links.into_iter().filter(|(link, _)| !Path::new(link).exists()) {
        symlink(target, link).step(format_args!("make {link}"))?;
    }
    let inert = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", inert, c"subset=pid").step("mount /proc")?;
    mount_empty(Path::new(HOST))?;
    for cover in covers {
        mount::mount_remount(cover, inert | MountFlags::BIND, "").step("make the root read-only")?;
    }
    Ok(root)
}

fn mount_empty(place: &Path) -> io::Result<()> {
    mount::mount("tmpfs", place, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, c"mode=755,size=1m")
        .step("mount a tmpfs")
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

impl Root {
    fn show(&self, path: &Path) -> io::Result<()> {
        make_parent(path)?;
        let outside = Path::new(HOST).join(from_root(path));
        if outside.is_dir() { fs::create_dir_all(path) } else { File::create(path).map(drop) }?;
        self.bind(path, path)
    }

    /// Mounts the host's `source`, which has no link in it, on `target`: read-only, with all that is mounted below.
    fn bind(&self, source: &Path, target: &Path) -> io::Result<()> {
        let bound = || {
            let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
            let tree = mount::open_tree(&self.host, from_root(source), flags)?;
            let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
            let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
            let (at, size) = (libc::AT_EMPTY_PATH | libc::AT_RECURSIVE, size_of_val(&attributes));
            // SAFETY: the descriptor is open, and the path and the attributes outlive the call, which only reads them.
            checked(unsafe {
                libc::syscall(libc::SYS_mount_setattr, tree.as_raw_fd(), c"".as_ptr(), at, &raw const attributes, size)
            })?;
            io::Result::Ok(mount::move_mount(&tree, "", CWD, target, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
        };
        bound().step(format_args!("mount {}", source.display()))
    }

    pub fn set_program(&self, folder: Option<&Path>) -> io::Result<()> {
        unmount(PROGRAM_FOLDER)?;
        folder.map_or(Ok(()), |folder| self.bind(folder, Path::new(PROGRAM_FOLDER)))
    }

    pub fn renew_scratch(&self, size: Size) -> io::Result<()> {
        unmount(SCRATCH_FOLDER)?;
        let options = CString::new(format!("mode=777,size={},nr_inodes={MOST_SCRATCH_FILES}", size.0))?;
        mount::mount("tmpfs", SCRATCH_FOLDER, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)
            .step("mount the scratch folder")
    }
}

fn unmount(place: &str) -> io::Result<()> {
    match mount::unmount(place, UnmountFlags::DETACH) {
        Err(rustix::io::Errno::INVAL) => Ok(()),
        other => other.step(format_args!("unmount {place}")),
    }
}

fn from_root(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}
