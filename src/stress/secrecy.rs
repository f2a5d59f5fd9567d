//! Tells whether an input that was made for a student would give anything of a hidden case away.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::infer::Notation;
use crate::model::Digest;

/// Whole numbers up to this size belong to nobody.
const LARGEST_COMMON: u32 = 1000;
/// A word that is cut short or misspelt is known by a piece of this many bytes.
const PIECE: usize = 5;
/// A word of more characters, and no more different ones, is bulk data such as DNA, which has every piece.
const LONGEST_WORD: usize = 40;
const TINY_ALPHABET: usize = 5;

/// What only the hidden cases have.
pub struct Secrecy {
    notation: Notation,
    /// The hidden inputs, each as its [`Self::essence`].
    inputs: HashSet<Digest>,
    hidden: TermFilter,
    /// The public terms that `hidden` has too.
    public: HashSet<u64>,
    /// What the student has to write, which any input may call.
    callable: HashSet<Vec<u8>>,
}

/// A set of hashes that takes the same room for cases of any size. It may hold a term by mistake, which only costs an
/// input, and never lacks one.
struct TermFilter(Vec<u8>);

impl TermFilter {
    const BYTES: usize = 64 << 20;

    fn place(term: u64) -> (usize, u8) {
        ((term >> 3) as usize % Self::BYTES, 1 << (term & 7))
    }

    fn insert(&mut self, term: u64) {
        let (byte, bit) = Self::place(term);
        self.0[byte] |= bit;
    }

    fn contains(&self, term: u64) -> bool {
        let (byte, bit) = Self::place(term);
        self.0[byte] & bit != 0
    }
}

impl Secrecy {
    pub fn new(notation: Notation) -> Self {
        let (inputs, public, callable) = Default::default();
        Self { notation, inputs, hidden: TermFilter(vec![0; TermFilter::BYTES]), public, callable }
    }

    pub fn hide_input(&mut self, input: &[u8]) {
        self.inputs.insert(self.essence(input));
        self.hide(input);
    }

    pub fn hide(&mut self, text: &[u8]) {
        each_term(text, self.notation, &HashSet::new(), |term| self.hidden.insert(term));
    }

    /// To be called once all that is hidden is known.
    pub fn publish_input(&mut self, input: &[u8]) {
        self.inputs.remove(&self.essence(input));
        self.publish(input);
    }

    /// To be called once all that is hidden is known.
    pub fn publish(&mut self, text: &[u8]) {
        each_term(text, self.notation, &HashSet::new(), |term| {
            self.public.extend(self.hidden.contains(term).then_some(term));
        });
    }

    /// Lets inputs call the functions that a solution's source has.
    pub fn publish_functions(&mut self, source: &[u8]) {
        let called = runs(source, is_letter).filter(|(_, after)| is_called(after));
        self.callable.extend(called.map(|(name, _)| name.to_vec()));
    }

    /// Whether it is a hidden case, once spacing and comments are set aside.
    pub fn is_hidden_case(&self, input: &[u8]) -> bool {
        self.inputs.contains(&self.essence(input))
    }

    pub fn has_hidden_term(&self, input: &[u8]) -> bool {
        let mut found = false;
        each_term(input, self.notation, &self.callable, |term| {
            found |= self.hidden.contains(term) && !self.public.contains(&term);
        });
        found
    }

    pub fn gives_away(&self, input: &[u8]) -> bool {
        self.is_hidden_case(input) || self.has_hidden_term(input)
    }

    /// The same for inputs that differ only in spacing, comments, and the spelling of quotes, lists and numbers.
    fn essence(&self, input: &[u8]) -> Digest {
        let is_calls = self.notation == Notation::Calls;
        let code = is_calls.then(|| without_comments(input));
        let (mut rest, mut essence) = (code.as_deref().unwrap_or(input), Vec::with_capacity(input.len()));
        while let Some((&first, after)) = rest.split_first() {
            let word_length = |text: &[u8]| text.iter().take_while(|&&byte| is_letter(byte) || byte == b'.').count();
            let (length, next_number) = (word_length(rest), || number(&after[..word_length(after)]));
            match first {
                _ if length > 0 => {
                    essence.extend(number(&rest[..length]).unwrap_or(&rest[..length]).iter().chain(b" "))
                }
                b'+' | b'-' if next_number().is_some_and(|digits| first == b'+' || digits.is_empty()) => {}
                b'\'' if is_calls => essence.push(b'"'),
                b',' | b';' if is_calls => {}
                _ if first.is_ascii_whitespace() => {}
                _ => essence.push(first),
            }
            rest = if length > 0 { &rest[length..] } else { after };
        }
        Digest::of(&essence)
    }
}

/// Any byte beyond ASCII counts, so that words stay whole in every encoding.
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_bulk(word: &[u8]) -> bool {
    let mut seen = [false; 256];
    let mut letters = word.iter().filter(|&&byte| !std::mem::replace(&mut seen[usize::from(byte)], true));
    word.len() > LONGEST_WORD
        && letters.nth(TINY_ALPHABET).is_none()
        && String::from_utf8_lossy(word).chars().count() > LONGEST_WORD
}

fn is_called(after: &[u8]) -> bool {
    after.trim_ascii_start().starts_with(b"(")
}

/// The longest stretches of such bytes, each with all that follows it.
fn runs(mut text: &[u8], belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let from = &text[text.iter().position(|&byte| belongs(byte))?..];
        let (run, after) = from.split_at(from.iter().take_while(|&&byte| belongs(byte)).count());
        text = after;
        Some((run, after))
    })
}

