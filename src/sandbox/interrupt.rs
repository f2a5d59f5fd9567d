//! Turns Ctrl-C, SIGTERM and SIGHUP into something that every waiting thread can wake on, and sees that the grader
//! does stop.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM};

use crate::model::{Error, Result};

pub const EXIT_STATUS: u8 = 130;
/// How long the grader has to stop by itself and report. Work that never asks, such as a long read, is then cut short.
const GRACE: Duration = Duration::from_millis(750);
/// How long it then waits for its temporary folders to go.
const REMOVAL: Duration = Duration::from_millis(150);

/// The signal that came last, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static RESUMPTIONS: AtomicUsize = AtomicUsize::new(0);
static ALARM: OnceLock<PipeReader> = OnceLock::new();
static TEMPORARY_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Held by work that must not be cut short.
static POSTPONED: Mutex<()> = Mutex::new(());

/// From here on, a signal asks the grader to stop instead of killing it.
pub fn catch() -> Result<()> {
    register().map_err(|error| Error::new(format!("cannot catch Ctrl-C: {error}")))
}

fn register() -> io::Result<()> {
    if ALARM.get().is_none() {
        let (alarm, writer) = io::pipe()?;
        for signal in [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup()).then_some(SIGHUP)) {
            signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
            signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
        }
        // SAFETY: the handler only adds to an atomic number.
        unsafe { signal_hook::low_level::register(SIGCONT, || _ = RESUMPTIONS.fetch_add(1, Ordering::SeqCst)) }?;
        ALARM.get_or_init(|| alarm);
        // A machine that has no thread to spare still stops, if later.
        thread::Builder::new().spawn(exit_after_grace).ok();
    }
    Ok(())
}

fn is_under_nohup() -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and without a new action the call only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

fn exit_after_grace() {
    wait();
    thread::sleep(GRACE);
    let _last = POSTPONED.lock();
    remove_temporary_folders();
    // What holds the grader up may be a full pipe.
    let stderr = rustix::stdio::stderr();
    if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) == Ok(1) {
        rustix::io::write(stderr, b"\ninterrupted; any report that was not written yet stays as it was\n").ok();
    }
    signal_hook::low_level::exit(EXIT_STATUS.into());
}

/// A large class takes seconds to remove, so `rm` finishes that after the grader has gone.
fn remove_temporary_folders() {
    let folders = TEMPORARY_FOLDERS.lock().map(|folders| folders.clone()).unwrap_or_default();
    let mut rm = Command::new("rm");
    rm.args(["-rf", "--"]).args(&folders).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let (done, removed) = mpsc::channel();
    let remove = move || {
        folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        done.send(())
    };
    if thread::Builder::new().spawn(remove).is_err() || removed.recv_timeout(REMOVAL).is_err() {
        rm.process_group(0).spawn().ok();
    }
}

/// Has a folder removed if the grader is cut short, when no destructor runs.
pub fn remove_at_exit(folder: &Path) {
    if let Ok(mut folders) = TEMPORARY_FOLDERS.lock() {
        folders.push(folder.to_owned());
    }
}

/// The grader is not cut short while this value lives. Its holder has to watch for a request itself.
pub fn postpone_exit() -> impl Sized {
    POSTPONED.lock()
}

/// How often the grader has gone on after a pause, such as Ctrl-Z's.
pub fn resumptions() -> usize {
    RESUMPTIONS.load(Ordering::SeqCst)
}

pub fn requested() -> bool {
    SIGNAL.load(Ordering::SeqCst) != 0
}

/// The request to stop came from a terminal that was closed.
pub fn is_hang_up() -> bool {
    SIGNAL.load(Ordering::SeqCst) == SIGHUP as usize
}

/// Sleeps until a stop is requested. It needs an earlier [`catch`].
pub fn wait() {
    let alarm = ALARM.wait();
    while !requested() {
        poll(&mut [PollFd::new(alarm, PollFlags::IN)], None).ok();
    }
}

/// Becomes readable, and stays so, once a stop is requested.
pub(super) fn alarm() -> Option<BorrowedFd<'static>> {
    ALARM.get().map(AsFd::as_fd)
}
