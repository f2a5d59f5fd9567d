//! Several edits as changes to the source that was handed in, and as its changed lines.

use std::ops::Range;

use super::edit::{Edit, Splice, spliced, tokens};
use crate::syntax::parts::Tree;

pub const MOST_EDITS: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub struct Patch {
    /// In the order of the text. None touches another.
    pub pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub file: usize,
    pub splice: Splice,
    /// A bit for each edit that it is a part of.
    pub edits: u8,
}

/// Whole lines that take the place of others.
pub struct Hunk<'p> {
    pub file: usize,
    /// From 1.
    pub line: usize,
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub pieces: &'p [Piece],
}

impl Patch {
    fn edits(&self) -> u8 {
        self.pieces.iter().fold(0, |edits, piece| edits | piece.edits)
    }

    pub fn count(&self) -> usize {
        self.edits().count_ones() as usize
    }

    pub fn apply(&self, file: usize, text: &str) -> String {
        spliced(text, 0..text.len(), self.pieces.iter().filter(|piece| piece.file == file).map(|piece| &piece.splice))
    }

    /// With edits of the texts that it makes of `originals`.
    pub fn then(&self, edits: &[&Edit], originals: &[&str]) -> Self {
        let numbered = edits.iter().zip(self.count()..);
        let mut splices = Vec::from_iter(
            numbered.flat_map(|(edit, bit)| edit.splices.iter().map(move |own| (edit.file, own, 1 << bit))),
        );
        // From the end, so that the offsets of those to come stay right.
        splices.sort_by_key(|(_, splice, _)| std::cmp::Reverse((splice.span.start, splice.span.end)));
        let mut patch = self.clone();
        splices.into_iter().for_each(|(file, splice, bit)| patch.add(file, splice, bit, originals[file]));
        patch
    }

    fn add(&mut self, file: usize, splice: &Splice, mut edits: u8, original: &str) {
        let (text, mut covered) = (self.apply(file, original), splice.span.clone());
        // How far the text has moved, before the start and before the end of what is covered.
        let (mut moved, mut shifts) = (0_isize, [0_isize; 2]);
        self.pieces.retain(|Piece { file: own, splice: old, edits: its }| {
            let start = old.span.start.saturating_add_signed(moved);
            let (end, is_here) = (start + old.text.len(), *own == file);
            moved += if is_here { old.text.len() as isize - old.span.len() as isize } else { 0 };
            if !is_here || start > splice.span.end {
                return true;
            }
            let is_before = end < splice.span.start;
            shifts = [if is_before { moved } else { shifts[0] }, moved];
            if !is_before {
                (covered, edits) = (covered.start.min(start)..covered.end.max(end), edits | its);
            }
            is_before
        });
        let span = covered.start.saturating_add_signed(-shifts[0])..covered.end.saturating_add_signed(-shifts[1]);
        self.pieces.push(Piece { file, splice: Splice::new(span, spliced(&text, covered, [splice])), edits });
        self.pieces.sort_by_key(|piece| (piece.file, piece.splice.span.start));
    }

    /// Each patch that has one of its edits undone.
    pub fn reductions(&self) -> Vec<Self> {
        let without =
            |bit: u32| Vec::from_iter(self.pieces.iter().filter(|piece| piece.edits >> bit & 1 == 0).cloned());
        let each = (0..u8::BITS).filter(|bit| self.edits() >> bit & 1 == 1).map(without);
        each.filter(|pieces| !pieces.is_empty()).map(|pieces| Self { pieces }).collect()
    }

    /// The same change in more places, where a piece rewrites several lines and leaves some between them as they are.
    pub fn apart(&self, originals: &[&Tree]) -> Self {
        let parts = |piece: &Piece| {
            let splices = changed_runs(&originals[piece.file].code, &piece.splice).filter(|runs| runs.len() > 1);
            let splices = splices.unwrap_or_else(|| vec![piece.splice.clone()]);
            Vec::from_iter(splices.into_iter().map(|splice| Piece { splice, ..*piece }))
        };
        let apart = Self { pieces: self.pieces.iter().flat_map(parts).collect() };
        if apart.hunks(originals).len() <= MOST_EDITS { apart } else { self.clone() }
    }

    pub fn hunks<'p>(&'p self, originals: &[&Tree]) -> Vec<Hunk<'p>> {
        let lines = |piece: &Piece| originals[piece.file].lines_around(&piece.splice.span);
        let groups = self.pieces.chunk_by(|one, next| one.file == next.file && lines(next).start <= lines(one).end);
        let hunk = |pieces: &'p [Piece]| {
            let (file, last) = (pieces[0].file, pieces.last()?);
            Hunk::of(originals[file], lines(&pieces[0]).start..lines(last).end, pieces)
        };
        groups.filter_map(hunk).collect()
    }
}

