//! JavaScript on a site.

use tree_sitter::Node;

use super::{Function, OnSite, Parameter, Shape, children, code, field, parts, takes_for_granted, top};
use crate::files::text::pattern;
use crate::language::staged::Staging;
use crate::model::Site;
use crate::syntax::Source;

/// From the packages that LeetCode loads.
const LOADED: [&str; 6] = ["PriorityQueue", "MinPriorityQueue", "MaxPriorityQueue", "Queue", "Deque", "Heap"];

pub struct JavaScript;

impl OnSite for JavaScript {
    fn functions(&self, _: Site, source: &Source<'_>) -> Vec<Function> {
        let (mut found, mut comments) = (Vec::new(), String::new());
        for node in top(source) {
            if node.kind() == "comment" {
                comments += source.text_of(node);
                continue;
            }
            let named = if node.kind() == "function_declaration" { vec![node] } else { children(node) };
            found.extend(named.into_iter().filter_map(|named| function(source, named, &comments)));
            comments.clear();
        }
        found
    }

    fn needs_more(&self, site: Site, source: &Source<'_>) -> bool {
        let code = code(source);
        site == Site::LeetCode
            && (pattern!(r"\b_\.\w+\(|\brequire\(").is_match(&code)
                || LOADED.iter().any(|name| takes_for_granted(&code, name)))
    }

    fn has_loose_results(&self) -> bool {
        true
    }

    fn furnish(&self, _: Site, staging: &mut Staging) {
        let main = staging.main.clone();
        staging.set_text(&main, format!("{}\n;{}", staging.text(&main), include_str!("given.cjs")));
    }
}

/// The types are in the JSDoc before it.
fn function(source: &Source<'_>, named: Node<'_>, comments: &str) -> Option<Function> {
    let node = named.child_by_field_name("value").unwrap_or(named);
    ["function_declaration", "function_expression", "arrow_function"].contains(&node.kind()).then_some(())?;
    let documented = Vec::from_iter(pattern!(r"@param\s*\{([^}]*)\}").captures_iter(comments));
    let nodes = node.child_by_field_name("parameter").map_or_else(|| parts(node, "parameters"), |only| vec![only]);
    let parameter = |(index, node): (usize, Node<'_>)| Parameter {
        name: source.text_of(node).split('=').next().unwrap_or_default().trim().to_owned(),
        shape: match node.kind() {
            // The statement does not say whether its list is one argument or all of them.
            "rest_pattern" => Shape::Foreign,
            _ => documented.get(index).map_or(Shape::Unstated, |found| Shape::of(&found[1])),
        },
        has_default: node.kind() == "assignment_pattern",
    };
    let result = pattern!(r"@returns?\s*\{([^}]*)\}").captures(comments).map(|found| found[1].to_owned());
    let is_async = source.text_of(node).starts_with("async");
    Some(Function {
        name: field(source, named, "name"),
        is_method: false,
        parameters: nodes.into_iter().enumerate().map(parameter).collect(),
        result: if is_async { Shape::Foreign } else { Shape::of_result(&result.unwrap_or_default(), source, node) },
        body: field(source, node, "body"),
    })
}
