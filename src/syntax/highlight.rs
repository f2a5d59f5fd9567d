//! The parts of a source that a page sets in colour.

use std::ops::Range;

use tree_sitter::Node;

use super::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Comment,
    Text,
    Constant,
    Keyword,
    Type,
}

impl Source<'_> {
    /// In order, and apart from each other. There are none without a grammar.
    pub fn highlights(&self) -> Vec<(Range<usize>, Highlight)> {
        let nodes = self.nodes(|node| highlight(node).is_none());
        let found = nodes.filter_map(|node| Some((node.byte_range(), highlight(node)?)));
        found.filter(|(range, _)| self.text.get(range.clone()).is_some_and(|text| !text.is_empty())).collect()
    }
}

/// The grammars name their nodes alike, and a keyword is a node that is named by its own text.
fn highlight(node: Node<'_>) -> Option<Highlight> {
    let kind = node.kind();
    if !node.is_named() {
        return kind.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#').then_some(Highlight::Keyword);
    }
    Some(match kind {
        "comment" | "line_comment" | "block_comment" => Highlight::Comment,
        "string" | "string_literal" | "raw_string_literal" | "char_literal" | "character_literal"
        | "template_string" | "system_lib_string" | "regex" => Highlight::Text,
        "number" | "number_literal" | "integer" | "float" | "true" | "false" | "none" | "null" | "null_literal"
        | "undefined" => Highlight::Constant,
        _ if kind.ends_with("_integer_literal") || kind.ends_with("_floating_point_literal") => Highlight::Constant,
        "this" | "super" | "auto" | "preproc_directive" => Highlight::Keyword,
        "primitive_type"
        | "sized_type_specifier"
        | "type_identifier"
        | "integral_type"
        | "floating_point_type"
        | "boolean_type"
        | "void_type" => Highlight::Type,
        _ => return None,
    })
}
