//! What a dialogue put on the terminal, and which of that is compared.

use std::ops::Range;

use crate::compare::{self, Comparator};
use crate::explain;
use crate::files::text;
use crate::model::{Comparison, Order, Whitespace};
use crate::sandbox::Echo;

const SHOWN_LINES: usize = 20;
const LONGEST_SHOWN_LINE: usize = 200;

#[derive(Default)]
pub struct Screen {
    /// With prompts and typed text.
    pub text: Vec<u8>,
    /// The parts of `text` that may be output. Prompts and typed text lie between them.
    parts: Vec<(Range<usize>, Role)>,
    /// The line that was typed last, which the next output may repeat first.
    echo: Vec<u8>,
    /// Known from the first read on.
    opening: Option<Opening>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Output,
    /// A whole line that stands before a read, in place of a prompt.
    BeforeRead,
}

/// How a program asks for its first line.
enum Opening {
    WithWholeLine(Range<usize>),
    Otherwise,
}

/// Without what only moves the cursor or sets a colour.
fn plain(printed: &[u8]) -> Vec<u8> {
    static UNSEEN: std::sync::LazyLock<Option<regex::bytes::Regex>> =
        std::sync::LazyLock::new(|| regex::bytes::Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]|\r+(\n)").ok());
    let unseen = memchr::memchr2(0x1b, b'\r', printed).and_then(|_| UNSEEN.as_ref());
    unseen.map_or_else(|| printed.to_vec(), |unseen| unseen.replace_all(printed, b"$1").into_owned())
}

/// Where the unfinished line begins.
fn line_start(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)
}

impl Screen {
    fn without_echo(&mut self, printed: &[u8]) -> Vec<u8> {
        let (mut printed, echo) = (plain(printed), std::mem::take(&mut self.echo));
        printed.drain(..if printed.starts_with(&echo) { echo.len() } else { 0 });
        printed
    }

    /// Adds what came before a read. Some runtimes write their prompts to standard error, so `errors` is prompt too.
    pub fn ask(&mut self, printed: &[u8], errors: &[u8]) {
        let (printed, errors, start) = (self.without_echo(printed), plain(errors), self.text.len());
        let (lines, prompt) = printed.split_at(line_start(&printed));
        let has_prompt = !prompt.is_empty() || line_start(&errors) < errors.len();
        let end = start + lines.len();
        let last_line = if has_prompt { end } else { start + line_start(&lines[..lines.len().saturating_sub(1)]) };
        // The order between the two streams is lost, but the prompt is known to have come last.
        let pieces = if errors.ends_with(b"\n") { [lines, &errors, prompt] } else { [lines, prompt, &errors] };
        self.text.extend(pieces.concat());
        if self.opening.is_some() {
            self.parts.push((start..last_line, Role::Output));
            self.parts.extend((last_line < end).then_some((last_line..end, Role::BeforeRead)));
        } else {
            self.opening =
                Some(if last_line < end { Opening::WithWholeLine(last_line..end) } else { Opening::Otherwise });
        }
    }

    /// `line` has its line feed.
    pub fn enter(&mut self, line: &[u8], echo: Echo) {
        if echo == Echo::Shown {
            self.echo = plain(line);
            self.text.extend(&self.echo);
        }
    }

    /// Adds what came after the last read.
    pub fn close(&mut self, printed: &[u8]) {
        let (printed, start) = (self.without_echo(printed), self.text.len());
        self.text.extend(printed);
        self.parts.push((start..self.text.len(), Role::Output));
    }

    fn output(&self, mut keeps: impl FnMut(&[u8], Role) -> bool) -> Vec<u8> {
        let parts = self.parts.iter().map(|(range, role)| (&self.text[range.clone()], *role));
        parts
            .filter(|&(part, role)| keeps(part, role) || role == Role::Output)
            .flat_map(|(part, _)| part)
            .copied()
            .collect()
    }

    /// The output without its prompts. A whole line before a read is one, unless `answer` has it there.
    pub fn output_for(&self, rules: &Comparison, answer: &[u8], comparator: &mut Comparator) -> Vec<u8> {
        if self.parts.iter().all(|(_, role)| *role == Role::Output) {
            return self.output(|_, _| true);
        }
        let mut units = |text: &[u8]| units(rules, &comparator.selected(rules, text).unwrap_or_default());
        let (mut wanted, mut place) = (units(answer), 0);
        let (answer_lines, mut lines) = (Vec::from_iter(answer.split_inclusive(|&byte| byte == b'\n')), 0);
        let aligned = self.output(|part, role| {
            let own = units(part);
            let agree = |wanted: &String, own: &String| compare::tokens_agree(rules, wanted, own);
            let is_there = if own.is_empty() {
                answer_lines.get(lines).is_some_and(|line| line.trim_ascii() == part.trim_ascii())
            } else if rules.order == Order::Matters {
                wanted.get(place..place + own.len()).is_some_and(|next| next.iter().zip(&own).all(|(a, b)| agree(a, b)))
            } else {
                let found = own.iter().filter(|own| {
                    wanted.iter().position(|wanted| agree(wanted, own)).map(|at| wanted.swap_remove(at)).is_some()
                });
                found.count() == own.len()
            };
            if is_there || role == Role::Output {
                (place, lines) = (place + own.len(), lines + memchr::memchr_iter(b'\n', part).count());
            }
            is_there
        });
        // Some rules do not go through the answer in step with the output.
        let agrees = |output: &Vec<u8>| explain::agrees(rules, answer, output);
        let others = || [true, false].into_iter().map(|all| self.output(|_, _| all)).find(agrees);
        if agrees(&aligned) { aligned } else { others().unwrap_or(aligned) }
    }

