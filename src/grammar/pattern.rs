//! POSIX extended regular expressions: matching them, and making text that matches.

use fastrand::Rng;
use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::{Class, Hir, HirKind};

const MOST_COMPILED_BYTES: usize = if cfg!(fuzzing) { 64 << 10 } else { 32 << 20 };

pub struct Pattern {
    shape: Hir,
    regex: Regex,
}

/// How to fill a pattern in.
pub struct Filling<'a> {
    pub rng: &'a mut Rng,
    /// Bytes still to be added beyond the fewest that match.
    pub spare: usize,
    /// Only so many characters of each class are used. With one, the text is the plainest there is.
    pub alphabet: usize,
}

impl Pattern {
    pub fn new(source: &[u8]) -> Result<Self, String> {
        let mut syntax = regex_syntax::ParserBuilder::new();
        syntax.unicode(false).utf8(false).dot_matches_new_line(true).nest_limit(40);
        let shape = syntax.build().parse(&translate(source)).map_err(|error| {
            format!("this is no regular expression: {}", error.to_string().lines().last().unwrap_or_default())
        })?;
        // POSIX takes the longest match, not the first alternative that fits.
        let config = Regex::config()
            .match_kind(MatchKind::All)
            .utf8_empty(false)
            .auto_prefilter(false)
            .nfa_size_limit(Some(MOST_COMPILED_BYTES));
        let regex = Regex::builder()
            .configure(config)
            .build_from_hir(&shape)
            .map_err(|_| "this regular expression is too large".to_owned())?;
        Ok(Self { shape, regex })
    }

    /// The length of the longest match at the start of `data`.
    pub fn matched(&self, data: &[u8]) -> Option<usize> {
        self.regex.search_half(&Input::new(data).anchored(Anchored::Yes)).map(|end| end.offset())
    }

    pub fn least_length(&self) -> usize {
        self.shape.properties().minimum_len().unwrap_or(0)
    }

    pub fn fill(&self, filling: &mut Filling<'_>) -> Vec<u8> {
        let mut text = Vec::new();
        fill(&self.shape, filling, &mut text);
        text
    }
}

/// Into the syntax of the regex crates, in which more is special inside brackets.
fn translate(source: &[u8]) -> String {
    let (mut text, mut class_start, mut at) = (String::new(), None, 0);
    while let Some(&byte) = source.get(at) {
        let first_in_class =
            class_start.is_some_and(|start| at == start + 1 || (at == start + 2 && source[at - 1] == b'^'));
        let named_class = source[at..]
            .starts_with(b"[:")
            .then(|| source[at..].iter().take(12).position(|&byte| byte == b']'))
            .flatten();
        match (class_start, byte, named_class) {
            (Some(_), _, Some(length)) => {
                text += &String::from_utf8_lossy(&source[at..=at + length]);
                at += length;
            }
            (None, b'[', _) | (Some(_), b']', _) if !first_in_class => {
                class_start = class_start.xor(Some(at));
                text.push(byte.into());
            }
            (None, b'\\', _) if source.get(at + 1).is_some_and(u8::is_ascii_punctuation) => {
                at += 1;
                text += &format!("\\x{:02X}", source[at]);
            }
            (Some(_), b'[' | b']' | b'\\' | b'&' | b'~', _) | (_, 0x80.., _) => text += &format!("\\x{byte:02X}"),
            _ => text.push(byte.into()),
        }
        at += 1;
    }
    text
}

fn fill(shape: &Hir, filling: &mut Filling<'_>, text: &mut Vec<u8>) {
    match shape.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.extend_from_slice(&literal.0),
        HirKind::Class(class) => {
            let holds = |byte: u8| match class {
                Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&byte)),
                Class::Unicode(class) => {
                    class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(byte)))
                }
            };
            let plainest_first = (b'a'..=b'z')
                .chain(b'0'..=b'9')
                .chain(b'A'..=b'Z')
                .chain((b'!'..=b'~').filter(u8::is_ascii_punctuation))
                .chain(*b" \n\t");
            let choices: Vec<u8> = plainest_first.filter(|&byte| holds(byte)).take(filling.alphabet).collect();
            text.extend(filling.rng.choice(choices));
        }
        HirKind::Repetition(repetition) => {
            let each = repetition.sub.properties().minimum_len().unwrap_or(1).max(1);
            let room = repetition.max.map_or(usize::MAX, |most| (most - repetition.min) as usize);
            let more = (filling.spare / each).min(room);
            filling.spare -= more * each;
            (0..repetition.min as usize + more).for_each(|_| fill(&repetition.sub, filling, text));
        }
        HirKind::Capture(capture) => fill(&capture.sub, filling, text),
        HirKind::Concat(parts) => {
            for (index, part) in parts.iter().enumerate() {
                // Each part that can grow leaves some of the spare bytes to those after it.
                let grows = |part: &Hir| part.properties().minimum_len() != part.properties().maximum_len();
                let held_back =
                    if parts[index + 1..].iter().any(grows) { filling.rng.usize(..=filling.spare) } else { 0 };
                filling.spare -= held_back;
                fill(part, filling, text);
                filling.spare += held_back;
            }
        }
        HirKind::Alternation(choices) => {
            fill(&choices[if filling.alphabet == 1 { 0 } else { filling.rng.usize(..choices.len()) }], filling, text)
        }
    }
}
