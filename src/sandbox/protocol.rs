//! The messages between a runner and its helper: one packet each, with any descriptors attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::View;
use super::{Bounds, MOST_FIFOS, Tracing, Usage};
use crate::model::{Size, Tier};

const LARGEST_MESSAGE: usize = 192 << 10;

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub tracing: Tracing,
    pub view: View,
    /// Where scratch folders go when they cannot be private mounts.
    pub temporary: OsString,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Hand over an empty scratch folder, and use it for the next run.
    Scratch(Size),
    /// Comes with standard input, output and error, and then any named pipes.
    Run(Box<Spawn>),
    /// End the run now. Ignored if it has already ended.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Spawn {
    /// Each word ends in a zero byte.
    pub command: Vec<u8>,
    /// Each `NAME=value` ends in a zero byte.
    pub environment: Vec<u8>,
    pub folder: Option<OsString>,
    pub in_place: Option<OsString>,
    pub bounds: Bounds,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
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

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3 + MOST_FIFOS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        retry_on_intr(|| sendmsg(&self.socket, &[IoSlice::new(&bytes)], &mut attached, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// Waits for a message. It is an error if the other side has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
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
        Ok((postcard::from_bytes(&self.buffer[..received.bytes]).map_err(io::Error::other)?, descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
