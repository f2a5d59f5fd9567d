//! Text in whatever encoding and with whatever line ends it was saved.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::{Content, Digest, IoContext, Result};

/// How much of a case's file tells whether it is UTF-16, and how much tells its legacy encoding.
const START: usize = 64;
const SAMPLE: u64 = 64 << 10;

/// UTF-16 that has no mark, which the libraries do not recognise.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, odd) = bytes[..bytes.len().min(START)].as_chunks::<2>();
    let is_text = |at: usize| pairs.iter().all(|pair| matches!(pair[at], b'\t'..=b'~') && pair[1 - at] == 0);
    [UTF_16LE, UTF_16BE]
        .into_iter()
        .zip(0..)
        .find(|(_, at)| pairs.len() > 1 && odd.is_empty() && is_text(*at))
        .map(|found| found.0)
}

/// The likeliest legacy encoding of bytes that are not UTF-8.
pub fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    // A Korean word or two are too little for the detector, unless it is told where they come from.
    let korean =
        bytes.split(u8::is_ascii).flat_map(|run| run.chunks(2)).all(|pair| matches!(pair, [0xB0..=0xC8, 0xA1..=0xFE]));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(korean.then_some(b"kr"), Utf8Detection::Deny)
}

/// Decodes a whole file's bytes and drops the mark. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let unmarked = || std::str::from_utf8(bytes).map_or_else(|_| legacy_encoding(bytes), |_| UTF_8);
    unmarked_utf16(bytes).unwrap_or_else(unmarked).decode(bytes).0
}

/// A sample of a case's file from where it stops being ASCII, if it is not Unicode.
pub fn legacy_sample(path: &Path) -> Option<Vec<u8>> {
    let mut text = BufReader::with_capacity(SAMPLE as usize, open(path, Content::Text).ok()?);
    while let Some(ascii) = text.fill_buf().ok().filter(|ahead| !ahead.is_empty() && ahead.is_ascii()).map(<[u8]>::len)
    {
        text.consume(ascii);
    }
    let mut sample = Vec::new();
    text.take(2 * SAMPLE).read_to_end(&mut sample).ok()?;
    // A sample may end within a character.
    std::str::from_utf8(&sample).err()?.error_len()?;
    sample.truncate(memchr::memrchr(b'\n', &sample).map_or(sample.len(), |end| end + 1));
    Some(sample)
}

/// Reads a configuration file, or any other small text, with LF line ends.
pub fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).cannot("read it", path)?;
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Opens an input or an answer as a stream. Text loses its mark, becomes UTF-8 if it was UTF-16, and has every line
/// ended by LF. A legacy encoding passes through unless `content` names it.
pub fn open(path: &Path, content: Content) -> Result<Box<dyn Read>> {
    let mut file = File::open(path).cannot("read it", path)?;
    if content == Content::Bytes {
        return Ok(Box::new(file));
    }
    let mut start = Vec::with_capacity(START);
    let short = file.by_ref().take(START as u64).read_to_end(&mut start).cannot("read it", path)? < START;
    let unmarked = match content {
        Content::Encoded(legacy) if legacy_sample(path).is_some() => legacy,
        _ => unmarked_utf16(&start).unwrap_or(UTF_8),
    };
    let (encoding, mark) = Encoding::for_bom(&start).unwrap_or((unmarked, 0));
    let bytes = Cursor::new(start.split_off(mark)).chain(file.take(if short { 0 } else { u64::MAX }));
    Ok(if encoding == UTF_8 {
        Box::new(LineEnds::new(bytes))
    } else {
        Box::new(LineEnds::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes)))
    })
}

/// The hash of what [`open`] gives, so that saving a text another way changes nothing.
pub fn hash_of(path: &Path, content: Content) -> Result<Digest> {
    // A program may be given a legacy file as it is, so that is not the same as its text in UTF-8.
    let content = if content == Content::Bytes { content } else { Content::Text };
    Ok(blake3::Hasher::new().update_reader(open(path, content)?).cannot("read it", path)?.finalize().into())
}

