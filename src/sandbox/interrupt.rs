//! Turns Ctrl-C and SIGTERM into something that every waiting thread can wake on.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::model::{Error, Result};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ALARM: OnceLock<PipeReader> = OnceLock::new();

/// From here on, a signal asks the grader to stop instead of killing it.
pub fn catch() -> Result<()> {
    register().map_err(|error| Error::new(format!("cannot catch Ctrl-C: {error}")))
}

fn register() -> io::Result<()> {
    if ALARM.get().is_none() {
        let (alarm, bell) = io::pipe()?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
            signal_hook::low_level::pipe::register(signal, bell.try_clone()?)?;
        }
        ALARM.get_or_init(|| alarm);
    }
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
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
