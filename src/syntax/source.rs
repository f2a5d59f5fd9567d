//! A parsed source: its nodes, and which of its text is code.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::files::text::pattern;

/// Longer sources are generated tables, whose tree would be slow to make and many times their size.
const LONGEST_PARSED: usize = 256 << 10;
/// Recovering from errors can take quadratic time, as with thousands of unclosed comments. No real program comes near.
const LONGEST_PARSE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Grammar(pub fn() -> tree_sitter::Language);

pub struct Source<'a> {
    pub text: &'a str,
    tree: Option<Tree>,
}

impl<'a> Source<'a> {
    /// Without a grammar, or beyond the bounds above, there are no nodes, and comments and literals are taken to be in
    /// the style of C.
    pub fn parse(grammar: Option<Grammar>, text: &'a str) -> Self {
        let tree = grammar.filter(|_| text.len() <= LONGEST_PARSED).and_then(|grammar| {
            let mut parser = Parser::new();
            parser.set_language(&grammar.0()).ok()?;
            let deadline = Instant::now() + LONGEST_PARSE;
            let mut go_on = |_: &ParseState| {
                if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut go_on)))
        });
        Self { text, tree }
    }

    pub fn has_nodes(&self) -> bool {
        self.tree.is_some()
    }

    /// Whether the nodes account for all of the text.
    pub fn is_understood(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| !tree.root_node().has_error())
    }

    /// The nodes in reading order, going below only those that `enters` accepts. No depth can overflow the stack.
    pub fn nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let mut walk = self.tree.as_ref().map(Tree::walk);
        std::iter::from_fn(move || {
            let cursor = walk.as_mut()?;
            let node = cursor.node();
            if !(enters(node) && cursor.goto_first_child()) {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        walk = None;
                        break;
                    }
                }
            }
            Some(node)
        })
    }

    pub fn text_of(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Where the comments and the string and character literals are, in order.
    pub fn comments_and_literals(&self) -> Vec<Range<usize>> {
        if self.tree.is_none() {
            let forms = pattern!(
                r##"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|`[^`]*`|r#+".*?"#|"(?:\\.|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\])'"##
            );
            return forms.find_iter(self.text).map(|found| found.range()).collect();
        }
        let is_inert = |node: Node<'_>| {
            let kinds = ["comment", "string_literal", "char_literal", "character_literal", "template_string"];
            node.is_named() && (node.kind() == "string" || kinds.iter().any(|kind| node.kind().ends_with(kind)))
        };
        let inert = self.nodes(|node| !is_inert(node)).filter(|node| is_inert(*node));
        inert.map(|node| node.byte_range()).filter(|range| self.text.get(range.clone()).is_some()).collect()
    }

    /// The stretches between comments and literals, each with where it starts.
    pub fn code(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let (text, mut start) = (self.text, 0);
        self.comments_and_literals().into_iter().chain(std::iter::once(text.len()..text.len())).map(move |inert| {
            let start = std::mem::replace(&mut start, inert.end);
            (start, text.get(start..inert.start).unwrap_or_default())
        })
    }

    /// The words and punctuation of the code, that of macros and of what does not parse included.
    pub fn words(&self) -> Vec<&'a str> {
        let word = pattern!(r"[0-9A-Za-z_$[^\x00-\x7f\s]]+|[!-~]");
        self.code().flat_map(|(_, code)| word.find_iter(code)).map(|found| found.as_str()).collect()
    }
}