/// All that [`open`] gives.
pub fn bytes_of(path: &Path, content: Content) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, content)?.read_to_end(&mut bytes).cannot("read it", path)?;
    Ok(bytes)
}

/// A fixed pattern, compiled once.
macro_rules! pattern {
    ($pattern:literal) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Turns CRLF and CR into LF, and ends an unfinished last line.
struct LineEnds<R> {
    inner: R,
    /// The last byte read from `inner`.
    last: u8,
}

impl<R> LineEnds<R> {
    fn new(inner: R) -> Self {
        Self { inner, last: b'\n' }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            let count = self.inner.read(buffer)?;
            if count == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(!matches!(std::mem::replace(&mut self.last, b'\n'), b'\n' | b'\r')));
            }
            if self.last != b'\r' && memchr::memchr(b'\r', &buffer[..count]).is_none() {
                self.last = buffer[count - 1];
                return Ok(count);
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(byte != b'\n' || self.last != b'\r');
                self.last = byte;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
        Ok(0)
    }
}

/// Bytes as text, with each byte that is not UTF-8 written as `\xNN`.
pub fn lossless(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

fn continues_a_character(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The bytes of each character. In a legacy encoding, a run of bytes beyond ASCII counts as one.
pub fn characters(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_utf8 = str::from_utf8(bytes).is_ok();
    let joins = |a: &u8, b: &u8| if is_utf8 { continues_a_character(*b) } else { !a.is_ascii() && !b.is_ascii() };
    let mut end = 0;
    let span = |character: &[u8]| {
        end += character.len();
        end - character.len()..end
    };
    bytes.chunk_by(joins).map(span).collect()
}

/// At most the first `most` bytes, without splitting a character.
pub fn head(bytes: &[u8], most: usize) -> &[u8] {
    if bytes.len() <= most {
        return bytes;
    }
    let cut = (most.saturating_sub(3)..=most).rev().find(|&index| !continues_a_character(bytes[index]));
    &bytes[..cut.unwrap_or(most)]
}

/// At most the last `most` bytes, without splitting a character.
pub fn tail(bytes: &[u8], most: usize) -> &[u8] {
    if bytes.len() <= most {
        return bytes;
    }
    let rest = &bytes[bytes.len() - most..];
    &rest[rest.iter().take(3).take_while(|&&byte| continues_a_character(byte)).count()..]
}

/// The start of some bytes as text, with `…` if there is more.
pub fn clip(bytes: &[u8], most: usize) -> String {
    lossless(head(bytes, most)) + if bytes.len() > most { "…" } else { "" }
}

/// Text that is safe to print and hides nothing: control and invisible characters are written out.
pub fn visible(text: &str) -> Cow<'_, str> {
    // BaekjoonHub writes U+2005 for each space in a name, and a command with that name has to paste as it is.
    let is_name = || pattern!(r"[0-9]\.\x{2005}|\x{2005}\S+\.[a-z]{1,4}\b").is_match(text);
    let has_name = text.contains('\u{2005}') && is_name();
    let hidden = |c: char| {
        c.is_control()
            || (c.is_whitespace() && c != ' ' && !(has_name && c == '\u{2005}'))
            || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
            || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\0' | '\t' | '\n' | '\r' => shown.extend(c.escape_debug()),
            c if c.is_ascii_control() => shown += &format!("\\x{:02x}", u32::from(c)),
            c if hidden(c) => shown += &format!("<U+{:04X}>", u32::from(c)),
            c => shown.push(c),
        }
    }
    shown.into()
}

/// As [`visible`], for text of several lines.
pub fn visible_lines(text: &str) -> String {
    text.lines().map(|line| visible(&line.replace('\t', "    ")).into_owned()).collect::<Vec<_>>().join("\n")
}

/// A source with Unix line ends. A carriage return alone ends a line only where nothing else does.
pub fn with_line_feeds(source: &str) -> String {
    source.replace(if source.contains('\n') { "\r\n" } else { "\r" }, "\n")
}
