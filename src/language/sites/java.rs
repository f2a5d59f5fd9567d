//! Java on a site.

use tree_sitter::Node;

use super::{Function, OnSite, Parameter, Shape, code, field, has_own_nodes, members, parts, takes_for_granted};
use crate::language::staged::{SUPPORT, Staging};
use crate::model::Site;
use crate::syntax::Source;

/// They share the solution's first line, so that no line moves.
const IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.regex.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.math.*; import java.io.*; ";
const TYPES: [(&str, &str); 3] = [
    ("ListNode", include_str!("ListNode.java")),
    ("TreeNode", include_str!("TreeNode.java")),
    ("Pair", include_str!("Pair.java")),
];

pub struct Java;

impl OnSite for Java {
    fn functions(&self, _: Site, source: &Source<'_>) -> Vec<Function> {
        let typed = |node| Shape::of(&(field(source, node, "type") + &field(source, node, "dimensions")));
        let parameter = |node| Parameter { name: field(source, node, "name"), shape: typed(node), has_default: false };
        let is_offered =
            |node: &Node<'_>| node.kind() == "method_declaration" && !source.text_of(*node).starts_with("private");
        let function = |node| Function {
            name: field(source, node, "name"),
            is_method: true,
            parameters: parts(node, "parameters").into_iter().map(parameter).collect(),
            result: typed(node),
            body: field(source, node, "body"),
        };
        members(source).into_iter().filter(is_offered).map(function).collect()
    }

    fn needs_more(&self, site: Site, source: &Source<'_>) -> bool {
        let code = code(source);
        (site == Site::LeetCode && (code.contains("javafx.") || is_in_package(&code)))
            || has_own_nodes(&self.functions(site, source), &code)
    }

    fn furnish(&self, site: Site, staging: &mut Staging) {
        if site != Site::LeetCode {
            return;
        }
        let (main, text) = (staging.main.clone(), staging.text(&staging.main).into_owned());
        let code = code(&staging.language.parse(&text));
        if is_in_package(&code) {
            return;
        }
        for (name, class) in TYPES.into_iter().filter(|(name, _)| takes_for_granted(&code, name)) {
            staging.add_source(format!("{SUPPORT}/{name}.java"), class);
        }
        staging.set_text(&main, format!("{IMPORTS}{text}"));
    }
}

fn is_in_package(code: &str) -> bool {
    code.trim_start().starts_with("package ")
}
