//! What a source includes or imports.

use tree_sitter::Node;

use super::source::{Grammar, Source};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Import {
    /// `#include "list.h"`, or `require("./list")`.
    File(String),
    /// `#include <list.h>`.
    Header(String),
    /// A dotted name. `from shapes import circle` gives `shapes.circle`, which may be a module or only a member.
    Module(String),
}

impl Import {
    pub fn name(&self) -> &str {
        let (Self::File(name) | Self::Header(name) | Self::Module(name)) = self;
        name
    }
}

/// How a language writes its imports.
pub struct ImportForm {
    pub grammar: Grammar,
    /// Every import has this in its first line.
    pub sign: &'static str,
    /// What can carry one over further lines.
    pub brackets: (&'static str, &'static str),
    /// Those that a node stands for.
    pub read: fn(&Source<'_>, Node<'_>) -> Vec<Import>,
}

impl ImportForm {
    pub fn find(&self, text: &str) -> Vec<Import> {
        let Self { grammar, sign, brackets: (opening, closing), read } = *self;
        let read = |source: &Source<'_>| Vec::from_iter(source.nodes(|_| true).flat_map(|node| read(source, node)));
        // Imports come early, so stopping after the last saves nearly all of the parse, and meets no later syntax error.
        let Some(last) = text.rfind(sign) else { return Vec::new() };
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length + 1);
        let mut end = line_end(last);
        while text[..end].ends_with("\\\n") && end < text.len() {
            end = line_end(end);
        }
        if text[..end].rfind(opening) > text[..end].rfind(closing) {
            end = text[end..].find(closing).map_or(end, |length| line_end(end + length));
        }
        let source = Source::parse(Some(grammar), &text[..end]);
        let mut found = read(&source);
        // An unclosed bracket swallows the statements after it, but never a directive. Each line still parses by itself.
        if !source.has_nodes() || (!source.is_understood() && opening == "(") {
            let lines = text.split_inclusive('\n').filter(|line| line.contains(sign));
            found.extend(lines.flat_map(|line| read(&Source::parse(Some(grammar), line.trim_start()))));
        }
        found.sort();
        found.dedup();
        found
    }
}
