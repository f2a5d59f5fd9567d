//! Gathers the edits of one source, each once and with its size.

use std::collections::HashMap;

use super::misprints::Misprint;
use crate::repair::closeness::shared_ends;
use crate::repair::document::Document;
use crate::repair::edit::{Edit, Splice, changed, clash, difference, tokens};
use crate::syntax::parts::Part;
use crate::syntax::variables::Sort;

/// What the edits draw on, beside the source.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    /// The problem's own solvers, in the same family of languages.
    pub donors: &'a [&'a Document],
    pub misprints: &'a [Misprint],
    /// All the text of the problem's solvers, in any language.
    pub vocabulary: &'a str,
}

pub struct Proposals<'a> {
    pub source: &'a Document,
    file: usize,
    pub found: Vec<Edit>,
    /// Their places in `found`, by what they change.
    known: HashMap<Vec<(usize, String)>, usize>,
}

impl<'a> Proposals<'a> {
    pub fn new(source: &'a Document, file: usize) -> Self {
        Self { source, file, found: Vec::new(), known: HashMap::new() }
    }

    pub fn replace(&mut self, doubt: u32, part: Part<'_>, text: impl Into<String>) {
        self.add(doubt, vec![Splice::new(part.span(), text)]);
    }

    /// Adds it, and gives it for further changes, unless it is known or changes nothing.
    pub fn add(&mut self, doubt: u32, mut splices: Vec<Splice>) -> Option<&mut Edit> {
        let tree = &self.source.tree;
        let anchor = splices.first()?.span.start;
        splices.retain(|splice| tree.text[splice.span.clone()] != splice.text);
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        if splices.windows(2).any(|pair| clash(&pair[0].span, &pair[1].span))
            || !splices.iter().all(|splice| self.is_in_scope(splice))
        {
            return None;
        }
        let (mut key, mut sums, mut letters) = (Vec::new(), [0; 2], 0);
        for Splice { span, text } in &splices {
            let before = &tree.code[span.clone()];
            let words = difference(before, text);
            let [taken, put] = changed(&words);
            // Writing several lines anew shares tokens with them mostly by chance.
            let rewritten =
                if put > 0 { before.lines().skip(1).filter(|line| !text.contains(line.trim())).count() } else { 0 };
            sums = [sums[0] + taken + rewritten, sums[1] + put + rewritten];
            let [old, new] = words.each_ref().map(|tokens| tokens.concat());
            let (start, end) = shared_ends(old.as_bytes(), new.as_bytes());
            letters += old.len().max(new.len()) - start - end;
            // Many edits are found in several ways, with more or less around them.
            key.push(match words[0].first() {
                Some(first) if !text.contains('\n') => {
                    (first.as_ptr().addr() - tree.code.as_ptr().addr(), format!("{old}\n{}", words[1].join(" ")))
                }
                _ if text.contains('\n') => (span.start, format!("{}\n{text}", span.end)),
                _ => (span.start, format!("{}\n{}", span.end, tokens(text).join(" "))),
            });
        }
        let size = Some(sums[0].max(sums[1])).filter(|size| *size > 0)?;
        if let Some(&known) = self.known.get(&key) {
            self.found[known].doubt = self.found[known].doubt.min(doubt);
            return None;
        }
        self.known.insert(key, self.found.len());
        let line = tree.line_at(splices[0].span.start);
        self.found.push(Edit { file: self.file, splices, stand_in: Vec::new(), anchor, line, size, letters, doubt });
        self.found.last_mut()
    }

    /// A compiler may tell of each unknown name only once, so these cannot be left to it.
    fn is_in_scope(&self, Splice { span, text }: &Splice) -> bool {
        let (variables, words) = (&self.source.variables.all, tokens(text));
        let is_word =
            |word: &str| word.starts_with(char::is_alphabetic) && !["return", "else", "do", "case"].contains(&word);
        let is_declaration = |words: &&[&str]| matches!(words, [kind, name, ..] if is_word(kind) && (is_word(name) || ["*", "<", "[", "::"].contains(name) && !variables.iter().any(|own| own.name == *kind)));
        let is_declared = |name: &str| {
            words
                .split(|word| [";", "{", "}", "("].contains(word))
                .filter(is_declaration)
                .any(|words| words.contains(&name))
        };
        let can_stand = |(at, word): (usize, &&str)| {
            let mut namesakes = variables.iter().filter(|variable| variable.name == *word).peekable();
            namesakes.peek().is_none()
                || namesakes.any(|variable| {
                    variable.scope.contains(&span.start)
                        || self.source.tree.part(variable.declared).span().start == span.start
                })
                || at.checked_sub(1).is_some_and(|before| [".", "->"].contains(&words[before]))
                || is_declared(word)
        };
        !self.source.has_braces() || words.iter().enumerate().all(can_stand)
    }

    /// The names of the variables that can be used at a part, each with what it holds.
    pub fn variables_at(&self, offset: usize) -> Vec<(String, Sort)> {
        let source = self.source;
        source.variables.at(&source.tree, offset).map(|(_, own)| (own.name.clone(), own.sort.clone())).collect()
    }
}

/// A pattern of `Mending`, with each choice of its variables.
pub fn filled(pattern: &str, variables: &[&str]) -> Vec<String> {
    let with = |mark: char, texts: Vec<String>| -> Vec<String> {
        let each = |text: String| {
            let fill = variables.iter().filter(|_| text.contains(mark)).map(|name| text.replace(mark, name));
            let filled = Vec::from_iter(fill);
            if text.contains(mark) { filled } else { vec![text] }
        };
        texts.into_iter().flat_map(each).collect()
    };
    with('#', with('$', vec![pattern.to_owned()]))
}
