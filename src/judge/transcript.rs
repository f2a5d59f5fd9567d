//! The first and the last lines of an interaction.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Mutex, PoisonError};

use crate::files::text;

const FIRST_LINES: usize = 6;
const LAST_LINES: usize = 10;
const LONGEST_LINE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Program,
    Interactor,
}

#[derive(Default)]
pub struct Transcript(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    kept: VecDeque<(Speaker, Vec<u8>)>,
    dropped: usize,
}

impl Transcript {
    /// Passes on all that one side says, and notes it.
    pub fn relay(&self, speaker: Speaker, mut from: File, mut to: File) {
        let mut buffer = [0; 1 << 14];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).note(speaker, &buffer[..count]);
            to.write_all(&buffer[..count]).ok();
        }
    }

    /// `<` starts what the program was told, and `>` what it said.
    pub fn into_text(self) -> Option<String> {
        let Lines { kept, dropped } = self.0.into_inner().ok()?;
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
            format!(
                "{} {}",
                if *speaker == Speaker::Program { '>' } else { '<' },
                text::clip(bytes.trim_ascii_end(), LONGEST_LINE)
            )
        };
        let mut lines: Vec<String> = kept.iter().map(line).collect();
        if dropped > 0 {
            lines.insert(FIRST_LINES, format!("… {dropped} more lines"));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl Lines {
    fn note(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.kept.back().is_some_and(|(last, line)| *last == speaker && !line.ends_with(b"\n")) {
                self.kept.push_back((speaker, Vec::new()));
            }
            if let Some((_, line)) = self.kept.back_mut() {
                let content = piece.strip_suffix(b"\n").unwrap_or(piece);
                line.extend(content.iter().take((LONGEST_LINE + 4).saturating_sub(line.len())));
                line.extend(&piece[content.len()..]);
            }
            if self.kept.len() > FIRST_LINES + LAST_LINES {
                self.kept.remove(FIRST_LINES);
                self.dropped += 1;
            }
        }
    }
}
