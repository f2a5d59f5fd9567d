//! The statements that end a program with a status of their choosing.

use tree_sitter::Node;

use super::source::Source;

const EXITS: [&str; 6] = ["exit", "_exit", "_Exit", "quick_exit", "quit", "halt"];

pub struct Ending {
    pub line: usize,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Fixed(u8),
    Computed,
    /// C's `main` has no return type.
    Void,
}

impl Source<'_> {
    /// Nothing, if there may be others, as in a macro.
    pub fn endings(&self) -> Option<Vec<Ending>> {
        let at = |node: Node<'_>, status| Ending { line: node.start_position().row + 1, status };
        let (mut endings, mut calls) = (Vec::new(), 0);
        for node in self.nodes(|_| true) {
            if self.callee(node).is_some_and(|name| EXITS.contains(&name)) {
                calls += 1;
                endings.push(at(node, self.status_in(node.child_by_field_name("arguments")?)));
            } else if self.is_main_of_c(node) {
                if node.child_by_field_name("type").is_some_and(|kind| self.text_of(kind) == "void") {
                    endings.push(at(node, Status::Void));
                    continue;
                }
                let mut waiting = vec![node];
                while let Some(inner) = waiting.pop() {
                    match inner.kind() {
                        "return_statement" if inner.named_child_count() == 0 => return None,
                        "return_statement" => endings.push(at(inner, self.status_in(inner))),
                        "lambda_expression" | "field_declaration_list" => {}
                        _ => waiting.extend(inner.named_children(&mut inner.walk())),
                    }
                }
            } else if node.kind() == "preproc_arg" && self.text_of(node).contains("return") {
                return None;
            }
        }
        let words = self.words();
        let named = words.iter().filter(|word| EXITS.contains(word)).count();
        let has_others = named != calls
            || words.iter().any(|word| ["SystemExit", "exitCode", "argparse", "unittest"].contains(word))
            || words.windows(2).any(|pair| ["err", "errx", "error"].contains(&pair[0]) && pair[1] == "(");
        Some(endings).filter(|_| self.is_understood() && !has_others)
    }

    fn is_main_of_c(&self, node: Node<'_>) -> bool {
        let name = || node.child_by_field_name("declarator")?.child_by_field_name("declarator");
        node.kind() == "function_definition" && name().is_some_and(|name| self.text_of(name) == "main")
    }

    /// `holder` is a `return`, or the arguments of a call.
    fn status_in(&self, holder: Node<'_>) -> Status {
        let value = holder.named_children(&mut holder.walk()).find(|child| !child.is_extra());
        match value.map_or("0", |value| self.text_of(value).trim_matches(['(', ')', ' '])) {
            "0" | "EXIT_SUCCESS" => Status::Fixed(0),
            "EXIT_FAILURE" => Status::Fixed(1),
            octal if octal.starts_with('0') => Status::Computed,
            // Only the last byte reaches the parent.
            text => text.parse::<i64>().map_or(Status::Computed, |number| Status::Fixed(number.to_le_bytes()[0])),
        }
    }
}
