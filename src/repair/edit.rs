//! One edit of one source, and its size in tokens.

use std::ops::Range;

use super::closeness::{common, shared_ends};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    /// Empty only where a statement is inserted.
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub file: usize,
    pub splices: Vec<Splice>,
    /// Splices with the same effect that a build can switch, where the real ones are not such.
    pub stand_in: Vec<Splice>,
    /// An offset in the statement that has to run for the edit to matter.
    pub anchor: usize,
    /// Where it starts, from 1.
    pub line: usize,
    /// In tokens, and in characters.
    pub size: usize,
    pub letters: usize,
    /// How unlikely it is, from 0 to about 100. The likelier ones are tried first.
    pub doubt: u32,
}

const SIGNS: [&str; 20] = [
    "//=", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "//", "**", "->", "<<", ">>",
    "::",
];

/// Of a text without comments.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return found };
        let length = match first {
            '"' | '\'' => {
                let mut is_escaped = true;
                let closes = |next: char| {
                    !std::mem::replace(&mut is_escaped, false)
                        && (next == first || next == '\n' || {
                            is_escaped = next == '\\';
                            false
                        })
                };
                text.find(closes).map_or(text.len(), |at| at + 1)
            }
            _ if first.is_alphanumeric() || first == '_' => {
                let goes_on =
                    |next: char| next.is_alphanumeric() || next == '_' || (next == '.' && first.is_ascii_digit());
                text.find(|next| !goes_on(next)).unwrap_or(text.len())
            }
            _ => SIGNS.iter().find(|sign| text.starts_with(**sign)).map_or(first.len_utf8(), |sign| sign.len()),
        };
        found.push(&text[..length]);
        text = &text[length..];
    }
}

/// What is left of two texts' tokens without those that they start and end with alike.
pub fn difference<'a>(before: &'a str, after: &'a str) -> [Vec<&'a str>; 2] {
    let both = [before, after].map(tokens);
    let (start, end) = shared_ends(&both[0], &both[1]);
    both.map(|tokens| tokens[start..tokens.len() - end].to_vec())
}

/// How many items are taken out, and how many are put in.
pub fn changed<T: PartialEq>([before, after]: &[Vec<T>; 2]) -> [usize; 2] {
    let kept = common(before, after);
    [before.len() - kept, after.len() - kept]
}

impl Splice {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// The stretch `within` of a text, with splices that lie in it and do not overlap.
pub fn spliced<'s>(text: &str, within: Range<usize>, splices: impl IntoIterator<Item = &'s Splice>) -> String {
    let mut splices = Vec::from_iter(splices);
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let (mut made, mut at) = (String::new(), within.start);
    for splice in splices {
        made.extend([text.get(at..splice.span.start).unwrap_or_default(), &splice.text]);
        at = at.max(splice.span.end);
    }
    made + text.get(at..within.end).unwrap_or_default()
}

/// Two insertions at one place clash too.
pub fn clash(one: &Range<usize>, other: &Range<usize>) -> bool {
    one == other || (one.start < other.end && other.start < one.end)
}

impl Edit {
    /// The smaller one is the better fix.
    pub fn rank(&self) -> (usize, usize, usize) {
        (self.size, self.file, self.splices[0].span.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_one_token_whatever_it_holds() {
        assert_eq!(
            tokens(r#"f("a \"b\" <= c", '\'', x<=1.5e3)"#),
            ["f", "(", r#""a \"b\" <= c""#, ",", r"'\''", ",", "x", "<=", "1.5e3", ")"]
        );
        assert_eq!(tokens("\"é"), ["\"é"]);
        assert_eq!(changed(&difference("i < n - 1", "i<=n")), [3, 1]);
    }
}
