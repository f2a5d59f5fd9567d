//! `extract`: keeps only what a pattern matches. The text is held in memory.

use super::Mismatch;
use crate::files::text;
use crate::model::{LetterCase, Pattern};

#[derive(Default)]
pub struct Matches {
    /// Each match on a line of its own: its groups with a space between them, or all of it if the pattern has none.
    pub text: Vec<u8>,
    /// For each line of `text`, the line of the source on which its match starts.
    lines: Vec<u64>,
}

impl Matches {
    pub fn of(pattern: &Pattern, case: LetterCase, source: &[u8]) -> Self {
        let line_ends = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
        let (mut matches, mut line, mut counted) = (Self::default(), 1, 0);
        for found in pattern.regex(case).captures_iter(source).filter(|found| !found.get_match().is_empty()) {
            let groups = found.iter().skip(usize::from(found.len() > 1)).flatten();
            let mut kept = groups.map(|group| group.as_bytes()).collect::<Vec<_>>().join(&b' ');
            kept.extend((!kept.ends_with(b"\n")).then_some(b'\n'));
            line += line_ends(&source[counted..found.get_match().start()]) as u64;
            counted = found.get_match().start();
            matches.lines.extend(std::iter::repeat_n(line, line_ends(&kept)));
            matches.text.extend(kept);
        }
        matches
    }

    /// Words a difference in these matches of the output as one in the output itself. The diff stays that of the matches.
    pub fn explain(&self, pattern: &Pattern, Mismatch { line, complaint, mut diff }: Mismatch) -> Mismatch {
        let pattern = text::visible(pattern.text());
        let Some(last) = self.lines.last() else {
            return Mismatch {
                line: None,
                complaint: format!("nothing in the output matches the pattern `{pattern}`"),
                diff,
            };
        };
        let in_output = |line: u64| *self.lines.get((line as usize).saturating_sub(1)).unwrap_or(last);
        if let Some(diff) = &mut diff {
            diff.line = in_output(diff.line);
        }
        Mismatch { line: line.map(in_output), complaint: format!("{complaint}, in what matches `{pattern}`"), diff }
    }
}