/// The digits of a number, without its sign and needless zeros.
fn number(word: &[u8]) -> Option<&[u8]> {
    let mut digits = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
    let points = digits.iter().filter(|&&byte| byte == b'.').count();
    if points > 1 || digits.len() == points || !digits.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    while let ([rest @ .., b'0'], 1) = (digits, points) {
        digits = rest;
    }
    digits = digits.strip_suffix(b".").unwrap_or(digits);
    Some(&digits[digits.iter().take_while(|&&byte| byte == b'0').count()..])
}

fn quotes_and_comments() -> &'static regex::bytes::Regex {
    static PATTERN: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
        let pattern = r#"(?s-u)"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?:#|//)[^\n]*|/\*.*?\*/"#;
        regex::bytes::Regex::new(pattern).expect("the pattern is valid")
    });
    &PATTERN
}

fn without_comments(code: &[u8]) -> Vec<u8> {
    let keep_quotes = |found: &regex::bytes::Captures<'_>| {
        if matches!(found[0][0], b'"' | b'\'') { found[0].to_vec() } else { b" ".to_vec() }
    };
    quotes_and_comments().replace_all(code, keep_quotes).into_owned()
}

/// Visits a hash of each word, piece of a word, number and literal that can be somebody's own.
fn each_term(text: &[u8], notation: Notation, callable: &HashSet<Vec<u8>>, mut visit: impl FnMut(u64)) {
    let mut term = |term: &[u8]| {
        let digits = number(term);
        let is_common = match digits.map(str::from_utf8) {
            Some(digits) => {
                digits.is_ok_and(|own| own.is_empty() || own.parse().is_ok_and(|own: u32| own <= LARGEST_COMMON))
            }
            None => term.len() <= 4 && str::from_utf8(term).is_ok_and(|term| term.chars().count() == 1),
        };
        if !is_common {
            let mut hasher = DefaultHasher::new();
            match digits {
                Some(digits) => digits.hash(&mut hasher),
                None => term.to_ascii_lowercase().hash(&mut hasher),
            }
            visit(hasher.finish());
        }
    };
    for (field, _) in runs(text, |byte| !byte.is_ascii_whitespace()).filter(|_| notation == Notation::Lines) {
        // Such as a date, an address or a row of a maze.
        if number(field).is_none() && !field.iter().copied().all(is_letter) {
            term(field);
        }
    }
    if notation == Notation::Calls {
        let literals = quotes_and_comments().captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
        literals.for_each(|literal| term(literal.as_bytes()));
    }
    for (dotted, after_all) in runs(text, |byte| is_letter(byte) || byte == b'.') {
        if number(dotted).is_some() {
            term(dotted);
            continue;
        }
        for (word, after) in runs(dotted, is_letter) {
            if after.is_empty() && is_called(after_all) && callable.contains(word) {
                continue;
            }
            term(word);
            runs(word, |byte| byte.is_ascii_digit()).for_each(|(digits, _)| term(digits));
            if !is_bulk(word) {
                word.windows(PIECE).filter(|piece| number(piece).is_none()).for_each(&mut term);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrecy(notation: Notation, hidden: &[&str], public: &[&str]) -> Secrecy {
        let mut secrecy = Secrecy::new(notation);
        hidden.iter().for_each(|input| secrecy.hide_input(input.as_bytes()));
        public.iter().for_each(|input| secrecy.publish_input(input.as_bytes()));
        secrecy
    }

    #[track_caller]
    fn assert_screens(secrecy: &Secrecy, kept_back: &[&str], shown: &[&str]) {
        kept_back.iter().for_each(|input| assert!(secrecy.gives_away(input.as_bytes()), "{input} is shown"));
        shown.iter().for_each(|input| assert!(!secrecy.gives_away(input.as_bytes()), "{input} is kept back"));
    }

    #[test]
    fn lines_keep_their_words_and_large_numbers() {
        let hidden = ["0  0 \n\n", "2\nLiechtenstein 70001\nFrance -1000 q", "대한민국 2.50 12:30", "1\t1"];
        let secrecy = secrecy(Notation::Lines, &hidden, &["France 9999", "1 1"]);
        let kept_back =
            ["0 0\n", "0\r\n0.0", "LIECHTENSTEIN", "1 Liecht", "xtenstein!", "-70001", "a 2.5", "대한민", "1 12:30"];
        assert_screens(&secrecy, &kept_back, &["0 1", "00", "France -1000 q", "70002", "한", "12 30", "1 1"]);
    }

    #[test]
    fn long_words_and_the_digits_in_words_are_hidden_but_bulk_data_is_not() {
        let (word, dna) = ("pneumonoultramicroscopicsilicovolcanoconiosis", "GATTACA".repeat(9));
        let hidden = ["我们明年夏天打算去列支敦士登旅游和学习", word, "ID987654321", "0 0", "-0 +7", &dna];
        let kept_back = ["列支敦士登", "silicovolcano", "987654321", "a987654321", "-0 0", "0 -0.0", "+0 7"];
        assert_screens(&secrecy(Notation::Lines, &hidden, &[]), &kept_back, &["GATTACA", "a98", "0 -7", "你好"]);
    }

    #[test]
    fn calls_keep_their_literals_but_not_the_names_that_a_student_has_to_write() {
        let hidden =
            ["price(\"durian\",1)", "# the edge\ntotal( (1,2), 'a' );  // again", "fits('(]', LIMIT, helper(0))"];
        let mut secrecy = secrecy(Notation::Calls, &hidden, &["price('apple', 2)"]);
        secrecy.publish_functions(b"def total(pair, name): return {'durian': 1}\ndef fits (text): pass");
        let kept_back = ["price(\"durian\", 0)", "total((1, 2,), \"a\")\n", "fits(\"(]\")", "fits(LIMIT)", "helper(1)"];
        assert_screens(&secrecy, &kept_back, &["price(\"apple\", 1)", "total((1, 1,), \"a\")", "fits(\"[\")"]);
    }
}
