//! Small changes to a source, of the kind that mistakes are.

use std::ops::Range;

use tree_sitter::Node;

use super::source::Source;
use crate::files::text::pattern;

pub struct Mutation {
    pub bytes: Range<usize>,
    pub replacement: String,
}

#[rustfmt::skip]
const OPERATORS: [(&str, &[&str]); 20] = [
    ("<", &["<=", ">"]), ("<=", &["<", "=="]), (">", &[">=", "<"]), (">=", &[">", "=="]), ("==", &["!=", "<=", ">="]), ("!=", &["==", "<", ">"]),
    ("===", &["!=="]), ("!==", &["==="]), ("+", &["-"]), ("-", &["+"]), ("*", &["+"]), ("/", &["*"]), ("//", &["/"]), ("%", &["/"]),
    ("&&", &["||"]), ("||", &["&&"]), ("and", &["or"]), ("or", &["and"]), ("+=", &["=", "-="]), ("-=", &["+="]),
];
#[rustfmt::skip]
const NARROWER: [(&str, &str); 11] = [
    ("long long", "int"), ("long", "int"), ("unsigned long long", "unsigned"), ("int64_t", "int"), ("uint64_t", "unsigned"), ("double", "float"),
    ("i64", "i32"), ("u64", "u32"), ("int64", "int32"), ("Long", "Int"), ("f64", "f32"),
];
const OPERATIONS: [&str; 6] = [
    "binary_expression",
    "binary_operator",
    "comparison_operator",
    "boolean_operator",
    "assignment_expression",
    "augmented_assignment",
];
const STATEMENTS: [&str; 3] = ["expression_statement", "break_statement", "continue_statement"];

fn replacements(word: &str) -> Vec<String> {
    let operators = OPERATORS.iter().filter(|(from, _)| *from == word).flat_map(|(_, to)| *to);
    let narrower = NARROWER.iter().filter(|(from, _)| *from == word).map(|(_, to)| to);
    let beside = word.parse::<u32>().into_iter().flat_map(|number| [i64::from(number) + 1, i64::from(number) - 1]);
    operators.chain(narrower).map(ToString::to_string).chain(beside.map(|number| number.to_string())).collect()
}

impl Source<'_> {
    /// In the order of the text. Not all of them will compile.
    pub fn mutations(&self, text: &str) -> Vec<Mutation> {
        let mut found: Vec<(Range<usize>, Vec<String>)> =
            self.nodes(|_| true).map(|node| (node.byte_range(), self.changes(node))).collect();
        if found.is_empty() {
            // Without a grammar, an operator is told from a bracket by the spaces around it. Comments and literals are passed over.
            let words = pattern!(
                r#"(?m)//.*|/\*(?s:.*?)\*/|^\s*#.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|(?:\.\d+)| ([-+*/%<>=!&|]+) |(\w+)"#
            );
            let each = words.captures_iter(text).filter_map(|word| word.get(1).or(word.get(2)));
            found.extend(each.map(|word| (word.range(), replacements(word.as_str()))));
        }
        let each = found.into_iter().flat_map(|(bytes, all)| {
            all.into_iter().map(move |replacement| Mutation { bytes: bytes.clone(), replacement })
        });
        each.collect()
    }

    fn changes(&self, node: Node<'_>) -> Vec<String> {
        let text = self.text_of(node);
        match node.kind() {
            kind if STATEMENTS.contains(&kind) && !text.contains('\n') && !text.starts_with(['"', '\'']) => {
                vec![if text.ends_with(';') { ";" } else { "pass" }.to_owned()]
            }
            "number_literal"
            | "integer"
            | "decimal_integer_literal"
            | "number"
            | "sized_type_specifier"
            | "integral_type"
            | "floating_point_type"
            | "primitive_type" => replacements(text),
            _ if !node.is_named() && node.parent().is_some_and(|parent| OPERATIONS.contains(&parent.kind())) => {
                replacements(text)
            }
            _ => Vec::new(),
        }
    }
}
