//! Python's small mistakes, and the driver that runs many variants in one process.

use super::notebook;
use crate::files::paths;
use crate::language::mending::{Costs, Mending, Style};
use crate::language::staged::Staging;
use crate::syntax::parts::{Role, Roles};

#[rustfmt::skip]
const ROLES: &Roles = &[
    (Role::Function, &["function_definition"]),
    (Role::Parameter, &["default_parameter", "typed_parameter", "typed_default_parameter"]),
    (Role::Block, &["block", "module"]),
    (Role::If, &["if_statement", "elif_clause"]),
    (Role::Else, &["else_clause"]),
    (Role::Loop, &["for_statement", "while_statement"]),
    (Role::Return, &["return_statement"]),
    (Role::Jump, &["break_statement", "continue_statement"]),
    (Role::Simple, &["expression_statement", "pass_statement", "delete_statement"]),
    (Role::Statement, &["try_statement", "with_statement", "raise_statement", "global_statement", "assert_statement"]),
    (Role::Binder, &["for_in_clause"]),
    (Role::Assignment, &["assignment", "augmented_assignment"]),
    (Role::Binary, &["binary_operator", "boolean_operator", "comparison_operator"]),
    (Role::Unary, &["unary_operator", "not_operator"]),
    (Role::Call, &["call"]),
    (Role::Arguments, &["argument_list"]),
    (Role::Index, &["subscript"]),
    (Role::Member, &["attribute"]),
    (Role::Brackets, &["parenthesized_expression"]),
    (Role::Collection, &[
        "list", "tuple", "set", "dictionary", "pattern_list", "tuple_pattern", "list_pattern", "expression_list",
        "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
    ]),
    (Role::Name, &["identifier"]),
    (Role::Number, &["integer", "float"]),
    (Role::Text, &["string"]),
    (Role::Constant, &["true", "false", "none"]),
    (Role::Expression, &["conditional_expression", "lambda"]),
];

pub static PYTHON: Mending = Mending {
    roles: ROLES,
    style: Style::Indented,
    logic: ["and", "or", "not "],
    confusions: &[
        &["/", "//", "%"],
        &["*", "**", "^"],
        &["in", "not in", "==", "!="],
        &["is", "==", "is not"],
        &["/=", "//="],
        &["True", "False", "None"],
        &["min", "max", "sum", "len"],
        &["any", "all"],
        &["int", "float", "str", "round"],
        &["list", "tuple", "set", "sorted", "reversed"],
        &["append", "extend", "add", "remove", "pop"],
        &["sort", "reverse"],
        &["lower", "upper"],
        &["keys", "values", "items"],
        &["index", "count", "find"],
        &["[]", "()", "{}"],
    ],
    around_numbers: &["abs(@)", "int(@)", "float(@)"],
    around_others: &[
        "len(@)",
        "list(@)",
        "[@]",
        "(@,)",
        "@[:]",
        "@[0]",
        "@[1]",
        "@[-1]",
        "@[::-1]",
        "@[1:]",
        "@[:-1]",
        "range(@)",
        "range(len(@))",
        "str(@)",
        "tuple(@)",
        "sorted(@)",
        "enumerate(@)",
        "@[$]",
        "$[@]",
        "@.strip()",
        "@()",
    ],
    exactly: &[],
    forgotten: &[
        "break",
        "return $",
        "$ = 0",
        "continue",
        "$ += 1",
        "return False",
        "return True",
        "return 0",
        "$ -= 1",
        "$ = []",
        "return len($)",
        "$ = #",
        "$.reverse()",
        "$.append(#)",
    ],
    widenings: &[],
    reading: &["input", "stdin"],
    printing: Some("print"),
    counting: Some("range"),
    add_driver,
    costs: Costs { build: 60_000, edit: 0, variant: 180, run: 45, thousand_steps: 250, start: 6000 },
};

fn add_driver(staging: &mut Staging) -> bool {
    let script = staging.commands.run.iter().position(|word| word.starts_with('{'));
    let has_cells = staging.files.values().any(|file| notebook::text_of(file).is_some());
    let Some(script) = script.filter(|_| staging.project.is_none() && !has_cells) else { return false };
    let own = Vec::from_iter(staging.own().map(|(name, _)| paths::readable(name)));
    staging.add_support("own.json", serde_json::to_vec(&own).unwrap_or_default());
    let driver = staging.add_support("variants.py", include_str!("variants.py"));
    staging.commands.run.insert(script, driver);
    staging.commands.build.clear();
    true
}
