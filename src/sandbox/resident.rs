//! A confined process that stays, and answers one question after another.
//!
//! A question or an answer is a list of parts: their number, and then each with its length before it. Numbers take four
//! bytes, the highest first. Questions are the process's standard input, and answers its standard output.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{SendFlags, send};

use super::forking::FOREVER;
use super::{Bounds, Furnish, Launch, Request, Runner, Sandbox, interrupt};

const LARGEST_ANSWER: u64 = 64 << 20;

/// It is only ever a shortcut, so it gives no reason for a failure. Dropping it ends the process.
pub struct Resident {
    socket: UnixStream,
    _runner: Runner,
}

impl Resident {
    /// It is held to all of `bounds` but those on time.
    pub fn start(
        sandbox: &Arc<Sandbox>,
        launch: &Launch,
        bounds: Bounds,
        furnish: Option<Furnish<'_>>,
    ) -> Option<Self> {
        let ((socket, theirs), mut runner) = (UnixStream::pair().ok()?, Runner::new(sandbox));
        socket.set_nonblocking(true).ok()?;
        let request = Request {
            stdin: Some(theirs.try_clone().ok()?.into()),
            stdout: Some(theirs.into()),
            stderr: Some(File::create("/dev/null").ok()?.into()),
            furnish,
            ..Request::new(launch, Bounds { cpu: FOREVER, wall: FOREVER, ..bounds })
        };
        runner.start(request).ok()?.leave();
        Some(Self { socket, _runner: runner })
    }

    /// Nothing, if it has ended or takes longer than `patience`. It is then of no further use.
    pub fn ask(&mut self, question: &[Vec<u8>], patience: Duration) -> Option<Vec<Vec<u8>>> {
        let number = |count: usize| u32::try_from(count).ok().map(u32::to_be_bytes);
        let mut bytes = number(question.len())?.to_vec();
        for part in question {
            bytes.extend(number(part.len())?);
            bytes.extend(part);
        }
        let line = Line { socket: &self.socket, deadline: Instant::now() + patience };
        line.send(&bytes).ok()?;
        parts(BufReader::new(line).take(LARGEST_ANSWER))
    }
}

fn parts(mut answer: impl Read) -> Option<Vec<Vec<u8>>> {
    let number = |answer: &mut dyn Read| {
        let mut bytes = [0; 4];
        answer.read_exact(&mut bytes).ok().map(|()| u64::from(u32::from_be_bytes(bytes)))
    };
    (0..number(&mut answer)?)
        .map(|_| {
            let (length, mut part) = (number(&mut answer)?, Vec::new());
            (answer.by_ref().take(length).read_to_end(&mut part).ok()? as u64 == length).then_some(part)
        })
        .collect()
}

/// The socket, until a deadline or an interrupt.
struct Line<'a> {
    socket: &'a UnixStream,
    deadline: Instant,
}

impl Line<'_> {
    fn wait(&self, until: PollFlags) -> io::Result<()> {
        let mut watched = vec![PollFd::from_borrowed_fd(self.socket.as_fd(), until)];
        watched.extend(interrupt::alarm().map(|alarm| PollFd::from_borrowed_fd(alarm, PollFlags::IN)));
        let left = Timespec::try_from(self.deadline.saturating_duration_since(Instant::now())).unwrap_or_default();
        let ready = rustix::io::retry_on_intr(|| poll(&mut watched, Some(&left)))?;
        if ready == 0 || interrupt::requested() { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
    }

    fn send(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match send(self.socket, bytes, SendFlags::NOSIGNAL) {
                Err(Errno::AGAIN) => self.wait(PollFlags::OUT)?,
                sent => bytes = &bytes[sent?..],
            }
        }
        Ok(())
    }
}

impl Read for Line<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(PollFlags::IN)?;
        self.socket.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::parts;

    #[test]
    fn only_a_whole_answer_counts() {
        let whole = b"\0\0\0\x02\0\0\0\0\0\0\0\x02hi";
        assert_eq!(parts(&whole[..]), Some(vec![vec![], b"hi".to_vec()]));
        assert!((0..whole.len()).all(|length| parts(&whole[..length]).is_none()));
        assert_eq!(parts(&b"Error: could not start"[..]), None);
    }
}