impl<'p> Hunk<'p> {
    fn of(original: &Tree, lines: Range<usize>, pieces: &'p [Piece]) -> Option<Self> {
        let after = spliced(&original.text, lines.clone(), pieces.iter().map(|piece| &piece.splice));
        let before = Vec::from_iter(original.text[lines.clone()].split('\n'));
        // A statement that is taken out leaves no empty line.
        let after = Vec::from_iter(after.split('\n').filter(|line| !line.trim().is_empty() || before.contains(line)));
        let code = Vec::from_iter(original.code[lines.clone()].split('\n'));
        let pairs = || before.iter().copied().zip(code.iter().copied());
        let start = alike(pairs(), after.iter().copied());
        let end = alike(pairs().skip(start[0]).rev(), after[start[1]..].iter().copied().rev());
        let changed = |all: &[&str], side: usize| {
            Vec::from_iter(all[start[side]..all.len() - end[side]].iter().map(|&line| line.to_owned()))
        };
        let (before, after, line) = (changed(&before, 0), changed(&after, 1), original.line_at(lines.start) + start[0]);
        (before != after).then_some(Self { file: pieces[0].file, line, before, after, pieces })
    }
}

/// A splice for each run of lines that differ, if the old and the new lines pair up, each pair at one depth.
fn changed_runs(code: &str, splice: &Splice) -> Option<Vec<Splice>> {
    // Each line's indentation, and where the rest of it is.
    let lines = |text: &str| {
        let filled = text.split('\n').filter(|line| !line.trim().is_empty());
        Vec::from_iter(filled.map(|line| {
            let start = line.trim_start().as_ptr().addr() - text.as_ptr().addr();
            (line.len() - line.trim_start().len(), start..start + line.trim().len())
        }))
    };
    let (old, new) = (&code[splice.span.clone()], splice.text.as_str());
    let (before, after) = (lines(old), lines(new));
    // Within a literal of several lines, spaces count.
    let has_long_literal = ["\"\"\"", "'''"].iter().any(|quotes| old.contains(quotes) || new.contains(quotes));
    if has_long_literal || !before.iter().map(|line| line.0).eq(after.iter().map(|line| line.0)) {
        return None;
    }
    let pairs = Vec::from_iter(before.into_iter().zip(after).map(|(before, after)| [before.1, after.1]));
    let is_kept = |[before, after]: &[Range<usize>; 2]| tokens(&old[before.clone()]) == tokens(&new[after.clone()]);
    let run = |run: &[[Range<usize>; 2]]| {
        let ([before, after], [last_before, last_after], start) = (run.first()?, run.last()?, splice.span.start);
        Some(Splice::new(start + before.start..start + last_before.end, &new[after.start..last_after.end]))
    };
    Some(pairs.split(is_kept).filter_map(run).collect())
}

/// How many old lines and how many new ones say the same. Each old one comes with its code. Borrowed code has none of
/// the author's comments and empty lines, and those stay.
fn alike<'t>(old: impl Iterator<Item = (&'t str, &'t str)>, new: impl Iterator<Item = &'t str>) -> [usize; 2] {
    let (mut counts, mut new) = ([0; 2], new.peekable());
    let said = |line: &'t str| (line.len() - line.trim_start().len(), tokens(line));
    for (line, code) in old {
        match new.next_if(|new| *new == line || said(new) == said(code)) {
            Some(_) => counts[1] += 1,
            None if code.trim().is_empty() => {}
            None => break,
        }
        counts[0] += 1;
    }
    counts
}

/// A text with the hunks of its file, which are in order.
pub fn with_hunks<'h>(text: &str, hunks: impl DoubleEndedIterator<Item = &'h Hunk<'h>>) -> String {
    let mut lines = Vec::from_iter(text.split('\n'));
    for hunk in hunks.rev() {
        let start = (hunk.line - 1).min(lines.len());
        lines.splice(start..(start + hunk.before.len()).min(lines.len()), hunk.after.iter().map(String::as_str));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_empty_lines_around_a_change_are_no_part_of_it() {
        let old = [("", ""), ("a = 1 # one", "a = 1      "), ("# two", "     "), ("b = 2", "b = 2")];
        assert_eq!(alike(old.into_iter(), ["a = 1", "b = 3"].into_iter()), [3, 1]);
        assert_eq!(alike(old.into_iter().rev(), ["b = 3", "a = 1"].into_iter()), [0, 0]);
    }

    #[test]
    fn edits_of_edited_texts_add_up_to_a_patch_of_the_first() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let original = "abcdefghijkl";
            let (mut text, mut patch) = (original.to_owned(), Patch::default());
            for _ in 0..MOST_EDITS {
                let start = random.usize(..=text.len());
                let splice =
                    Splice::new(start..random.usize(start..=text.len().min(start + 3)), &"XYZ"[random.usize(..4)..]);
                text.replace_range(splice.span.clone(), &splice.text);
                let edit = Edit {
                    file: 0,
                    splices: vec![splice],
                    stand_in: Vec::new(),
                    anchor: 0,
                    line: 1,
                    size: 1,
                    letters: 1,
                    doubt: 0,
                };
                patch = patch.then(&[&edit], &[original]);
                assert_eq!(patch.apply(0, original), text);
            }
            assert_eq!(patch.count(), MOST_EDITS);
        }
    }
}
