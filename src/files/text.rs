//! Text in whatever encoding and with whatever line ends it was saved.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::{Content, Digest, IoContext, Result};

/// How many bytes it takes to recognise an encoding by its mark or its zero bytes.
const SNIFFED: usize = 64;

/// The Unicode encoding that `start` announces, and the length of its mark.
fn unicode_form(start: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or_else(|| {
        let (pairs, odd) = start[..start.len().min(SNIFFED)].as_chunks::<2>();
        let printable = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let all = |text: usize| pairs.iter().all(|pair| printable(pair[text]) && pair[1 - text] == 0);
        let unmarked = [(UTF_16LE, 0), (UTF_16BE, 1)].into_iter().find(|(_, text)| all(*text));
        unmarked.filter(|_| pairs.len() > 1 && odd.is_empty()).map(|(encoding, _)| (encoding, 0))
    })
}

/// The likeliest legacy encoding of bytes that are not UTF-8.
pub fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    // A name or a short comment is too little for statistics, but text in another encoding almost never decodes to
    // nothing but the everyday Hangul syllables.
    let everyday_hangul = |pair: &[u8]| matches!(pair, [0xB0..=0xC8, 0xA1..=0xFE]);
    if bytes.split(u8::is_ascii).all(|run| run.chunks(2).all(everyday_hangul)) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Decodes a whole file's bytes and drops the mark. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = match unicode_form(bytes) {
        Some(form) => form,
        None if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        None => (legacy_encoding(bytes), 0),
    };
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

/// Reads a configuration file, or any other small text, with LF line ends.
pub fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).cannot("read it", path)?;
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Opens an input or an answer as a stream. Text loses its mark, becomes UTF-8 if it was UTF-16, and has every line
/// ended by LF. Other encodings pass through, since a program may well echo them.
pub fn open(path: &Path, content: Content) -> Result<Box<dyn Read>> {
    let mut file = File::open(path).cannot("read it", path)?;
    if content == Content::Bytes {
        return Ok(Box::new(file));
    }
    let mut start = Vec::with_capacity(SNIFFED);
    let short = file.by_ref().take(SNIFFED as u64).read_to_end(&mut start).cannot("read it", path)? < SNIFFED;
    let (encoding, mark) = unicode_form(&start).unwrap_or((UTF_8, 0));
    let bytes = Cursor::new(start.split_off(mark)).chain(file.take(if short { 0 } else { u64::MAX }));
    Ok(if encoding == UTF_8 {
        Box::new(LineEnds::new(bytes))
    } else {
        Box::new(LineEnds::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes)))
    })
}

/// The hash of what [`open`] gives, so that saving a text another way changes nothing.
pub fn hash_of(path: &Path, content: Content) -> Result<Digest> {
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
    let hidden = |c: char| {
        c.is_control()
            || (c.is_whitespace() && c != ' ')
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
