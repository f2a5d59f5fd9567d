//! What stands at a line that a report names: the loop around it, and the elements that it uses.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::source::Source;

#[rustfmt::skip]
const LOOPS: [&str; 10] = [
    "for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement", "for_in_statement",
    "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
];
#[rustfmt::skip]
const READING: [&str; 22] = [
    "scanf", "scanf_s", "getchar", "getc", "fgetc", "fgets", "gets", "getline", "cin", "fscanf", "stdin", "input", "readline", "readLine",
    "nextInt", "nextLine", "nextLong", "nextDouble", "hasNext", "hasNextInt", "hasNextLine", "getchar_unlocked",
];
/// Calls that take no time to speak of.
#[rustfmt::skip]
const QUICK: [&str; 22] = [
    "printf", "puts", "putchar", "fprintf", "fflush", "print", "println", "feof", "eof", "int", "float", "strip", "split", "append",
    "push_back", "strlen", "strcmp", "isdigit", "isalpha", "isspace", "tolower", "toupper",
];
const BRANCHES: [&str; 5] =
    ["if_statement", "switch_statement", "switch_expression", "conditional_expression", "ternary_expression"];

pub struct Loop {
    pub line: usize,
    /// Every round of it reads input, and does nothing that takes long.
    pub only_reads: bool,
    /// It counts towards a stated end.
    pub counts: bool,
}

pub struct Element<'a> {
    /// All of `a[i]`, and the `a`.
    pub text: &'a str,
    pub array: &'a str,
    /// From its start to its bracket, from 1.
    pub columns: RangeInclusive<usize>,
    pub is_assigned: bool,
}

fn covers(node: Node<'_>, line: usize) -> bool {
    (node.start_position().row + 1..=node.end_position().row + 1).contains(&line)
}

impl<'a> Source<'a> {
    /// The loops around a line, innermost first.
    pub fn loops_around(&self, line: usize) -> Vec<Loop> {
        let around = self
            .nodes(|node| covers(node, line))
            .filter(|node| covers(*node, line) && node.is_named() && LOOPS.contains(&node.kind()));
        let described = around.map(|node| {
            let is_open = matches!(node.kind(), "while_statement" | "do_statement")
                || self.text_of(node).replace(' ', "").starts_with("for(;");
            let only_reads = self.always_reads(node) && self.has_quick_rounds(node);
            Loop { line: node.start_position().row + 1, only_reads, counts: !is_open }
        });
        let mut loops: Vec<_> = described.collect();
        loops.reverse();
        loops
    }

    /// The last name of what a node calls, if it is a call.
    pub(super) fn callee(&self, node: Node<'_>) -> Option<&'a str> {
        let field = match node.kind() {
            "call" | "call_expression" => "function",
            "method_invocation" => "name",
            _ => return None,
        };
        self.text_of(node.child_by_field_name(field)?).rsplit(['.', ':']).next()
    }

    fn has_quick_rounds(&self, whole: Node<'_>) -> bool {
        let holds = |outer: Node<'_>, inner: Node<'_>| {
            outer.start_byte() <= inner.start_byte() && inner.end_byte() <= outer.end_byte()
        };
        let is_slow = |node: Node<'_>| {
            (node != whole && LOOPS.contains(&node.kind()))
                || self.callee(node).is_some_and(|name| !READING.contains(&name) && !QUICK.contains(&name))
        };
        !self.nodes(|node| holds(node, whole) || holds(whole, node)).any(|node| holds(whole, node) && is_slow(node))
    }

    fn always_reads(&self, whole: Node<'_>) -> bool {
        let mut waiting = vec![whole];
        while let Some(node) = waiting.pop() {
            match node.kind() {
                kind if kind.ends_with("identifier")
                    && node.child_count() == 0
                    && READING.contains(&self.text_of(node)) =>
                {
                    // `input` is a common name for a variable too.
                    let is_called = |parent: Node<'_>| parent.kind() == "call" && parent.child(0) == Some(node);
                    if self.text_of(node) != "input" || node.parent().is_some_and(is_called) {
                        return true;
                    }
                }
                kind if BRANCHES.contains(&kind) || (LOOPS.contains(&kind) && node != whole) => {
                    waiting.extend(node.child_by_field_name("condition"))
                }
                _ => waiting.extend(
                    node.named_children(&mut node.walk())
                        .filter(|child| node.child_by_field_name("initializer") != Some(*child)),
                ),
            }
        }
        false
    }

    pub fn elements_on(&self, line: usize) -> Vec<Element<'a>> {
        let is_there = |node: &Node<'_>| node.kind() == "subscript_expression" && node.start_position().row + 1 == line;
        let element = |node: Node<'_>| {
            let array = node.child_by_field_name("argument")?;
            let is_assigned = node
                .parent()
                .is_some_and(|up| up.kind() == "assignment_expression" && up.child_by_field_name("left") == Some(node));
            Some(Element {
                text: self.text_of(node),
                array: self.text_of(array),
                columns: node.start_position().column + 1..=array.next_sibling()?.start_position().column + 1,
                is_assigned,
            })
        };
        self.nodes(|node| covers(node, line)).filter(is_there).filter_map(element).collect()
    }
}