    /// The output of the program that gives the answer, or a line of it that may be a prompt or a result.
    pub fn answer(&self) -> Result<Vec<u8>, String> {
        let first =
            if let Some(Opening::WithWholeLine(line)) = &self.opening { self.text.get(line.clone()) } else { None };
        let asks = text::pattern!(r"(?i)^(enter|input|type|choose|please)\b|[:?>]$|^$");
        let mut unclear = None;
        let output = self.output(|part, role| {
            let line = || text::lossless(part.trim_ascii());
            let is_result = role == Role::BeforeRead && first != Some(part) && !asks.is_match(&line());
            if is_result && first.is_some() {
                unclear.get_or_insert_with(line);
            }
            is_result
        });
        unclear.map_or(Ok(output), Err)
    }

    /// Its first and its last lines.
    pub fn to_show(&self) -> Option<String> {
        let all = || self.text.trim_ascii_end().split(|&byte| byte == b'\n');
        let left_out = all().count().saturating_sub(2 * SHOWN_LINES);
        let shown = |line| text::clip(line, LONGEST_SHOWN_LINE);
        let gap = (left_out > 0).then(|| format!("… {left_out} more lines"));
        let lines = all().take(SHOWN_LINES).map(shown).chain(gap).chain(all().skip(SHOWN_LINES + left_out).map(shown));
        Some(Vec::from_iter(lines).join("\n")).filter(|shown| !shown.is_empty())
    }
}

/// What `rules` compare one by one.
fn units(rules: &Comparison, selected: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(selected);
    let tokens = text.split_ascii_whitespace();
    if rules.selection.whitespace == Whitespace::Ignored && rules.tolerance.is_none() {
        tokens.flat_map(str::chars).map(String::from).collect()
    } else {
        tokens.map(String::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Spacing;

    /// Each `|` is a read, at which `7` is typed. Standard error follows a `!`.
    fn screen(talk: &str) -> Screen {
        let (mut screen, mut echo) = (Screen::default(), "");
        let (asked, rest) = talk.rsplit_once('|').map_or((None, talk), |(asked, rest)| (Some(asked), rest));
        for turn in asked.into_iter().flat_map(|asked| asked.split('|')) {
            let (printed, errors) = turn.split_once('!').unwrap_or((turn, ""));
            screen.ask(format!("{echo}{printed}").as_bytes(), errors.as_bytes());
            screen.enter(b"7\n", Echo::Shown);
            echo = "7\r\n";
        }
        screen.close(format!("{echo}{rest}").as_bytes());
        screen
    }

    #[test]
    fn prompts_and_typed_text_are_left_out() {
        for (talk, answer, output) in [
            ("Welcome\nHeight: | #\n##\n", "", " #\n##\n"),
            ("x^2: |x: |7\n", "7\n", "7\n"),
            ("no read\n", "", "no read\n"),
            ("YES\nNO\n|", "YES\n", ""),
            ("First\n|Second\n|14\n", "14\n", "14\n"),
            ("|1\n|Again\n|2\n|", "1\n2\n", "1\n2\n"),
            ("|1\n\n|2\n\n|", "1\n\n2\n", "1\n\n2\n"),
            ("|wrong\nAgain\n|2\n", "2\n", "wrong\n2\n"),
            ("!n? |extra\n!n? |\x1b[33m2\x1b[0m\n", "2\n", "extra\n2\n"),
            ("|2\n|2\n", "2\n", "2\n"),
        ] {
            let rules = Comparison::spaced(Spacing::Lines);
            let got = screen(talk).output_for(&rules, answer.as_bytes(), &mut Comparator::default());
            assert_eq!(String::from_utf8_lossy(&got), output, "{talk:?}");
        }
    }

    #[test]
    fn the_screen_has_both_streams_and_what_was_typed() {
        assert_eq!(screen("Hi\n!n? |n? !bad\n|ok\n").text, b"Hi\nn? 7\nbad\nn? 7\nok\n");
    }

    #[test]
    fn a_reference_loses_no_result_and_keeps_no_prompt() {
        assert_eq!(screen("|1\n|2\n|").answer(), Ok(b"1\n2\n".to_vec()));
        assert_eq!(screen("Number\n|Number\n|And now?\n|3\n").answer(), Ok(b"3\n".to_vec()));
        assert_eq!(screen("Hello\n|1\n|").answer(), Err("1".to_owned()));
    }
}
