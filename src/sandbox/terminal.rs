//! A pseudo-terminal for a run, at which the grader types.

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Gid, Mode};

use super::connection::lost;
use super::protocol::{Channel, NOBODY, Sign};
use super::request::Seat;
use super::{Running, interrupt};
use crate::model::{Error, Result};

/// Ctrl-D, which ends the input.
pub const END_OF_INPUT: u8 = 4;

/// It is a run's standard input and output. Standard error stays a pipe.
pub struct Terminal {
    keyboard: File,
    device: OwnedFd,
    /// The helper says here that the program waits, and is told when something has been typed.
    signs: Channel,
    helpers_end: OwnedFd,
}

/// Why a program at a terminal has fallen silent.
pub enum Silence {
    /// It waits for input, and has written this to standard error since it last did.
    Waits(Vec<u8>),
    Ended,
}

/// Who shows what is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echo {
    /// The terminal does, or a program that takes each key itself may.
    Shown,
    /// Nobody does, as for a password.
    Hidden,
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

impl Terminal {
    pub fn new() -> Result<Self> {
        Self::open().map_err(|error| {
            Error::new(format!("`dialogue` needs a pseudo-terminal, and this machine gives none: {error}"))
                .fix("mount /dev/pts, and allow /dev/ptmx")
        })
    }

    fn open() -> io::Result<Self> {
        let keyboard =
            File::options().read(true).write(true).custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK).open("/dev/ptmx")?;
        // SAFETY: both calls take an open descriptor and numbers, and the descriptor that comes back is ours alone.
        let device = unsafe {
            checked(libc::unlockpt(keyboard.as_raw_fd()))?;
            let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
            OwnedFd::from_raw_fd(checked(libc::ioctl(keyboard.as_raw_fd(), libc::TIOCGPTPEER, flags))?)
        };
        // Root's runs are another user, who has to be able to reopen it as `/dev/stdin`.
        if rustix::process::geteuid().is_root()
            && rustix::fs::fchown(&device, None, Some(Gid::from_raw(NOBODY))).is_ok()
        {
            rustix::fs::fchmod(&device, Mode::from_raw_mode(0o660))?;
        }
        let (signs, helpers_end) = Channel::pair()?;
        let terminal = Self { keyboard, device, signs, helpers_end };

        // Bytes pass as they are in both directions, and no key but Enter and Ctrl-D has a meaning.
        let mut modes = terminal.modes()?;
        (modes.c_iflag, modes.c_oflag, modes.c_lflag) = (libc::IUTF8, 0, libc::ICANON | libc::ECHO);
        (modes.c_cc[libc::VERASE], modes.c_cc[libc::VKILL]) = (0, 0);
        let size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the descriptor is open, and each call only reads the value that it is given.
        unsafe {
            checked(libc::tcsetattr(terminal.device.as_raw_fd(), libc::TCSANOW, &raw const modes))?;
            checked(libc::ioctl(terminal.device.as_raw_fd(), libc::TIOCSWINSZ, &raw const size))?;
        }
        Ok(terminal)
    }

    pub fn seat(&self) -> Seat<'_> {
        Seat { device: self.device.as_fd(), signs: self.helpers_end.as_fd() }
    }

    fn modes(&self) -> io::Result<libc::termios> {
        let mut modes = MaybeUninit::zeroed();
        // SAFETY: the descriptor is open, the pointer is to a `termios`, and all zeros is a valid one.
        unsafe { checked(libc::tcgetattr(self.device.as_raw_fd(), modes.as_mut_ptr())).map(|_| modes.assume_init()) }
    }

    /// Whether the program has set it up to ask for keys without waiting for them.
    pub fn is_polled(&self) -> bool {
        self.modes().is_ok_and(|modes| modes.c_lflag & libc::ICANON == 0 && modes.c_cc[libc::VMIN] == 0)
            || rustix::fs::fcntl_getfl(&self.device).is_ok_and(|flags| flags.contains(rustix::fs::OFlags::NONBLOCK))
    }

    /// Answers a [`Silence::Waits`].
    pub fn type_in(&self, keys: &[u8]) -> Result<Echo> {
        let modes = self.modes().map_err(lost)?.c_lflag & (libc::ICANON | libc::ECHO);
        (&self.keyboard).write_all(keys).and_then(|()| self.signs.send(&Sign::Typed, &[])).map_err(lost)?;
        Ok(if modes == libc::ICANON { Echo::Hidden } else { Echo::Shown })
    }

    /// Reads until the program waits for input or has ended. What it prints is added to `printed`, or else dropped
    /// without counting against its limit.
    pub fn listen(&self, running: &mut Running<'_>, mut printed: Option<&mut Vec<u8>>) -> Result<Silence> {
        let errors_before = running.errors.length();
        loop {
            let Some(helper) = running.helper.as_ref() else { return Ok(Silence::Ended) };
            let report = helper.channel.as_fd();
            let errors = running.stderr.as_ref().map_or(report, AsFd::as_fd);
            let alarm = interrupt::alarm().filter(|_| !running.stopped).unwrap_or(report);
            let mut watched = [report, self.signs.as_fd(), errors, alarm, self.keyboard.as_fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut watched, None)).map_err(|error| lost(error.into()))?;
            let [ended, waits, errors, alarm, _] = watched.map(|fd| !fd.revents().is_empty());

            self.read_screen(running, printed.as_deref_mut()).map_err(lost)?;
            if ended {
                return Ok(Silence::Ended);
            } else if alarm {
                running.stop();
            } else if errors || (waits && running.stderr.as_ref().is_some_and(is_readable)) {
                running.drain_errors().map_err(lost)?;
            } else if waits {
                let mut sign = [0];
                rustix::io::read(&self.signs, &mut sign).map_err(|error| lost(error.into()))?;
                if postcard::from_bytes(&sign) != Ok(Sign::Waits) {
                    return Err(Error::new("`dialogue` cannot see on this machine when the program waits for input")
                        .fix("let a process read its children's /proc/PID/syscall: kernel.yama.ptrace_scope has to be 0 or 1"));
                } else if !running.stopped {
                    return Ok(Silence::Waits(running.errors.take_prompt(errors_before)));
                }
            }
        }
    }

    /// A read that finds nothing has first waited for what the kernel was still passing on, so none of it is missed.
    fn read_screen(&self, running: &mut Running<'_>, mut printed: Option<&mut Vec<u8>>) -> io::Result<()> {
        let mut buffer = [0; 4096];
        loop {
            let count = match (&self.keyboard).read(&mut buffer) {
                Ok(0) => return Ok(()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                read => read?,
            };
            if let Some(printed) = printed.as_mut().filter(|_| !running.stopped) {
                printed.extend_from_slice(&buffer[..count]);
                running.count_output(count);
            }
        }
    }
}

fn is_readable(file: &File) -> bool {
    poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
}
