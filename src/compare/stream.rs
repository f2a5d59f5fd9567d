//! A buffered reader that can look ahead by a token and back by a few lines.

use std::io::{self, Read};

/// Tokens from this length on are compared as they pass, and are never numbers.
pub const LONG_TOKEN: usize = 32 << 10;
/// How much is kept behind the position, for the diff window.
const HISTORY: usize = 1 << 10;
pub const CAPACITY: usize = 160 << 10;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// A read error ends the stream, and is kept for [`Stream::into_error`].
pub struct Stream<'a> {
    reader: &'a mut dyn Read,
    buffer: &'a mut [u8],
    position: usize,
    end: usize,
    finished: bool,
    error: Option<io::Error>,
    /// The line ends in what has left the buffer, if anything has.
    lines_dropped: Option<u64>,
    /// CRLF is read as LF, so that such output still takes the fast path of equal bytes.
    fold_crlf: bool,
    /// A CR ended the last read, and waits for the byte after it.
    holding_cr: bool,
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read, buffer: &'a mut [u8], fold_crlf: bool) -> Self {
        Self {
            reader,
            buffer,
            position: 0,
            end: 0,
            finished: false,
            error: None,
            lines_dropped: None,
            fold_crlf,
            holding_cr: false,
        }
    }

    pub fn into_error(self) -> Option<io::Error> {
        self.error
    }

    /// What is buffered from the position on.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.position..self.end]
    }

    /// What is still buffered before the position, and whether that is all of it.
    pub fn behind(&self) -> (&[u8], bool) {
        (&self.buffer[..self.position], self.lines_dropped.is_none())
    }

    /// The position's line, from 1.
    pub fn line(&self) -> u64 {
        1 + self.lines_dropped.unwrap_or(0) + memchr::memchr_iter(b'\n', self.behind().0).count() as u64
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        (self.position < self.end || self.fill()).then(|| self.buffer[self.position])
    }

    /// Buffers `count` bytes, at most [`LONG_TOKEN`], unless the stream ends first.
    pub fn look_ahead(&mut self, count: usize) {
        while self.ahead().len() < count && self.fill() {}
    }

    /// Reads all that is left into memory.
    pub fn take_rest(&mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        while self.peek().is_some() {
            rest.extend_from_slice(self.ahead());
            self.position = self.end;
        }
        rest
    }

    pub fn skip_mark(&mut self) {
        const MARK: &[u8] = "\u{feff}".as_bytes();
        self.look_ahead(MARK.len());
        if self.ahead().starts_with(MARK) {
            self.advance(MARK.len());
        }
    }

    #[inline]
    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&wanted) {
            self.position += 1;
        }
    }

    /// Buffers the token at the position, up to [`LONG_TOKEN`] bytes of it, and returns that length.
    #[inline]
    pub fn token_length(&mut self) -> usize {
        let mut length = 0;
        loop {
            let ahead = self.ahead();
            let ahead = &ahead[..ahead.len().min(LONG_TOKEN)];
            match ahead[length..].iter().position(|&byte| is_space(byte)) {
                Some(rest) => return length + rest,
                None => length = ahead.len(),
            }
            if length == LONG_TOKEN || !self.fill() {
                return length;
            }
        }
    }

    /// Reads more, and tells whether there was any. At most [`LONG_TOKEN`] bytes may be ahead.
    #[cold]
    fn fill(&mut self) -> bool {
        if self.buffer.len() - self.end < CAPACITY / 2 {
            let dropped = self.position.saturating_sub(HISTORY);
            *self.lines_dropped.get_or_insert(0) += memchr::memchr_iter(b'\n', &self.buffer[..dropped]).count() as u64;
            self.buffer.copy_within(dropped..self.end, 0);
            (self.position, self.end) = (self.position - dropped, self.end - dropped);
        }
        let before = self.end;
        while self.end == before && !self.finished {
            let held = usize::from(self.holding_cr);
            self.buffer[before] = b'\r';
            let count = match self.reader.read(&mut self.buffer[before + held..]) {
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.error = Some(error);
                    0
                }
            };
            self.finished = count == 0;
            let fresh = &mut self.buffer[before..before + held + count];
            self.holding_cr = self.fold_crlf && !self.finished && fresh.last() == Some(&b'\r');
            self.end += if self.fold_crlf { fold_crlf(fresh) } else { fresh.len() } - usize::from(self.holding_cr);
        }
        self.end > before
    }
}

/// Removes each CR that an LF follows, and returns the new length.
fn fold_crlf(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
    let mut kept = first;
    for index in first..bytes.len() - 1 {
        let (byte, next) = (bytes[index], bytes[index + 1]);
        bytes[kept] = byte;
        kept += usize::from((byte != b'\r') | (next != b'\n'));
    }
    bytes[kept] = bytes[bytes.len() - 1];
    kept + 1
}

/// How many bytes two slices share at their start.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let length = a.len().min(b.len());
    let mut same = 0;
    while let (Some(x), Some(y)) = (a[same..].first_chunk::<8>(), b[same..].first_chunk::<8>()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
        if same == 64 {
            // A run this long is likely to go on, and whole blocks compare in vector registers.
            while same + BLOCK <= length && a[same..same + BLOCK] == b[same..same + BLOCK] {
                same += BLOCK;
            }
        }
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(x, y)| x == y).count()
}
