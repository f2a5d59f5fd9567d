//! The small mistakes of C and C++, and their builds of many variants.

use crate::language::mending::{Costs, Mending, Style, Switches, Widening};
use crate::language::staged::{SUPPORT, Staging};
use crate::syntax::parts::{Role, Roles};

#[rustfmt::skip]
const ROLES: &Roles = &[
    (Role::Function, &["function_definition"]),
    (Role::Parameter, &["parameter_declaration", "optional_parameter_declaration"]),
    (Role::Block, &["compound_statement", "case_statement"]),
    (Role::If, &["if_statement"]),
    (Role::Else, &["else_clause"]),
    (Role::Loop, &["for_statement", "while_statement", "do_statement", "for_range_loop"]),
    (Role::Return, &["return_statement"]),
    (Role::Jump, &["break_statement", "continue_statement"]),
    (Role::Simple, &["expression_statement"]),
    (Role::Declaration, &["declaration", "field_declaration"]),
    (Role::Declarator, &["init_declarator"]),
    (Role::Statement, &["switch_statement", "goto_statement", "labeled_statement", "try_statement", "throw_statement"]),
    (Role::Assignment, &["assignment_expression"]),
    (Role::Update, &["update_expression"]),
    (Role::Binary, &["binary_expression"]),
    (Role::Unary, &["unary_expression", "pointer_expression", "cast_expression"]),
    (Role::Call, &["call_expression"]),
    (Role::Arguments, &["argument_list"]),
    (Role::Index, &["subscript_expression"]),
    (Role::Member, &["field_expression"]),
    (Role::Brackets, &["parenthesized_expression", "condition_clause"]),
    (Role::Collection, &["initializer_list"]),
    (Role::Name, &["identifier", "field_identifier"]),
    (Role::Number, &["number_literal"]),
    (Role::Text, &["string_literal"]),
    (Role::Character, &["char_literal"]),
    (Role::Constant, &["true", "false", "null"]),
    (Role::Expression, &["conditional_expression", "comma_expression", "sizeof_expression", "new_expression"]),
    (Role::Type, &["primitive_type", "sized_type_specifier"]),
];

const SWITCHES: Switches = Switches {
    declarations: "extern int ojgrade_choice; int ojgrade_reach(int), ojgrade_step(void);",
    reach: "ojgrade_reach",
    choice: "ojgrade_choice",
    step: "ojgrade_step()",
    truth: "!!(@)",
    unused: ["(void)(@)", "(@)"],
    typed: "(__typeof__($))(@)",
    enclosure: |heading| (!heading.contains("constexpr")).then_some(["ojgrade_step();", ""]),
    first_value: |_| None,
};

pub static C: Mending = Mending {
    roles: ROLES,
    style: Style::Braces(SWITCHES),
    logic: ["&&", "||", "!"],
    confusions: &[
        &["/", "%"],
        &["abs", "fabs", "labs"],
        &["floor", "ceil", "round"],
        &["min", "max"],
        &["fmin", "fmax"],
        &["toupper", "tolower"],
        &["isupper", "islower", "isalpha", "isdigit"],
        &["true", "false"],
        &["front", "back"],
        &["first", "second"],
        &["lower_bound", "upper_bound"],
        &["'\\0'", "'\\n'", "' '"],
    ],
    around_numbers: &["fabs(@)", "abs(@)", "&@", "(long long)@", "(int)@"],
    around_others: &["*@", "&@"],
    exactly: &["(double)@"],
    forgotten: &["break;", "$ = 0;", "continue;", "$++;", "return 0;", "$ = 1;", "$--;", "return $;", "$ = #;"],
    widenings: &[
        Widening { from: "int", to: "long long", formats: &[("d", "lld"), ("i", "lld")] },
        Widening { from: "float", to: "double", formats: &[("f", "lf")] },
        Widening { from: "int", to: "double", formats: &[("d", "lf")] },
        Widening { from: "int", to: "float", formats: &[("d", "f")] },
        Widening { from: "double", to: "float", formats: &[("lf", "f")] },
        Widening { from: "char", to: "int", formats: &[] },
    ],
    reading: &["scanf", "getchar", "gets", "fgets", "cin", "getline"],
    printing: None,
    counting: None,
    add_driver,
    costs: Costs { build: 150_000, edit: 200, variant: 2, run: 25, thousand_steps: 8, start: 1500 },
};

/// Its objects cannot be put back as they were, so each run is a fork.
pub static CPP: Mending = Mending {
    style: Style::Braces(SWITCHES),
    costs: Costs { build: 700_000, edit: 400, run: 350, start: 2500, ..C.costs },
    ..C
};

fn add_driver(staging: &mut Staging) -> bool {
    if staging.project.is_some() || !staging.commands.is_built_directly(staging.language.rules().compilers()) {
        return false;
    }
    staging.add_support("variants.c", include_str!("variants.c"));
    staging.second_build = None;
    // The precompiled header is made with the language's own command, and has to agree on these.
    for build in [&mut staging.commands.build, &mut staging.language.build] {
        build.retain(|word| {
            !word.starts_with("-Werror")
                && word != "-pedantic-errors"
                && !word.starts_with("-O")
                && !word.starts_with("-fsanitize")
        });
        build.push("-w".to_owned());
    }
    let wrapped = ["__libc_start_main", "exit", "malloc", "calloc", "realloc", "free", "sleep", "usleep", "nanosleep"]
        .map(|name| format!(",--wrap={name}"));
    // Quoting the lines of hundreds of errors takes longer than the build.
    if staging.commands.build.first().is_some_and(|compiler| !compiler.contains("clang")) {
        staging.commands.build.push("-fno-diagnostics-show-caret".to_owned());
    }
    staging.commands.build.extend([format!("{SUPPORT}/variants.c"), format!("-Wl{}", wrapped.concat())]);
    true
}
