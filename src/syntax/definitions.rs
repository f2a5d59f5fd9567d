//! What a source defines at its top level.

use tree_sitter::Node;

use super::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// A variable of C or C++, which another file has to declare `extern` before it can use it.
    Global,
    PublicType,
    Type,
    /// A part of a type, whose rest another file may hold.
    Part,
    /// Importing it fails unless some file declares it.
    Namespace,
    /// A function, or anything else that another file can use just by naming it.
    Other,
}

const TYPE_KEYWORDS: [&str; 6] = ["class", "interface", "enum", "record", "object", "type"];
const OTHER_KEYWORDS: [&str; 5] = ["var", "val", "fun", "func", "typealias"];

impl<'a> Source<'a> {
    pub fn definitions(&self) -> Vec<(&'a str, Definition)> {
        let holds_definitions = |node: Node<'_>| {
            let scopes = ["translation_unit", "program", "namespace_definition", "declaration_list"];
            scopes.contains(&node.kind())
                || ["preproc_if", "preproc_el", "linkage_", "template_d"]
                    .iter()
                    .any(|kind| node.kind().starts_with(kind))
        };
        let mut found = if self.is_understood() { Vec::new() } else { by_words(&self.words()) };
        found.extend(self.nodes(holds_definitions).flat_map(|node| self.defined_by(node)));
        found
    }

    fn defined_by(&self, node: Node<'_>) -> Vec<(&'a str, Definition)> {
        let mut cursor = node.walk();
        match node.kind() {
            "function_definition" | "declaration" => {
                let has = |word| node.children(&mut node.walk()).any(|child| self.text_of(child) == word);
                let is_extern = has("extern") || node.parent().is_some_and(|up| up.kind() == "linkage_specification");
                let is_private = has("static");
                let defined = node.children_by_field_name("declarator", &mut cursor).filter_map(|declarator| {
                    let (name, nearest, is_qualified) = declared_name(declarator);
                    let kind = match node.kind() {
                        "function_definition" => Definition::Other,
                        _ if nearest == "function_declarator" || is_private => return None,
                        _ if is_extern && declarator.kind() != "init_declarator" => return None,
                        _ if is_qualified => Definition::Other,
                        _ => Definition::Global,
                    };
                    Some((self.text_of(name), kind))
                });
                defined.collect()
            }
            kind if kind.ends_with("_declaration") => {
                let is_public =
                    |modifiers: Node<'_>| modifiers.children(&mut modifiers.walk()).any(|word| word.kind() == "public");
                let is_type = TYPE_KEYWORDS.iter().any(|keyword| kind.contains(keyword));
                let name = node.child_by_field_name("name").filter(|_| is_type);
                let kind = if node.child(0).is_some_and(is_public) { Definition::PublicType } else { Definition::Type };
                name.map(|name| (self.text_of(name), kind)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The name inside a declarator, the kind of declarator nearest to it, and whether it has a scope such as `Stack::`.
fn declared_name(mut node: Node<'_>) -> (Node<'_>, &str, bool) {
    let (mut nearest, mut is_qualified) = ("", false);
    loop {
        let inner = match node.kind() {
            "parenthesized_declarator" | "reference_declarator" | "destructor_name" => node.named_child(0),
            _ => node.child_by_field_name("declarator").or_else(|| node.child_by_field_name("name")),
        };
        let Some(inner) = inner else { return (node, nearest, is_qualified) };
        is_qualified |= node.kind() == "qualified_identifier";
        if node.kind().ends_with("_declarator") {
            nearest = node.kind();
        }
        node = inner;
    }
}

/// For a language without a grammar here, and for a source that does not parse: what stands outside all brackets.
fn by_words<'a>(words: &[&'a str]) -> Vec<(&'a str, Definition)> {
    let (mut found, mut open, mut function, mut is_public) = (Vec::new(), Vec::new(), None, false);
    let mut last = "";
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        match (word, open.as_slice()) {
            ("(" | "{" | "[", outer) => {
                match (word, outer) {
                    ("(", []) => {
                        function = Some(last).filter(|name| !["if", "defined", "func", "var", "const"].contains(name));
                    }
                    ("{", []) => found.extend(function.take().map(|name| (name, Definition::Other))),
                    _ => {}
                }
                open.push(last);
            }
            (")" | "}" | "]", _) => drop(open.pop()),
            (";" | "#", []) => function = None,
            ("public", []) => is_public = true,
            ("=", []) => found.push((last, Definition::Global)),
            // Go's `const N = 1`, and its groups of them. In C a type would come next.
            ("const", []) if words.first() == Some(&"package") => found.push((next, Definition::Other)),
            (_, ["const" | "var"]) if next == "=" => found.push((word, Definition::Other)),
            (_, []) if TYPE_KEYWORDS.contains(&word) => {
                found.push((
                    next,
                    if std::mem::take(&mut is_public) { Definition::PublicType } else { Definition::Type },
                ));
            }
            (_, []) if OTHER_KEYWORDS.contains(&word) => found.push((next, Definition::Other)),
            _ => {}
        }
        if open.is_empty() && is_name(word) {
            last = word;
        }
    }
    found.retain(|(name, _)| is_name(name));
    found
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
