//! Whether a Java source makes more than one `Scanner` of standard input as it runs.

use tree_sitter::Node;

use crate::files::text::pattern;
use crate::syntax::Source;

fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// There are several, or one is in a loop.
fn repeat(nodes: &[Node<'_>]) -> bool {
    let loops = ["for_statement", "enhanced_for_statement", "while_statement", "do_statement"];
    nodes.len() > 1 || nodes.iter().any(|node| ancestors(*node).any(|outer| loops.contains(&outer.kind())))
}

pub fn are_several(source: &Source<'_>) -> bool {
    let of_kind = |kind: &'static str| source.nodes(|_| true).filter(move |node| node.kind() == kind);
    let name = |node: Node<'_>| node.child_by_field_name("name").map(|name| source.text_of(name));
    let scanner = pattern!(r"^new\s+(java\.util\.)?Scanner\s*\(\s*System\.in\b");
    let made: Vec<_> =
        of_kind("object_creation_expression").filter(|node| scanner.is_match(source.text_of(*node))).collect();
    let method = made.first().and_then(|node| ancestors(*node).find(|outer| outer.kind() == "method_declaration"));
    let calls = |method| of_kind("method_invocation").filter(|call| name(*call) == name(method)).collect::<Vec<_>>();
    repeat(&made) || method.is_some_and(|method| repeat(&calls(method)))
}
