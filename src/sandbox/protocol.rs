//! The messages between a runner and its helper: one packet each, with any descriptors attached.

use std::ffi::{OsStr, OsString};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::View;
use super::{Allowance, Bounds, MOST_FIFOS, Request, Tracing, Usage};
use crate::model::{Size, Tier};

const LARGEST_MESSAGE: usize = 192 << 10;
/// Fully confined runs have this id, which is not zero, so that `exec` takes away the server's capabilities.
pub const NOBODY: u32 = 65534;

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub tracing: Tracing,
    pub view: View,
    /// Where scratch folders go when they cannot be private mounts.
    pub temporary: OsString,
    /// With this, the helper is for the runs of one interpreter, and forks them if it can.
    pub forks: Option<ForkSetup>,
}

#[derive(Serialize, Deserialize)]
pub struct ForkSetup {
    pub server: Vec<String>,
    /// Its command is how every run's begins, and its folder holds every run's.
    pub interpreter: Spawn,
    pub packages: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Hand over an empty scratch folder, and use it for the next run.
    Scratch(Size),
    /// Comes with standard input, output and error, then any named pipes, and last a terminal's socket for [`Sign`]s.
    Run(Box<Spawn>),
    /// End the run now. Ignored if it has already ended.
    Stop,
    /// Begin another lap of the run. A socket that comes with this gets the last lap's `Usage`, if the run goes on.
    Lap(Allowance),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spawn {
    /// Each word ends in a zero byte.
    pub command: Vec<u8>,
    /// Each `NAME=value` ends in a zero byte.
    pub environment: Vec<u8>,
    pub folder: Option<OsString>,
    pub in_place: Option<OsString>,
    pub bounds: Bounds,
    /// For standard output and standard error: whether it is a pipe that the grader reads.
    pub read_by_grader: [bool; 2],
    pub at_terminal: bool,
}

/// What passes between the two about a run at a terminal. Each takes one byte.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Sign {
    Waits,
    /// The kernel does not show what the run sleeps in.
    Hidden,
    Typed,
}

impl Spawn {
    pub fn of(request: &Request<'_>) -> Self {
        let launch = request.launch;
        let (mut command, mut environment) = (Vec::new(), Vec::new());
        let push = |list: &mut Vec<u8>, word: &OsStr, end: u8| {
            list.extend_from_slice(word.as_bytes());
            list.push(end);
        };
        for word in launch.command.iter().chain(request.arguments) {
            push(&mut command, word, 0);
        }
        for (name, value) in &launch.environment {
            push(&mut environment, name, b'=');
            push(&mut environment, value, 0);
        }
        let at_terminal = request.terminal.is_some();
        if at_terminal {
            // Runtimes then add no colours, and do not move the cursor.
            environment.extend(b"TERM=dumb\0");
        }
        let (folder, in_place) = (launch.folder.clone().map(Into::into), launch.in_place.clone().map(Into::into));
        let read_by_grader = [request.stdout.is_none(), request.stderr.is_none()];
        Self { command, environment, folder, in_place, bounds: request.bounds, read_by_grader, at_terminal }
    }
}

/// The words of a command or an environment, each with its zero byte.
pub fn words(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split_inclusive(|&byte| byte == 0).filter(|word| word.ends_with(&[0]))
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// It is ready and will fork, and these are the modules that its interpreter has loaded or looked for.
    Forking(Vec<String>),
    Ended(Usage),
    /// The helper's own failure, which is never the program's.
    Failed(String),
}

pub struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: Vec::new() }
    }

    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        Ok((Self::new(ours), theirs))
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        self.send_bytes(&postcard::to_stdvec(message).map_err(io::Error::other)?, descriptors)
    }

    pub fn send_bytes(&self, bytes: &[u8], descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3 + MOST_FIFOS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        retry_on_intr(|| sendmsg(&self.socket, &[IoSlice::new(bytes)], &mut attached, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// Waits for a message. It is an error if the other side has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let (bytes, descriptors) = self.receive_bytes()?;
        Ok((postcard::from_bytes(bytes).map_err(io::Error::other)?, descriptors))
    }

    pub fn receive_bytes(&mut self) -> io::Result<(&[u8], Vec<OwnedFd>)> {
        if self.buffer.is_empty() {
            // Fresh zeroed pages, which cost nothing until they are used.
            self.buffer = vec![0; LARGEST_MESSAGE];
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3 + MOST_FIFOS))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            recvmsg(&self.socket, &mut [IoSliceMut::new(&mut self.buffer)], &mut attached, RecvFlags::CMSG_CLOEXEC)
        })?;
        if received.bytes == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if received.flags.intersects(ReturnFlags::TRUNC | ReturnFlags::CTRUNC) {
            return Err(Errno::MSGSIZE.into());
        }
        let mut descriptors = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        Ok((&self.buffer[..received.bytes], descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
