//! C++ on a site.

use tree_sitter::Node;

use super::{Function, OnSite, Parameter, Shape, code, field, has_own_nodes, members, parts, takes_for_granted, top};
use crate::files::text::pattern;
use crate::language::staged::Staging;
use crate::model::Site;
use crate::syntax::Source;

const TYPES: [(&str, &str); 2] =
    [("ListNode", include_str!("list_node.hpp")), ("TreeNode", include_str!("tree_node.hpp"))];

pub struct Cpp;

impl OnSite for Cpp {
    fn functions(&self, site: Site, source: &Source<'_>) -> Vec<Function> {
        let is_method = site == Site::LeetCode;
        let mut is_public = !is_method || pattern!(r"\bstruct\s+Solution\b").is_match(source.text);
        let mut found = Vec::new();
        for node in if is_method { members(source) } else { top(source) } {
            match node.kind() {
                "access_specifier" => is_public = source.text_of(node).starts_with("public"),
                "function_definition" if is_public => found.extend(function(source, node, is_method)),
                _ => {}
            }
        }
        found
    }

    fn needs_more(&self, site: Site, source: &Source<'_>) -> bool {
        has_own_nodes(&self.functions(site, source), &code(source))
    }

    fn moves_lines(&self, site: Site) -> bool {
        site == Site::LeetCode
    }

    /// The types stand in the source itself, where the driver looks for functions.
    fn furnish(&self, site: Site, staging: &mut Staging) {
        if site != Site::LeetCode {
            return;
        }
        let (main, text) = (staging.main.clone(), staging.text(&staging.main).into_owned());
        let code = code(&staging.language.parse(&text));
        let types: String = TYPES.iter().filter(|(name, _)| takes_for_granted(&code, name)).map(|its| its.1).collect();
        staging.set_text(&main, format!("#include <bits/stdc++.h>\nusing namespace std;\n{types}#line 1\n{text}"));
    }
}

fn function(source: &Source<'_>, node: Node<'_>, is_method: bool) -> Option<Function> {
    let mut declarator = node.child_by_field_name("declarator")?;
    while declarator.kind() != "function_declarator" {
        declarator = declarator.child_by_field_name("declarator").or_else(|| declarator.named_child(0))?;
    }
    let parameter = |node: Node<'_>| {
        let declarator = field(source, node, "declarator");
        let pointer = if declarator.contains(['*', '[']) { "*" } else { "" };
        Parameter {
            name: declarator.trim_start_matches(['*', '&', ' ']).to_owned(),
            shape: Shape::of(&(field(source, node, "type") + pointer)),
            has_default: node.kind() == "optional_parameter_declaration",
        }
    };
    Some(Function {
        name: field(source, declarator, "declarator"),
        is_method,
        parameters: parts(declarator, "parameters").into_iter().map(parameter).collect(),
        result: Shape::of(&field(source, node, "type")),
        body: field(source, node, "body"),
    })
}
