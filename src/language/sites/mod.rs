//! Solutions for a [`Site`]: which functions they offer, and what the site puts around them.
//!
//! In each language, a case can call `list_node_of`, `list_nodes_of`, `tree_node_of`, `values_of_list` and
//! `values_of_tree`. One whose results have no declared type also has `as_json` and `as_truth`.

pub(super) mod cpp;
pub(super) mod java;
pub(super) mod javascript;
pub(super) mod python;

use tree_sitter::Node;

use super::staged::Staging;
use crate::files::text::pattern;
use crate::model::Site;
use crate::syntax::Source;

pub trait OnSite: Sync {
    /// Those that the site may be calling.
    fn functions(&self, site: Site, source: &Source<'_>) -> Vec<Function>;

    /// Whether the source counts on a library or a version of the language that the site has, and a run here may not.
    fn needs_more(&self, site: Site, source: &Source<'_>) -> bool;

    /// Whether a function may return anything that the site can write as the declared type.
    fn has_loose_results(&self) -> bool {
        false
    }

    /// Whether `furnish` puts lines before the solution's own.
    fn moves_lines(&self, _: Site) -> bool {
        false
    }

    /// Adds the site's imports and types.
    fn furnish(&self, site: Site, staging: &mut Staging);
}

pub struct Function {
    pub name: String,
    /// It belongs to the class `Solution`.
    pub is_method: bool,
    pub parameters: Vec<Parameter>,
    pub result: Shape,
    pub body: String,
}

pub struct Parameter {
    pub name: String,
    pub shape: Shape,
    pub has_default: bool,
}

/// What a declared type asks of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Unstated,
    Nothing,
    /// A number, a text or a truth value.
    Single,
    Array,
    LinkedList,
    LinkedLists,
    Tree,
    /// A type that only the site can make.
    Foreign,
}

impl Shape {
    fn node(self) -> Option<&'static str> {
        match self {
            Self::LinkedList | Self::LinkedLists => Some("ListNode"),
            Self::Tree => Some("TreeNode"),
            _ => None,
        }
    }

    /// Of a type as any of the languages writes it.
    fn of(declared: &str) -> Self {
        let plain = pattern!(
            r"(?i)^(?:u?int\d*(?:_t)?|integer|long|short|unsigned|double|float|number|bool(?:ean)?|char(?:acter)?|str(?:ing)?|const|final|std|optional|none|null)$"
        );
        let is_array =
            |word: &&str| ["List", "list", "ArrayList", "LinkedList", "vector", "Sequence", "Iterable"].contains(word);
        let words = Vec::from_iter(pattern!(r"\w+").find_iter(declared).map(|word| word.as_str()));
        let others = Vec::from_iter(words.iter().copied().filter(|word| !is_array(word) && !plain.is_match(word)));
        match (&others[..], declared.contains("[]") || words.iter().any(is_array)) {
            _ if words.is_empty() && !declared.contains('*') => Self::Unstated,
            _ if words == ["void"] || words == ["None"] => Self::Nothing,
            (["ListNode"], false) => Self::LinkedList,
            (["ListNode"], true) => Self::LinkedLists,
            (["TreeNode"], false) => Self::Tree,
            _ if declared.contains('*') => Self::Foreign,
            ([], false) => Self::Single,
            ([], true) => Self::Array,
            _ => Self::Foreign,
        }
    }

    /// Where no result is declared, a function that returns no value has none.
    fn of_result(declared: &str, source: &Source<'_>, function: Node<'_>) -> Self {
        match Self::of(declared) {
            Self::Unstated if !returns_value(source, function) => Self::Nothing,
            shape => shape,
        }
    }
}

/// The functions within it do not count.
fn returns_value(source: &Source<'_>, function: Node<'_>) -> bool {
    let Some(body) = function.child_by_field_name("body") else { return false };
    let is_function = |node: Node<'_>| node.kind().contains("function") || node.kind() == "method_definition";
    let holds = |outer: Node<'_>, inner: Node<'_>| {
        outer.start_byte() <= inner.start_byte() && inner.end_byte() <= outer.end_byte()
    };
    let is_value = |node: &Node<'_>| !["comment", "none", "undefined"].contains(&node.kind());
    let mut own = source.nodes(|node| holds(node, body) || (holds(body, node) && !is_function(node)));
    !body.kind().ends_with("block")
        || own.any(|node| node.kind() == "return_statement" && holds(body, node) && children(node).iter().any(is_value))
}

/// Whether the site's functions take or give nodes of a type that the source defines itself. Only ojgrade's own types come
/// with the calls that make and read them.
fn has_own_nodes(functions: &[Function], code: &str) -> bool {
    let shapes = functions.iter().flat_map(|its| its.parameters.iter().map(|each| each.shape).chain([its.result]));
    shapes.filter_map(Shape::node).any(|name| !takes_for_granted(code, name))
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

fn top<'t>(source: &'t Source<'_>) -> Vec<Node<'t>> {
    source.nodes(|_| false).take(1).flat_map(children).collect()
}

/// Empty if the node has no such part.
fn field(source: &Source<'_>, node: Node<'_>, name: &str) -> String {
    node.child_by_field_name(name).map(|part| source.text_of(part).to_owned()).unwrap_or_default()
}

fn parts<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let mut parts = node.child_by_field_name(name).map(children).unwrap_or_default();
    parts.retain(|part| !part.kind().ends_with("comment"));
    parts
}

/// The members of the last class `Solution`.
fn members<'t>(source: &'t Source<'_>) -> Vec<Node<'t>> {
    let class = top(source).into_iter().rfind(|node| field(source, *node, "name") == "Solution");
    class.map(|class| parts(class, "body")).unwrap_or_default()
}

/// The source without its comments.
fn code(source: &Source<'_>) -> String {
    source.code().map(|(_, code)| code).collect()
}

/// Whether the code uses a type that it does not define.
fn takes_for_granted(code: &str, name: &str) -> bool {
    let defining = pattern!(r"\b(?:class|record|interface|function|const|let|var)\s+(\w+)|\bstruct\s+(\w+)\s*[{:]");
    let mut defined = defining.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
    pattern!(r"\w+").find_iter(code).any(|word| word.as_str() == name) && !defined.any(|own| own.as_str() == name)
}
