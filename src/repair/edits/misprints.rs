//! How an output differs from the answer, and where a literal may have printed that.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::files::text::pattern;
use crate::repair::closeness::shared_ends;
use crate::repair::edit::Splice;

/// So many words of each output are compared.
const MOST_WORDS: usize = 300;

/// A stretch of an output that should be another, with what is printed around it. All are written as in a literal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Misprint {
    before: String,
    wrong: String,
    pub right: String,
    after: String,
}

fn escaped(words: &[&str]) -> String {
    words.concat().replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t").replace('"', "\\\"")
}

impl Misprint {
    pub fn between(wanted: &str, got: &str) -> Vec<Self> {
        let word = pattern!(r"(?s)\d+(?:\.\d+)?|\w+|.");
        let [wanted, got] = [wanted, got]
            .map(|text| Vec::from_iter(word.find_iter(text.trim_end()).take(MOST_WORDS).map(|word| word.as_str())));
        let changes = capture_diff_slices(Algorithm::Myers, &got, &wanted)
            .into_iter()
            .filter(|change| !matches!(change, DiffOp::Equal { .. }));
        let misprint = |change: DiffOp| {
            let (old, new) = (change.old_range(), change.new_range());
            let (before, after) =
                (&got[old.start.saturating_sub(6)..old.start], &got[old.end..got.len().min(old.end + 6)]);
            Self {
                before: escaped(before),
                wrong: escaped(&got[old]),
                right: escaped(&wanted[new]),
                after: escaped(after),
            }
        };
        changes.map(misprint).take(12).collect()
    }

    /// Its places in the inside of a literal, each with how many characters around it agree.
    pub fn places(&self, inside: &str) -> Vec<(usize, Splice)> {
        let starts =
            (0..=inside.len()).filter(|&at| inside.get(at..).is_some_and(|rest| rest.starts_with(&self.wrong)));
        let placed = |start: usize| {
            let (head, tail) = (&inside[..start], &inside[start + self.wrong.len()..]);
            let before =
                head.bytes().rev().zip(self.before.bytes().rev()).take_while(|(one, other)| one == other).count();
            let after = shared_ends(tail.as_bytes(), self.after.as_bytes()).0;
            let ends_field = pattern!(r"(?:^|%[-+ 0-9.]*l*[a-z]|\})$").is_match(head);
            let starts_field = tail.is_empty() || tail.starts_with(['%', '{']) || tail == "\\n";
            let splits = head.ends_with('\\') || pattern!(r"%[-+ 0-9.]*l*$").is_match(head);
            let fits = (before > 0 || ends_field) && (after > 0 || starts_field) && !splits;
            fits.then(|| (before + after + self.wrong.len(), Splice::new(start..start + self.wrong.len(), &self.right)))
        };
        starts.filter_map(placed).collect()
    }
}
