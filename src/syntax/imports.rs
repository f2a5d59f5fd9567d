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

/// Nothing for Java, which names classes and not files.
pub fn imports(grammar: Grammar, text: &str) -> Vec<Import> {
    let (sign, (opening, closing)) = match grammar {
        Grammar::C | Grammar::Cpp => ("include", ("/*", "*/")),
        Grammar::Python => ("import", ("(", ")")),
        Grammar::JavaScript => ("./", ("(", ")")),
        Grammar::Java => return Vec::new(),
    };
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
    let mut found = read(grammar, &source);
    // An unclosed bracket swallows the statements after it, but never a directive. Each line still parses by itself.
    if !source.has_nodes() || (!source.is_understood() && !matches!(grammar, Grammar::C | Grammar::Cpp)) {
        let lines = text.split_inclusive('\n').filter(|line| line.contains(sign));
        found.extend(lines.flat_map(|line| read(grammar, &Source::parse(Some(grammar), line.trim_start()))));
    }
    found.sort();
    found.dedup();
    found
}

/// What a Python source imports, in order, before any statement that could bear on how a module loads.
pub fn leading_imports(text: &str) -> Vec<String> {
    let source = Source::parse(Some(Grammar::Python), text);
    let is_inert = |statement: &Node<'_>| match statement.kind() {
        "expression_statement" => {
            let assigned = source.text_of(*statement).split('=').next().unwrap_or_default();
            let is_text = statement.named_child(0).is_some_and(|value| value.kind() == "string");
            is_text || !(source.text_of(*statement).contains('(') || assigned.contains(['.', '[']))
        }
        kind => kind.contains("import") || ["module", "comment", "function_definition"].contains(&kind),
    };
    let statements = source.nodes(|node| node.kind() == "module").take_while(is_inert);
    statements.flat_map(|statement| modules(&source, statement)).collect()
}

fn read(grammar: Grammar, source: &Source<'_>) -> Vec<Import> {
    let nodes = source.nodes(|_| true);
    match grammar {
        Grammar::Python => nodes.flat_map(|node| modules(source, node)).map(Import::Module).collect(),
        Grammar::JavaScript => nodes.filter_map(|node| required(source.text, node)).collect(),
        _ => nodes.filter_map(|node| included(source.text, node)).collect(),
    }
}

/// Read from the directive's own token, because the grammar allows none in places where C does, such as an initialiser.
fn included(text: &str, node: Node<'_>) -> Option<Import> {
    let directive = text.get(node.start_byte()..).filter(|_| node.child_count() == 0)?;
    let operand = directive.strip_prefix('#')?.lines().next()?.trim_start().strip_prefix("include")?.trim_start();
    Some(match operand.strip_prefix('"') {
        Some(quoted) => Import::File(quoted.split_once('"')?.0.to_owned()),
        None => Import::Header(operand.strip_prefix('<')?.split_once('>')?.0.to_owned()),
    })
}

fn required(text: &str, node: Node<'_>) -> Option<Import> {
    let path = text.get(node.byte_range()).filter(|_| node.kind() == "string")?.trim_matches(['"', '\'']);
    let before = text[..node.start_byte()].trim_end().trim_end_matches('(').trim_end();
    let is_imported = ["require", "from", "import"].iter().any(|keyword| before.ends_with(keyword));
    (is_imported && (path.starts_with("./") || path.starts_with("../"))).then(|| Import::File(path.to_owned()))
}

fn modules(source: &Source<'_>, node: Node<'_>) -> Vec<String> {
    if !matches!(node.kind(), "import_statement" | "import_from_statement") {
        return Vec::new();
    }
    let package = node.child_by_field_name("module_name").map(|name| source.text_of(name));
    let mut cursor = node.walk();
    let names = node.children_by_field_name("name", &mut cursor);
    let names = names.map(|name| source.text_of(name.child_by_field_name("name").unwrap_or(name)));
    let within = |name: &str| package.map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"));
    package.map(str::to_owned).into_iter().chain(names.map(within)).collect()
}
