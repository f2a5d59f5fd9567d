//! Python on a site.

use tree_sitter::Node;

use super::{Function, OnSite, Parameter, Shape, code, field, members, parts, top};
use crate::files::text::pattern;
use crate::language::staged::Staging;
use crate::model::Site;
use crate::syntax::Source;

pub struct Python;

impl OnSite for Python {
    fn functions(&self, site: Site, source: &Source<'_>) -> Vec<Function> {
        let is_method = site == Site::LeetCode;
        let nodes = if is_method { members(source) } else { top(source) };
        let nodes = nodes.into_iter().map(|node| node.child_by_field_name("definition").unwrap_or(node));
        nodes
            .filter(|node| node.kind() == "function_definition")
            .map(|node| function(source, node, is_method))
            .collect()
    }

    fn needs_more(&self, site: Site, source: &Source<'_>) -> bool {
        let code = code(source);
        // LeetCode's form for Python 2 derives its classes from `object`.
        let is_old = site == Site::LeetCode && code.contains("(object):") && !code.contains("->");
        let old_syntax = pattern!(
            r"\blambda\b[^:\n]*\(\w+\s*,[^:\n]*:|\bdef \w+\([^)]*\(|<>|`|\b(?:\d+L|0\d+)\b|\b(?:except|raise) \w+\s*,|(?m)^ *\t"
        );
        let changed = pattern!(
            r"[^/]/[^/]|\bprint\s+[^\s(]|\b(?:xrange|maxint|has_key|iter(?:items|keys|values)|unicode|unichr|izip\w*|letters|lowercase)\b|\b(?:map|filter|cmp|long|round)\(|(?:=|return)\s*(?:zip|range)\(|\.(?:keys|values|items)\(\)\s*[\[+]|=\s*\w+\.(?:keys|values|items)\(\)|\bcmp\s*="
        );
        pattern!(r"\b(?:sortedcontainers|Sorted(?:List|Dict|Set)|numpy|pandas|scipy)\b").is_match(&code)
            || (is_old && (changed.is_match(&code) || old_syntax.is_match(&code)))
    }

    fn has_loose_results(&self) -> bool {
        true
    }

    fn furnish(&self, site: Site, staging: &mut Staging) {
        let own = if site == Site::LeetCode { include_str!("leetcode.py") } else { "" };
        staging.add_support("given.py", [include_str!("results.py"), own].concat());
    }
}

/// Older forms give the types in the docstring.
fn function(source: &Source<'_>, node: Node<'_>, is_method: bool) -> Function {
    let body = field(source, node, "body");
    let documented = |label: &str| {
        let rest = body.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
        rest.unwrap_or_default().to_owned()
    };
    let declared = |own: String, label: &str| if own.is_empty() { documented(label) } else { own };
    let parameter = |node: Node<'_>| {
        let name = source.text_of(node).split([':', '=']).next().unwrap_or_default().trim().to_owned();
        let shape = Shape::of(&declared(field(source, node, "type"), &format!(":type {name}:")));
        Parameter { name, shape, has_default: node.child_by_field_name("value").is_some() }
    };
    let is_static = node.prev_named_sibling().is_some_and(|before| source.text_of(before).trim() == "@staticmethod");
    Function {
        name: field(source, node, "name"),
        is_method,
        parameters: parts(node, "parameters")
            .into_iter()
            .skip(usize::from(is_method && !is_static))
            .map(parameter)
            .collect(),
        result: Shape::of_result(&declared(field(source, node, "return_type"), ":rtype:"), source, node),
        body,
    }
}
